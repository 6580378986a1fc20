"""When a game ends, in the form that kernels inline: the count of quiet plies, and which rule comes first."""

from typing import Any, TypeAlias

from ..runtime.jit import inline
from .draws import DrawRules
from .movegen import captured, origin
from .outcome import Termination

# The plies without progress that draw, whether a man's move is progress, and whether repetition draws
CompiledRules: TypeAlias = tuple[int, bool, bool]

NO_LIMIT = 1 << 62
DRAWING_OCCURRENCE = 3
TERMINATIONS = (None, *Termination)
GOING_ON, NO_PIECES, BLOCKED, REPETITION, MOVE_LIMIT = range(len(TERMINATIONS))


def compiled_rules(rules: DrawRules, ply_limit: int | None = None) -> CompiledRules:
    """A `ply_limit` takes the place of the rules' own."""
    return ply_limit or rules.ply_limit or NO_LIMIT, rules.man_moves_are_progress, rules.repetition_draws


@inline
def is_reversible(move: int, kings: int) -> int:
    """Whether the position before a move could come again."""
    return (captured(move) == 0) & (kings >> origin(move) & 1)


@inline
def is_quiet(move: int, kings: int, man_moves_are_progress: int) -> int:
    """Whether the count goes on after a move."""
    return is_reversible(move, kings) if man_moves_are_progress else captured(move) == 0


@inline
def termination(has_move: bool, own: int, occurrences: int, quiet_plies: int, ply_limit: int) -> int:
    """A place in `TERMINATIONS`. Having no move decides a game even on the ply that would have drawn it."""
    if not has_move:
        return BLOCKED if own else NO_PIECES
    if occurrences >= DRAWING_OCCURRENCE:
        return REPETITION
    return MOVE_LIMIT if quiet_plies >= ply_limit else GOING_ON


@inline
def is_decided(ending: Any) -> Any:
    """Whether a `termination` gives the game a winner. It may be an array of them."""
    return (ending == NO_PIECES) | (ending == BLOCKED)
