"""A material's positions in batches, as `keep_matches` takes them. It skips those whose two sides overlap."""

from collections.abc import Iterator

import numpy as np

from ...engine.rules.squares import SQUARES, bit_index
from ...engine.runtime.jit import Int64Array
from ..indexing.cohorts import MAN_SQUARES, armies_of, cohorts_of
from ..indexing.materials import Material

_BATCH = 1 << 15  # small enough to stay in the processor's cache
DRAWS_AT_ONCE = 1 << 12
_SQUARE_BITS = np.array([1 << bit_index(square) for square in SQUARES])


def every_position(material: Material) -> Iterator[tuple[Int64Array, float]]:
    """A slice at a time, so that they need few pages. Each batch comes with its share of the whole."""
    near, far = cohorts_of(*material[:2]), cohorts_of(*material[2:])
    whole = sum(cohort.size for cohort in near) * sum(cohort.size for cohort in far)
    opponents = [np.array(armies_of(cohort)) for cohort in far]
    for cohort in near:
        movers = np.array(armies_of(cohort))
        for others in opponents:
            rows = max(_BATCH // cohort.size, 1)
            for first in range(0, others.shape[1], rows):
                some = others[:, first : first + rows]
                batch = np.empty((4, some.shape[1], cohort.size), np.int64)
                batch[:2], batch[2:] = movers[:, None, :], some[:, :, None]
                yield batch.reshape(4, -1), batch[0].size / whole


def random_positions(material: Material, rng: np.random.PCG64) -> Int64Array:
    """Each is as likely as another. NumPy keeps the raw numbers of a seed the same in every version."""

    def scatter(pieces: int, squares: int) -> Int64Array:
        places = rng.random_raw((pieces, DRAWS_AT_ONCE)) % np.uint64(squares)
        scattered: Int64Array = np.bitwise_or.reduce(_SQUARE_BITS[places])
        return scattered

    rows = []
    for men, kings in (material[:2], material[2:]):
        crowned = scatter(kings, len(SQUARES))
        rows += [scatter(men, MAN_SQUARES) | crowned, crowned]
    whole = np.bitwise_count(rows[0]) + np.bitwise_count(rows[2]) == material.pieces
    return np.ascontiguousarray(np.array(rows)[:, whole])
