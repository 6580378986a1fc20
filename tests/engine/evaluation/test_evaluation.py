import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from crownhead.engine import Board, Variant
from crownhead.engine.benchmarks.bench import POSITIONS
from crownhead.engine.evaluation.network import SHIPPED, Network, NetworkError, shipped_network
from support import slow_rules
from support.evaluation import Evaluator
from support.strategies import positions


@given(positions(), st.randoms())
def test_the_incremental_evaluation_equals_a_fresh_one(position, generator):
    board, running = Board(slow_rules.fen(position)), Evaluator(shipped_network())
    for _ in range(12):
        if board.move_stack and (not board.legal_moves or generator.random() < 0.3):
            board.pop()
        elif board.legal_moves:
            board.push(generator.choice(board.legal_moves))
        assert running(board.fen()) == Evaluator(shipped_network())(board.fen())


@given(positions())
def test_both_colours_get_the_same_evaluation(position):
    board, evaluate = Board(slow_rules.fen(position)), Evaluator(shipped_network())
    assert evaluate(board.fen()) == evaluate(board.flipped().fen())


def test_a_blank_network_counts_material():
    assert Evaluator(Network())("W:W20,21,K22:B1,2") == 130


def test_a_network_for_unknown_rules_is_refused(tmp_path):
    (tmp_path / "other.net").write_bytes(Network(variant="frisian").to_bytes())
    with pytest.raises(NetworkError, match=r"for the rules .frisian."):
        Network.load(tmp_path / "other.net")


def test_a_network_of_another_shape_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("crownhead.engine.evaluation.network.SHAPE", {"phases": [0]})
        (tmp_path / "other.net").write_bytes(Network().to_bytes())
    with pytest.raises(NetworkError, match=r"a shape that .* cannot run"):
        Network.load(tmp_path / "other.net")


def test_a_man_is_worth_about_100():
    evaluate = Evaluator(shipped_network())
    assert abs(evaluate("B:W21-32:B1-12")) < 20
    assert 60 < evaluate("B:W21-30,32:B1-12") < 160


@pytest.mark.slow
def test_a_processor_without_vector_extensions_gets_the_same_scores():
    script = (
        "import sys; from support.evaluation import Evaluator;"
        "from crownhead.engine.evaluation.network import shipped_network;"
        "print(*map(Evaluator(shipped_network()), sys.argv[1:]))"
    )
    plain = {**os.environ, "NUMBA_CPU_NAME": "generic", "PYTHONPATH": str(Path(__file__).parents[2])}
    printed = subprocess.check_output([sys.executable, "-c", script, *POSITIONS], env=plain, text=True)
    assert list(map(int, printed.split())) == list(map(Evaluator(shipped_network()), POSITIONS))


def test_the_shipped_network_is_small_and_survives_saving(tmp_path):
    (tmp_path / "copy.net").write_bytes(shipped_network().to_bytes())
    assert Network.load(tmp_path / "copy.net") == shipped_network()
    assert SHIPPED[Variant.ENGLISH].stat().st_size < 4_000_000


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: b"", "not a Crownhead network"),
        (lambda good: b"1. 11-15 23-19 " * 10, "not a Crownhead network"),
        (lambda good: good[:8] + b"\x63" + good[9:], "network format 99"),
        (lambda good: good[: len(good) // 2], "damaged"),
        (lambda good: good[:5000] + bytes([good[5000] ^ 1]) + good[5001:], "damaged"),
    ],
)
def test_a_bad_network_file_is_refused_with_its_cause(tmp_path, spoil, cause):
    (tmp_path / "bad.net").write_bytes(spoil(SHIPPED[Variant.ENGLISH].read_bytes()))
    with pytest.raises(NetworkError, match=cause):
        Network.load(tmp_path / "bad.net")
