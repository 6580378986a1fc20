"""Valuing the positions of a slice that have a capture. This is where a build spends most of its time."""

import numpy as np

from ....engine.runtime.intrinsics import pointer, prefetch
from ....engine.runtime.jit import Int64Array, inline, kernel
from ...indexing.slices import CHUNK
from ..matrix import (
    DISTANCES,
    RESULT_DRAWN,
    RESULT_LOST,
    RESULT_WON,
    RESULTS,
    Matrix,
    cell_place,
    value_before,
)
from .jumps import is_unconditional, makes_capture
from .routes import ROUTES, Lists, army_after, army_before

# So many jumpers are taken at a time, since the line of replies that each reads then stays in the cache.
_TILE = 256
_WORD, _REPLY, _SHIFT = 0, _TILE, 2 * _TILE
# By a cell's shift and then the reply: the bits of its word that stay. The cell starts as a loss.
_KEPT_BITS = np.array(
    [
        ~(
            (RESULT_LOST ^ {RESULT_LOST: RESULT_WON, RESULT_DRAWN: RESULT_DRAWN}.get(reply, RESULT_LOST))
            << shift
        )
        for shift in range(0, 16, 2)
        for reply in range(4)
    ]
).astype(np.int16)


def take_captures(values: Matrix, replies: Matrix, jumps: Lists, victims: Lists, packing: int) -> None:
    """Lower cells to what their captures into `replies` give. If that has one row, it stands for them all."""
    _take_captures(values, replies, *jumps[:2], *victims[:2], packing, np.empty(3 * _TILE, np.int64))


@kernel
def _take_captures(
    values: Matrix,
    replies: Matrix,
    jump_starts: Int64Array,
    jumps: Int64Array,
    victim_starts: Int64Array,
    victims: Int64Array,
    packing: int,
    tile: Int64Array,
) -> None:
    for route in range(ROUTES):
        exposed = victims[victim_starts[route] : victim_starts[route + 1]]
        for first in range(jump_starts[route], jump_starts[route + 1] if len(exposed) else 0, _TILE):
            jumpers = jumps[first : min(first + _TILE, jump_starts[route + 1])]
            for place in range(len(jumpers)):
                word, shift = cell_place(values.shape[1], 0, army_before(jumpers[place]), packing)
                tile[_WORD + place], tile[_SHIFT + place] = word, 2 * shift
                tile[_REPLY + place] = army_after(jumpers[place]) * CHUNK * (replies.shape[1] > 1)
            for place in range(len(exposed)):
                victim, following = exposed[place], exposed[min(place + 1, len(exposed) - 1)]
                # Constants here let the compiler make a bare loop of each case.
                if not is_unconditional(victim):
                    _capture(values, replies, jumpers, tile, victim, following, packing, False)
                elif packing == DISTANCES:
                    _capture(values, replies, jumpers, tile, victim, following, DISTANCES, True)
                else:
                    _capture(values, replies, jumpers, tile, victim, following, RESULTS, True)


@inline
def _capture(
    values: Matrix,
    replies: Matrix,
    jumpers: Int64Array,
    tile: Int64Array,
    victim: int,
    following: int,
    packing: int,
    always: bool,
) -> None:
    first_reply, reply_shift = cell_place(replies.shape[1], 0, army_after(victim), packing)
    reply_words = pointer(int(np.int64(replies.ctypes.data)) + 2 * first_reply, np.uint16)
    address, places = int(np.int64(values.ctypes.data)), pointer(tile.ctypes.data, np.int64)
    words = pointer(address + 2 * CHUNK * army_before(victim), np.int16)
    next_row = address + 2 * CHUNK * army_before(following)
    for place in range(len(jumpers)):
        if always or makes_capture(jumpers[place], victim):
            word, reply = places[_WORD + place], np.int64(reply_words[places[_REPLY + place]])
            prefetch(next_row + 2 * word)
            if packing == DISTANCES:
                words[word] = min(words[word], value_before(int(reply)))
            else:
                words[word] &= _KEPT_BITS[np.uint64(places[_SHIFT + place] + (reply >> reply_shift & 3))]
