"""What blocks of results and of distances share: a list of patches, each of which is decoded by itself.

A patch is a square of a slice. Patches are numbered down one strip of columns after another.
docs/tablebase-format.md gives the layout.
"""

import numpy as np

from ...engine.runtime.intrinsics import pointer
from ...engine.runtime.jit import Record, inline, subroutine

BLOCK_BITS = 8
BLOCK_PATCHES = 1 << BLOCK_BITS
# A patch's entry is its one value, and then it takes no bytes. Or else it is this, more one for each unit of
# its size after the first.
CODED = 3
_MOST_UNITS = 256 - CODED
# More than a block of either kind can take
_MOST_BYTES = 1 << 20

# A block that is being packed. Its coded patches lie end to end in `codes`.
DRAFT = [
    ("entries", np.uint8, BLOCK_PATCHES),
    ("ends", np.int64, BLOCK_PATCHES + 1),
    ("codes", np.uint8, _MOST_BYTES),
    ("block", np.uint8, _MOST_BYTES),
]


@inline
def patches_along(armies: int, side: int) -> int:
    return (armies + side - 1) // side


@inline
def patches_in_block(patches: int, block: int) -> int:
    """Of a slice that has so many in all."""
    return min(BLOCK_PATCHES, patches - block * BLOCK_PATCHES)


@inline
def find_patch(
    block: int, size: int, patches: int, patch: int, settings_size: int
) -> tuple[int, int, int, int]:
    """A patch's entry, and if it is coded the address of the settings, its own address and its size.

    Whatever a block says, nothing outside it is read.
    """
    entries, settings = pointer(block, np.uint8), block + patches + 1
    entry, first = int(np.int64(entries[min(patch, size - 1)])), settings + settings_size
    if entry < CODED or first > block + size:
        return entry if entry < CODED else 0, 0, 0, 0
    units, shift = 0, entries[patches] & 7
    for earlier in range(patch):
        units += max(entries[earlier] - (CODED - 1), 0)
    address = first + (units << shift)
    return entry, settings, address, min(entry - (CODED - 1) << shift, block + size - address)


@subroutine
def close_block(draft: Record, patches: int, settings: int, settings_size: int) -> int:
    """Lay a draft out in its `block`, and return the size. `settings` is their address."""
    ends, block, shift = draft.ends, draft.block, 0
    for patch in range(patches):
        block[patch] = draft.entries[patch]
        while ends[patch + 1] - ends[patch] > _MOST_UNITS << shift:
            shift += 1
    if ends[patches] == 0:
        return patches
    block[patches], size = shift, patches + 1 + settings_size
    for place in range(settings_size):
        block[patches + 1 + place] = pointer(settings, np.uint8)[place]
    for patch in range(patches):
        length = ends[patch + 1] - ends[patch]
        units = (length - 1 >> shift) + 1
        for place in range(units << shift):
            block[size + place] = draft.codes[ends[patch] + place] if place < length else 0
        if length:
            block[patch] = CODED - 1 + units
        size += units << shift
    return size


@inline
def byte_at(address: int, size: int, place: int) -> int:
    """A patch goes on with zeros for ever."""
    return int(np.int64(pointer(address, np.uint8)[place])) if place < size else 0
