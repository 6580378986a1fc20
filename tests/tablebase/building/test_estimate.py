"""What a build is expected to take."""

import pytest

from crownhead.tablebase import BuildEstimate, TablebaseError, build_tables, estimate_build
from support.commands import crownhead, crownhead_json

GB = 10**9


def test_an_estimate_writes_nothing(tmp_path):
    arguments = (
        "tb",
        "build",
        "--pieces",
        9,
        "--per-side",
        5,
        "--wdl-only",
        "--estimate",
        "--dir",
        tmp_path / "new",
    )
    (estimate,) = crownhead_json(*arguments)
    assert estimate["positions"] == 2_320_142_545_937
    assert min(estimate[field] for field in ("disk_bytes", "memory_bytes", "seconds")) > 0
    assert "2,320,142,545,937" in crownhead(*arguments).stdout
    assert not list(tmp_path.iterdir())


def test_the_eight_piece_set_is_estimated_near_what_it_took(tmp_path):
    estimate = estimate_build(tmp_path, pieces=8, per_side=4, wdl_only=True, threads=1, memory=64 * GB)
    assert 1 < estimate.disk_bytes / 1_897_005_056 < 1.5
    assert 1 / 1.5 < estimate.seconds / 1330 < 1.5


def test_only_what_is_lacking_is_counted(folder):
    assert estimate_build(folder, pieces=3) == BuildEstimate()
    estimate, report = estimate_build(folder, pieces=4), build_tables(folder, pieces=4)
    assert (estimate.tables, estimate.positions) == (report.tables, report.positions)


def test_the_least_memory_is_where_a_build_is_refused(tmp_path):
    least = estimate_build(tmp_path, pieces=3, memory=1).least_memory_bytes
    with pytest.raises(TablebaseError, match="of memory"):
        build_tables(tmp_path, pieces=3, memory=least - 1)
    assert estimate_build(tmp_path, pieces=3, memory=least).memory_bytes == least
    assert build_tables(tmp_path, pieces=3, memory=least).tables


@pytest.mark.parametrize(
    ("pieces", "per_side", "limit"),
    [
        (9, 5, 4 * GB),
        (10, 5, 16 * GB),
        pytest.param(9, None, 8 * GB, marks=pytest.mark.slow),
        pytest.param(10, None, 16 * GB, marks=pytest.mark.slow),
    ],
)
def test_the_largest_results_fit_a_desktop(tmp_path, pieces, per_side, limit):
    estimate = estimate_build(
        tmp_path, pieces=pieces, per_side=per_side, wdl_only=True, threads=16, memory=limit
    )
    assert estimate.least_memory_bytes <= estimate.memory_bytes <= limit
