"""The match's PDN file, which is also all of its state: a game counts only if it stands there whole."""

import mmap
import os
import re
import sys
from collections.abc import Mapping
from typing import IO, Literal, cast

from ...engine.errors import CrownheadError
from ...engine.pdn import Game, read_games
from ...engine.runtime.files import naming_failures
from .record import GameRecord
from .referee import EVENT

TAG = "CrownheadMatch"
FORMAT_VERSION = "1"
IfExists = Literal["refuse", "resume", "overwrite"]

_GAME_START = f'[Event "{EVENT}"]'.encode()
_GAME_END = re.compile(rb"\*\r?\n\r?\n")
_LONGEST_GAME = 1 << 22
# On Windows a lock keeps readers out, so it lies past any likely end of the file.
_LOCKED_BYTE = (1 << 31) - 2


class Journal:
    """Holds the file, locked against a second match, until closed. Only `append` changes it."""

    def __init__(
        self, path: str | os.PathLike[str], fingerprint: Mapping[str, str], if_exists: IfExists
    ) -> None:
        self._name = os.fspath(path)
        self._fingerprint = fingerprint
        self.tag = TAG, _tag_of(fingerprint)
        self.records: dict[int, GameRecord] = {}
        """The games that were there already, in the order in which they ended."""
        self._kept_bytes = 0
        self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
        try:
            self._lock()
            if if_exists == "resume":
                self._load()
            elif if_exists == "refuse" and self._file.seek(0, os.SEEK_END):
                raise CrownheadError(
                    f"{self._name} exists: go on with its match (--resume) or replace it (--overwrite)"
                )
        except BaseException:
            self.close()
            raise

    def append(self, pdn: str) -> None:
        """The first game takes the place of one that was half written, or of all if the file is replaced."""
        left = memoryview(pdn.encode(errors="replace"))
        with naming_failures(self._name):
            self._cut_back()
            try:
                while left:
                    left = left[self._file.write(left) :]
                if os.path.isfile(self._name):
                    os.fsync(self._file.fileno())
            except OSError:
                self._cut_back()
                raise
        self._kept_bytes = self._file.seek(0, os.SEEK_END)

    def close(self) -> None:
        self._file.close()

    def _cut_back(self) -> None:
        if self._file.seek(0, os.SEEK_END) > self._kept_bytes:
            self._file.truncate(self._kept_bytes)

    def _lock(self) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                os.lseek(self._file.fileno(), _LOCKED_BYTE, os.SEEK_SET)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise CrownheadError(f"another match is writing to {self._name}") from None
        except OSError:
            pass  # a file system with no locks

    def _load(self) -> None:
        size = self._file.seek(0, os.SEEK_END)
        tail_start = self._file.seek(max(0, size - _LONGEST_GAME))
        tail = self._file.read()
        whole = max((end.end() for end in _GAME_END.finditer(tail)), default=0)
        torn = tail[whole:].strip(b"\0 \r\n")  # a power cut can leave zeros
        if not (torn.startswith(_GAME_START) or _GAME_START.startswith(torn)) or torn.count(b"\n[Event "):
            raise self._refusal("it does not end as a match's file does")
        self._kept_bytes = tail_start + whole
        if not self._kept_bytes:
            return
        with mmap.mmap(self._file.fileno(), self._kept_bytes, access=mmap.ACCESS_READ) as whole_games:
            for number, game in enumerate(read_games(cast(IO[bytes], whole_games), encoding="utf-8"), 1):
                record = self._record_of(game, number)
                if self.records.setdefault(record.number, record) is not record:
                    raise self._refusal(f"round {record.number} is in it twice")

    def _record_of(self, game: Game, number: int) -> GameRecord:
        if game.error:
            raise self._refusal(str(game.error))
        version, *digests = game.tags.get(TAG, "").split() or [""]
        if version and version != FORMAT_VERSION:
            raise self._refusal("a later release of Crownhead wrote it")
        changed = [part for part, digest in self._fingerprint.items() if f"{part}={digest}" not in digests]
        if version and changed:
            raise self._refusal(f"its match had other {' and '.join(changed)}")
        try:
            if version:
                return GameRecord.from_game(game)
        except (KeyError, ValueError):
            pass
        raise self._refusal(f"game {number} is not as a match writes it")

    def _refusal(self, reason: str) -> CrownheadError:
        return CrownheadError(f"cannot resume from {self._name}: {reason}")


def is_journal_of(path: str | os.PathLike[str], fingerprint: Mapping[str, str]) -> bool:
    first = next(read_games(path, encoding="utf-8"), None) if os.path.isfile(path) else None
    return first is not None and first.tags.get(TAG) == _tag_of(fingerprint)


def _tag_of(fingerprint: Mapping[str, str]) -> str:
    return " ".join([FORMAT_VERSION, *(f"{part}={digest}" for part, digest in fingerprint.items())])
