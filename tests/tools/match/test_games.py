import pickle
import re
from collections import Counter

import pytest

from crownhead.engine import Board, DrawRules
from crownhead.engine.errors import SettingError
from crownhead.engine.openings import Opening
from crownhead.engine.pdn import read_games
from crownhead.tablebase import MissingTableError, build_tables
from crownhead.tools.match import Adjudication, Match, Player, ScoreRule, Sprt, TimeControl, report, run_match
from crownhead.tools.match.pool import EnginePool
from crownhead.tools.match.referee import Assignment, play_game
from crownhead.tools.match.schedule import Fixture
from crownhead.tools.match.time_control import Clock
from support.opponents import mock

TWO_KINGS = "B:WK32:BK1"


@pytest.fixture
def play(tmp_path):
    def play(*specs, fen=None, concurrency=1, **settings):
        if fen:
            (tmp_path / "start.fen").write_text(fen)
            settings["openings"] = str(tmp_path / "start.fen")
        players = [Player.parse(spec) for spec in specs or ("random name=A", "random name=B")]
        match = Match(players=players, **{"games": 2, "time_control": TimeControl(depth=1), **settings})
        pdn = tmp_path / "games.pdn"
        standings = run_match(match, pdn=pdn, if_exists="overwrite", concurrency=concurrency)
        return standings, sorted(read_games(pdn), key=lambda game: int(game.tags["Round"]))

    return play


def test_the_standings_are_what_the_saved_games_show(play):
    standings, games = play(games=41, concurrency=3)
    points = []
    for game in games:
        winner = game.end().outcome().winner
        assert game.result == {0: "1-0", 1: "0-1", None: "1/2-1/2"}[winner]
        points.append(0.5 if winner is None else game.tags[str(winner)] == "A")
    result = standings.results[0]
    assert (result.wins, result.losses, result.draws) == tuple(map(points.count, (1, 0, 0.5)))
    pairs = Counter(a + b for a, b in zip(points[::2], points[1::2], strict=False))
    assert list(result.pentanomial) == [pairs[half / 2] for half in range(5)]
    for first, second in zip(games[::2], games[1::2], strict=False):
        assert (first.tags["Black"], second.tags["Black"]) == ("A", "B")
        assert first.moves[:3] == second.moves[:3]
    assert len({game.tags["Opening"] for game in games}) == 21


def test_the_seed_alone_decides_a_match_of_random_movers(play):
    def moves(**settings):
        return [game.moves for game in play(games=4, **settings)[1]]

    assert moves(seed=1) == moves(seed=1, concurrency=2) != moves(seed=2)


@pytest.mark.parametrize(("gauntlet", "pairings"), [(False, "AB AC BC"), (True, "AB AC")])
def test_round_robin_and_gauntlet(play, gauntlet, pairings):
    standings, games = play(*(f"random name={name}" for name in "ABC"), games=4, gauntlet=gauntlet)
    colours = Counter(game.tags["Black"] + game.tags["White"] for game in games)
    assert colours == {pair[::way]: 2 for pair in pairings.split() for way in (1, -1)}
    assert [(r.first.name + r.second.name, r.games) for r in standings.results] == [
        (p, 4) for p in pairings.split()
    ]
    assert re.search(r" 3\. [ABC] ", report.summary(standings))


def test_each_engine_gets_its_own_limits_and_the_log_shows_them(tmp_path):
    players = [Player.parse(mock("name=A nodes=5")), Player.parse(mock("name=B proto=hub"))]
    match = Match(players=players, games=1, time_control=TimeControl(movetime=60))
    result = run_match(match, log=tmp_path / "log", pdn=tmp_path / "pdn").results[0]
    log = (tmp_path / "log").read_text()
    assert log.count("game 1 A > go nodes 5\n") == result.first.usage.moves > 0
    assert log.count("game 1 B > level move-time=60.000\n") == result.second.usage.moves
    assert "game 1 A < id name Mock\n" in log
    assert result.first.usage.nodes == 100 * result.first.usage.moves
    [game] = read_games(tmp_path / "pdn")
    assert [game.tags[f"{color}TimeControl"] for color in ("Black", "White")] == ["nodes=5", "movetime=60"]
    assert [game.tags[f"TimeControl{color}"] for color in ("Black", "White")] == ["-", "?"]
    assert game.moves[2].comment == "book"
    assert re.fullmatch(r"\+0\.25/7 \d+\.\d{3}s", game.moves[3].comment)


def test_the_clock_adds_increments_and_periods_and_keeps_a_debt():
    clock = Clock(TimeControl.parse("2/1:00+1"), margin=0.5)
    seen = []
    for seconds in (10, 20, 93.25):
        seen.append((clock.limits.clock, clock.limits.moves_to_go))
        clock.punch(seconds)
    assert seen == [(60, 2), (51, 1), (92, 2)]
    assert (clock.limits.clock, clock.allowance) == (0, 0.25)


@pytest.mark.parametrize("text", ["", "fast", "0", "0+0", "-1", "1+", "nan", "0/10", "1e9", "9" * 400])
def test_a_bad_time_control_is_refused(text):
    with pytest.raises(SettingError):
        TimeControl.parse(text)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [("acf", "threefold repetition"), ("forty-move", "without progress"), ("none", "by length")],
)
def test_the_chosen_draw_rules_end_the_game(play, rules, reason):
    ending = Adjudication(max_plies=90)
    _, [game] = play(
        mock(), mock(), games=1, fen="B:WK29:BK1", draw_rules=DrawRules(rules), adjudication=ending
    )
    assert game.result == "1/2-1/2"
    assert reason in game.tags["Reason"]


@pytest.mark.parametrize(
    ("scores", "result", "plies"),
    [((500, -400), "1-0", 4), ((-400, 400), "0-1", 4), ((5, -10), "1/2-1/2", 6), ((500, 0), "1/2-1/2", 8)],
)
def test_adjudication_by_score_needs_both_engines_to_agree(play, scores, result, plies):
    rules = Adjudication(resign=ScoreRule(400, moves=2), draw=ScoreRule(10, moves=2, after=3), max_plies=8)
    engines = (mock(score=f"cp {score}") for score in scores)
    _, [game] = play(*engines, games=1, openings="go-as-you-please", adjudication=rules)
    assert (game.result, len(game.moves)) == (result, plies)
    assert game.tags["Termination"] == f"adjudication by {'length' if plies == 8 else 'score'}"


def test_the_tables_end_a_game_as_soon_as_they_cover_it(play, tmp_path):
    with pytest.raises(MissingTableError):
        play(adjudication=Adjudication(tablebase=str(tmp_path / "tables")))
    build_tables(tmp_path / "tables", pieces=2)
    fens = ["B:WK32:BK1", "W:WK29:BK22", "B:WK22:BK29", "B:W18,K32:BK14"]
    rules = Adjudication(tablebase=str(tmp_path / "tables"))
    _, games = play(games=8, fen="\n".join(fens), adjudication=rules)
    assert {game.tags["Termination"] for game in games} == {"adjudication by tablebase"}
    seen = [(game.result, len(game.moves)) for game in games[::2]]
    assert seen == [("1/2-1/2", 0), ("1-0", 0), ("0-1", 0), ("1/2-1/2", 1)]


def test_the_sprt_stops_the_match_and_says_what_it_accepted(play):
    standings, games = play("random", mock(fault="illegal"), games=1000, sprt=Sprt(0, 300))
    assert standings.accepted == "H1"
    assert len(games) == standings.games == 12
    assert "H1 accepted" in report.summary(standings)


def test_games_that_repeat_are_pointed_out(play):
    standings, _ = play(
        mock(), mock(), games=6, openings="go-as-you-please", adjudication=Adjudication(max_plies=4)
    )
    assert standings.names == ["Mock #1", "Mock #2"]
    assert "2 of 3 pairs repeat" in report.summary(standings)


def test_a_game_is_a_unit_of_work_that_can_travel():
    match = Match(players=[Player.parse("random")] * 2, games=2)
    work = Assignment(match, ("A", "B"), ()), None, Fixture(1, 0, 1, Opening(fen=TWO_KINGS))
    played = play_game(EnginePool(match, log=False), *pickle.loads(pickle.dumps(work)))
    assert pickle.loads(pickle.dumps(played)) == played
    assert f'[FEN "{Board(TWO_KINGS).fen()}"]' in played.pdn
