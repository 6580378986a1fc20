import json

import pytest

from crownhead.engine import Board, Color, Limits, Score
from crownhead.engine.errors import SettingError
from crownhead.protocol.checkerboard.arguments import history_command
from crownhead.protocol.client import EngineClient, EngineStartError

MOMENT = Limits(time=0.01)


def test_a_library_plays_a_whole_game(tiny_library):
    board = Board()
    with EngineClient(tiny_library) as client:
        assert client.name == "Tiny 1.0"
        while not board.outcome():
            board.push(client.play(board, MOMENT).move)
        assert str(client.play(Board("B:W6,14,22:B1"), MOMENT).move) == "1x10x17x26"
        assert str(client.play(Board("B:W26,27:B22"), MOMENT).move) == "22x31"
        assert len(client.play(Board("W:WK10:B14,15,22,23"), MOMENT).move.captures) == 4
        with pytest.raises(SettingError, match="only by time"):
            client.play(Board(), Limits(depth=3))
    assert any(move.captures for move in board.move_stack)


@pytest.mark.parametrize(
    ("words", "limits", "arguments"),
    [
        ("", Limits(time=0.5), "maxtime 0.500 info 2 clock 0+0"),
        ("timing=average", Limits(time=0.5), "maxtime 0.500 info 0 clock 0+0"),
        ("", Limits(clock=40, increment=0.5), "maxtime 4.500 info 4 clock 40000+500"),
        ("", Limits(clock=100, increment=1), "maxtime 11.000 info 0 clock 0+0"),
        ("", Limits(clock=10, moves_to_go=19), "maxtime 0.500 info 0 clock 0+0"),
    ],
)
def test_what_getmove_is_told(tiny_library, words, limits, arguments):
    heard = []
    with EngineClient(f"{tiny_library} {words}", on_traffic=lambda _, line: heard.append(line)) as client:
        client.new_game()
        client.play(Board(), MOMENT)
        client.play(Board(), limits)
    *_, first, second = (json.loads(line)["status"] for line in heard if '"status"' in line)
    assert " info 3 " in first or " info 1 " in first  # the mark of a new game
    assert second.endswith(arguments)


@pytest.mark.parametrize(("words", "cp"), [("", None), ("score=mover", -30), ("score=black", 30)])
def test_the_status_line_gives_a_score_only_if_we_know_whose(tiny_library, words, cp):
    with EngineClient(f"{tiny_library} {words}") as client:
        reply = client.play(Board("W:W30:B1"), MOMENT)
    assert (reply.score, reply.depth, reply.nodes) == (cp and Score(cp, Color.WHITE), 5, 1500)


@pytest.mark.parametrize("limits", [MOMENT, Limits(clock=0.02)])
def test_a_library_that_overstays_is_told_to_play_now(tiny_library, limits):
    with EngineClient(f"{tiny_library} option.fault=dawdle") as client:
        assert client.play(Board(), limits, timeout=60).move in Board().legal_moves


def test_the_history_starts_at_the_last_irreversible_move_and_fits_the_buffer():
    board = Board("B:WK32,21:BK1,12", draw_rules="none")
    for move in ["1-6", "21-17", "6-10", "32-27"]:
        board.push(move)
    assert history_command(board) == "set gamehist B:W17,K32:BK6,12 6-10 32-27"
    for move in ["10-6", "27-32", "6-10", "32-27"] * 30:
        board.push(move)
    command = history_command(board)
    _, _, fen, *moves = command.split()
    replayed = Board(fen)
    for move in moves:
        replayed.push(move)
    assert 240 < len(command) <= 255
    assert replayed.fen() == board.fen()


def test_libraries_that_cannot_play(tiny_library, monkeypatch):
    with pytest.raises(EngineStartError, match="refused 'set hashsize 64'"):
        EngineClient(f"{tiny_library} option.hashsize=64").start()
    with pytest.raises(EngineStartError, match="bit library for this system"):
        EngineClient(f'cmd="{__file__}" proto=checkerboard').start()
    monkeypatch.setenv("TINY_ITALIAN", "1")
    with pytest.raises(EngineStartError, match="game type '22'"):
        EngineClient(tiny_library).start()
