"""Which endings the tables have. The seam says only how many pieces, so the rest is found by asking."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...endgame.tables import PROBE_UNKNOWN, CompiledProbe, EndgameTables
from ...rules.squares import MAX_PIECES, mask_of
from ...runtime.intrinsics import call_address
from ...runtime.jit import kernel

_SIZES = range(MAX_PIECES + 1)


class Army(NamedTuple):
    pieces: int
    kings: int


def table_gaps(tables: EndgameTables | None) -> NDArray[np.int64]:
    """By the claimant's pieces and the opponent's, how many each must lose before the tables have the ending.

    Large tables often leave out the lopsided endings. The claimant may give up a lead, but no more than that.
    """
    if tables is None:
        return _gaps_to(())
    probe = tables.open_probe()
    pairs = (pair for pair in product(_SIZES[1:], repeat=2) if sum(pair) <= tables.pieces)
    return _gaps_to(tuple((own, other) for own, other in pairs if _has(probe, Army(own, 0), Army(other, 0))))


@cache
def _gaps_to(endings: tuple[tuple[int, int], ...]) -> NDArray[np.int64]:
    known = [*endings, *product(_SIZES, [0]), *product([0], _SIZES)]

    def gap(own: int, other: int) -> tuple[int, int]:
        losses = ((own - left, other - others_left) for left, others_left in known)
        fair = [pair for pair in losses if min(pair) >= 0 and pair[0] - pair[1] <= max(own - other, 0)]
        return min(fair, key=lambda pair: (sum(pair), pair[1]))

    return np.array([[gap(own, other) for other in _SIZES] for own in _SIZES])


def materials_in(tables: EndgameTables | None) -> list[str]:
    """Their names, the smallest first."""
    if tables is None:
        return []
    probe = tables.open_probe()
    return [material_name(*armies) for armies in _pairs(tables.pieces) if _has(probe, *armies)]


def material_name(*armies: Army) -> str:
    """As in KKMvKM, the stronger first."""
    return "v".join("K" * kings + "M" * (pieces - kings) for pieces, kings in sorted(armies, reverse=True))


def _pairs(most_pieces: int) -> Iterator[tuple[Army, Army]]:
    armies = [Army(pieces, kings) for pieces in range(1, most_pieces) for kings in range(pieces + 1)]
    pairs = (pair for pair in product(armies, armies) if pair[0] >= pair[1])
    for pair in sorted(pairs, key=lambda pair: pair[0].pieces + pair[1].pieces):
        if pair[0].pieces + pair[1].pieces <= most_pieces:
            yield pair


def _has(probe: CompiledProbe, black: Army, white: Army) -> bool:
    """Each army stands at home, so nothing can be captured."""
    own, other = mask_of(range(1, 1 + black.pieces)), mask_of(range(33 - white.pieces, 33))
    kings = mask_of([*range(1, 1 + black.kings), *range(33 - white.kings, 33)])
    return _ask(probe.function, probe.context, own, other, kings) != PROBE_UNKNOWN


@kernel
def _ask(function: int, context: int, own: int, other: int, kings: int) -> int:
    return call_address(function, context, own, other, kings, 0)
