"""The one way to write a file, and the folder for those that can be made again.

`check_outputs` refuses a bad target before the work begins. The writers then put the new contents in a draft
beside the target, sync it and rename it, so that a failure leaves the old file whole.
"""

import errno
import glob
import os
import shutil
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

import platformdirs

from ..errors import SettingError, WriteError

FilePath: TypeAlias = str | os.PathLike[str]

_STDIN, _STDOUT, _STDERR = range(3)
# A draft's name takes so many letters from its target's, whose own may be as long as a name can be.
_NAME_LETTERS = 48


def cache_folder() -> Path:
    root = os.environ.get("CROWNHEAD_CACHE") or platformdirs.user_cache_dir("crownhead", appauthor=False)
    return Path(root).absolute()


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse an output that is an input or another output under any name, or that cannot be written.

    A file on standard input counts as an input. A None, and an input that names no file, are passed over.
    """
    read = {_identity(path) for path in (*inputs, _STDIN) if path is not None} - {None}
    if _identity(_STDOUT) in read:
        raise SettingError("standard output goes to an input, which is never written to")
    written = set()
    for path in outputs:
        if path is None:
            continue
        if _identity(path) in read:
            raise SettingError(
                f"{os.fspath(path)} is an input, which is never overwritten: choose another name"
            )
        if _is_stream(path):
            continue
        identity = _identity(path) or os.path.normcase(os.path.realpath(path))
        if identity in written:
            raise SettingError(f"{os.fspath(path)} is named for two outputs: choose another name for one")
        written.add(identity)
        with naming_failures(path):
            _new_draft(path).unlink()


def has_contents(path: FilePath) -> bool:
    """Whether anything would be lost by replacing it."""
    return os.path.isfile(path) and os.path.getsize(path) > 0 and not _is_stream(path)


def write_whole(path: FilePath, contents: bytes) -> None:
    with replacing(path) as file:
        file.write(contents)


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    with naming_failures(path):
        if _is_stream(path):
            with _open_stream(path) as file:
                yield file
            return
        draft = _new_draft(path)
        try:
            with open(draft, "wb") as file:
                yield file
                _sync(file)
            _put_in_place(draft, path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing_pieces(path: FilePath, notify: Callable[[str], None]) -> Iterator[Callable[[bytes], None]]:
    """A function that saves the next piece of some long work, so that an interruption loses no finished one.

    A new file grows by whole pieces. An old one stays until the work is complete, and if it never is,
    `notify` is told where the pieces are.
    """
    if _is_stream(path):
        with _open_stream(path):  # held, or the reader of a pipe would leave after one piece
            yield partial(write_whole, path)
        return
    draft = saved = None

    def save(piece: bytes) -> None:
        nonlocal draft, saved
        with naming_failures(path):
            draft = draft or _new_draft(path)
            _append_whole(saved or draft, piece)
            if not has_contents(path):
                saved = _put_in_place(draft, path)

    try:
        yield save
        if draft and not saved:
            with naming_failures(path):
                _put_in_place(draft, path)
    finally:
        if draft and has_contents(draft):
            notify(f"{os.fspath(path)} is as it was. What was finished is in {draft}")
        elif draft:
            draft.unlink(missing_ok=True)


def remove_drafts(path: FilePath) -> None:
    """Clear away what a writer of `path` left when it was killed. No other may be writing it."""
    for draft in glob.glob(f"{glob.escape(_draft_stem(path))}*.part"):
        os.unlink(draft)


@contextmanager
def naming_failures(path: FilePath) -> Iterator[None]:
    """Turn a failure to write `path` into a `WriteError`."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault
    except OSError as error:
        raise WriteError(error.errno, error.strerror or str(error), os.fspath(path)) from error


def _identity(file: FilePath | int) -> tuple[int, int] | None:
    """What all the names and descriptors of a plain file have in common. None for anything else."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_stream(path: FilePath) -> bool:
    """A device, a pipe or the file of standard output or error, each of which must stay what it is."""
    return os.path.exists(path) and _identity(path) in (None, _identity(_STDOUT), _identity(_STDERR))


def _open_stream(path: FilePath) -> BinaryIO:
    return open(path, "ab" if os.path.isfile(path) else "wb")


def _draft_stem(path: FilePath) -> str:
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f"{name[:_NAME_LETTERS]}.{zlib.crc32(os.fsencode(name)):08x}")


def _new_draft(path: FilePath) -> Path:
    """An empty file beside `path`, or beside what it links to, with the old file's owner and permissions."""
    draft = Path(f"{_draft_stem(path)}{os.urandom(4).hex()}.part")
    if not draft.parent.is_dir():
        raise OSError(errno.ENOENT, f"there is no folder {draft.parent}")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        draft.touch(exist_ok=False)
        return draft
    if not os.access(path, os.W_OK):  # a rename would not ask
        raise OSError(errno.EACCES, "it is read-only")
    draft.touch(0o600, exist_ok=False)
    # Only an administrator may give a file away, and some file systems have neither owners nor permissions.
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):
        shutil.copystat(path, draft)
    return draft


def _append_whole(path: Path, piece: bytes) -> None:
    size = path.stat().st_size
    try:
        with open(path, "ab") as file:
            file.write(piece)
            _sync(file)
    except BaseException:
        os.truncate(path, size)
        raise


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _put_in_place(draft: Path, path: FilePath) -> Path:
    target = draft.replace(os.path.realpath(path))
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return target
