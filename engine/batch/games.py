"""An array of games, and the rules as they apply to it a hop at a time."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..notation.bitboards import drop_ghosts
from ..rules.bitboard import empty_squares, jumpers_by_direction, movers, steppers_by_direction
from ..rules.draws import DrawRules
from ..rules.game_end import GOING_ON, NO_LIMIT, CompiledRules, is_quiet, is_reversible, termination
from ..rules.movegen import destination, hop, may_jump_on, play
from ..runtime.jit import Int64Array, Record, inline, kernel
from .actions import ACTIONS, DIRECTIONS, bit_and_direction

Games: TypeAlias = NDArray[Any]

GAME = np.dtype(
    [
        # As in `Position`. A piece leaves the board as soon as it is jumped.
        ("own", np.int64),
        ("other", np.int64),
        ("kings", np.int64),
        ("side", np.int64),
        ("jumper", np.int64),  # the set that holds the piece in the middle of a jump, which is usually empty
        ("quiet_plies", np.int64),
        ("remembered", np.int64),  # how many earlier positions could come round again
        ("ending", np.int64),
        ("legal", np.int64, len(DIRECTIONS)),  # the pieces that may go in each direction
    ],
    align=True,
)
# A row of a history holds a game's remembered positions, oldest first. The move limit keeps them this few.
HISTORY = max(rules.ply_limit or 0 for rules in DrawRules if rules.repetition_draws)


@kernel
def begin_games(games: Games) -> None:
    """Complete games of which only the position is set."""
    for row in range(len(games)):
        _begin_turn(games[row], 1, NO_LIMIT)


@kernel
def first_illegal(games: Games, actions: Int64Array) -> int:
    """The first unfinished game whose action is not legal, or -1."""
    for row in range(len(games)):
        game = games[row]
        bit, direction = bit_and_direction(actions[row] & ACTIONS - 1, game.side)
        is_legal = (0 <= actions[row] < ACTIONS) & game.legal[direction] >> bit
        if not is_legal and game.ending == GOING_ON:
            return row
    return -1


@kernel
def step_games(games: Games, history: Int64Array, actions: Int64Array, rules: CompiledRules) -> None:
    """Play a legal action in each unfinished game."""
    for row in range(len(games)):
        if games[row].ending == GOING_ON:
            _step(games[row], history[row], actions[row], rules)


@inline
def _step(game: Record, history: Int64Array, action: int, rules: CompiledRules) -> None:
    ply_limit, man_moves_are_progress, repetition_draws = rules
    start, direction = bit_and_direction(action, game.side)
    move, kings = hop(start, DIRECTIONS[direction], game.other), game.kings
    if is_reversible(move, kings) & repetition_draws:
        history[game.remembered] = _placing_of_kings(game)
        game.remembered += 1
    else:
        game.remembered = 0
    game.quiet_plies = (game.quiet_plies + 1) * is_quiet(move, kings, man_moves_are_progress)

    game.other, game.own, game.kings = play(game.own, game.other, kings, move)
    if may_jump_on(move, kings) and _allow_jumps(game, 1 << destination(move)):
        game.jumper = 1 << destination(move)
        return
    game.own, game.other, game.side, game.jumper = game.other, game.own, game.side ^ 1, 0
    _begin_turn(game, _occurrences(game, history), ply_limit)


@inline
def _begin_turn(game: Record, occurrences: int, ply_limit: int) -> None:
    has_move = _allow_jumps(game, game.own) or _allow_steps(game)
    game.ending = termination(has_move, game.own, occurrences, game.quiet_plies, ply_limit)
    if game.ending != GOING_ON:
        _allow(game, (0, 0, 0, 0))


@inline
def _allow_jumps(game: Record, pieces: int) -> bool:
    up, down = movers(pieces, game.kings, game.side)
    return _allow(game, jumpers_by_direction(up, down, game.other, empty_squares(game.own, game.other)))


@inline
def _allow_steps(game: Record) -> bool:
    up, down = movers(game.own, game.kings, game.side)
    return _allow(game, steppers_by_direction(up, down, empty_squares(game.own, game.other)))


@inline
def _allow(game: Record, pieces: tuple[int, int, int, int]) -> bool:
    """Put the pieces for each of the `STEPS` in the order of `DIRECTIONS`, and say whether there are any."""
    game.legal[2], game.legal[3], game.legal[1], game.legal[0] = pieces
    return pieces[0] | pieces[1] | pieces[2] | pieces[3] != 0


@inline
def _placing_of_kings(game: Record) -> int:
    """The mover's kings, under the opponent's. No man has moved, so this tells positions apart."""
    placing: int = drop_ghosts(game.own & game.kings) | drop_ghosts(game.other & game.kings) << 32
    return placing


@inline
def _occurrences(game: Record, history: Int64Array) -> int:
    times = 1
    for index in range(game.remembered - 4, -1, -2):
        times += history[index] == _placing_of_kings(game)
    return times
