import os
import subprocess
import sys

import numpy as np
import pytest
from numba import NumbaWarning

from crownhead.engine.runtime.jit import kernel

pytestmark = pytest.mark.slow

LARGE_TABLE = np.arange(200_000)
KERNEL = """
from crownhead.engine.runtime.jit import kernel
{}

@kernel
def answer():
    return step()
"""
STEP = """
from crownhead.engine.runtime.jit import inline

@inline
def step():
    return {}
"""


def run(folder, script, cache):
    environment = {**os.environ, "CROWNHEAD_CACHE": str(cache)}
    return subprocess.check_output([sys.executable, "-Bc", script], cwd=folder, env=environment, text=True)


def run_kernel(folder, step_result, cache, importing="from .steps import step", before=""):
    """The kernel's answer in a new process, and whether it came from the cache."""
    (folder / "sample").mkdir(exist_ok=True)
    (folder / "sample" / "main.py").write_text(KERNEL.format(importing))
    (folder / "sample" / "steps.py").write_text(STEP.format(step_result))
    script = f"from sample.main import answer\n{before}\nprint(answer(), bool(answer.stats.cache_hits))"
    return run(folder, script, cache).split()


@pytest.mark.parametrize(
    "importing",
    [
        "from .steps import step",
        "from sample.steps import step",
        "import sample.steps; step = sample.steps.step",
        "def first():\n    pass\nif True:\n    from sample import steps\nstep = steps.step",
    ],
)
def test_a_kernel_is_cached_until_something_that_it_imports_changes(tmp_path, importing):
    cache = tmp_path / "cache"
    assert run_kernel(tmp_path, 1, cache, importing) == ["1", "False"]
    assert run_kernel(tmp_path, 1, cache, importing) == ["1", "True"]
    assert run_kernel(tmp_path, 2, cache, importing) == ["2", "False"]


def test_with_nowhere_to_cache_a_kernel_still_runs(tmp_path):
    (tmp_path / "a file").touch()
    assert run_kernel(tmp_path, 1, tmp_path / "a file" / "cache") == ["1", "False"]


def zeroed_in_the_middle(contents):
    quarter = len(contents) // 4
    return contents[:quarter] + bytes(quarter) + contents[2 * quarter :]


DAMAGE = {
    "emptied": lambda contents: b"",
    "cut": lambda contents: contents[: len(contents) // 2],
    "zeroed": lambda contents: bytes(len(contents)),
    "partly_zeroed": zeroed_in_the_middle,
    "flipped": lambda contents: contents[:900] + bytes([contents[900] ^ 1]) + contents[901:],
}


def test_a_damaged_kernel_is_compiled_again_and_then_cached_again(tmp_path):
    kernels = "".join(f"@kernel\ndef {name}():\n    return 7\n" for name in DAMAGE)
    (tmp_path / "sample.py").write_text(f"from crownhead.engine.runtime.jit import kernel\n{kernels}")
    script = (
        f"from sample import *\nfor f in {', '.join(DAMAGE)}: print(f'{{f()}}:{{len(f.stats.cache_hits)}}')"
    )
    cache = tmp_path / "cache"
    run(tmp_path, script, cache)
    for file in cache.rglob("*.nb?"):
        damage = DAMAGE[file.name.removeprefix("sample.").split("-")[0]]
        file.write_bytes(damage(file.read_bytes()))
    assert run(tmp_path, script, cache).split() == ["7:0"] * len(DAMAGE)
    assert run(tmp_path, script, cache).split() == ["7:1"] * len(DAMAGE)


def test_a_full_disk_only_costs_time_and_leaves_nothing_behind(tmp_path):
    pytest.importorskip("resource")
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert run_kernel(tmp_path, 1, tmp_path / "cache", before=full_disk) == ["1", "False"]
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_kernel_that_cannot_be_cached_says_so_and_runs():
    @kernel
    def last(index):
        return LARGE_TABLE[index]

    with pytest.warns(NumbaWarning, match="last cannot be cached"):
        assert last(-1) == len(LARGE_TABLE) - 1
