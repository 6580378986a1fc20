"""The stored format: that it is what the docs say, and that it never changes under the same version."""

import hashlib
import random
import struct
import zlib
from functools import cache
from itertools import combinations, count
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings

from crownhead.engine import Board, Variant
from crownhead.tablebase import DamagedTableError, Material, Tablebase, build_tables, random_endings
from crownhead.tablebase.building.matrix import DISTANCES, new_matrix
from crownhead.tablebase.building.moves.masks import fill_cells
from crownhead.tablebase.building.solving.blocks import pack_slice, unpack_slice
from crownhead.tablebase.building.solving.loader import Loader
from crownhead.tablebase.building.workspace import Workspace
from crownhead.tablebase.format.cell_values import DRAWN, LOST, WIN_WITHOUT_DISTANCE
from crownhead.tablebase.indexing.slices import slices_of
from support import slow_rules
from support.endings import endings, records, spoil_record
from support.strategies import positions

KING_ORDER = "13 21 29 30 31 32 28 20 12 4 3 2 1 5 9 17 25 26 27 24 16 8 7 6 14 22 23 19 11 10 18 15"
CHANCES = 1, 4, 12, 32, 72, 144, 260, 420, 604, 764, 880, 952, 992, 1012, 1020, 1023


@cache
def legions(men, kings):
    most, found, room = max(1024 // comb(32 - men, kings), 1), [], 0
    placements = sorted(combinations(range(1, 29), men), key=lambda squares: squares[::-1])
    for advance in range(6 * men, -1, -1):
        level = [each for each in placements if sum((square - 1) // 4 for square in each) == advance]
        if len(level) <= room:
            found[-1], room = sorted(found[-1] + level, key=placements.index), room - len(level)
        else:
            cuts, room = -(-len(level) // most), max(most - len(level), 0)
            found += [[p for i, p in enumerate(level) if i * cuts // len(level) == n] for n in range(cuts)]
    return found


@cache
def cohorts(men, kings):
    """The armies of each, in order. No legion of up to three pieces is cut."""

    def armies(placement):
        free = [square for square in map(int, KING_ORDER.split()) if square not in placement]
        sets = sorted(combinations(range(len(free)), kings), key=lambda places: places[::-1])
        return [(placement, tuple(sorted(free[place] for place in places))) for places in sets]

    return [[army for placement in legion for army in armies(placement)] for legion in legions(men, kings)]


def find_slice(position):
    """The material, the slice's number, its columns and rows, and the position's column and row."""
    turn, pieces = position
    sets = [
        tuple(sorted(square if color == "B" else 33 - square for square in pieces if pieces[square] == piece))
        for color in (turn, "BW".replace(turn, ""))
        for piece in (color.lower(), color)
    ]
    material, found = tuple(map(len, sets)), []
    for army in (tuple(sets[:2]), tuple(sets[2:])):
        found += [
            (n, each, each.index(army)) for n, each in enumerate(cohorts(*map(len, army))) if army in each
        ]
    (mover, columns, column), (other, rows, row) = found
    return material, mover * len(cohorts(*material[2:])) + other, columns, rows, column, row


def patches_by_slice(material, kind):
    side, sides = 64 if kind == b"R" else 16, (material[:2], material[2:])
    movers, others = (
        [((men + kings, kings, -n), -(-len(each) // side)) for n, each in enumerate(cohorts(men, kings))]
        for men, kings in sides
    )
    one_sided = kind == b"R" and min(map(sum, sides)) >= 3
    return [0 if one_sided and near > far else wide * high for near, wide in movers for far, high in others]


def find_patch(stored, kind, material, wanted, patch):
    """Its entry, its block's settings and its bytes; or None if the slice has no blocks."""
    patches = patches_by_slice(material, kind)
    if not patches[wanted]:
        return None
    for key in (key for key in stored if key.startswith(kind + bytes(material))):
        value = stored[key]
        size, slices = struct.unpack_from("<II", value)
        assert struct.pack("<I", zlib.crc32(key + value[: size - 4])) == value[size - 4 : size]
        entries, start = struct.iter_unpack("<II", value[60 + 4 * slices : size - 4]), size
        for number in struct.unpack_from(f"<{slices}I", value, 60):
            own = [(0, 0), *(next(entries) for _ in range(0, patches[number], 256))]
            if number == wanted:
                (first, _), (end, checksum) = own[patch // 256 :][:2]
                block, listed = (
                    value[start + first : start + end],
                    min(256, patches[number] - patch // 256 * 256),
                )
                assert zlib.crc32(block) == checksum
                if (entry := block[patch % 256]) < 3:
                    return entry, b"", b""
                settings = block[listed + 1 :][: 192 if kind == b"R" else 2]
                before = sum(max(each - 2, 0) for each in block[: patch % 256]) << block[listed]
                return (
                    entry,
                    settings,
                    block[listed + 1 + len(settings) + before :][: entry - 2 << block[listed]],
                )
            start += own[-1][0]
    raise AssertionError("no record lists the slice")


def count_jumps(jumpers, victims):
    """The first jumps that one army could make. Each army has its squares as seen from its own end."""

    def points(squares):
        return {((square - 1) // 4, (square - 1) % 4 * 2 + 1 - (square - 1) // 4 % 2) for square in squares}

    men, kings, enemies = *map(points, jumpers), points(33 - square for square in sum(victims, ()))
    empty = points(range(1, 33)) - men - kings - enemies
    return sum(
        (row + up, file + across) in enemies and (row + 2 * up, file + 2 * across) in empty
        for row, file in men | kings
        for up in ((1, -1) if (row, file) in kings else (1,))
        for across in (1, -1)
    )


def read_result(stored, position):
    """A second reader, from docs/tablebase-format.md. It gives None where the result is not stored."""
    material, number, columns, rows, column, row = find_slice(position)
    found = find_patch(stored, b"R", material, number, column // 64 * -(-len(rows) // 64) + row // 64)
    if found is None or found[0] < 3:
        return found and found[0]
    (_, settings, data), latest = found, {}
    codes = iter(data + bytes(16))
    code, span = int.from_bytes(bytes(next(codes) for _ in range(7))), 2**56
    for y in range(row // 64 * 64, row + 1):
        threats = {
            x: min(count_jumps(rows[y], army), 2)
            for x, army in enumerate(columns[column // 64 * 64 :][:64], column // 64 * 64)
            if not {33 - square for square in sum(rows[y], ())} & {*sum(army, ())}
            and not count_jumps(army, rows[y])
        }
        for threatened in (False, True):
            before = above_before = 3
            for x in (x for x in threats if bool(threats[x]) == threatened):
                above = latest.get((threatened, x), 3)
                setting = settings[64 * threats[x] + 16 * above + 4 * above_before + before]
                loss, draw = CHANCES[setting % 16], CHANCES[setting // 16]
                shares, unit = [1024 * loss, (1024 - loss) * draw, (1024 - loss) * (1024 - draw)], span >> 20
                for result in sorted(range(3), key=lambda result: -shares[result]):
                    if code < (span := unit * shares[result]):
                        break
                    code -= span
                if (x, y) == (column, row):
                    return result
                if span < 2**32:
                    code, span = (
                        code << 24 | int.from_bytes(bytes(next(codes, 0) for _ in range(3))),
                        span << 24,
                    )
                latest[threatened, x], before, above_before = result, result, above
    raise AssertionError("the mover has a capture")


def read_plies(stored, position):
    material, number, _, rows, column, row = find_slice(position)
    patch = column // 16 * -(-len(rows) // 16) + row // 16
    entry, orders, data = find_patch(stored, b"D", material, number, patch)
    if entry < 3:
        return 2 * entry
    bits, errors, cell, moves = int.from_bytes(data, "little"), {}, -1, {}

    def take(order):
        nonlocal bits
        zeros = next(zeros for zeros in count() if bits >> zeros & 1)
        bits, low = divmod(bits >> zeros + 1, 2 ** (zeros + order))
        return low + 2 ** (zeros + order) - 2**order

    while bits:
        cell += take(orders[0]) + 1
        error = take(orders[1])
        errors[cell] = (error // 2 + 1) * (-1) ** error
    for x, y in (divmod(cell, 16) for cell in range(256)):
        above, left, corner = (moves.get(each, 0) for each in ((x, y - 1), (x - 1, y), (x - 1, y - 1)))
        moves[x, y] = sorted([above, left, above + left - corner])[1] + errors.get(16 * x + y, 0)
    return 2 * moves[column % 16, row % 16]


def result_as_documented(stored, position):
    """0, 1 or 2, for any position."""
    later = slow_rules.successors(position).values()
    is_quiet = later and all(len(pieces) == len(position[1]) for _, pieces in later)
    if is_quiet and (result := read_result(stored, position)) is not None:
        return result
    return max((2 - result_as_documented(stored, each) for each in later), default=0)


def assert_agrees(tables, stored, position):
    board = Board(slow_rules.fen(position))
    value = tables.probe(board)
    assert ("loss", "draw", "win")[result_as_documented(stored, position)] == value.result
    if value.result == "loss" and value.plies and not any(move.captures for move in board.legal_moves):
        assert read_plies(stored, position) == value.plies


@pytest.fixture(scope="module")
def stored(tables):
    return records(tables.folder)


@settings(max_examples=150)
@given(positions(max_pieces=4))
def test_a_reader_written_from_the_docs_agrees(tables, stored, position):
    assert_agrees(tables, stored, position)


@pytest.mark.slow
def test_three_against_three_is_stored_for_one_side_to_move(tmp_path):
    build_tables(tmp_path, materials=["KKMvKKM"])
    tables, stored, known, dice = Tablebase(tmp_path), records(tmp_path), endings(6), random.Random(1)
    stats = {str(each.material): each for each in tables.stats()}
    assert stats["KKKvKKM"].wdl_bytes == 0 < stats["KKMvKKK"].wdl_bytes
    for each in stats.values():
        assert (each.wins, each.losses, each.draws, each.longest_win_plies) == known[each.material][1:5]
        assert not each.example or tables.probe(known[each.material].example).plies == each.longest_win_plies
    for pieces in ["BBBWWw", "BBbWWw"] * 15:
        squares = dice.sample(range(5, 29), 6)
        assert_agrees(tables, stored, (dice.choice("BW"), dict(zip(squares, pieces, strict=True))))
    tables.close()
    spoil_record(tmp_path, b"R", "KKMvKKK")
    with pytest.raises(DamagedTableError, match="KKMvKKK is damaged"):
        Tablebase(tmp_path).lookup_batch(random_endings("KKKvKKM", 20_000, seed=1))


def test_format_three_keeps_its_bytes(stored):
    assert stored[b"format"][:-4] == b"Crownhead tablebase\0\3\0\0\0english"
    everything = b"".join(key + value for key, value in sorted(stored.items()))
    assert hashlib.sha256(everything).hexdigest()[:16] == "604ad2656e39de4c"


def test_the_bytes_do_not_depend_on_threads_or_on_what_is_cached(tables, tmp_path):
    build_tables(tmp_path / "many", pieces=4, threads=5)
    assert (tmp_path / "many/data.mdb").read_bytes() == (tables.folder / "data.mdb").read_bytes()
    build_tables(tmp_path / "steps", pieces=3, threads=1, wdl_only=True)
    build_tables(tmp_path / "steps", materials=["KMvKM"], threads=1)
    build_tables(tmp_path / "steps", pieces=4, threads=1)
    assert records(tmp_path / "steps") == records(tables.folder)


def test_both_solvers_store_the_same_results(stored, wdl_tables):
    assert records(wdl_tables.folder) == {key: value for key, value in stored.items() if key[:1] != b"D"}


@pytest.mark.parametrize("mean_run", [1, 300, 10**7])
@pytest.mark.parametrize("name", ["KvM", "KKKvKK"])
def test_any_values_survive_packing(name, mean_run):
    """Noise makes patches so large that their sizes are counted in units of several bytes."""
    (slice_,), loader = (
        slices_of(Material.parse(name)),
        Loader(Workspace(1 << 28), Variant.ENGLISH, DISTANCES, (), {}),
    )
    masks, armies = loader.masks(slice_.other, slice_.mover, True), [*map(loader.armies, slice_)]
    quiet, unpacked = (new_matrix(slice_.other.size, slice_.mover.size, DISTANCES) for _ in range(2))
    fill_cells(quiet, masks, slice_.mover.size, DISTANCES, quiet=1, capturing=0, illegal=0)
    choices = np.array([1, 1021, DRAWN, DRAWN, LOST, LOST - 10, LOST - 12, LOST - 1022], np.int16)
    runs = np.random.default_rng(mean_run).choice(choices, quiet.size // mean_run + 1)
    values = runs[np.arange(quiet.size) // mean_run].reshape(quiet.shape)
    packed = pack_slice(slice_, *armies, values, masks.quiet, DISTANCES)
    unpack_slice(slice_, *armies, packed, unpacked, masks.quiet, DISTANCES)
    assert (unpacked == np.where(values < DRAWN, WIN_WITHOUT_DISTANCE, values) * quiet).all()
