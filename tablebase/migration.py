"""Tables of format 1, which nothing else reads. They are solved again when they are first opened.

The new file grows beside the old one, resumes after a kill like any build, and takes its place only when it
is whole. For a folder that cannot be written, it stays in the cache. docs/tablebase-format.md has the layout.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from math import prod
from pathlib import Path

import numpy as np

from ..engine.runtime.files import cache_folder
from ..engine.runtime.workers import open_workers
from .background import Background
from .errors import DamagedTableError, TablebaseError
from .folder import DATA_FILE, can_write, take_turn
from .format.records import DISTANCE_RECORD, RESULT_RECORD, strip_checksum
from .format.table import ENTRY, Blocks, damage
from .indexing.materials import MAN_ROWS, ROW_SQUARES, Material, needed_for
from .store.snapshot import FORMAT_VERSION, Snapshot

_NEW_FOLDER = f"{DATA_FILE}.converting"
_HEADER_RECORD = b"H"
_BYTES_BEFORE_SLICES = 51
_RECORD_BLOCKS = 256

# The header of each old table. Its first byte counts the layers: the results, and perhaps the distances.
_Headers = dict[Material, bytes]
_Notify = Callable[[str], None]


def open_snapshot(
    folder: Path, notify: _Notify, *, probing: bool = False, threads: int | None = None
) -> Snapshot:
    """A folder's tables in the present format. Old ones that are damaged are refused."""
    snapshot = Snapshot(folder, probing=probing)
    if (headers := _old_headers(snapshot)) is None:
        return snapshot
    del snapshot  # Windows cannot replace a file that is mapped
    from .store.writer import replace_with, sole_writer  # a reader of today's tables does without LMDB

    new_folder = _new_folder(folder, headers)
    in_place = new_folder == folder / _NEW_FOLDER

    def is_needed() -> bool:
        return _is_old(folder) if in_place else not _has_all(new_folder, headers)

    def convert() -> None:
        with sole_writer(folder if in_place else new_folder, False, notify):
            if is_needed() and not _has_all(new_folder, headers):
                _require_sound(Snapshot(folder), headers)
                _solve(folder, headers, new_folder, notify, threads)
            if in_place and is_needed():
                with suppress(TablebaseError):  # a program has the old file open: a later start tries again
                    replace_with(folder, new_folder)

    take_turn(folder, is_needed, convert, notify)
    return Snapshot(new_folder if _is_old(folder) else folder, probing=probing)


def convert_in_place(
    folder: Path, notify: _Notify, threads: int | None, scheduler: str | None, memory: int | None
) -> None:
    """For a builder, which holds the folder. This repairs every table whose header is sound."""
    if (headers := _old_headers(Snapshot(folder))) is not None:
        from .store.writer import replace_with

        _solve(folder, headers, folder / _NEW_FOLDER, notify, threads, scheduler, memory)
        replace_with(folder, folder / _NEW_FOLDER)


def pieces_to_convert(folder: Path) -> int:
    """The most pieces in any table that opening a folder would have to solve again, or else 0."""
    headers = _old_headers(Snapshot(folder, probing=True))
    if not headers or _has_all(_new_folder(folder, headers), headers):
        return 0
    return max(material.pieces for material in headers)


def convert_in_background(folder: Path) -> Background:
    return Background(_convert, folder)


def _convert(folder: Path, threads: int | None) -> None:
    open_snapshot(folder, lambda message: None, threads=threads)


def _old_headers(snapshot: Snapshot) -> _Headers | None:
    """The sound ones, or None if the file is not old. They tell that even if its format record is lost."""
    keys = (key for key in snapshot.records if key.startswith(_HEADER_RECORD))
    headers = {
        Material(*key[1:]): body
        for key in keys
        if (body := strip_checksum(key, snapshot.records[key].tobytes()))
    }
    return headers if headers or snapshot.version < FORMAT_VERSION else None


def _is_old(folder: Path) -> bool:
    return _old_headers(Snapshot(folder, probing=True)) is not None


def _new_folder(folder: Path, headers: _Headers) -> Path:
    if can_write(folder):
        return folder / _NEW_FOLDER
    return cache_folder() / "tables" / hashlib.sha256(b"".join(headers.values())).hexdigest()[:16]


def _has_all(new_folder: Path, headers: _Headers) -> bool:
    snapshot = Snapshot(new_folder, probing=True)
    with suppress(DamagedTableError):
        has_each = (snapshot.has_table(material, header[0] > 1) for material, header in headers.items())
        return snapshot.exists and not snapshot.faults and all(has_each)
    return False


def _require_sound(snapshot: Snapshot, headers: _Headers) -> None:
    if snapshot.faults:
        raise snapshot.damage(snapshot.faults[0])
    for material in {*snapshot.materials, *headers}:
        if material not in headers:
            raise damage(material, "its header fails its checksum")
        header, records = headers[material], snapshot.records_of(material)
        slices = prod(MAN_ROWS - (men - 1) // ROW_SQUARES if men else 1 for men in material[::2])
        layers = np.frombuffer(header, ENTRY, offset=_BYTES_BEFORE_SLICES + slices).reshape(header[0], -1)
        for kind, entries in zip((RESULT_RECORD, DISTANCE_RECORD), layers, strict=False):
            for number, first in enumerate(range(0, len(entries), _RECORD_BLOCKS)):
                if (data := records.get(kind + bytes(material) + number.to_bytes(4, "big"))) is None:
                    raise damage(material, "a record is missing")
                list(Blocks(data, entries[first : first + _RECORD_BLOCKS]).checked(material))


def _solve(
    folder: Path,
    headers: _Headers,
    new_folder: Path,
    notify: _Notify,
    threads: int | None,
    scheduler: str | None = None,
    memory: int | None = None,
) -> None:
    from .building.coordinator import add_tables
    from .store.writer import prepare

    notify(f"converting the tables in {folder} from format 1 to {FORMAT_VERSION}, which happens once")
    prepare(new_folder, notify)
    for distances in (True, False):
        wanted = needed_for(material for material, header in headers.items() if (header[0] > 1) == distances)
        with open_workers(threads, scheduler) as workers:  # their cache goes with them
            add_tables(new_folder, wanted, distances, workers, memory)
