import pytest

from crownhead.engine.pdn import read_games
from crownhead.protocol.client import EngineStartError
from crownhead.tools.match import Match, Player, TimeControl, run_match
from support.opponents import mock, survivors, wait_until

RANDOM = Player.parse("random")


def play(tmp_path, spec, **settings):
    settings = {"games": 2, "time_control": TimeControl(depth=1), **settings}
    standings = run_match(Match(players=[Player.parse(spec), RANDOM], **settings), pdn=tmp_path / "games.pdn")
    return standings.results[0], list(read_games(tmp_path / "games.pdn"))


@pytest.mark.parametrize(
    ("protocol", "fault", "termination", "reason"),
    [
        ("ugi", "crash", "crash", "Black exited with status 3"),
        ("ugi", "flood", "flood", "Black flooded its output"),
        ("ugi", "flood-one-line", "flood", "Black flooded its output"),
        ("ugi", "flood-stderr", "flood", "Black flooded its output"),
        ("ugi", "illegal", "illegal move", "illegal move 1-32"),
        ("uci", "no-move", "illegal move", "'none' is not a move"),
        ("uci", "nonsense", "illegal move", "is not a move"),
        ("hub", "illegal", "illegal move", "illegal move 1-32"),
        ("hub", "nonsense", "illegal move", "is not a move"),
        ("hub", "complaint", "engine error", "out of tea"),
    ],
)
def test_a_fault_loses_that_game_and_the_engine_plays_the_next(
    tmp_path, protocol, fault, termination, reason
):
    spec = mock(f"proto={protocol}", fault=fault, once=tmp_path / "done")
    result, (spoilt, sound) = play(tmp_path, spec)
    assert (spoilt.error, spoilt.result, spoilt.tags["Termination"]) == (None, "0-1", termination)
    assert reason in spoilt.tags["Reason"]
    assert spoilt.moves[-1].comment.endswith(f"White wins: {termination}")
    assert sound.tags["Termination"] == "normal"
    assert (result.first.forfeits, result.second.forfeits) == ({termination: 1}, {})


@pytest.mark.parametrize(
    ("limit", "termination"),
    [("depth=1", "hang"), ("nodes=1", "hang"), ("tc=0.1", "time forfeit"), ("movetime=0.01", "time forfeit")],
)
def test_a_hung_engine_loses_under_any_limit_and_is_killed(tmp_path, limit, termination):
    (pids := tmp_path / "pids").mkdir()
    match = Match(
        players=[Player.parse(mock(limit, fault="hang", pids=pids)), RANDOM], games=2, timeout=0.3, margin=0
    )
    result = run_match(match, concurrency=2).results[0]
    assert (result.losses, result.first.forfeits) == (2, {termination: 2})
    wait_until(lambda: not survivors(pids))


def test_slow_moves_add_up_to_a_loss_on_time(tmp_path):
    result, [game] = play(tmp_path, mock("tc=0.1 margin=0.02", fault="slow"), games=1)
    assert (game.result, game.tags["Termination"]) == ("0-1", "time forfeit")
    assert result.first.usage.moves <= 2
    assert result.first.usage.seconds == pytest.approx(0.12, abs=0.005)


@pytest.mark.parametrize(
    ("fault", "termination"),
    [
        ("crash", "crash"),
        ("pass", "illegal move"),
        ("flood", "flood"),
        ("hang movetime=0.01", "time forfeit"),
    ],
)
def test_a_library_s_fault_is_not_ours(tmp_path, tiny_library, fault, termination):
    spec = f"{tiny_library} option.fault={fault}"
    result, _ = play(tmp_path, spec, time_control=TimeControl(movetime=60), margin=0.1)
    assert (result.losses, result.first.forfeits) == (2, {termination: 2})


def test_an_engine_that_dies_between_games_loses_neither(tmp_path):
    result, _ = play(tmp_path, mock(fault="crash", at="uginewgame", after=1))
    assert (result.games, result.first.forfeits) == (2, {})


def test_an_engine_that_cannot_begin_a_game_loses_it(tmp_path):
    result, _ = play(tmp_path, mock(fault="crash", at="uginewgame"), openings="go-as-you-please")
    assert result.first.forfeits == {"crash": 2}


def test_an_engine_that_cannot_start_stops_the_match_before_any_game(tmp_path):
    (pids := tmp_path / "pids").mkdir()
    (pdn := tmp_path / "games.pdn").write_text("precious")
    players = [Player.parse(spec) for spec in (mock(pids=pids), "random", mock(fault="crash", at="isready"))]
    with pytest.raises(EngineStartError, match="the mock has fallen over"):
        run_match(
            Match(players=players, games=2, time_control=TimeControl(depth=1)), pdn=pdn, if_exists="overwrite"
        )
    assert pdn.read_text() == "precious"
    assert not survivors(pids)
