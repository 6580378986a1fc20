"""The bytes that each kind of unit needs while it runs."""

from collections.abc import Iterator
from functools import cache

from ...format.table import is_one_sided
from ...indexing.cohorts import Legion, after_a_step, legions_of
from ...indexing.knots import Knot
from ...indexing.materials import Material
from ..matrix import DISTANCES, FLAGS, matrix_bytes
from .layout import Layout

# The buffers for packing
_UNIT_BYTES = 8_000_000
# For each piece of each army, its entries in the lists as they are made. Against one piece there are fewer.
_PIECE_BYTES, _PIECE_BYTES_AGAINST_ONE = 200, 120
# The same for the steps that stay in a legion, with its mirror images
_STEP_BYTES = 14
# With no cache, loading one slice would load the smaller ones again and again.
_USUAL_LEAST_CACHE = 120_000_000


def whole_memory(layout: Layout) -> int:
    """For a unit that solves a knot from start to end."""
    tile = tile_bytes(layout) if len(layout.knot.slices) > 1 else 0
    return layout.matrix_bytes + _steps(layout.knot) + tile + _working(layout)


def part_memory(layout: Layout) -> int:
    """For a unit that prepares one tile of a knot, or packs one pair of its slices."""
    return tile_bytes(layout) + _working(layout)


def sweep_memory(layout: Layout) -> int:
    """For the sweeps of a knot whose tiles are prepared."""
    flags = layout.matrix_bytes // 128
    return layout.matrix_bytes + flags + _steps(layout.knot) + tile_bytes(layout) + _lists(layout.knot)


def tile_bytes(layout: Layout) -> int:
    """The most that a tile takes, or a pair of slices."""
    sizes = [_cohort_size(each) for each in layout.knot]
    return 2 * max(matrix_bytes(rows, columns, layout.packing) for rows, columns in (sizes, sizes[::-1]))


def parts_bytes(layout: Layout) -> int:
    """The most that a knot's parts take as they wait: first its tiles, and then its slices."""
    return max(layout.matrix_bytes, sum(map(layout.bytes_of, layout.knot.both_sides())))


def least_cache(layout: Layout) -> int:
    """Each tile's captures lead all over the smaller knots, so those must fit, with their twins."""
    replies = (
        matrix_bytes(mover.size, max((each.size for each in _less_a_piece(other)), default=1), layout.packing)
        for mover, other in layout.knot.both_sides()
    )
    return max(min(whole_memory(layout), _USUAL_LEAST_CACHE), 2 * sum(replies))


def largest_layouts(material: Material, distances: bool) -> Iterator[Layout]:
    """Some of a material's knots, whose needs none of the rest exceeds."""
    for mover in _unlike_legions(*material[:2]):
        for other in _unlike_legions(*material[2:]):
            yield Layout.of(Knot(mover, other), distances)


def _working(layout: Layout) -> int:
    """A tile's masks and lists, and the room to load one other slice at a time."""
    (mover, other), packing = layout.knot, layout.packing
    reached = [(_after_a_step(mover), _after_a_step(other)), (_after_a_step(other), _after_a_step(mover))]
    reached += [
        (max(map(_cohort_size, _less_a_piece(victim)), default=1), _after_a_jump(jumper))
        for jumper, victim in layout.knot.both_sides()
    ]
    # A slice that is being loaded is held while those that it needs are.
    held = (3 if packing == DISTANCES else 2) + 2 * is_one_sided(layout.knot.material)
    loading = max(
        held * matrix_bytes(rows, columns, packing) + _masks(rows, columns) for columns, rows in reached
    )
    return _UNIT_BYTES + 2 * _masks(_cohort_size(mover), _cohort_size(other)) + loading + _lists(layout.knot)


def _masks(rows: int, columns: int) -> int:
    return 3 * matrix_bytes(rows, columns, FLAGS)


def _lists(knot: Knot) -> int:
    against_one = any(each.men + each.kings == 1 for each in knot)
    pieces = sum(_after_a_jump(each) * (each.men + each.kings) for each in knot)
    return pieces * (_PIECE_BYTES_AGAINST_ONE if against_one else _PIECE_BYTES)


def _steps(knot: Knot) -> int:
    return _STEP_BYTES * sum(each.size * (each.men + each.kings) for each in knot)


def _cohort_size(legion: Legion) -> int:
    return legion.cohorts[0].size


@cache
def _after_a_step(legion: Legion) -> int:
    """The size of the largest cohort that an army may then be in."""
    return max(map(_cohort_size, (legion, *after_a_step(legion))))


@cache
def _after_a_jump(legion: Legion) -> int:
    """A multiple jump can crown a man from afar."""
    crowned = _cohort_size(_largest_legion(legion.men - 1, legion.kings + 1)) if legion.men else 0
    return max(_after_a_step(legion), crowned)


def _less_a_piece(legion: Legion) -> list[Legion]:
    kinds = [(legion.men - 1, legion.kings), (legion.men, legion.kings - 1)]
    return [_largest_legion(men, kings) for men, kings in kinds if min(men, kings) >= 0 and men + kings]


@cache
def _largest_legion(men: int, kings: int) -> Legion:
    return max(legions_of(men, kings), key=lambda legion: legion.size)


@cache
def _unlike_legions(men: int, kings: int) -> list[Legion]:
    """The largest legion for each size of cohort that a step leads to."""
    legions = sorted(legions_of(men, kings), key=lambda legion: legion.size)
    by_reach = {_after_a_step(legion): legion for legion in legions}
    return [
        legion
        for reach, legion in by_reach.items()
        if all(other.size < legion.size for further, other in by_reach.items() if further > reach)
    ]
