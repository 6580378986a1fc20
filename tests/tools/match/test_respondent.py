import pytest

from crownhead.engine import Board, Limits, SettingError
from crownhead.tools.match import Respondent
from support.opponents import mock

QUICK = Limits(depth=3)


@pytest.mark.parametrize("protocol", ["ugi", "hub"])
def test_each_change_of_mind_is_heard_as_far_as_it_is_legal(protocol):
    heard = []
    with Respondent(mock(f"proto={protocol}", doubts="9-13,1-5,11-15"), QUICK) as engine:
        answer = engine.analyse(Board(), report=heard.append)
    assert [(*map(str, each.lines[0].moves), each.depth) for each in heard[:2]] == [("9-13", 1), ("11-15", 3)]
    assert (str(answer.best_move), answer.lines[0].score.cp, answer.depth) == ("10-14", 25, 7)


def test_a_librarys_status_line_is_heard_while_it_thinks(tiny_library):
    def interrupt(answer):
        raise KeyboardInterrupt(*map(str, answer.lines[0].moves), answer.lines[0].score.cp)

    spec = f"{tiny_library} option.fault=hang score=mover"
    with Respondent(spec, Limits(time=30)) as engine, pytest.raises(KeyboardInterrupt) as stop:
        engine.analyse(Board(), report=interrupt)
    assert stop.value.args == ("11-15", "22-18", "15x22", 12)
    with pytest.raises(SettingError, match="only by time"):
        Respondent(spec, QUICK)


def test_chosen_moves_are_scored_from_the_movers_side_past_forced_replies():
    with Respondent(mock(), QUICK) as engine:
        offer, quiet = engine.analyse(Board("B:W22,32:B1,14"), moves=["1-5", "14-18"]).lines
        (last,) = engine.analyse(Board("B:W18:B14"), moves=["14x23"]).lines
    assert ([*map(str, offer.moves[:2])], offer.score.cp, quiet.score.cp) == (["14-18", "22x15"], 25, -25)
    assert str(last.score) == "win in 1 ply"


@pytest.mark.parametrize("protocol", ["ugi", "hub"])
def test_crownhead_gives_several_lines_within_its_own_limit(protocol):
    spec = f"cmd=crownhead proto={protocol} depth=4"
    with Respondent(spec, Limits(depth=9), multipv=3) as engine:
        answer = engine.analyse(Board())
    assert (answer.depth, [line.rank for line in answer.lines]) == (4, [1, 2, 3])
    assert len(answer.lines[0].moves) > 1
