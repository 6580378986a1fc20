import shlex
import shutil
import signal
import sys
from dataclasses import replace

import pytest

from crownhead.engine import CrownheadError, DrawRules
from crownhead.engine.pdn import read_games
from crownhead.tools.match import Adjudication, Match, Player, report, run_match
from support.commands import PATIENCE, crownhead_json, interruptible
from support.opponents import mock, survivors, wait_until
from support.project import PROJECT

MATCH = Match(players=[Player.parse("random")] * 2, games=6)

# As release 1.0 wrote it. It must resume for ever.
FIRST_FORMAT = """\
[Event "Crownhead match"]
[Date "2026.12.25"]
[Round "1"]
[Black "random #1"]
[White "random #2"]
[Result "0-1"]
[GameType "21"]
[BlackTimeControl "-"]
[WhiteTimeControl "-"]
[Opening "11-15 23-19 8-11"]
[Termination "crash"]
[Reason "Black exited with status 3"]
[BlackUsed "moves=0 seconds=0.0010 cpu=0.00 nodes=0"]
[WhiteUsed "moves=1 seconds=0.0000 cpu=0.00 nodes=0"]
[CrownheadMatch "1 engines=f70684 limits=b593d8 pairings=4b206b openings=92f512 rules=0090ec"]

1. 11-15 {book} 23-19 {book} 2. 8-11 {book} 22-17 {0.000s, White wins: crash} *

"""


@pytest.fixture
def pdn(tmp_path):
    return tmp_path / "games.pdn"


def results(standings):
    return [{**result, "runner_seconds_per_move": None} for result in report.json_results(standings)]


def moves_by_round(pdn):
    return sorted((int(game.tags["Round"]), str(game.moves)) for game in read_games(pdn))


def test_a_file_cut_anywhere_resumes_to_the_same_match(pdn):
    expected = results(run_match(MATCH, pdn=pdn)), moves_by_round(pdn)
    whole = pdn.read_bytes()
    third = whole.index(b"[Event", whole.index(b'[Round "2"]'))
    for size in (0, 3, 200, third - 2, third - 1, third, third + 1, third + 600, len(whole) - 1, len(whole)):
        pdn.write_bytes(whole[:size])
        assert (results(run_match(MATCH, pdn=pdn, if_exists="resume")), moves_by_round(pdn)) == expected


def test_a_match_can_be_lengthened_and_its_gaps_filled(pdn):
    expected = results(run_match(MATCH))
    run_match(replace(MATCH, games=3), pdn=pdn)
    without_the_first = pdn.read_bytes().split(b"*\n\n", 1)[1]
    pdn.write_bytes(without_the_first.replace(b"\n", b"\r\n"))
    assert results(run_match(MATCH, pdn=pdn, if_exists="resume", concurrency=2)) == expected


def test_the_first_format_still_resumes(pdn):
    pdn.write_text(FIRST_FORMAT)
    result = run_match(replace(MATCH, games=2), pdn=pdn, if_exists="resume").results[0]
    assert (result.games, result.first.forfeits) == (2, {"crash": 1})
    assert [game.tags["Opening"] for game in read_games(pdn)] == ["11-15 23-19 8-11"] * 2


@pytest.mark.parametrize(
    ("content", "change", "if_exists", "message"),
    [
        (FIRST_FORMAT, {}, "refuse", "exists"),
        (FIRST_FORMAT, {"seed": 5}, "resume", "other openings"),
        (FIRST_FORMAT, {"draw_rules": DrawRules.NONE}, "resume", "other rules"),
        (FIRST_FORMAT, {"players": [Player.parse("random depth=2")] * 2}, "resume", "other limits"),
        (FIRST_FORMAT * 2, {}, "resume", "round 1 is in it twice"),
        (FIRST_FORMAT.replace('"1 engines', '"2 engines'), {}, "resume", "later release"),
        (FIRST_FORMAT.replace("[Reason", "[Raisin"), {}, "resume", "game 1 is not as a match writes it"),
        (FIRST_FORMAT + "1. 11-15 1-0\n", {}, "resume", "does not end as"),
        ('[Event "Mine"]\n\n1. 11-15 *\n\n', {}, "resume", "game 1 is not as a match writes it"),
        ("a shopping list", {}, "resume", "does not end as"),
    ],
    ids=range(10),
)
def test_a_file_that_is_not_this_match_is_left_alone(pdn, content, change, if_exists, message):
    pdn.write_text(content)
    with pytest.raises(CrownheadError, match=message):
        run_match(replace(MATCH, **change), pdn=pdn, if_exists=if_exists)
    assert pdn.read_text() == content


def test_two_matches_cannot_share_a_file(pdn):
    def intrude(*_):
        run_match(MATCH, pdn=pdn, if_exists="resume")

    with pytest.raises(CrownheadError, match="another match is writing"):
        run_match(MATCH, pdn=pdn, on_game=intrude)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_an_interrupted_match_leaves_no_engine_and_resumes(tmp_path, pdn, ending):
    (pids := tmp_path / "pids").mkdir()
    engine = mock(fault="hang", after=5, once=tmp_path / "hung", pids=pids)
    arguments = ["match", "--engine", engine, "--engine", "random", "--depth", "1", "--games", "8"]
    arguments += ["--timeout", "600", "--max-plies", "7", "--pdn", str(pdn)]
    with interruptible(*arguments) as runner:
        wait_until(lambda: any(pids.glob("*.hung")))
        runner.send_signal(getattr(signal, ending))
        said = runner.communicate(timeout=PATIENCE)[1]
    wait_until(lambda: not survivors(pids))
    assert len(list(read_games(pdn))) == 2
    if ending == "SIGINT":
        assert shlex.join(["crownhead", *arguments, "--resume"]) in said
        assert "Traceback" not in said
    [result] = crownhead_json(*arguments, "--resume")
    assert (result["games"], result["engines"][0]["forfeits"]) == (8, {})
    assert [number for number, _ in moves_by_round(pdn)] == list(range(1, 9))


def test_a_match_that_a_release_began_on_the_larger_eleven_man_deck_goes_on_with_it(tmp_path):
    def moves(pdn, openings):
        players = [Player.parse(f"random name={name}") for name in "AB"]
        match = Match(players=players, games=6, openings=openings, adjudication=Adjudication(max_plies=6))
        run_match(match, pdn=pdn, if_exists="resume")
        return [(game.tags["FEN"], game.moves[:2]) for game in read_games(pdn)]

    stored = shutil.copy(PROJECT / "tests/released/files/match-1/eleven-man.pdn", tmp_path)
    assert moves(stored, "eleven-man") == moves(tmp_path / "old.pdn", "eleven-man-2500")
    assert moves(stored, "eleven-man") != moves(tmp_path / "new.pdn", "eleven-man")
