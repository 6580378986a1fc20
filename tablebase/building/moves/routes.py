"""Lists of what each army of a cohort can become: by a step, by a jump, and by losing pieces to a jump.

They leave the other side out, so one cohort's lists serve against every opponent. An entry is one integer.
Its low bits are the army's index, the next are the index of the army that it becomes, and the rest are for
the kind of list to use. Entries are sorted by the cohort that they lead to, and then by their route.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....engine.rules.squares import BLACK_CROWNS
from ....engine.runtime.jit import Int64Array, inline, kernel
from ...indexing.army_index import army_index, codes_up_to, cohort_with, find_army
from ...indexing.cohorts import Armies, Cohort
from ..matrix import new_array

Int32Array: TypeAlias = NDArray[np.int32]

INDEX_BITS = 22
SPARE_SHIFT = 2 * INDEX_BITS
ROUTE_BITS = 9
ROUTES = 1 << ROUTE_BITS
# Room that is not used is never touched, and so takes no memory.
_USUAL_ENTRIES_A_PIECE = 8


class Lists(NamedTuple):
    """The entries that lead to one cohort. `used` has a bit for each route that has any."""

    starts: Int64Array
    entries: Int64Array
    used: int


Routes: TypeAlias = dict[Cohort, Lists]


def routes_bytes(routes: Routes) -> int:
    return sum(lists.starts.nbytes + lists.entries.nbytes for lists in routes.values())


def find_routes(armies: Armies, lister: Callable[..., int], *arguments: object) -> Routes:
    """`lister` is a kernel that calls `add_entry`, and counts the entries even if they do not fit."""
    pieces = int(armies.pieces[0]).bit_count()
    index, room, count = army_index(pieces), 0, len(armies.pieces) * pieces * _USUAL_ENTRIES_A_PIECE
    while count >= room:
        room = count + 1
        keys, unsorted = np.empty(room, np.int32), np.empty(room, np.int64)
        count = lister(*armies, index.ctypes.data, keys, unsorted, *arguments)
    present, groups = np.zeros(codes_up_to(pieces), np.bool_), np.empty(codes_up_to(pieces), np.int64)
    _note_cohorts(keys[:count], present)
    codes = np.flatnonzero(present)
    groups[codes] = np.arange(len(codes))
    starts, entries = np.zeros(len(codes) * ROUTES + 2, np.int64), new_array(count, np.int64, cached=True)
    _sort(keys[:count], unsorted, groups, starts, entries)
    routes = {}
    for group, code in enumerate(codes.tolist()):
        own = starts[group * ROUTES : (group + 1) * ROUTES + 1]
        used = int.from_bytes(np.packbits(own[1:] > own[:-1]).tobytes())
        routes[cohort_with(code)] = Lists(own - own[0], entries[own[0] : own[-1]], used)
    return routes


@inline
def add_entry(
    keys: Int32Array,
    entries: Int64Array,
    count: int,
    route: int,
    army: int,
    after: tuple[int, int],
    spare: int,
) -> int:
    place = np.uint64(min(count, len(keys) - 1))
    keys[place] = after[0] << ROUTE_BITS | route
    entries[place] = army | after[1] << INDEX_BITS | spare << SPARE_SHIFT
    return count + 1


@inline
def army_before(entry: int) -> int:
    return entry & (1 << INDEX_BITS) - 1


@inline
def army_after(entry: int) -> int:
    return army_before(entry >> INDEX_BITS)


@inline
def find_moved_army(index: int, pieces: int, kings: int, start: int, end: int) -> tuple[int, int]:
    crowned = kings & ~(1 << start) | 1 << end & (BLACK_CROWNS | -(kings >> start & 1))
    return find_army(index, (pieces ^ 1 << start ^ 1 << end) & ~crowned, crowned)


@kernel
def _note_cohorts(keys: Int32Array, present: NDArray[np.bool_]) -> None:
    for place in range(len(keys)):
        present[np.uint64(keys[place] >> ROUTE_BITS)] = True


@kernel
def _sort(
    keys: Int32Array, unsorted: Int64Array, groups: Int64Array, starts: Int64Array, entries: Int64Array
) -> None:
    """A counting sort. The counts begin two places late, and end up as the starts."""
    for place in range(len(keys)):
        keys[place] = groups[np.uint64(keys[place] >> ROUTE_BITS)] << ROUTE_BITS | keys[place] & ROUTES - 1
        starts[np.uint64(keys[place] + 2)] += 1
    for key in range(1, len(starts)):
        starts[key] += starts[key - 1]
    for place in range(len(keys)):
        after = np.uint64(keys[place] + 1)
        entries[np.uint64(starts[after])] = unsorted[place]
        starts[after] += 1
