"""Patches of the distances of losses, in moves. A patch lists the cells that their neighbours do not predict.

Its cells are in order down one column after another, since the winner's pieces matter less than the loser's.
"""

import numpy as np

from ...engine.runtime.intrinsics import leading_zeros, natural, pointer, shift_right, trailing_zeros
from ...engine.runtime.jit import Int64Array, Record, inline, subroutine
from ...engine.runtime.simd import store, zeros
from .blocks import BLOCK_PATCHES, CODED, DRAFT, byte_at, close_block
from .cell_values import DRAWN, Cells

SIDE_BITS = 4
SIDE = 1 << SIDE_BITS
CELLS = SIDE * SIDE
# A block's settings are the orders of its two codes: for the gaps between listed cells, and for their errors.
_GAP, _ERROR, SETTINGS = range(3)
NOT_STORED = -1
_ORDERS, _WIDTHS = 8, 16
_LONGEST_PREFIX = 1 << _WIDTHS

# A block that is being packed. Its listed cells are noted until the orders are known.
DISTANCES_DRAFT = np.dtype(
    [
        *DRAFT,
        ("moves", np.int16, CELLS),
        ("noted", np.int64, BLOCK_PATCHES + 1),
        ("widths", np.int64, (SETTINGS, _WIDTHS)),
        ("settings", np.uint8, 8),
        ("notes", np.int16, (BLOCK_PATCHES * CELLS + 1, SETTINGS)),
    ]
)


@subroutine
def decode_moves(moves: Cells, entry: int, settings: int, address: int, size: int) -> None:
    """Fill a patch from what `find_patch` gives. Cells that store nothing get any value."""
    store(moves, 0, zeros(np.int16, CELLS) + entry * (entry < CODED))
    if entry < CODED:
        return
    orders, bit, cell = pointer(settings, np.uint8), 0, -1
    gap_order, error_order = orders[_GAP] & _ORDERS - 1, orders[_ERROR] & _ORDERS - 1
    while True:
        word = _peek(address, size, bit)
        gap, gap_bits = _read_number(word, gap_order)
        cell += gap + 1
        if cell >= CELLS:
            break
        error, error_bits = _read_number(word >> gap_bits, error_order)
        moves[natural(cell)] = ((error >> 1) + 1) * (1 - 2 * (error & 1))
        bit += gap_bits + error_bits
    for first in range(0, CELLS, SIDE):
        before = corner = 0
        for cell in range(first, first + SIDE):
            beside = moves[natural(cell - SIDE)] if first else 0
            before, corner = _predicted(before, beside, corner) + moves[natural(cell)], beside
            moves[natural(cell)] = before


@inline
def plies_at(moves: Cells, row: int, column: int) -> int:
    return int(2 * moves[natural(column * SIDE + row)] & DRAWN)


@subroutine
def note_moves(draft: Record, number: int) -> None:
    """Add the draft's `moves` to its block. A cell that is NOT_STORED becomes what is predicted."""
    draft.noted[0] = draft.ends[0] = draft.entries[number] = 0
    moves, count, listed = draft.moves, draft.noted[number], -1
    for first in range(0, CELLS, SIDE):
        before = corner = 0
        for cell in range(first, first + SIDE):
            beside = moves[natural(cell - SIDE)] if first else 0
            predicted, stored = _predicted(before, beside, corner), moves[natural(cell)]
            before, corner = predicted if stored == NOT_STORED else stored, beside
            moves[natural(cell)], note = before, draft.notes[natural(count)]
            note[_GAP], note[_ERROR] = (
                cell - listed - 1,
                2 * abs(before - predicted) - 2 + (before < predicted),
            )
            listed, count = listed if before == predicted else cell, count + (before != predicted)
    draft.noted[number + 1] = count


@subroutine
def close_distances(draft: Record, patches: int) -> int:
    """Code the patches that have been noted, and return the size of the block."""
    notes, widths, orders = draft.notes, draft.widths, draft.settings
    for code in range(SETTINGS):
        store(widths[code], 0, zeros(np.int64, _WIDTHS))
        for place in range(draft.noted[patches]):
            widths[code, natural(63 - leading_zeros(2 * notes[place, code] + 1))] += 1
        orders[code] = _best_order(widths[code])
    for number in range(patches):
        address, bit, pending = int(np.int64(draft.codes.ctypes.data)) + draft.ends[number], 0, 0
        for place in range(draft.noted[number], draft.noted[number + 1]):
            gap, gap_bits = _code(notes[natural(place), _GAP], orders[_GAP])
            error, error_bits = _code(notes[natural(place), _ERROR], orders[_ERROR])
            word, length = pending | (gap | error << gap_bits) << (bit & 7), gap_bits + error_bits
            pointer(address + (bit >> 3), np.int64)[0] = word
            bit, pending = bit + length, word >> ((bit & 7) + length & ~7)
        draft.ends[number + 1] = draft.ends[number] + (bit + 7 >> 3)
    return close_block(draft, patches, int(np.int64(orders.ctypes.data)), SETTINGS)


@inline
def _predicted(before: int, beside: int, corner: int) -> int:
    """The median of two neighbours and of the plane through all three."""
    return max(min(before, beside), min(max(before, beside), before + beside - corner))


@inline
def _peek(address: int, size: int, bit: int) -> int:
    """At least 57 bits."""
    first, word = bit >> 3, 0
    if first + 8 <= size:
        word = pointer(address + first, np.int64)[0]
    else:
        for byte in range(size - first):
            word |= byte_at(address, size, first + byte) << 8 * byte
    return shift_right(word, bit & 7)


@inline
def _read_number(word: int, order: int) -> tuple[int, int]:
    """The number at the low end of a word, in an exponential Golomb code, and the bits that it took."""
    zeros = trailing_zeros(word | _LONGEST_PREFIX)
    width = zeros + order
    return (word >> zeros + 1 & (1 << width) - 1) + (1 << width) - (1 << order), zeros + 1 + width


@inline
def _code(number: int, order: int) -> tuple[int, int]:
    """A number's code, lowest bit first, and its length."""
    shifted = number + (1 << order)
    width = 63 - leading_zeros(shifted)
    zeros = width - order
    return ((shifted - (1 << width)) << 1 | 1) << zeros, zeros + 1 + width


@inline
def _best_order(widths: Int64Array) -> int:
    """The order of code that suits numbers with these counts of each width."""
    best, fewest = 0, 1 << 62
    for order in range(_ORDERS):
        bits = 0
        for width in range(_WIDTHS):
            if width <= order:
                bits += widths[width] * (order + 1) << _WIDTHS
            else:
                # Adding 1 << order makes some of the numbers a bit wider.
                bits += widths[width] * ((2 * width - order - 1 << _WIDTHS) + (4 << _WIDTHS + order - width))
        if bits < fewest:
            best, fewest = order, bits
    return best
