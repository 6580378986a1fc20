"""Putting the bridge into CheckerBoard's folder."""

import codecs
import errno
import os
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

from ...engine.arguments import require, require_list, require_path
from ...engine.rules.variant import Variant
from ...engine.runtime.files import write_whole
from ..session import Session
from .compiler import BridgeError, build_bridge
from .paths import ENGINES, engines_folder
from .preferences import Preferences

_BITS_OF_MACHINE = {0x8664: 64, 0x14C: 32}
_HEADER_OFFSET_AT = 0x3C
# On Windows 0o700 would admit only administrators to a folder that one of them made, and so lock the player
# out. There the folder inherits the rights of the user's settings folder, which is private already.
_PRIVATE_MODE = 0o777 if os.name == "nt" else 0o700
_SETTINGS = """\
; How {library} starts Crownhead. "crownhead checkerboard install" writes this file.
[engine]
format=1
program={program}
arguments=-P -m crownhead.tools checkerboard relay
; The options that are chosen in CheckerBoard are kept here.
folder={folder}
; The seconds after which a silent engine is given up.
patience=30
"""


def install_bridge(
    folder: str | os.PathLike[str],
    *,
    bits: Iterable[int] = (),
    options_folder: str | os.PathLike[str] | None = None,
    variant: Variant | str = Variant.ENGLISH,
    notify: Callable[[str], None] = lambda message: None,
) -> list[Path]:
    """Install a DLL for each of `bits`, or else for each CheckerBoard in `folder`, and return their paths.

    Giveaway gets DLLs and options of its own, so that CheckerBoard lists it as another engine.
    """
    require_path("folder", folder)
    require_path("options_folder", options_folder or "")
    require_list("bits", bits, "numbers")
    require("notify", notify, Callable, "a function")
    home, variant = _absolute(folder), Variant(variant)
    if not home.is_dir():
        raise BridgeError(f"there is no folder {home}: give the one that holds CheckerBoard")
    home = home.parent if home.name.lower() == ENGINES else home
    widths = set(bits) or _widths_of_programs(home)
    if widths - set(_BITS_OF_MACHINE.values()):
        raise BridgeError("the bridge comes in 32 and 64 bits")
    if not widths:
        notify(f"warning: there is no CheckerBoard program in {home}; taking it to be 64-bit")
    options = _absolute(options_folder or platformdirs.user_config_path("crownhead", False) / "checkerboard")
    libraries, name = [], "crownhead" if variant is Variant.ENGLISH else f"crownhead-{variant}"
    for width in sorted(widths or {64}, reverse=True):
        library = engines_folder(home) / f"{name}{width}.dll"
        _place(library, build_bridge(width, notify), options / library.stem)
        if variant is not Variant.ENGLISH:
            _choose_variant(options / library.stem, variant)
        libraries.append(library)
    notify("preparing the engine")
    session = Session(notify, variant)
    session.prepare()  # compiles the kernels, so that the first move does not wait for that
    session.close()
    return libraries


def _choose_variant(private: Path, variant: Variant) -> None:
    preferences = Preferences(private)
    preferences.load()
    preferences.set("Variant", variant)


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path)).absolute()


def _place(library: Path, code: bytes, private: Path) -> None:
    try:
        private.mkdir(mode=_PRIVATE_MODE, parents=True, exist_ok=True)
    except OSError as error:
        raise BridgeError(f"cannot make the folder for options, {private}: {error.strerror}") from None
    # What the Microsoft Store's Python makes under AppData really lies elsewhere, and CheckerBoard needs the
    # real paths. The program's own name stays, as in a venv it may be a link that leads out of the venv.
    program = Path(sys.executable).parent.resolve() / Path(sys.executable).name
    settings = _SETTINGS.format(library=library.name, program=program, folder=private.resolve())
    try:
        library.parent.mkdir(exist_ok=True)
        write_whole(library, code)
        # Windows reads a path of any letters only from UTF-16.
        text = settings.replace("\n", "\r\n").encode("utf-16-le", "replace")
        write_whole(library.with_suffix(".ini"), codecs.BOM_UTF16_LE + text)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM):
            raise
        raise BridgeError(
            f"cannot write {library}: close CheckerBoard, and if it is under Program Files, run this command"
            " as administrator"
        ) from None


def _widths_of_programs(home: Path) -> set[int]:
    """By each program's header, as the names vary between releases."""
    widths = set()
    for path in home.iterdir():
        if path.name.lower().startswith("checkerboard") and path.suffix.lower() == ".exe" and path.is_file():
            with path.open("rb") as program:
                header = program.read(4096)
            try:
                (offset,) = struct.unpack_from("<I", header, _HEADER_OFFSET_AT)
                widths.add(_BITS_OF_MACHINE[struct.unpack_from("<4xH", header, offset)[0]])
            except (struct.error, KeyError):
                continue
    return widths
