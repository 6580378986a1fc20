"""Which tables a file of format 1 or 2 has, and whether it is sound."""

import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from ..format.cell_values import Bytes
from ..format.records import DISTANCE_RECORD, RESULT_RECORD, strip_checksum
from ..format.table import damage
from ..indexing.materials import MAN_ROWS, ROW_SQUARES, Material, in_order
from .snapshot import FORMAT_VERSION, Snapshot

_ENTRY = np.dtype([("size", "<u4"), ("checksum", "<u4")])
# Format 1 has a header for each table. Its first byte counts the layers: the results, and perhaps distances.
_HEADER_RECORD = b"H"
_BYTES_BEFORE_SLICES, _RECORD_BLOCKS = 51, 256
# In format 2 each record has a head: its size, its number of slices, and their wins, losses and draws.
_KEY_BYTES = 7
_HEAD = struct.Struct("<IHQQQ26x")


class OldTables(NamedTuple):
    """The whole ones. What an interrupted build had stored of another is of no use."""

    version: int
    materials: list[Material]
    with_distances: list[Material]


def old_tables(snapshot: Snapshot) -> OldTables | None:
    """None unless the file is old. Its sound records tell that even if its format record is lost."""
    if (headers := _headers(snapshot)) or snapshot.version == 1:
        return OldTables(1, in_order(headers), in_order(each for each in headers if headers[each][0] > 1))
    positions = Counter[tuple[bytes, Material]]()
    for material, key, _, head in _heads(snapshot):
        if head:
            positions[key[:1], material] += sum(_HEAD.unpack_from(head)[2:])
    if not positions and snapshot.version == FORMAT_VERSION:
        return None
    results, distances = (
        [each for each in snapshot.materials if positions[kind, each] == each.positions]
        for kind in (RESULT_RECORD, DISTANCE_RECORD)
    )
    return OldTables(2, in_order({*results, *distances}), distances)


def require_sound(snapshot: Snapshot, version: int) -> None:
    if snapshot.faults:
        raise snapshot.damage(snapshot.faults[0])
    for material, data, entries in (_first_blocks if version == 1 else _second_blocks)(snapshot):
        start = 0
        for size, checksum in entries.tolist():
            if zlib.crc32(data[start : start + size].data) != checksum:
                raise damage(material, "a block fails its checksum")
            start += size


def _headers(snapshot: Snapshot) -> dict[Material, bytes]:
    """The sound ones of format 1."""
    keys = (key for key in snapshot.records if key.startswith(_HEADER_RECORD))
    return {
        Material(*key[1:]): body
        for key in keys
        if (body := strip_checksum(key, snapshot.records[key].tobytes()))
    }


def _heads(snapshot: Snapshot) -> Iterator[tuple[Material, bytes, Bytes, bytes | None]]:
    """Each record of format 2, with its blocks, and with its head if that is sound."""
    for material in snapshot.materials:
        for key, value in snapshot.records_of(material).items():
            if len(key) == _KEY_BYTES:
                size = int.from_bytes(value[:4].tobytes(), "little")
                yield material, key, value[size:], strip_checksum(key, value[:size].tobytes())


def _first_blocks(snapshot: Snapshot) -> Iterator[tuple[Material, Bytes, np.ndarray]]:
    headers = _headers(snapshot)
    for material in {*snapshot.materials, *headers}:
        if material not in headers:
            raise damage(material, "its header fails its checksum")
        header, records = headers[material], snapshot.records_of(material)
        slices = prod(MAN_ROWS - (men - 1) // ROW_SQUARES if men else 1 for men in material[::2])
        layers = np.frombuffer(header, _ENTRY, offset=_BYTES_BEFORE_SLICES + slices).reshape(header[0], -1)
        for kind, entries in zip((RESULT_RECORD, DISTANCE_RECORD), layers, strict=False):
            for number, first in enumerate(range(0, len(entries), _RECORD_BLOCKS)):
                if (data := records.get(kind + bytes(material) + number.to_bytes(4, "big"))) is None:
                    raise damage(material, "a record is missing")
                yield material, data, entries[first : first + _RECORD_BLOCKS]


def _second_blocks(snapshot: Snapshot) -> Iterator[tuple[Material, Bytes, np.ndarray]]:
    heads = list(_heads(snapshot))
    if len(snapshot.records) > 1 + len(heads):
        raise snapshot.damage("it has records that belong to no table")
    for material, _, data, head in heads:
        if not head:
            raise damage(material, "the head of a record fails its checksum")
        yield material, data, np.frombuffer(head, _ENTRY, offset=_HEAD.size + 2 * _HEAD.unpack_from(head)[1])
