"""A table's records, each of which holds some whole slices. docs/tablebase-format.md has the layout."""

import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...engine.runtime.jit import Int64Array
from ..indexing.materials import Material
from ..indexing.slices import Slice, slices_of
from .cell_values import Bytes
from .coded_lines import TRAILER_BYTES
from .stats import STATS, Stats, total
from .table import ENTRY, Blocks, Layer, PackedSlice, Table, damage, first_blocks, slice_number

RESULT_RECORD, DISTANCE_RECORD = b"R", b"D"
# The size of the head with its checksum, and the number of slices
_SIZES = struct.Struct("<IH")
_SLICE_NUMBER = np.dtype("<u2")
_CHECKSUM_BYTES = 4


class SolvedSlice(NamedTuple):
    packed: PackedSlice
    stats: Stats


class Record(NamedTuple):
    stats: Stats
    block_numbers: Int64Array
    blocks: Blocks


def write_record(kind: bytes, slices: Mapping[Slice, SolvedSlice]) -> tuple[bytes, bytes]:
    """The key and the value that store one layer of some slices of one table."""
    chosen = sorted(slices)
    key = kind + bytes(chosen[0].material) + slice_number(chosen[0]).to_bytes(2, "big")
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
        entries = np.frombuffer(head, ENTRY, offset=_SIZES.size + STATS.size + numbers.nbytes)
        starts, ends = first_blocks(material)[numbers], first_blocks(material)[numbers + 1]
    except (ValueError, IndexError, struct.error):
        raise damage(material, "a record lists slices that the table does not have") from None
    counts = ends - starts
    sizes = entries["size"]
    if counts.sum() != len(sizes) or sizes.sum() != len(value) - size or (sizes < TRAILER_BYTES).any():
        raise damage(material, "a record has the wrong length")
    block_numbers = np.arange(len(entries)) + np.repeat(ends - counts.cumsum(), counts)
    return Record(Stats.from_bytes(head[_SIZES.size :]), block_numbers, Blocks(value[size:], entries))


def read_table(material: Material, stored: Mapping[bytes, Bytes]) -> Table:
    """As much of a table as its records hold."""
    results, distances = (
        [read_record(material, key, value) for key, value in stored.items() if key.startswith(kind)]
        for kind in (RESULT_RECORD, DISTANCE_RECORD)
    )
    count = int(first_blocks(material)[-1])
    layers = [Layer(count, [record[1:] for record in records]) for records in (results, distances)]
    stats = total([record.stats for record in (distances if layers[1].is_whole else results)])
    return Table(material, stats, layers[0], layers[1])


def lacking_slices(table: Table, layer: int) -> set[Slice]:
    sizes = table.layers[layer].entries["size"][first_blocks(table.material)[:-1]].tolist()
    return {each for each, size in zip(slices_of(table.material), sizes, strict=True) if not size}


def add_checksum(key: bytes, body: bytes) -> bytes:
    return body + zlib.crc32(key + body).to_bytes(_CHECKSUM_BYTES, "little")


def strip_checksum(key: bytes, value: bytes) -> bytes | None:
    body = value[:-_CHECKSUM_BYTES]
    return body if add_checksum(key, body) == value else None
