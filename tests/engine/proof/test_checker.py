import json
import random
import struct
import subprocess
import sys

import pytest

from crownhead.engine import Board, Color, Result
from crownhead.engine.proof import Proof, ProofError, check_proof, solve
from support.positions import FIRST_POSITION_DRAWN, PAYNE


def squares(numbers):
    return sum(1 << number - 1 for number in numbers)


def row(fen, move):
    """Written from the documented layout, not by the project's own writer."""
    board = Board(fen)
    pieces = board.pieces()
    own = squares(square for square, piece in pieces.items() if piece.color is board.turn)
    kings = squares(square for square, piece in pieces.items() if piece.king)
    return struct.pack("<4I", own, squares(pieces) ^ own, kings, squares(move))


def write(path, fen, side, wins, rows, table_pieces=0, version=1):
    claims = [{"side": side, "wins": wins, "rows": len(rows)}]
    header = json.dumps({"fen": fen, "table_pieces": table_pieces, "claims": claims}).encode()
    path.write_bytes(b"CROWNPRF" + struct.pack("<II", version, len(header)) + header + b"".join(rows))
    return path


def rejection(path, tables=None):
    with pytest.raises(ProofError) as caught:
        check_proof(Proof.load(path), tables)
    return caught.value


def shuffle_rows():
    """A complete strategy by which Black's lone king never loses to White's, found from the rules alone."""
    solution = solve(Board("B:WK32:BK1"), None, nodes=1_000_000)
    (strategy,) = (each for each in solution.proof._strategies if each.claim.color is Color.BLACK)
    return [each.astype("<u4").tobytes() for each in strategy.rows]


@pytest.fixture(scope="module")
def payne(tmp_path_factory):
    path = tmp_path_factory.mktemp("proofs") / "payne.proof"
    solve(Board(PAYNE), None).proof.save(path)
    return path


def test_a_saved_proof_reads_back_and_holds(payne):
    proof = Proof.load(payne)
    check_proof(proof, None)
    assert (proof.fen, proof.at_least, proof.at_most) == (PAYNE, Result.WIN, Result.WIN)


def test_a_file_written_from_the_documented_layout_holds(tmp_path):
    fen = "B:WK29:BK18"
    check_proof(Proof.load(write(tmp_path / "a", fen, "black", True, [row(fen, [18, 22])])), None)


def test_a_circle_holds_a_draw_but_is_no_win(tmp_path):
    rows = shuffle_rows()
    check_proof(Proof.load(write(tmp_path / "a", "B:WK32:BK1", "black", False, rows)), None)
    error = rejection(write(tmp_path / "a", "B:WK32:BK1", "black", True, rows))
    assert "circle" in str(error)
    assert row(error.fen, [])[:12] in [each[:12] for each in rows]


def test_each_missing_move_is_found_at_its_position(payne, tmp_path):
    rows = [each.astype("<u4").tobytes() for each in Proof.load(payne)._strategies[0].rows]
    # A step changes two squares. A capture may need no row.
    steps = [each for each in rows if int.from_bytes(each[12:]).bit_count() == 2]
    assert len(steps) > 5
    for missing in steps:
        error = rejection(
            write(tmp_path / "a", PAYNE, "white", True, [each for each in rows if each != missing])
        )
        assert "gives no move" in str(error)
        assert row(error.fen, [])[:12] == missing[:12]


def test_an_illegal_move_is_found_at_its_position(tmp_path):
    error = rejection(write(tmp_path / "a", PAYNE, "white", True, [row(PAYNE, [27, 18])]))
    assert (error.fen, "not legal" in str(error)) == (PAYNE, True)


def test_a_draw_in_the_tables_is_not_a_win(tmp_path, tables):
    error = rejection(write(tmp_path / "a", FIRST_POSITION_DRAWN, "white", True, [], table_pieces=4), tables)
    assert (error.fen, "the tables give a draw" in str(error)) == (FIRST_POSITION_DRAWN, True)


def test_a_blocked_side_holds_nothing(tmp_path):
    assert "Black has no move" in str(rejection(write(tmp_path / "a", "B:W8,11:B4", "black", False, [])))


def test_tables_that_are_not_there_are_named(tmp_path, tables):
    path = write(tmp_path / "a", "B:WK22,K23:BK1,K14,K15", "black", True, [], table_pieces=6)
    assert "tables of 6 pieces" in str(rejection(path, tables))


def test_no_flipped_bit_or_cut_makes_a_false_proof_or_a_crash(payne, tmp_path, tables):
    whole, generator, rejected = payne.read_bytes(), random.Random(1), 0
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << generator.randrange(8)
        (tmp_path / "a").write_bytes(damaged)
        try:
            proof = Proof.load(tmp_path / "a")
            check_proof(proof, None)
        except ProofError:
            rejected += 1
        else:  # the case of a letter, say
            assert tables.probe(proof.fen).result is proof.at_least
        (tmp_path / "a").write_bytes(whole[:place])
        rejection(tmp_path / "a")
    assert rejected > 0.9 * len(whole)


@pytest.mark.parametrize("pieces", [(1, 1, 0), (1, 2, 4), (1 << 31, 2, 0), (0xFFFF0000, 0xFFFF, 0xFFFFFFFF)])
def test_a_row_that_is_no_position_is_refused(pieces, tmp_path):
    fen = "B:WK29:BK18"
    rows = [row(fen, [18, 22]), struct.pack("<4I", *pieces, 0)]
    assert "impossible" in str(rejection(write(tmp_path / "a", fen, "black", True, rows)))


def test_a_large_proof_stays_in_its_file(tmp_path, monkeypatch):
    solve(Board("B:WK32:BK1"), None).proof.save(tmp_path / "a")
    monkeypatch.setattr("crownhead.engine.proof.proof._MOST_ROWS_READ", 1)
    proof = Proof.load(tmp_path / "a")
    assert not any(strategy.rows.flags.writeable for strategy in proof._strategies)
    check_proof(proof, None)
    assert proof.answer(Board("B:WK32:BK1"), (Color.BLACK, False), None).move


def test_a_newer_format_is_named(tmp_path):
    assert "proof format 3" in str(rejection(write(tmp_path / "a", PAYNE, "white", True, [], version=3)))


def test_the_checker_loads_none_of_the_search(payne):
    script = (
        "import sys; from crownhead.engine.proof import Proof, check_proof;"
        "check_proof(Proof.load(sys.argv[1]), None); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, payne], text=True).split()
    assert {name.rpartition(".")[2] for name in loaded if ".engine.proof." in name} == {"checker", "proof"}
    assert not [name for name in loaded if ".engine.search" in name or ".engine.evaluation" in name]
