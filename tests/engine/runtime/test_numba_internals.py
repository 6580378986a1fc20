"""What the kernel cache needs of Numba beyond its public names. Run this before allowing a newer Numba."""

import re
from pkgutil import resolve_name

import numba
import pytest
from numba import int64

from support.project import PROJECT, SOURCE_FOLDERS, requirements

HOME = "engine/runtime/kernel_cache.py"
# Numba's manual documents `numba.core.event`.
PRIVATE_IMPORT = re.compile(
    r"^ *from (numba\.(?!extending|core import event)[\w.]+) import (.+)", re.MULTILINE
)
IMPORTED = [":".join(found) for found in PRIVATE_IMPORT.findall((PROJECT / HOME).read_text("utf-8"))]
USED = [
    "numba.core.caching:NullCache.load_overload",
    "numba.core.caching:NullCache.save_overload",
    "numba.core.codegen:CPUCodegen.magic_tuple",
    "numba.core.codegen:CodeLibrary.has_dynamic_globals",
    "numba.core.compiler:CompileResult._rebuild",
    "numba.core.compiler:CompileResult._reduce",
    "numba.core.cpu:CPUTargetOptions._nrt",
    "numba.core.cpu:CPUTargetOptions.no_cfunc_wrapper",
]


def test_only_one_module_imports_private_names():
    files = (file for folder in SOURCE_FOLDERS for file in (PROJECT / folder).rglob("*.py"))
    assert [file for file in files if PRIVATE_IMPORT.search(file.read_text("utf-8"))] == [PROJECT / HOME]


@pytest.mark.parametrize("name", IMPORTED + USED)
def test_a_private_name_is_where_it_was(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(f"Numba {numba.__version__} has moved {name}, which {HOME} needs")


def test_numba_still_asks_the_cache_that_we_give_it(monkeypatch):
    """If it did not, nothing would fail, but every start would compile."""
    from crownhead.engine.runtime.jit import callback, typed_kernel
    from crownhead.engine.runtime.kernel_cache import KernelCache

    asked = []
    for method in ("load_overload", "save_overload"):
        monkeypatch.setattr(KernelCache, method, lambda *_, method=method: asked.append(method))
    typed_kernel(int64(int64))(lambda number: number)
    callback(lambda number: number)
    assert asked == ["load_overload", "save_overload"] * 2, f"see `_cache` in {HOME}"


def test_no_numba_is_allowed_that_is_newer_than_the_one_tested():
    allowed = [each.specifier for each in requirements() if each.name == "numba"]
    major, minor = numba.version_info.short
    assert all(f"{major}.{minor}" in bounds for bounds in allowed)
    assert not all(f"{major}.{minor + 1}" in bounds for bounds in allowed)
