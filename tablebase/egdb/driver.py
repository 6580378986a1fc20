"""Ed Gilbert's driver: finding it, loading it, and opening a database with it. This loads no kernel."""

import ctypes
import os
import weakref
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import NamedTuple

from ...engine.rules.pieces import Color
from ..errors import DriverError, TablebaseError

DRIVER_FILE = "egdb64.dll"
DRIVER_VARIABLE = "CROWNHEAD_EGDB_DRIVER"
# What a lookup answers. Any other number is a partial result, or says that the block is not in the cache.
NO_SUCH_TABLE, NOT_STORED, WIN, LOSS, DRAW = -2, 0, 1, 2, 3

# The driver's numbers for the databases of English results, with their makers and the most pieces on a side
_KINDS = {2: ("Cake", 4), 3: ("Chinook", 4), 4: ("Kingsrow", 5), 9: ("Kingsrow", 5), 13: ("Kingsrow", 6)}
_ITALIAN_KINDS = (6, 7, 8, 10, 12)
_SQUARE_1_IS_BIT_0 = 0
# The driver writes a file's path, and some words about it, into 256 bytes without counting them.
_MOST_PATH_BYTES = 160
_ENCODING = "mbcs" if os.name == "nt" else "utf-8"

_Listener = CFUNCTYPE(None, c_char_p)
_Method = CFUNCTYPE(c_int, c_void_p)


class _Handle(ctypes.Structure):
    _fields_ = (
        ("lookup", CFUNCTYPE(c_int, c_void_p, c_void_p, c_int, c_int)),
        ("reset_stats", c_void_p),
        ("get_stats", c_void_p),
        ("verify", _Method),
        ("close", _Method),
    )


class Database(NamedTuple):
    """What the driver finds in a folder."""

    folder: Path
    maker: str
    pieces: int
    per_side: int

    def __str__(self) -> str:
        return f"{self.maker}'s {self.pieces}-piece database in {self.folder}"


def identify(folder: Path) -> Database:
    kind, pieces = c_int(), c_int()
    if _library(folder).egdb_identify(_encoded(folder), byref(kind), byref(pieces)):
        raise TablebaseError(
            f"{DRIVER_FILE} does not know the database in {folder}: "
            "an index file is missing or damaged, or the database needs a newer driver"
        )
    if kind.value in _ITALIAN_KINDS:
        raise TablebaseError(f"the database in {folder} is for Italian draughts, not English")
    if kind.value not in _KINDS:
        raise TablebaseError(f"the database in {folder} is not one of wins, losses and draws (WLD)")
    maker, per_side = _KINDS[kind.value]
    return Database(folder, maker, pieces.value, per_side)


class Driver:
    """An open database. The addresses hold while this object lives, and threads may share them.

    The driver speaks after it has opened a database only if something is wrong, such as a failed read, and
    may then answer from a block that it did not get. `has_spoken` is set before such an answer returns.
    """

    def __init__(self, database: Database, cache_mb: int) -> None:
        self.messages, self.has_spoken = messages, has_spoken = list[str](), ctypes.c_int64()

        def hear(message: bytes) -> None:
            messages.append(message.decode(_ENCODING, "replace").strip())
            has_spoken.value = True

        listener, folder = _Listener(hear), database.folder
        address = _library(folder).egdb_open(
            _SQUARE_1_IS_BIT_0, database.pieces, cache_mb, _encoded(folder), listener
        )
        if not address:
            raise TablebaseError(f"{DRIVER_FILE} did not open the database: {''.join(messages[-1:])}")
        messages.clear()
        has_spoken.value = False
        self.handle: int = address
        self._methods = _Handle.from_address(address)
        self.lookup_address = ctypes.cast(self._methods.lookup, c_void_p).value
        # Not at exit, when a search may still be running.
        weakref.finalize(self, _close, address, listener).atexit = False

    def stores(self, black: int, white: int, kings: int) -> bool:
        """Whether a position with Black to move has a table. This never waits for the disk."""
        answer = self._methods.lookup(self.handle, (c_uint32 * 3)(black, white, kings), Color.BLACK, True)
        return answer not in (NO_SUCH_TABLE, NOT_STORED)

    def verify(self) -> bool:
        """Whether all the files that the driver knows are there, with the checksums that it knows."""
        return not self._methods.verify(self.handle)


def _close(address: int, listener: Callable[[bytes], None]) -> None:
    """The listener is passed only so that it outlives the handle."""
    _Handle.from_address(address).close(address)


def _library(folder: Path) -> ctypes.CDLL:
    file = _driver_file(folder)
    try:
        library = ctypes.CDLL(str(file))
        library.egdb_identify.argtypes = c_char_p, POINTER(c_int), POINTER(c_int)
        library.egdb_open.argtypes = c_int, c_int, c_int, c_char_p, _Listener
    except (OSError, AttributeError) as error:
        raise DriverError(
            f"cannot load {file} ({error}): it must be the 64-bit {DRIVER_FILE}, under Python for Windows"
        ) from None
    library.egdb_open.restype = c_void_p
    return library


def _driver_file(folder: Path) -> Path:
    """Never from the working folder or the PATH, where anyone's program might have that name."""
    if named := os.environ.get(DRIVER_VARIABLE):
        if not (file := Path(os.path.expanduser(named)).absolute()).is_file():
            raise DriverError(f"{DRIVER_VARIABLE} must name {DRIVER_FILE}, but {file} is not a file")
        return file
    needs = f"the database in {folder} can be read only through {DRIVER_FILE}"
    if os.name != "nt":
        raise DriverError(
            f"{needs}, which needs Python for Windows: `crownhead tb build` makes tables for this system"
        )
    programs = filter(None, map(os.environ.get, ("ProgramFiles(x86)", "ProgramFiles")))
    folder = folder.absolute()
    for place in (folder, folder.parent, *(Path(each, "CheckerBoard") for each in programs)):
        if (place / DRIVER_FILE).is_file():
            return place / DRIVER_FILE
    raise DriverError(
        f"{needs}, which was not found: copy it there from CheckerBoard's folder, or name it in "
        f"{DRIVER_VARIABLE}. The 32-bit egdb.dll will not do"
    )


def _encoded(folder: Path) -> bytes:
    cannot = f"{DRIVER_FILE} cannot read {folder}"
    try:
        path = str(folder.absolute()).encode(_ENCODING)
    except UnicodeError:
        raise DriverError(f"{cannot}, whose path has a letter outside the system's code page") from None
    if len(path) > _MOST_PATH_BYTES:
        raise DriverError(f"{cannot}, whose path is longer than {_MOST_PATH_BYTES} bytes")
    return path
