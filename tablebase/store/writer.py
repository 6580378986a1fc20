"""The one writer of a folder. Records are added in transactions, so each is whole or absent."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import filelock
import lmdb

from ...engine.rules.variant import Variant
from ..errors import FolderBusyError, TablebaseError
from ..folder import DATA_FILE, LOCK_FILE
from ..format.cell_values import Bytes
from .checksums import check_records
from .snapshot import FORMAT_KEY, Snapshot, format_record

_NEW_FILE = "data.mdb.new"
# Room in LMDB's map, beyond the values themselves, for each record's last page and for the tree.
_SLACK_BYTES = 1 << 17


@contextmanager
def sole_writer(folder: Path, wait: bool, notify: Callable[[str], None]) -> Iterator[None]:
    """Hold the folder against other builders. The system lets go if this process dies."""
    lock = filelock.FileLock(folder / LOCK_FILE)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            if not wait:
                raise FolderBusyError(f"another build is running in {folder}") from None
            notify(f"waiting for another build in {folder}")
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def prepare(folder: Path, variant: Variant, notify: Callable[[str], None]) -> None:
    """Leave a sound file in the folder, with every sound record that it had."""
    snapshot = Snapshot(folder, variant)
    sound, _, faults = check_records(snapshot)
    if snapshot.exists and not faults:
        return
    for fault in faults:
        notify(fault.partition(": `")[0] + ": replacing it")
    # Engines may have the old file mapped, so it is replaced and never changed.
    new_file = folder / _NEW_FILE
    set_aside = snapshot.exists and not snapshot.records
    with _writing(folder):
        folder.mkdir(exist_ok=True)
        new_file.unlink(missing_ok=True)
        try:
            with _open(new_file, subdir=False, lock=False) as environment:
                _commit(environment, {FORMAT_KEY: format_record(rules=variant)})
                for key in sound:
                    _commit(environment, {key: snapshot.records[key]})
            del snapshot  # Windows cannot replace a file that is mapped
            if set_aside:
                notify(f"the unreadable file is kept as {_set_aside(folder / DATA_FILE)}")
            _replace(new_file, folder / DATA_FILE)
        finally:
            with suppress(OSError):
                new_file.unlink()


def replace_with(folder: Path, new_folder: Path) -> None:
    """Put the tables of another folder, which no one else uses, in the place of this folder's."""
    with _writing(folder):
        _replace(new_folder / DATA_FILE, folder / DATA_FILE)
    shutil.rmtree(new_folder, ignore_errors=True)


def add_records(folder: Path, records: Mapping[bytes, bytes]) -> None:
    with _writing(folder), _open(folder) as environment:
        _commit(environment, records)


def _replace(new_file: Path, file: Path) -> None:
    with suppress(OSError):  # there is no old file, or its file system has no permissions
        shutil.copymode(file, new_file)
    try:
        os.replace(new_file, file)
    except PermissionError as error:
        raise TablebaseError(
            f"cannot replace {file}: {error.strerror} (close the programs that have these tables open)"
        ) from error


def _set_aside(file: Path) -> Path:
    """Nothing shows that the file is ours, so it is not ours to delete."""
    names = (file.with_name(f"{file.name}.damaged-{number}") for number in count(1))
    return file.rename(next(name for name in names if not name.exists()))


def _open(path: Path, subdir: bool = True, lock: bool = True) -> lmdb.Environment:
    # The map never shrinks: on Windows the file shrinks with it, which fails while a reader has it mapped.
    size = (path / DATA_FILE).stat().st_size if subdir else _SLACK_BYTES
    return lmdb.open(str(path), map_size=size, subdir=subdir, lock=lock, mode=0o666, lib_version=0)


def _commit(environment: lmdb.Environment, records: Mapping[bytes, bytes | Bytes]) -> None:
    used = (environment.info()["last_pgno"] + 1) * environment.stat()["psize"]
    needed = used + sum(len(value) + _SLACK_BYTES for value in records.values()) + 2 * _SLACK_BYTES
    environment.set_mapsize(max(needed - needed % _SLACK_BYTES, environment.info()["map_size"]))
    with environment.begin(write=True) as transaction:
        for key in sorted(records):
            transaction.put(key, bytes(records[key]))


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, lmdb.Error) as error:
        reason = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        # LMDB reports a write that only partly fitted as an input/output error.
        hint = "" if isinstance(error, OSError) else " (is the disk full?)"
        raise TablebaseError(f"cannot write the tables in {folder}: {reason}{hint}") from error
