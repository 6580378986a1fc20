"""That the verifier passes what is right and finds what is wrong."""

import shutil

import pytest

from crownhead.engine import Result, Value
from crownhead.tablebase import Material, Tablebase, build_tables, verify_tables
from crownhead.tablebase.format.records import add_checksum
from crownhead.tablebase.store.snapshot import Snapshot
from support.endings import plant_values, put_records, records, spoil_record

WON, LOST, DRAWN = "B:WK14:BK1,K2", "W:WK14:BK1,K2", "B:WK1:BK32"


def test_sound_tables_pass(tables, tmp_path):
    assert verify_tables(tables.folder, deep=True) == []
    build_tables(tmp_path, materials=["KMvKK"], wdl_only=True)
    assert verify_tables(tmp_path, deep=True) == []


@pytest.mark.parametrize("wdl_only", [False, True])
@pytest.mark.parametrize(
    ("fen", "plies"), [(WON, None), (WON, 4), (LOST, None), (LOST, 1), (DRAWN, 1), (DRAWN, 8)]
)
def test_one_wrong_result_under_a_valid_checksum_is_found(tmp_path, fen, plies, wdl_only):
    build_tables(tmp_path, materials=["KKvK"], wdl_only=wdl_only)
    right = Tablebase(tmp_path).probe_batch(*batch_of(fen))
    plant_values(tmp_path, {fen: plies})
    assert Tablebase(tmp_path).probe_batch(*batch_of(fen)) != right
    assert verify_tables(tmp_path) == []
    assert any("wrong values" in fault for fault in verify_tables(tmp_path, deep=True))


@pytest.mark.parametrize(("wdl_only", "plies"), [(True, 1), (False, 1), (False, 8)])
def test_a_sample_finds_a_wrong_value(tmp_path, wdl_only, plies):
    """One of 992 positions is missed by 40,000 draws less than once in 10 ** 17 times."""
    build_tables(tmp_path, materials=["KvK"], wdl_only=wdl_only)
    assert verify_tables(tmp_path, sample=40_000) == []
    plant_values(tmp_path, {DRAWN: plies})
    (fault,) = verify_tables(tmp_path, sample=40_000)
    assert "KvK has wrong values" in fault


def test_a_sample_finds_a_wrong_distance(tmp_path):
    build_tables(tmp_path, materials=["KvK"])
    assert Tablebase(tmp_path).probe("W:WK29:BK22") == Value(Result.LOSS, 2)
    plant_values(tmp_path, {"W:WK29:BK22": 4})
    assert "KvK has wrong values" in verify_tables(tmp_path, sample=40_000)[0]


def test_a_sample_has_the_size_that_was_asked_for(tables):
    calls = []
    assert verify_tables(tables.folder, sample=300, progress=lambda *call: calls.append(call)) == []
    assert calls[-1] == (300 * 41, 300 * 41)


def test_a_proof_that_must_let_go_of_pages_still_passes(three_piece_folder, monkeypatch):
    monkeypatch.setattr("crownhead.tablebase.verifying.proving.LEAST_HELD_PAGES", 5)
    assert verify_tables(three_piece_folder, deep=True) == []


def batch_of(fen):
    turn, white, black = fen.split(":")
    black, white = (sum(1 << int(king[1:]) - 1 for king in side[1:].split(",")) for side in (black, white))
    return black, white, black | white, int(turn == "W")


def test_one_wrong_distance_is_found(folder):
    plies = Tablebase(folder).probe(LOST).plies
    plant_values(folder, {LOST: plies + 2})
    assert Tablebase(folder).probe(LOST) == Value(Result.LOSS, plies + 2)
    assert any("KvKK has wrong values" in fault for fault in verify_tables(folder, deep=True))


def test_false_wins_that_hold_each_other_up_are_found(tmp_path):
    """Give every drawn game of one king each to whoever has the opposition: each value then follows."""
    build_tables(tmp_path, materials=["KvK"], wdl_only=True)
    tables, claims = Tablebase(tmp_path), {}
    for black in range(1, 33):
        for white in set(range(1, 33)) - {black}:
            if tables.probe(fen := f"B:WK{white}:BK{black}").result is Result.DRAW:
                claims[fen] = 1 - ((black - 1) // 4 + (white - 1) // 4) % 2
    plant_values(tmp_path, claims)
    forged = Tablebase(tmp_path)
    assert all(forged.probe(fen).result is forged.probe_moves(fen)[0][1].result for fen in claims)
    (fault,) = verify_tables(tmp_path, deep=True)
    assert f"{len(claims)} fail their proof" in fault


def test_wrong_counts_are_found(folder):
    key = b"D" + bytes(Material.parse("KvK")) + bytes(4)
    value = bytearray(records(folder)[key])
    value[8] ^= 1
    size = int.from_bytes(value[:4], "little")
    put_records(folder, {key: add_checksum(key, bytes(value[: size - 4])) + value[size:]})
    assert verify_tables(folder, deep=True) == [
        "the table KvK has counts or a longest win that its values do not bear out"
    ]


def test_every_damaged_table_is_named(folder):
    for kind, name, in_head in ((b"R", "KMvM", True), (b"R", "KvKK", False), (b"D", "KvMM", False)):
        spoil_record(folder, kind, name, in_head)
    assert sorted(fault.split()[2] for fault in verify_tables(folder, deep=True)) == ["KMvM", "KvKK", "KvMM"]


def test_a_table_that_others_need_is_missed(folder):
    put_records(folder, dict.fromkeys(Snapshot(folder).records_of(Material.parse("KvK"))))
    assert verify_tables(folder, deep=True) == ["the table KvK is missing, and others depend on it"]


def test_an_empty_folder_does_not_pass(folder):
    shutil.rmtree(folder)
    assert "there are no tables" in verify_tables(folder)[0]
