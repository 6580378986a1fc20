"""A book's file, whose bytes docs/book.md describes."""

import hashlib
import json
import struct
from bisect import bisect_left
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from ..arguments import require_path
from ..errors import CrownheadError, quote
from ..rules.variant import Variant
from .keys import KEY

FORMAT_VERSION = 1
# No other variant has books.
VARIANT = Variant.ENGLISH
SHIPPED = Path(__file__).with_name("crownhead.book")
MAX_POSITIONS = 20_000_000
# An effort is stored as its logarithm, with so many steps to a doubling.
EFFORT_STEPS = 4
# A promise is stored in thousandths of a win.
PROMISE_STEPS = 1000

_MAGIC = b"CROWNBOK"
_HEADER = struct.Struct("<8sI32s")
_ENTRY = struct.Struct(f"<{KEY.size}sIhhHBIhb")


class BookError(CrownheadError, ValueError):
    """A book cannot be read or written."""


class Entry(NamedTuple):
    """A position. Its moves are all that lead to other entries, and its leaf: the best of the rest."""

    key: bytes
    leaf: int  # the move's footprint, or 0 if there are no other moves
    leaf_score: int
    score: int  # backed up from the leaves
    valuer: int  # which of the book's valuers found the leaf
    effort: int  # of the searches here and below
    tempting: int = 0  # the footprint of the move that a plain search plays, if there was cause to ask
    promise: int = 0  # what the side that has just moved can expect against a fallible opponent
    pressure: int = 0  # how much better the leaf looks at a glance than its score


_FIELD_TYPES = (f"V{KEY.size}", "<u4", "<i2", "<i2", "<u2", "u1", "<u4", "<i2", "i1")
ENTRY = np.dtype(list(zip(Entry._fields, _FIELD_TYPES, strict=True)))


class Valuer(NamedTuple):
    """An engine at one effort, in `nodes` a search, and the work that it has put into a book."""

    engine: str
    network: str
    table_pieces: int
    nodes: int
    searches: int = 0
    processor_seconds: float = 0.0


@dataclass(frozen=True, slots=True, repr=False)
class Contents:
    """The entries are in the order of their keys. `columns` has the first byte of each, then the second...

    Like bytes together compress well, and a look-up reads them as they lie, so opening a book sorts nothing.
    """

    valuers: tuple[Valuer, ...] = ()
    columns: bytes = b""

    @classmethod
    def of(cls, valuers: tuple[Valuer, ...], entries: NDArray[np.void]) -> "Contents":
        return cls(valuers, entries.view(np.uint8).reshape(-1, ENTRY.itemsize).T.tobytes())

    def __len__(self) -> int:
        return len(self.columns) // ENTRY.itemsize

    def entries(self) -> NDArray[np.void]:
        return self._table().T.copy().view(ENTRY).ravel()

    def find(self, key: bytes) -> Entry | None:
        columns, count = self.columns, len(self)
        row = bisect_left(range(count), key, key=lambda row: columns[row::count])
        if row < count and (found := columns[row::count]).startswith(key):
            return Entry(*_ENTRY.unpack(found))
        return None

    def to_bytes(self) -> bytes:
        facts = {
            "rules": VARIANT,
            "positions": len(self),
            "valuers": [each._asdict() for each in self.valuers],
        }
        body = json.dumps(facts).encode() + b"\n" + zstandard.compress(self.columns, 6)
        return _HEADER.pack(_MAGIC, FORMAT_VERSION, hashlib.sha256(body).digest()) + body

    def _table(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.columns, np.uint8).reshape(ENTRY.itemsize, len(self))

    def _names_unknown_valuer(self) -> bool:
        low, high = self._table()[np.dtype(ENTRY.descr[: Entry._fields.index("valuer")]).itemsize :][:2]
        return bool((low + 256 * high.astype(np.uint16) >= len(self.valuers)).any())


def read_contents(path: str | PathLike[str]) -> Contents:
    require_path("book", path)
    try:
        with open(path, "rb") as file:
            checksum = _read_header(file.read(_HEADER.size), path)
            body = file.read(min(Path(path).stat().st_size, MAX_POSITIONS * ENTRY.itemsize))
    except OSError as error:
        raise BookError(f"cannot read the book {path}: {error.strerror}") from None
    if hashlib.sha256(body).digest() != checksum:
        raise BookError(f"the book {path} is damaged: its checksum does not match")
    try:
        rules, contents = _parse(body)
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, zstandard.ZstdError):
        raise BookError(f"the book {path} is damaged: its contents do not fit its format") from None
    if rules != VARIANT:
        raise BookError(f"{path} is a book for the rules {quote(rules)}, and not for English draughts")
    return contents


def _read_header(header: bytes, path: str | PathLike[str]) -> bytes:
    """The checksum."""
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        raise BookError(f"{path} is not a Crownhead book")
    _, version, checksum = _HEADER.unpack(header)
    if version != FORMAT_VERSION:
        raise BookError(f"{path} has book format {version}; this Crownhead reads {FORMAT_VERSION}")
    return bytes(checksum)


def _parse(body: bytes) -> tuple[str, Contents]:
    text, _, packed = body.partition(b"\n")
    facts = json.loads(text)
    size = facts["positions"] * ENTRY.itemsize
    if facts["positions"] > MAX_POSITIONS or zstandard.frame_content_size(packed) != size:
        raise ValueError
    kinds = Valuer.__annotations__.items()
    valuers = tuple(Valuer(*(kind(each[name]) for name, kind in kinds)) for each in facts["valuers"])
    contents = Contents(valuers, zstandard.decompress(packed))
    if contents._names_unknown_valuer() or any(valuer.nodes < 1 for valuer in valuers):
        raise ValueError
    return str(facts["rules"]), contents
