"""Tables of older formats, which nothing else reads. They are solved again when they are first opened.

All are English. The new file grows beside the old one, resumes after a kill like any build, and takes its
place only when it is whole. For a folder that cannot be written, it stays in the cache.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..engine.rules.variant import Variant
from ..engine.runtime.files import cache_folder
from ..engine.runtime.workers import open_workers
from .background import Background
from .errors import DamagedTableError, TablebaseError
from .folder import DATA_FILE, can_write, take_turn
from .indexing.materials import needed_for
from .store.old_formats import OldTables, old_tables, require_sound
from .store.snapshot import FORMAT_VERSION, Snapshot

NEW_FOLDER = f"{DATA_FILE}.converting"

_Notify = Callable[[str], None]


def open_snapshot(
    folder: Path, variant: Variant, notify: _Notify, *, probing: bool = False, threads: int | None = None
) -> Snapshot:
    """A folder's tables in the present format. Old ones that are damaged are refused."""
    snapshot = Snapshot(folder, variant, probing=probing)
    if (old := old_tables(snapshot)) is None:
        return snapshot
    del snapshot  # Windows cannot replace a file that is mapped
    from .store.writer import replace_with, sole_writer  # a reader of today's tables does without LMDB

    new_folder = _new_folder(folder, old)
    in_place = new_folder == folder / NEW_FOLDER

    def is_needed() -> bool:
        return _is_old(folder) if in_place else not _has_all(new_folder, old)

    def convert() -> None:
        with sole_writer(folder if in_place else new_folder, False, notify):
            if is_needed() and not _has_all(new_folder, old):
                _check_disk(old, new_folder)
                require_sound(Snapshot(folder), old.version)
                _solve(folder, old, new_folder, notify, threads)
            if in_place and is_needed():
                with suppress(TablebaseError):  # a program has the old file open: a later start tries again
                    replace_with(folder, new_folder)

    take_turn(folder, is_needed, convert, notify)
    return Snapshot(new_folder if _is_old(folder) else folder, probing=probing)


def convert_in_place(
    folder: Path, notify: _Notify, threads: int | None, scheduler: str | None, memory: int | None
) -> None:
    """For a builder, which holds the folder. This repairs every table that it can still tell was whole."""
    if (old := old_tables(Snapshot(folder))) is not None:
        from .store.writer import replace_with

        _check_disk(old, folder / NEW_FOLDER)
        _solve(folder, old, folder / NEW_FOLDER, notify, threads, scheduler, memory)
        replace_with(folder, folder / NEW_FOLDER)


def pieces_to_convert(folder: Path) -> int:
    """The most pieces in any table that opening a folder would have to solve again, or else 0."""
    old = old_tables(Snapshot(folder, probing=True))
    if not old or _has_all(_new_folder(folder, old), old):
        return 0
    return max((material.pieces for material in old.materials), default=0)


def convert_in_background(folder: Path) -> Background:
    return Background(_convert, folder)


def _convert(folder: Path, threads: int | None) -> None:
    open_snapshot(folder, Variant.ENGLISH, lambda message: None, threads=threads)


def _is_old(folder: Path) -> bool:
    return old_tables(Snapshot(folder, probing=True)) is not None


def _new_folder(folder: Path, old: OldTables) -> Path:
    if can_write(folder):
        return folder / NEW_FOLDER
    return cache_folder() / "tables" / hashlib.sha256(repr(old).encode()).hexdigest()[:16]


def _has_all(new_folder: Path, old: OldTables) -> bool:
    snapshot = Snapshot(new_folder, probing=True)
    with suppress(DamagedTableError):
        has_each = (snapshot.has_table(each, each in old.with_distances) for each in old.materials)
        return (
            snapshot.exists and snapshot.version == FORMAT_VERSION and not snapshot.faults and all(has_each)
        )
    return False


def _check_disk(old: OldTables, new_folder: Path) -> None:
    """For all that is still to be solved. The old file keeps its room until the end."""
    from .building.planning.budget import check_disk, checkpoint_bytes, tables_bytes

    with_distances, everything = needed_for(old.with_distances), needed_for(old.materials)
    needed = sum(
        tables_bytes(material, material in with_distances, Variant.ENGLISH) for material in everything
    )
    needed += max(checkpoint_bytes(with_distances, True), checkpoint_bytes(everything, False))
    stored = sum(map(len, Snapshot(new_folder).records.values()))
    check_disk(new_folder if new_folder.exists() else new_folder.parent, needed - stored)


def _solve(
    folder: Path,
    old: OldTables,
    new_folder: Path,
    notify: _Notify,
    threads: int | None,
    scheduler: str | None = None,
    memory: int | None = None,
) -> None:
    from .building.coordinator import add_tables
    from .store.writer import prepare

    notify(
        f"converting the tables in {folder} from format {old.version} to {FORMAT_VERSION}, which happens once"
    )
    if Snapshot(new_folder).version < FORMAT_VERSION:  # an earlier release began a conversion of its own
        (new_folder / DATA_FILE).unlink()
    prepare(new_folder, Variant.ENGLISH, notify)
    for distances, materials in ((True, old.with_distances), (False, old.materials)):
        with open_workers(threads, scheduler) as workers:  # their cache goes with them
            add_tables(new_folder, Variant.ENGLISH, needed_for(materials), distances, workers, memory)
