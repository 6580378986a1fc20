import json

import pytest
from click.testing import CliRunner

from crownhead.engine import SettingError
from crownhead.engine.pdn import parse_games
from crownhead.tools.cli import main
from crownhead.tools.match import Match, Player, run_match
from crownhead.tools.ratings import Crosstable, rate

RESULTS = {">": "1-0", "=": "1/2-1/2", "<": "0-1", "*": "*"}


def pdn(games):
    """`A>B` is a win of A's."""
    return "".join(f'[Black "{a}"] [White "{b}"] 1. 11-15 {RESULTS[r]}\n\n' for a, r, b in games.split())


def rated(games, **options):
    return {each.name: each for each in rate(Crosstable(parse_games(pdn(games))), **options)}


def run(text, *flags):
    return CliRunner().invoke(main, ["ratings", "-", *flags], text, catch_exceptions=False)


def test_a_chain_adds_its_differences():
    found = rated("A>B A=B B>C C=B", anchor="C", elo=1000)
    assert [each.elo for each in found.values()] == pytest.approx([1381.7, 1190.8, 1000], abs=0.1)
    assert found["A"].elo_error > found["B"].elo_error > found["C"].elo_error == pytest.approx(0, abs=1e-3)
    assert (found["A"].games, found["A"].points, found["A"].score) == (2, 1.5, 0.75)


def test_a_match_is_rated_as_it_rates_itself(tmp_path):
    players = [Player.parse("random name=A"), Player.parse("random name=B")]
    own = run_match(Match(players=players, games=200), pdn=tmp_path / "games.pdn").results[0]
    table = Crosstable()
    table.read(tmp_path / "games.pdn")
    samples = table.pairings["A", "B"].samples
    assert tuple(samples[2, half_points / 2] for half_points in range(5)) == own.pentanomial
    (found,) = (each for each in rate(table, anchor="B") if each.name == "A")
    assert found.elo == pytest.approx(own.estimate.elo, abs=1e-6)
    assert found.elo_error == pytest.approx(own.estimate.error, rel=0.03)
    assert table.repeats == 0
    table.read(tmp_path / "games.pdn")
    assert table.repeats > 190


def test_nothing_but_draws_leaves_some_doubt():
    assert 5 < rated("A=B " * 100, anchor="B")["A"].elo_error < 15


def test_who_has_no_finite_rating_moves_nobody_elses():
    found = rated("A>B B=A W>A L<B W>M M>B")
    assert found["A"].elo == pytest.approx(rated("A>B B=A")["A"].elo)
    assert [(found[name].elo, found[name].group) for name in "WLM"] == [(None, None)] * 3
    assert "won every" in found["W"].note and "lost every" in found["L"].note and "beat" in found["M"].note


@pytest.mark.parametrize("link", ["", "X>A"])
def test_players_who_do_not_connect_are_rated_in_groups(link):
    finished = run(pdn(f"A>B B>C C>A X=Y X>Y {link}"), "--json")
    players = [*map(json.loads, finished.stdout.splitlines())]
    assert {each["name"]: each["group"] for each in players} == {"A": 1, "B": 1, "C": 1, "X": 2, "Y": 2}
    assert "do not connect" in finished.stderr and players[3]["elo"] == pytest.approx(95.4, abs=0.1)


def test_what_cannot_be_rated_is_counted_and_the_rest_go_on():
    finished = run(pdn("A*B A>A ?>B") + '[Event "Bad"] 1. 11-12 *\n' + pdn("A=B a=B"), "--alias", "a", "A")
    assert finished.exit_code == 0 and finished.stderr.count("Games left out") == 4
    assert "game 4, line 7" in finished.stderr and len(finished.stdout.splitlines()) == 3
    assert "no game could be rated" in run(pdn("A*B")).stderr


@pytest.mark.parametrize(("anchor", "cause"), [("Z", "no player is named"), ("W", "won every game")])
def test_an_anchor_must_have_a_rating(anchor, cause):
    with pytest.raises(SettingError, match=cause):
        rated("A=B W>A", anchor=anchor)


def test_ctrl_c_rates_the_games_read_so_far(monkeypatch):
    def interrupted(chunks):
        yield from parse_games(pdn("A=B"))
        raise KeyboardInterrupt

    monkeypatch.setattr("crownhead.tools.ratings.crosstable.games_in", interrupted)
    finished = run("", "--json")
    assert (finished.exit_code, len(finished.stdout.splitlines())) == (1, 2)
