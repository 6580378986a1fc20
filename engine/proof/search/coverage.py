"""Which endings the tables have. The seam says only how many pieces, so the rest is found by asking."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...endgame.tables import PROBE_UNKNOWN, CompiledProbe, EndgameTables
from ...rules.squares import mask_of
from ...runtime.intrinsics import call_address
from ...runtime.jit import kernel


class TableSize(NamedTuple):
    """The most pieces in the tables, and the most on a side where there are so many."""

    pieces: int = 0
    side: int = 0


class Army(NamedTuple):
    pieces: int
    kings: int


def size_of(probe: CompiledProbe, pieces: int) -> TableSize:
    """Tables of many pieces often leave out the lopsided endings."""
    for side in range(pieces - 1, (pieces + 1) // 2, -1):
        if _has(probe, Army(side, 0), Army(pieces - side, 0)):
            return TableSize(pieces, side)
    return TableSize(pieces, (pieces + 1) // 2)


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
