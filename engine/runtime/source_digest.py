"""A digest of all the source that can reach a module's kernels: its own, and all that it imports."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_PROJECT = __name__.partition(".")[0]
# No kernel may use anything from these modules. In return, an edit to them compiles nothing again.
NEVER_COMPILED = frozenset(
    f"{_PROJECT}.engine.{name}"
    for name in ("arguments", "errors", "runtime.files", "runtime.kernel_cache", "runtime.memory")
)
_DEFINITION = re.compile(rb"^(?:def |class |@)", re.MULTILINE)


@cache
def source_digest(module: str, source: Path) -> str:
    found, waiting = {(module, source)}, [(module, source)]
    while waiting:
        imported = _imports(*waiting.pop()) - found
        found |= imported
        waiting += imported
    return hashlib.sha256(b"\0".join(sorted(_read(file) for _, file in found))).hexdigest()[:16]


@cache
def _read(source: Path) -> bytes:
    return source.read_bytes()


@cache
def _imports(module: str, source: Path) -> set[tuple[str, Path]]:
    """The modules of Crownhead, or of the module's own package, that it imports, with their files."""
    package = module if source.stem == "__init__" else module.rpartition(".")[0]
    ours = _PROJECT, module.partition(".")[0]
    names = set(_imported_names(_parse_imports(_read(source)), package)) - NEVER_COMPILED
    return {(name, file) for name in names if name.partition(".")[0] in ours and (file := _file_of(name))}


def _parse_imports(source: bytes) -> ast.AST:
    """Parse no further than the last import. Whole files would add a tenth of a second to every start."""
    if rest := _DEFINITION.search(source, source.rfind(b"import ") + 1):
        with suppress(SyntaxError):  # the cut was inside a string
            return ast.parse(source[: rest.start()])
    return ast.parse(source)


def _imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Names that may be modules. Only imports that run as the module loads can reach a kernel."""
    match node:
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=module, level=level, names=names):
            base = resolve_name("." * level + (module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in names))
        case ast.FunctionDef() | ast.expr() | ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imported_names(child, package)


@cache
def _file_of(module: str) -> Path | None:
    """A package's stub stands for it, since that lists what the package imports on first use."""
    package, below = module, Path()
    while package and not hasattr(sys.modules.get(package), "__path__"):
        package, _, name = package.rpartition(".")
        below = name / below
    paths = [folder / below for folder in getattr(sys.modules.get(package), "__path__", ())]
    files = (Path(f"{path}{end}") for path in paths for end in ("/__init__.pyi", "/__init__.py", ".py"))
    return next(filter(Path.is_file, files), None)
