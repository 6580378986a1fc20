"""A work folder: the graph in LMDB. docs/proofs.md gives the layout.

Each save is one transaction with all the facts that are new. So whenever the solver is killed, every stored
fact rests only on stored facts. A position that was forgotten and proved again is stored twice, and the first
counts: a later move might lead back through facts that rest on the earlier one.
"""

import json
import os
import struct
import threading
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import filelock
import lmdb
import numpy as np

from ...errors import CrownheadError, SettingError
from ...rules.variant import Variant, require_variant
from .gather import zeros_on_disk
from .graph import FULLEST, PART_SLOTS, Graph
from .nodes import WORDS, Nodes, height_in, merge

FORMAT_VERSION = 1
DATA_FILE, _LOCK_FILE = "work.mdb", "work.lock"

_HEADER, _FACTS, _OPEN = b"crownhead work", b"facts", b"open"
# After the kind of a block come its number, its level and its count of nodes.
_BLOCK = struct.Struct(">QBI")
_WORD, _CHECKSUM_BYTES = np.dtype("<i8"), 4
_FACT_WORDS = 2
# Of the nodes that are not proved, only the dearest are worth keeping.
_MOST_OPEN = 1 << 20
# There are so many levels for each doubling of the height.
_LEVELS_A_DOUBLING = 3
_SLACK_BYTES = 1 << 26
# A process may have a file open in LMDB only once.
_ONE_AT_A_TIME = threading.Lock()


class WorkError(CrownheadError):
    """A work folder cannot be used."""


class _Block(NamedTuple):
    key: bytes
    number: int
    level: int
    size: int


class WorkFolder:
    def __init__(self, folder: Path, variant: Variant, materials: list[str], *, read_only: bool) -> None:
        """`materials` are those in the tables, on which the facts may come to rest."""
        self.read_only, self._folder, self._variant, self._materials = read_only, folder, variant, materials
        self._file, self._lock = (
            folder / DATA_FILE,
            filelock.FileLock(folder / _LOCK_FILE, thread_local=False),
        )
        if read_only and not self._file.is_file():
            raise WorkError(f"{folder} is not a work folder: `crownhead solve --work` makes one")
        if not read_only:
            with self._reporting_faults():
                folder.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(blocking=False)

    def close(self) -> None:
        self._lock.release()

    def load(self, graph: Graph) -> None:
        """Fill an empty graph. If the facts do not all fit, it gets the highest."""
        if not (self._file.exists() and self._file.stat().st_size):
            return
        with self._transaction() as transaction:
            self._check_header(transaction)
            facts, opened = self._blocks(transaction, _FACTS), self._blocks(transaction, _OPEN)
            # A block is a run of the table's slots. Only whole levels spread evenly over a smaller table.
            sizes, room = Counter[int](), graph.capacity
            for block in facts:
                sizes[block.level] += block.size
            if (open_size := sum(block.size for block in opened)) > room // 2:
                opened, open_size = [], 0
            while sizes.total() + open_size > room:
                del sizes[min(sizes)]
                graph.is_whole = False
            if not graph.grow(sizes.total() + open_size):
                raise SettingError(f"there is not enough free memory for the work in {self._folder}")
            for block in facts:
                if block.level in sizes:
                    graph.add(self._nodes(transaction, block), is_saved=True)
            for block in opened:
                graph.add(self._nodes(transaction, block))

    def whole(self, graph: Graph) -> Nodes:
        """A table on the disk with all the stored facts, and then the graph's own."""
        with self._transaction() as transaction:
            self._check_header(transaction)  # a writer may have brought larger tables since we loaded
            blocks = self._blocks(transaction, _FACTS)
            count = sum(block.size for block in blocks) + sum(map(len, graph.unsaved()))
            nodes = zeros_on_disk((int(count / FULLEST) + 1, WORDS), np.int64)
            for block in blocks:
                merge(nodes, self._nodes(transaction, block), 0)
        for part in graph.unsaved():
            merge(nodes, part, 0)
        return nodes

    def save(self, graph: Graph) -> None:
        if self.read_only:
            return
        opened = graph.dearest_open(_MOST_OPEN)
        header = {"version": FORMAT_VERSION, "rules": self._variant, "tables": self._materials}
        with self._transaction(graph.count * 8 * _FACT_WORDS + opened.nbytes) as transaction:
            _put(transaction, _HEADER, json.dumps(header).encode())
            for block in self._blocks(transaction, _OPEN):
                transaction.delete(block.key)
            for place, start in enumerate(range(0, len(opened), PART_SLOTS)):
                _put_block(transaction, _OPEN, place, 0, opened[start : start + PART_SLOTS])
            first = len(self._blocks(transaction, _FACTS))
            for number, (level, nodes) in enumerate(_by_level(graph.unsaved()), first):
                _put_block(transaction, _FACTS, number, level, nodes[:, :_FACT_WORDS])
        graph.mark_saved()

    def _check_header(self, transaction: lmdb.Transaction) -> None:
        if transaction.get(_HEADER) is None:
            if transaction.cursor().first():
                raise WorkError(f"{self._file} is not Crownhead's work: choose another folder")
            return
        header = json.loads(self._get(transaction, _HEADER))
        if header["version"] != FORMAT_VERSION:
            raise WorkError(
                f"{self._folder} has work format {header['version']}; this Crownhead reads {FORMAT_VERSION}"
            )
        require_variant(f"the work in {self._folder}", Variant(header["rules"]), self._variant)
        if missing := [name for name in header["tables"] if name not in self._materials]:
            raise WorkError(
                f"the work in {self._folder} rests on tables that are not here, such as {missing[-1]}: "
                "give the tables that it was made with, or start again in another folder"
            )

    def _blocks(self, transaction: lmdb.Transaction, kind: bytes) -> list[_Block]:
        keys = [
            key for key in map(bytes, transaction.cursor().iternext(values=False)) if key.startswith(kind)
        ]
        if any(len(key) != len(kind) + _BLOCK.size for key in keys):
            raise self._damage("a key is unreadable")
        blocks = [_Block(key, *_BLOCK.unpack(key[len(kind) :])) for key in keys]
        if [block.number for block in blocks] != [*range(len(blocks))]:
            raise self._damage("a block is missing")
        return blocks

    def _nodes(self, transaction: lmdb.Transaction, block: _Block) -> Nodes:
        words = np.frombuffer(self._get(transaction, block.key), _WORD).reshape(block.size, -1)
        nodes = np.zeros((block.size, WORDS), np.int64)
        nodes[:, : words.shape[1]] = words
        return nodes

    def _get(self, transaction: lmdb.Transaction, key: bytes) -> bytes:
        value = bytes(transaction.get(key, b""))
        if value[-_CHECKSUM_BYTES:] != _checksum(key, value[:-_CHECKSUM_BYTES]):
            raise self._damage("a block fails its checksum")
        return value[:-_CHECKSUM_BYTES]

    @contextmanager
    def _transaction(self, new_bytes: int | None = None) -> Iterator[lmdb.Transaction]:
        """One that may write, if it is told how much."""
        with _ONE_AT_A_TIME, self._reporting_faults():
            size, writes = self._file.stat().st_size if self._file.exists() else 0, new_bytes is not None
            with lmdb.open(
                os.fspath(self._file),
                size or _SLACK_BYTES,
                subdir=False,
                readonly=not writes,
                mode=0o666,
                lib_version=0,
            ) as environment:
                used = (environment.info()["last_pgno"] + 1) * environment.stat()["psize"]
                if used > self._file.stat().st_size:  # LMDB would read past the end, and be killed
                    raise self._damage("it is cut short")
                if new_bytes is not None:
                    needed = max(used + 2 * new_bytes + _SLACK_BYTES, size)
                    environment.set_mapsize(needed + -needed % _SLACK_BYTES)
                with environment.begin(write=writes) as transaction:
                    yield transaction

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except filelock.Timeout:
            raise WorkError(f"another solve is running in {self._folder}") from None
        except (OSError, lmdb.Error) as error:
            reason = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
            raise WorkError(f"cannot use the work in {self._folder}: {reason}") from error

    def _damage(self, fault: str) -> WorkError:
        return WorkError(f"{self._file} is damaged ({fault}): restore it, or start again in another folder")


def _by_level(parts: Iterable[Nodes]) -> Iterator[tuple[int, Nodes]]:
    for part in parts:
        levels = (_LEVELS_A_DOUBLING * np.log2(1 + height_in(part[:, 1]))).astype(np.uint8)
        for level in np.flatnonzero(np.bincount(levels)).tolist():
            yield level, part[levels == level]


def _put_block(transaction: lmdb.Transaction, kind: bytes, number: int, level: int, nodes: Nodes) -> None:
    _put(transaction, kind + _BLOCK.pack(number, level, len(nodes)), nodes.astype(_WORD).tobytes())


def _put(transaction: lmdb.Transaction, key: bytes, value: bytes) -> None:
    transaction.put(key, value + _checksum(key, value))


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_CHECKSUM_BYTES, "little")
