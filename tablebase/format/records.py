"""A table's records, each of which holds some whole slices. docs/tablebase-format.md has the layout."""

import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..indexing.materials import Material
from ..indexing.slices import Slice, slices_of
from .cell_values import Bytes
from .stats import STATS, Stats, total
from .table import ENTRY, Layer, PackedSlice, Record, Table, block_counts, damage, slice_number

RESULT_RECORD, DISTANCE_RECORD = b"R", b"D"
# The size of the head with its checksum, and the number of slices
_SIZES = struct.Struct("<II")
_SLICE_NUMBER = np.dtype("<u4")
_CHECKSUM_BYTES = 4


class SolvedSlice(NamedTuple):
    packed: PackedSlice
    stats: Stats


def write_record(kind: bytes, slices: Mapping[Slice, SolvedSlice]) -> tuple[bytes, bytes]:
    """The key and the value that store one layer of some slices of one table."""
    chosen = sorted(slices)
    key = kind + bytes(chosen[0].material) + slice_number(chosen[0]).to_bytes(4, "big")
    stats = total([slices[each].stats for each in chosen])
    if kind == RESULT_RECORD:  # the same bytes whether or not the distances were known
        stats = stats._replace(longest_win=0, example=None)
    layers = [blocks for each in chosen if (blocks := slices[each].packed[kind == DISTANCE_RECORD])]
    listing = stats.to_bytes() + np.array([slice_number(each) for each in chosen], _SLICE_NUMBER).tobytes()
    listing += b"".join(blocks.entries.tobytes() for blocks in layers)
    size = _SIZES.size + len(add_checksum(key, listing))
    head = add_checksum(key, _SIZES.pack(size, len(chosen)) + listing)
    return key, b"".join([head, *(blocks.data.data for blocks in layers)])


def read_record(material: Material, key: bytes, value: Bytes) -> Record:
    """Read and check a record's head. Its blocks are checked as they are used."""
    size = int.from_bytes(value[:4].tobytes(), "little")
    head = strip_checksum(key, value[:size].tobytes())
    if not head:
        raise damage(material, "the head of a record fails its checksum")
    try:
        numbers = np.frombuffer(head, _SLICE_NUMBER, _SIZES.unpack_from(head)[1], _SIZES.size + STATS.size)
        listed = _SIZES.size + STATS.size + numbers.nbytes
        entries = value[listed : len(head)].view(ENTRY)
        counts = block_counts(material, key.startswith(DISTANCE_RECORD))[numbers]
    except (ValueError, IndexError, struct.error):
        raise damage(material, "a record lists slices that the table does not have") from None
    firsts, ends = np.append(0, counts.cumsum()), entries["end"].astype(np.int64)
    if firsts[-1] == len(ends):
        sizes, starts = np.diff(ends, prepend=0), firsts[:-1][counts > 0]
        sizes[starts] = ends[starts]
        if (sizes > 0).all() and sizes.sum() == len(value) - size:
            offsets = np.append(0, sizes.cumsum())[firsts]
            return Record(
                Stats.from_bytes(head[_SIZES.size :]), numbers, firsts, offsets, entries, value[size:]
            )
    raise damage(material, "a record has the wrong length")


def read_table(material: Material, stored: Mapping[bytes, Bytes]) -> Table:
    """As much of a table as its records hold."""
    results, distances = (
        [read_record(material, key, value) for key, value in stored.items() if key.startswith(kind)]
        for kind in (RESULT_RECORD, DISTANCE_RECORD)
    )
    layers = [Layer(len(block_counts(material, False)), records) for records in (results, distances)]
    stats = total([record.stats for record in (distances if layers[1].is_whole else results)])
    return Table(material, stats, layers[0], layers[1])


def lacking_slices(table: Table, layer: int) -> set[Slice]:
    has = table.layers[layer].has_slices.tolist()
    return {each for each, is_stored in zip(slices_of(table.material), has, strict=True) if not is_stored}


def add_checksum(key: bytes, body: bytes) -> bytes:
    return body + zlib.crc32(key + body).to_bytes(_CHECKSUM_BYTES, "little")


def strip_checksum(key: bytes, value: bytes) -> bytes | None:
    body = value[:-_CHECKSUM_BYTES]
    return body if add_checksum(key, body) == value else None
