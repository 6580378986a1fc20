import numpy as np
import pytest

from crownhead.engine.runtime.jit import kernel
from crownhead.tablebase.building.moves.routes import INDEX_BITS
from crownhead.tablebase.building.planning.batches import nearby_knots
from crownhead.tablebase.indexing.army_index import NUMBER_BITS, army_index, code_of, find_army
from crownhead.tablebase.indexing.cohorts import COHORT_BITS, LEGION_BITS, armies_of, cohorts_of
from crownhead.tablebase.indexing.king_sets import king_sets, mirror_images, representatives
from crownhead.tablebase.indexing.knots import knots_of
from crownhead.tablebase.indexing.materials import Material, materials_up_to


@kernel
def count_misplaced(index, pieces, kings, code):
    misplaced = 0
    for army in range(len(pieces)):
        misplaced += find_army(index, pieces[army] ^ kings[army], kings[army]) != (code, army)
    return misplaced


@pytest.mark.parametrize(
    "pieces", [1, 2, 3, 4, 5, *(pytest.param(n, marks=pytest.mark.slow) for n in (6, 7))]
)
def test_every_army_is_found_in_its_own_place(pieces):
    index = army_index(pieces)
    for men in range(pieces + 1):
        cohorts = cohorts_of(men, pieces - men)
        assert len(cohorts) <= 1 << NUMBER_BITS
        for cohort in cohorts:
            assert cohort.size < 1 << INDEX_BITS
            assert count_misplaced(index.ctypes.data, *armies_of(cohort), code_of(cohort)) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("men", "kings"), [(0, 8), (1, 7), (5, 3), (0, 9), (1, 8), (3, 6), (9, 0)])
def test_some_of_the_largest_armies_are_found_in_their_own_places(men, kings):
    index, cohorts = army_index(9), cohorts_of(men, kings)
    assert len(cohorts) <= 1 << NUMBER_BITS
    for cohort in cohorts[0], cohorts[len(cohorts) // 2], cohorts[-1]:
        assert count_misplaced(index.ctypes.data, *armies_of(cohort), code_of(cohort)) == 0


def test_the_cohorts_of_a_kind_hold_every_army_once():
    armies = np.hstack([armies_of(cohort) for cohort in cohorts_of(2, 2)])
    assert np.unique(armies, axis=1).shape[1] == armies.shape[1] == 378 * 435


@pytest.mark.parametrize("name", ["KMMvKMM", "KKMMvMMM", "MMMMvMMMM"])
def test_a_knot_comes_after_all_of_its_material_that_it_reads(name):
    material, solved = Material.parse(name), set()
    for knot in knots_of(material):
        assert {each for each in nearby_knots(knot, True) if each.material in material.both_sides()} <= solved
        solved.update(knot.both_sides())


def test_a_legion_with_several_placements_is_never_cut():
    assert all(LEGION_BITS[pieces] <= bits for pieces, bits in COHORT_BITS.items())


@pytest.mark.parametrize("kings", range(1, 6))
def test_every_army_of_kings_is_an_image_of_one_representative(kings):
    images = mirror_images(kings)
    assert images.shape == (4, representatives(kings))
    assert (
        sum(len(set(orbit)) for orbit in images.T.tolist()) == len(np.unique(images)) == king_sets(0, kings)
    )


def test_eight_pieces_have_the_published_number_of_positions():
    assert sum(material.positions for material in materials_up_to(8)) == 440_005_309_505
