"""The opponent's sound replies that a repertoire leaves unanswered."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from .examiner import Adviser, Examiner
from .graph import Fork, Graph, Place
from .worth import Valuation


@dataclass(frozen=True, slots=True)
class Gap(Place):
    """After the `moves`, the opponent has these sound `replies`, the best first."""

    replies: tuple[Move, ...]


def find_gaps(graph: Graph, valuation: Valuation, examiner: Examiner) -> Iterator[Gap | None]:
    """For each position in which the opponent moves, the earliest first. Where a line stops there is none."""
    places = {fork: fork.opposed for fork in graph.last_first if fork.opposed}
    forks = sorted(places, key=lambda fork: (len(places[fork].moves), places[fork].game, str(places[fork])))
    for fork, replies in zip(
        forks, examiner.each(partial(_unanswered, graph, valuation), forks), strict=True
    ):
        place = places[fork]
        yield Gap(place.game, place.moves, place.first_ply, replies) if replies else None


def _unanswered(graph: Graph, valuation: Valuation, adviser: Adviser, fork: Fork) -> tuple[Move, ...]:
    best = valuation.best(fork).opinion
    if best.result is not Result.DRAW:  # a side has gone wrong before
        return ()
    moves = [move for move in fork.board.legal_moves if not graph.answers(fork, move)]
    return tuple(opinion.line.moves[0] for opinion in adviser.sound_moves(fork.board, moves, best.chances))
