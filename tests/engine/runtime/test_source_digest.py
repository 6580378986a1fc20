import ast
import shutil
import subprocess
import sys
from pathlib import Path

import crownhead.engine
from crownhead.engine.runtime.source_digest import NEVER_COMPILED, _imported_names, _parse_imports

ENGINE = Path(crownhead.engine.__file__).parent
DIGEST = """
from pathlib import Path
from copied.engine.runtime.source_digest import source_digest
print(source_digest("copied.engine.search.root", Path("copied/engine/search/root.py")))
"""


def digest_after_editing(engine, *names):
    for name in names:
        with open(engine / name, "a") as file:
            file.write("# edited\n")
    return subprocess.check_output([sys.executable, "-Bc", DIGEST], cwd=engine.parents[1])


def test_only_an_edit_that_can_reach_a_kernel_compiles_it_again(tmp_path):
    engine = shutil.copytree(ENGINE, tmp_path / "copied" / "engine")
    first = digest_after_editing(engine)
    exempt = "errors.py", "runtime/kernel_cache.py", "runtime/source_digest.py"
    assert digest_after_editing(engine, *exempt) == first
    assert digest_after_editing(engine, "rules/squares.py") != first


def test_an_edit_reaches_a_kernel_through_a_name_that_a_package_loads_on_first_use(tmp_path):
    engine = shutil.copytree(ENGINE, tmp_path / "copied" / "engine")
    (engine / "search" / "root.py").write_text("from .. import Color\n")
    first = digest_after_editing(engine)
    assert digest_after_editing(engine, "rules/pieces.py") != first


def test_the_modules_that_are_left_out_hold_nothing_for_a_kernel():
    for module in NEVER_COMPILED:
        source = ENGINE.joinpath(*module.split(".")[2:]).with_suffix(".py").read_text()
        imported = set(_imported_names(ast.parse(source), module.rpartition(".")[0]))
        assert not imported & {"crownhead.engine.runtime.jit", "numba.extending"}, module


def test_parsing_the_head_of_a_file_finds_all_its_imports():
    in_a_string = b'import a\n"""\nimport b\ndef c\n"""\n'
    for source in [in_a_string, *(file.read_bytes() for file in (ENGINE / "search").glob("*.py"))]:
        head, whole = (list(_imported_names(parse(source), "a.b.c")) for parse in (_parse_imports, ast.parse))
        assert head == whole
