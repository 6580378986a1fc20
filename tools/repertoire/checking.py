"""Checking a repertoire: the moves in it that give up the result, and the replies that it lacks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...engine.arguments import require_callback, require_list
from ...engine.board import Board
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables
from ...engine.limits import Limits
from ...engine.pdn.game import Game
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.rules.pieces import Color, color_of
from ...engine.runtime.files import FilePath
from ..analysis.analyst import Opinion
from ..analysis.hindsight import weighed, without_doubt
from ..analysis.review import Review, is_better
from .examiner import DEFAULT_LIMITS, Adviser, check_searching, counted, open_examiner
from .gaps import Gap, find_gaps
from .graph import Graph, Place
from .settings import GAPS
from .worth import LEAST_GAIN, Valuation, gain


@dataclass(frozen=True, slots=True)
class Fault(Place):
    """The last of the `moves` gives up the result."""

    review: Review

    @property
    def better(self) -> Move:
        return self.review.best.moves[0]

    @property
    def proved(self) -> bool:
        """Whether the tables or the solver prove it, under the game's draw rules."""
        return self.review.throws_away is not None


@dataclass(frozen=True, slots=True)
class RepertoireCheck:
    """`positions` and `moves_checked` count transpositions once. `more_gaps` is whether some are left out."""

    positions: int
    moves_checked: int
    faults: tuple[Fault, ...]
    gaps: tuple[Gap, ...]
    more_gaps: bool


def check_repertoire(
    games: Iterable[Game],
    tables: EndgameTables | None,
    limits: Limits = DEFAULT_LIMITS,
    *,
    side: Color | None = None,
    book: Book | None = None,
    gaps: int = GAPS,
    threads: int | None = None,
    cache: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> RepertoireCheck:
    """Check the moves of `side`, or else of the side in each game's `Repertoire` tag, or else of both.

    `gaps` is the most that are listed. `cache` may name the folder in which the searches are kept. `progress`
    gets the positions searched and those to search, which grow, and may raise an exception to cancel.
    """
    require_list("games", games, "Games")
    check_searching(tables, limits, book, cache)
    require_callback("progress", progress)
    most_gaps, tell = counted("gaps", gaps, 0), progress or _tell_nobody
    graph = Graph(games, None if side is None else color_of("side", side))
    with open_examiner(tables, limits, book, threads, cache) as examiner:
        valuation = Valuation(graph, examiner, tell)
        suspects = [
            (fork.own[move], fork.board, played.opinion, rival.opinion)
            for fork, move, played, rival in valuation.with_rivals()
            if is_better(rival.opinion.result, played.opinion.result)
        ]
        faults, found = [], []
        for fault in examiner.each(_fault, suspects):
            faults += [fault] if fault else []
            valuation.tell_progress()
        for gap in find_gaps(graph, valuation, examiner) if most_gaps else ():
            found += [gap] if gap else []
            valuation.tell_progress()
            if len(found) > most_gaps:
                break
    counts = len(graph.last_first), len(graph.own_moves)
    return RepertoireCheck(*counts, tuple(faults), tuple(found[:most_gaps]), len(found) > most_gaps)


def _fault(adviser: Adviser, suspect: tuple[Place, Board, Opinion, Opinion]) -> Fault | None:
    place, board, played, rival = suspect
    if not (review := without_doubt(adviser, board, played, rival)):
        is_clear = played.result is Result.LOSS or rival.chances.win >= adviser.clear_win(board)
        if not is_clear or gain(played, rival) < LEAST_GAIN:
            return None
        review = weighed(played, rival)
        review = adviser.with_proof(review, board) if adviser.is_ending(board) else review
    return Fault(place.game, place.moves, place.first_ply, review) if review.judgement else None


def _tell_nobody(done: int, total: int) -> None:
    pass
