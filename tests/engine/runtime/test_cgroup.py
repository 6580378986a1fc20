import sys

import pytest

from crownhead.engine.runtime import cgroup, memory
from crownhead.engine.runtime.workers import usable_cores

MB = 1 << 20
NO_LIMIT_1 = 9223372036854771712


@pytest.fixture
def machine(tmp_path):
    """Lays out what Linux shows a process. A mount is its type and options, its root, and its folder."""

    def lay_out(membership, mounts, files):
        place = str(tmp_path / "c groups").replace("\\", "\\134").replace(" ", "\\040")
        lines = [f"3 1 0:2 {root} {place}/{name} rw shared:9 - {kind}\n" for kind, root, name in mounts]
        (tmp_path / "mountinfo").write_text("1 0 8:1 / / rw - ext4 /dev/sda1 rw\n" + "".join(lines))
        (tmp_path / "cgroup").write_text(membership)
        for name, text in files.items():
            (tmp_path / "c groups" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "c groups" / name).write_text(f"{text}\n")
        return cgroup.free_memory(tmp_path), cgroup.core_quota(tmp_path)

    return lay_out


UNIT = "0::/slice/unit\n", [("cgroup2 cgroup2 rw", "/", "v2")]


def test_a_unit_has_its_own_limit_less_what_it_uses_but_cached_files(machine):
    files = {
        "v2/slice/unit/memory.max": 500 * MB,
        "v2/slice/unit/memory.high": "max",
        "v2/slice/unit/memory.current": 400 * MB,
        "v2/slice/unit/memory.stat": f"anon 1\nshmem {MB}\nactive_file {100 * MB}\ninactive_file {50 * MB}",
        "v2/slice/unit/cpu.max": "150000 100000",
        "v2/slice/other/memory.max": MB,
        "v2/slice/cpu.max": "max 100000",
    }
    assert machine(*UNIT, files) == (250 * MB, 2)


def test_a_slice_that_other_units_have_nearly_filled_binds_the_unit(machine):
    files = {
        "v2/slice/unit/memory.max": 500 * MB,
        "v2/slice/unit/memory.current": 10 * MB,
        "v2/slice/unit/cpu.max": "800000 100000",
        "v2/slice/memory.high": 1000 * MB,
        "v2/slice/memory.current": 900 * MB,
        "v2/slice/cpu.max": "20000 100000",
    }
    assert machine(*UNIT, files) == (100 * MB, 1)


def test_a_group_over_its_limit_has_nothing_free(machine):
    assert machine("0::/\n", UNIT[1], {"v2/memory.high": MB, "v2/memory.current": 2 * MB}) == (0, sys.maxsize)


@pytest.mark.parametrize(
    ("root", "own"), [("/", "docker/a:b/"), ("/docker/a:b", "")], ids=["host", "container"]
)
def test_version_1_has_a_tree_for_each_controller(machine, root, own):
    membership = "4:memory:/docker/a:b\n3:cpuset:/\n2:cpu,cpuacct:/docker/a:b\n0::/\n"
    mounts = [("cgroup cgroup rw,memory", root, "memory"), ("cgroup cgroup rw,cpu,cpuacct", root, "cpu")]
    stats = f"inactive_file 1\nhierarchical_memory_limit {300 * MB}\ntotal_inactive_file {20 * MB}"
    files = {
        "cpu/cpu.cfs_quota_us": -1,
        "cpu/cpu.cfs_period_us": 100000,
        f"cpu/{own}cpu.cfs_quota_us": 150000,
        f"cpu/{own}cpu.cfs_period_us": 50000,
        f"memory/{own}memory.limit_in_bytes": NO_LIMIT_1,
        f"memory/{own}memory.usage_in_bytes": 120 * MB,
        f"memory/{own}memory.stat": stats,
    }
    assert machine(membership, [*mounts, *UNIT[1]], files) == (200 * MB, 3)


def test_other_systems_have_no_limits(tmp_path):
    assert cgroup.free_memory(tmp_path) == cgroup.core_quota(tmp_path) == sys.maxsize


def test_the_defaults_keep_within_the_limits(monkeypatch):
    monkeypatch.setattr(cgroup, "free_memory", lambda: MB)
    monkeypatch.setattr(cgroup, "core_quota", lambda: 1)
    assert (memory.available_memory(), usable_cores()) == (MB, 1)
