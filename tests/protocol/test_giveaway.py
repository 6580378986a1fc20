"""The engine and its clients play giveaway, and never English in its place."""

import json
from importlib.resources import files

import pytest

from crownhead.engine import Analysis, Board, Color, Limits, Line, Score, Variant
from crownhead.protocol.checkerboard import install_bridge, installer
from crownhead.protocol.checkerboard.commands import answer_command
from crownhead.protocol.checkerboard.game import Claim, Game, claim
from crownhead.protocol.checkerboard.preferences import Preferences
from crownhead.protocol.client import EngineClient, EngineStartError
from crownhead.protocol.compliance import check_engine
from crownhead.protocol.session import Session
from support.commands import CROWNHEAD, PATIENCE
from support.opponents import mock
from support.ugi import EngineProcess, field

# 15-18 gives Black's last piece away.
LAST_PIECE = "B:W22,29:B15"
GIVEAWAY = Board(LAST_PIECE, variant="giveaway")


def test_the_option_changes_the_game_that_is_on_the_board():
    with EngineProcess([CROWNHEAD, "engine", "--variant", "giveaway"]) as engine:
        declared = engine.ask("ugi", "setoption name TablebasePieces value 0")
        assert "option name Variant type combo default giveaway var english var giveaway" in declared
        *_, info, answer = engine.go(f"position fen {LAST_PIECE}", "go depth 4")
        assert (field(info, "score", 2), answer) == ("mate 1", "bestmove 15-18")
        ending = f"position fen {LAST_PIECE} moves 15-18 22x15"
        assert engine.ask(ending, "query result") == ["response p1win"]
        assert not any("book" in line for line in engine.go("position startpos", "go movetime 10"))
        assert engine.ask(ending, "setoption name UCI_Variant value English", "query result") == [
            "response p2win"
        ]
        assert engine.go(f"position fen {LAST_PIECE}", "go depth 4")[-1] == "bestmove 15-19"


def test_what_belongs_to_english_gets_a_warning_and_is_not_used(three_piece_folder):
    said, answers, engine = [], [], files("crownhead.engine")
    session = Session(said.append, Variant.GIVEAWAY)
    session.set_option("TablebasePath", str(three_piece_folder))
    session.set_option("BookFile", str(engine / "book" / "crownhead.book"))
    session.set_option("Network", str(engine / "evaluation" / "crownhead.net"))
    session.set_position(LAST_PIECE, [])
    session.search(Limits(depth=4), lambda _: None, answers.append)
    session.wait(PATIENCE)
    session.close()
    endings = [line.rpartition("; ")[2] for line in said if line.startswith("warning") and "giveaway" in line]
    assert endings == ["playing without tables", "keeping Network at its default", "playing without a book"]
    assert answers[0].score.plies == 2


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["ugi", "hub"])
def test_a_client_follows_the_variant_of_each_board(protocol):
    with EngineClient(f"crownhead proto={protocol}") as client:
        replies = [client.play(board, Limits(depth=6)) for board in (GIVEAWAY, Board(LAST_PIECE), GIVEAWAY)]
    assert [str(reply.move) for reply in replies] == ["15-18", "15-19", "15-18"]
    assert replies[0].score == Score.ending_in(2, Color.BLACK, won=True)


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["ugi", "hub"])
def test_crownhead_passes_its_own_check(protocol):
    faults = {
        step.name: step.fault for step in check_engine(f"crownhead proto={protocol}", variant="giveaway")
    }
    assert "give-away" in faults and not any(faults.values()), faults


def test_the_check_finds_an_engine_that_plays_on_in_english():
    (step,) = check_engine(mock("variant=giveaway"), steps=["give-away"], variant="giveaway")
    assert step.fault == "played 15-18, where only 15-19 wins"


@pytest.mark.parametrize(("mate", "plies"), [(3, 6), (-3, 5)])
def test_a_giveaway_win_ends_on_the_opponents_move(mate, plies):
    with EngineClient(mock("variant=giveaway", score=f"mate {mate}")) as client:
        score = client.play(GIVEAWAY, Limits(depth=1)).score
    assert (score.plies, score.mate) == (plies, mate)


@pytest.mark.parametrize("protocol", ["ugi", "hub", "checkerboard"])
def test_an_engine_plays_only_a_variant_that_it_offers_or_its_spec_names(protocol, tiny_library):
    spec = tiny_library if protocol == "checkerboard" else mock(f"proto={protocol}")
    with EngineClient(spec) as client, pytest.raises(EngineStartError, match="no option to play giveaway"):
        client.play(GIVEAWAY, Limits(time=0.01))
    with EngineClient(f"{spec} variant=giveaway") as client:
        assert client.play(GIVEAWAY, Limits(time=0.01)).move in GIVEAWAY.legal_moves
        with pytest.raises(EngineStartError, match="plays giveaway checkers by its SPEC"):
            client.play(Board(), Limits(time=0.01))


def test_an_option_cannot_set_another_variant_than_the_games():
    with pytest.raises(EngineStartError, match="by its SPEC, not English"):
        EngineClient("crownhead option.Variant=giveaway", variant="english").start()


def test_checkerboard_gets_a_second_engine_that_remembers_its_variant(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "build_bridge", lambda bits, notify: b"")
    monkeypatch.setattr(Session, "prepare", lambda session: None)
    (library,) = install_bridge(tmp_path, options_folder=tmp_path, variant="giveaway")
    folder = tmp_path / library.stem
    assert library.name == "crownhead-giveaway64.dll"
    assert json.loads((folder / "options.json").read_text()) == {
        "format": 1,
        "options": {"Variant": "giveaway"},
    }
    preferences = Preferences(folder)
    preferences.load()
    assert answer_command("get variant", preferences) == (True, "giveaway")


@pytest.mark.parametrize("history", ["", f"{LAST_PIECE} 15-18"])
def test_checkerboard_is_told_that_taking_the_last_piece_loses(history):
    game, claims = Game(), []
    for variant in Variant:
        board = game.arrive_at("W:W22,29:B18", history, variant, interrupted=False)
        claims.append(claim(board, Analysis((Line(Score(0, board.turn), (*board.legal_moves,)),))))
    assert claims == [Claim.WIN, Claim.LOSS]
