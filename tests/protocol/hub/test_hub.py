"""Hub, line by line. Whole games through a real client are in test_pydraughts.py."""

import pytest

from crownhead.engine import Board, Limits, SettingError
from crownhead.protocol.client.process import LineProcess
from crownhead.protocol.hub import text as hub_text
from crownhead.protocol.hub.level import Level
from support.commands import CROWNHEAD, PATIENCE

START = "pos pos=B" + "b" * 12 + "e" * 8 + "w" * 12


def position(fen):
    return f"pos pos={hub_text.format_position(Board(fen))}"


@pytest.fixture(scope="module")
def process():
    process = LineProcess([CROWNHEAD], None, None)
    yield process
    process.close("quit")


@pytest.fixture
def ask(process):
    def ask(*lines, until="done"):
        answers = []
        for line in process.ask(*lines, timeout=PATIENCE):
            answers.append(hub_text.parse_line(line))
            if answers[-1][0] == until:
                return answers
        return None

    ask("hub", "init", until="ready")
    return ask


def errors(answers):
    return [arguments["message"] for command, arguments in answers if command == "error"]


def test_every_parameter_takes_the_value_that_it_declares(ask):
    (command, identity), *parameters, _ = ask("hub", until="wait")
    declared = {arguments["name"]: arguments for _, arguments in parameters}
    assert (command, identity["name"]) == ("id", "Crownhead")
    assert {"variant", "orientation", "hash", "threads", "draw-rules", "tablebase-path"} <= set(declared)
    assert declared["hash"] == {"name": "hash", "value": "64", "type": "int", "min": "1", "max": "65536"}
    lines = [hub_text.format_line("set-param", arguments) for arguments in declared.values()]
    assert ask(*lines, "ping", until="pong") == [("pong", {})]


def test_a_path_with_spaces_needs_no_quotes(ask):
    setting = "set-param name=tablebase-path value=no such folder of tables"
    answers = ask(setting, "init", until="ready")
    assert any("no such folder of tables" in arguments.get("message", "") for _, arguments in answers)
    ask('set-param name=tablebase-path value=""', "init", until="ready")


def test_unknown_commands_and_arguments_are_ignored(ask):
    lines = [
        "rhubarb a=1",
        "set-param name=bb-size value=true",
        f"{START} x=1",
        "level depth=3 y",
        "go think z=2",
    ]
    *answers, (_, last_report), (_, done) = ask(*lines)
    assert not errors(answers)
    assert last_report["depth"] == "3"
    assert last_report["pv"].split()[:2] == [done["move"], done["ponder"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("set-param name=variant value=frisian", "unknown variant 'frisian'"),
        ("pos pos=W" + "b" * 20 + "e" * 10 + "w" * 20, "50-square board"),
        ("pos pos=Bbbb", "bad position 'Bbbb'"),
        ("pos", "write pos pos="),
        (f'{START} moves="11-15 15-18"', "illegal move 15-18"),
    ],
)
def test_no_move_is_played_in_a_game_that_was_refused(ask, line, cause):
    answers = ask(START, line, "level depth=1", "go think")
    assert cause in errors(answers)[0]
    assert answers[-1] == ("done", {})
    assert "move" in ask("set-param name=variant value=english", START, "go think")[-1][1]


@pytest.mark.parametrize(
    ("lines", "limits"),
    [
        ([], Limits(time=1)),
        (["infinite"], Limits()),
        (["depth=5", "nodes=900", "move-time=0.5"], Limits(depth=5, nodes=900, time=0.5)),
        (["moves=9 time=291.5"], Limits(clock=291.5, moves_to_go=9)),
        (["time=-0.25 inc=1"], Limits(clock=0.75, increment=1)),
    ],
)
def test_levels(lines, limits):
    level = Level()
    for line in lines:
        level.update(hub_text.parse_line(f"level {line}")[1])
    assert level.take(analysing=False) == level.take(analysing=False) == limits
    level.update({"depth": "2"})
    for bad in ({"time": "nan"}, {"depth": "0"}, {"nodes": "many"}, {"move-time": "-1"}):
        with pytest.raises(SettingError):
            level.update(bad)
    assert level.take(analysing=False) == Limits(depth=2)


@pytest.mark.parametrize(
    ("level", "mode", "ending"), [("infinite", "analyze", "stop"), ("depth=1", "ponder", "ponder-hit")]
)
def test_ping_is_answered_while_a_search_waits_for_its_end(ask, level, mode, ending):
    answers = ask(START, f"level {level}", f"go {mode}", "ping", until="pong")
    assert "done" not in dict(answers)
    assert "move" in ask(ending)[-1][1]


def test_a_win_is_scored_by_its_distance(ask):
    (_, report), (_, done) = ask(position("B:W6,14,22:B1"), "level depth=1", "go think")
    assert (report["score"], done) == ("99.99", {"move": "1x26x6x14x22"})
    assert ask(position("W:W:B1"), "go think")[-1] == ("done", {})
