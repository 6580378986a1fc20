"""Reviewing a game from its end.

A loss may show only twenty plies after the move that caused it. So the move that was played is not searched:
it takes its worth from the position that it led to, which has been reviewed already. Only its rivals are
searched, and for longer wherever one of them might change the result.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...engine.board import Board, board_after, board_like, position_of
from ...engine.pdn.game import Game, Node
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from .analyst import Analyst, Opinion
from .review import CLEAR, LOST, Judgement, Review, is_better, judge

# The shorter and the longer searches, as multiples of the usual one
GLANCE, SECOND_LOOK, CONFIRMING, LAST_LOOK = 1 / 8, 6, 18, 36
# These are given even to a rival that seems lost, unless it would lose so many games in a thousand.
DOUBTS = {SECOND_LOOK: CLEAR, LAST_LOOK: 860}
MOST_LAST_LOOKS = 4
# The last move of a line gets the longer searches unless neither side would win more games than this.
LEVEL = 150
# No draw rule looks back further than this, so a board need not carry all of a very long game.
PLIES_REMEMBERED = 100


class Turn(NamedTuple):
    """A move in its position. It `goes_on` if the game's next move was played in the position after it."""

    board: Board
    move: Move
    goes_on: bool


def turns_of(game: Game, draw_rules: DrawRules) -> list[Turn]:
    # Its FEN may be the fault that left a game with no moves.
    return turns_from(game.start(draw_rules), game.moves) if game.moves else []


def turns_from(board: Board, line: Sequence[Node]) -> list[Turn]:
    board, turns = board.copy(), []
    for node, following in zip(line, [*line[1:], None], strict=True):
        if node.setup:
            board = Board(node.setup, draw_rules=board.draw_rules, variant=board.variant)
        turns.append(Turn(board.copy(), node.move, following is not None and not following.setup))
        board.push(node.move)
        if len(board.move_stack) >= 2 * PLIES_REMEMBERED:
            board = _recent_part(board)
    return turns


def walk_back(turns: Sequence[Turn], analyst: Analyst, replaced: Review | None = None) -> Iterator[Review]:
    """A review of each turn, the last first. How the game was scored has no part in it.

    A variation has the review of the move that it `replaced`, which knows what that led to.
    """
    walk, later = _Walk(analyst), None
    for turn in reversed(turns):
        if later and turn.goes_on and not analyst.knows(turn.board, turn.move):
            played = later.before(turn.move)
        else:
            played = walk.last_move(turn)
        review = walk.review(turn, played, replaced if turn is turns[0] else None)
        later = played._replace(line=review.best, result=review.best_result or played.result)
        yield review


def without_doubt(analyst: Analyst, board: Board, played: Opinion, rival: Opinion) -> Review | None:
    """The review of a move that no longer search could change, as the tables or the rules have spoken."""
    if analyst.covers(board) and is_better(rival.result, played.result):
        played, rival = analyst.with_verdict(board, played), analyst.with_verdict(board, rival)
    is_worse = is_better(rival.result, played.result)
    if is_worse and played.line.result and rival.line.result:
        return _review(played, rival, Judgement.BLUNDER, throws_away=rival.result)
    if analyst.covers(board):
        return _review(played, rival, Judgement.BLUNDER if is_worse else None)
    return None


def weighed(played: Opinion, rival: Opinion) -> Review:
    """The review of a move by its chances. One that changes the result is at least a mistake."""
    if not is_better(rival.result, played.result):
        return _review(played, rival, _costs(played, rival))
    is_gross = judge(played.chances, rival.chances) is Judgement.BLUNDER
    return _review(played, rival, Judgement.BLUNDER if is_gross else Judgement.MISTAKE)


class _Walk:
    def __init__(self, analyst: Analyst) -> None:
        self._analyst, self._last_looks = analyst, 0

    def last_move(self, turn: Turn) -> Opinion:
        """A move with no sequel to learn from."""
        analyst, (board, move, _) = self._analyst, turn
        for effort in self._efforts():
            played = analyst.best_of(board, [move], effort)
            if analyst.knows(board, move):
                return played
            decided = max(played.chances.win, played.chances.loss)
            if not LEVEL < decided < analyst.clear_win(board):
                break
        is_decided = decided >= (CLEAR if analyst.is_ending(board) else LOST)
        if is_decided and analyst.is_ending(board) and decided < analyst.clear_win(board):
            behind = board.turn if played.cp < 0 else board.turn.opponent
            is_decided = not analyst.holds_the_draw(board_after(board, move), behind)
        if is_decided:
            return played._replace(result=Result.WIN if played.cp > 0 else Result.LOSS)
        return played._replace(result=Result.DRAW)

    def review(self, turn: Turn, played: Opinion, replaced: Review | None) -> Review:
        analyst, (board, move, _) = self._analyst, turn
        others = [other for other in board.legal_moves if other != move]
        if not others:
            return _review(played, played)
        # No rival can do better than a move that wins.
        rival = analyst.best_of(board, others, GLANCE if played.result is Result.WIN else 1)
        if settled := without_doubt(analyst, board, played, rival):
            return settled
        was_in_doubt = _may_turn(played, rival, DOUBTS[SECOND_LOOK]) or _costs(played, rival)
        if was_in_doubt:
            played, rival = self._look_again(turn, played, others)
        known = replaced and replaced.best.moves[0] != move and replaced.best_result
        if replaced and known and is_better(known, rival.result):
            rival = rival._replace(line=replaced.best, result=known)
        review = weighed(played, rival)
        is_telling = review.judgement or (was_in_doubt and played.line.score.is_decisive)
        return analyst.with_proof(review, board) if is_telling and analyst.is_ending(board) else review

    def _look_again(self, turn: Turn, played: Opinion, others: list[Move]) -> tuple[Opinion, Opinion]:
        analyst = self._analyst
        rival = analyst.best_of(turn.board, others, SECOND_LOOK)
        if _may_turn(played, rival, DOUBTS[LAST_LOOK]) and self._may_take_last_look():
            rival = analyst.best_of(turn.board, others, LAST_LOOK)
        # Hindsight rests on short searches of the later rivals, which may have flattered them.
        for effort in (SECOND_LOOK, CONFIRMING):
            if _costs(played, rival):
                direct = analyst.best_of(turn.board, [turn.move], effort)
                played = played._replace(line=direct.line) if direct.cp > played.cp else played
        if _costs(played, rival):
            deeper = analyst.best_of(turn.board, others, CONFIRMING)
            rival = rival._replace(line=deeper.line) if deeper.cp < rival.cp else rival
        return played, rival

    def _efforts(self) -> Iterator[int]:
        yield from (1, SECOND_LOOK)
        if self._may_take_last_look():
            yield LAST_LOOK

    def _may_take_last_look(self) -> bool:
        self._last_looks += 1
        return self._last_looks <= MOST_LAST_LOOKS


def _may_turn(played: Opinion, rival: Opinion, doubt: int) -> bool:
    """Whether the rival may have a better result, in a way that a longer search could still change."""
    if rival.line.score.is_decisive:
        return False
    return is_better(rival.result, played.result) or (
        played.result is Result.LOSS and rival.chances.loss < doubt
    )


def _costs(played: Opinion, rival: Opinion) -> Judgement | None:
    """The mark for a move that keeps the draw, but makes it harder. A won or lost game has no such marks."""
    if played.result is rival.result is Result.DRAW:
        return judge(played.chances, rival.chances)
    return None


def _review(
    played: Opinion,
    rival: Opinion,
    judgement: Judgement | None = None,
    throws_away: Result | None = None,
) -> Review:
    is_worse = is_better(played.result, rival.result) or (
        played.result is rival.result and rival.cp <= played.cp
    )
    best, line = played if is_worse else rival, played.line
    results, chances = (played.result, best.result), (played.chances, best.chances)
    proved = line.result is played.result
    return Review(line.moves[0], line.score, best.line, judgement, throws_away, *results, *chances, proved)


def _recent_part(board: Board) -> Board:
    moves = [board.pop() for _ in range(PLIES_REMEMBERED)]
    recent = board_like(board, position_of(board))
    for move in reversed(moves):
        recent.push(move)
    return recent
