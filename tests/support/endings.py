"""Known facts about endings, and ways to tamper with a folder of tables."""

from pathlib import Path
from typing import NamedTuple

import lmdb
import numpy as np

from crownhead.engine import Variant
from crownhead.tablebase import Material

FIRST_POSITION = "W:WK19,K23:B12,K28"


class Ending(NamedTuple):
    positions: int
    wins: int
    losses: int
    draws: int
    longest_win_plies: int | None
    example: str | None


def endings(most_pieces, variant="english"):
    found, file = {}, {"english": "endings.txt", "giveaway": "giveaway_endings.txt"}[variant]
    for line in Path(__file__).with_name(file).read_text().splitlines():
        if not line.startswith("#"):
            name, *counts, longest, example = line.split()
            best = (None, None) if longest == "-" else (int(longest), example)
            found[Material.parse(name)] = Ending(*map(int, counts), *best)
    return {material: ending for material, ending in found.items() if material.pieces <= most_pieces}


def records(folder):
    """Every key and value, as LMDB itself reads them."""
    with lmdb.open(str(folder), readonly=True, lock=False) as environment, environment.begin() as transaction:
        return dict(transaction.cursor())


def put_records(folder, changes):
    with (
        lmdb.open(str(folder), map_size=1 << 26) as environment,
        environment.begin(write=True) as transaction,
    ):
        for key, value in changes.items():
            transaction.delete(key) if value is None else transaction.put(key, value)


def flip_bit(file, byte, bit=0):
    with open(file, "r+b") as stream:
        stream.seek(byte)
        value = stream.read(1)[0]
        stream.seek(byte)
        stream.write(bytes([value ^ 1 << bit]))


def break_page(folder):
    """Flip a bit in the header of the page that lists LMDB's free pages. Every table can still be reached."""
    from crownhead.tablebase.store.lmdb_pages import read_metas

    meta = max(read_metas((folder / "data.mdb").read_bytes()))
    flip_bit(folder / "data.mdb", meta.free.root * meta.free.page_size)


def spoil_record(folder, kind, name, in_head=False):
    """Flip a bit in the last block of a table's results or distances, or in its head, behind LMDB's back."""
    prefix = kind + bytes(Material.parse(name))
    key, value = next(pair for pair in records(folder).items() if pair[0].startswith(prefix))
    data = (folder / "data.mdb").read_bytes()
    start = -1
    while (start := data.find(value, start + 1)) >= 0:  # a free page may hold an old copy too
        flip_bit(folder / "data.mdb", start + (10 if in_head else len(value) - 1))
    assert records(folder)[key] != value


def plant_values(folder, plies_by_fen, variant=Variant.ENGLISH):
    """Store wrong values, all in one table of one slice, under valid checksums and counts. None is a draw."""
    from crownhead.engine.notation.fen import parse_fen
    from crownhead.tablebase.building.matrix import DISTANCES, RESULTS, cell_place, full_cell
    from crownhead.tablebase.building.solving.blocks import pack_slice
    from crownhead.tablebase.building.solving.loader import Loader
    from crownhead.tablebase.building.workspace import Workspace
    from crownhead.tablebase.format.cell_values import DRAWN, LOST
    from crownhead.tablebase.format.records import SolvedSlice, write_record
    from crownhead.tablebase.indexing.materials import material_of
    from crownhead.tablebase.indexing.slices import slices_of
    from crownhead.tablebase.store.snapshot import Snapshot

    snapshot = Snapshot(folder, variant)
    table = snapshot.whole_table(material_of(parse_fen(next(iter(plies_by_fen)))))
    (slice_,), packing = slices_of(table.material), DISTANCES if table.distances else RESULTS
    loader = Loader(Workspace(1 << 28), variant, packing, snapshot.whole_tables(), {})
    values = loader.solved(slice_)
    for fen, plies in plies_by_fen.items():
        position = parse_fen(fen)
        near, far = (position.flipped(), position) if position.side else (position, position.flipped())
        column, row = (
            list(zip(*loader.armies(cohort), strict=True)).index((pieces, pieces & kings))
            for cohort, pieces, kings in zip(
                slice_, (near.own, far.other), (near.kings, far.kings), strict=True
            )
        )
        cell = DRAWN if plies is None else plies if plies % 2 else LOST - plies
        cell = cell if packing == DISTANCES else (cell >= DRAWN) + 2 * (cell > DRAWN)
        word, shift = cell_place(slice_.other.size, row, column, packing)
        words = values.reshape(-1).view(np.uint16)
        words[word] = int(words[word]) & ~(full_cell(packing) << shift) | cell << shift
    quiet = loader.masks(slice_.other, slice_.mover, True).quiet
    packed = pack_slice(slice_, *map(loader.armies, slice_), values, quiet, packing)
    solved = {slice_: SolvedSlice(packed, table.stats)}
    put_records(folder, dict(write_record(kind, solved) for kind in (b"R", b"D")[: len(table.layers)]))
