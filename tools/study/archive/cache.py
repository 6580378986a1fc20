"""Indexes, kept between runs. One that is stale, damaged or cannot be written only costs the time to read."""

import hashlib
import io
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import zstandard

from ....engine.openings import OpeningName
from ....engine.pdn import PdnError
from ....engine.rules.move import Move
from ....engine.runtime.files import write_whole
from ....engine.runtime.source_digest import source_digest
from .index import Entry, Index

_FORMAT = b"Crownhead game index, version 2\n"
_CHECKSUM_BYTES = 32


def cached_index(
    source: Path, contents: bytes, encoding: str | None, folder: Path, make: Callable[[], Index]
) -> Index:
    """The index of a file with these contents. A path has one index, so an edited file leaves no litter."""
    file = folder / f"{hashlib.sha256(os.fsencode(source.resolve())).hexdigest()[:32]}.index"
    # Another version of the reader, or of the openings' names, might make another index of the same games.
    key = hashlib.sha256(contents).digest() + f"{source_digest(__name__, Path(__file__))} {encoding}".encode()
    with suppress(OSError):
        stored = file.read_bytes()
        packed = stored[len(_FORMAT) + _CHECKSUM_BYTES :]
        if stored.startswith(_heading(key, packed)):
            return _unpack(packed)
    index = make()
    packed = _pack(index)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(file, _heading(key, packed) + packed)
    return index


def _heading(key: bytes, packed: bytes) -> bytes:
    return _FORMAT + hashlib.sha256(key + packed).digest()


def _pack(index: Index) -> bytes:
    lists = [
        [(n, tags, o and (o.number, o.name, o.ply), *rest) for n, tags, o, *rest in index.entries],
        [(error.game, error.line, error.message) for error in index.errors],
        [(move.path, move.captures) for move in index.moves],
    ]
    stream = io.BytesIO()
    np.save(stream, index.played)
    np.save(stream, index.stretches)
    stream.write(json.dumps(lists).encode())
    return zstandard.compress(stream.getvalue())


def _unpack(packed: bytes) -> Index:
    stream = io.BytesIO(zstandard.decompress(packed))
    played, stretches = np.load(stream), np.load(stream)
    entries, errors, moves = json.load(stream)
    return Index(
        [Entry(n, tags, opening and OpeningName(*opening), *rest) for n, tags, opening, *rest in entries],
        [PdnError(*error) for error in errors],
        [Move(tuple(path), tuple(captures)) for path, captures in moves],
        played,
        stretches,
    )
