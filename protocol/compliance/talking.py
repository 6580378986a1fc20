"""The steps that test one protocol's own words."""

import json
from typing import Any

from ...engine.board import Board, position_of
from ...engine.rules.variant import Variant
from ..checkerboard import arguments as cb
from ..hub import text as hub_text
from .subject import OUT_OF_BOOK, Step, Subject, require

_UNKNOWN = "rhubarb custard=1"
_LONG_SECONDS = 1000
_KINGS = "B:WK29,K32:BK1,K4"
_SHUFFLE = "1-5 29-25 5-1 25-29"
_OTHER_WINNER = {"p1win": "p2win", "p2win": "p1win"}


def _exits_on_quit(subject: Subject) -> None:
    with subject.expecting_exit():
        for _ in subject.process.ask("quit", timeout=subject.timeout):
            pass


def _exits_at_end_of_input(subject: Subject) -> None:
    with subject.expecting_exit():
        subject.process.close_input()
        for _ in subject.process.ask(timeout=subject.timeout):
            pass


_LEAVING = [
    Step("end-of-input", "exits when its input closes", _exits_at_end_of_input),
    Step("quit", "exits on quit", _exits_on_quit),
]


def _ugi_stop(subject: Subject) -> None:
    subject.exchange("position startpos", "go infinite", "isready", until="readyok", never="bestmove")
    Board().parse_move(" ".join(subject.exchange("stop", until="bestmove").split()[1:2]))


def _ugi_two_words(subject: Subject) -> None:
    answer = subject.exchange("position startpos", "go movetime 20", until="bestmove")
    require(len(answer.split()) == 2, "wrote more than a move after bestmove, which hangs cutegames")


def _queries(name: str, demand: str, answers: dict[str, str]) -> Step:
    """`answers` has, for each position, the responses to p1turn, gameover and result in English draughts."""

    def run(subject: Subject) -> None:
        for position, expected in answers.items():
            subject.process.send(f"position {position}")
            for question, word in zip(("p1turn", "gameover", "result"), expected.split(), strict=True):
                due = _OTHER_WINNER.get(word, word) if subject.variant is Variant.GIVEAWAY else word
                said = " ".join(subject.exchange(f"query {question}", until="response").split()[1:])
                require(said == due, f"answered {said!r} to query {question}, where {due} is right")

    return Step(name, demand, run)


_UCI_AND_UGI = [
    Step(
        "unknown-command",
        "survives one",
        lambda subject: subject.exchange(_UNKNOWN, "isready", until="readyok"),
    ),
    Step("stop", "answers isready in an infinite search, and moves on stop", _ugi_stop),
]
_UGI_ONLY = [
    Step("bestmove", "writes bestmove and one word", _ugi_two_words),
    _queries(
        "query-turn",
        "knows whose turn it is",
        {"startpos": "true false none", "startpos moves 11-15": "false false none"},
    ),
    _queries(
        "query-win",
        "reports a win by capture and by blockade",
        {"fen B:W18:B15 moves 15x22": "false true p1win", "fen B:W8,11:B4": "true true p2win"},
    ),
    _queries(
        "query-draw",
        "reports a draw when kings have repeated for 120 plies",
        {f"fen {_KINGS} moves {' '.join([_SHUFFLE] * 30)}": "true true draw"},
    ),
]


def _hub_position(board: Board) -> str:
    return f"pos pos={hub_text.format_position(board)}"


def _hub_interrupted(subject: Subject, level: str, mode: str, interruption: str) -> None:
    """Hub lets an engine finish such a search early, so `done` may come before or after `pong`."""
    board, answer = Board(OUT_OF_BOOK), None
    request = (_hub_position(board), f"level {level}", f"go {mode}", "ping")
    for line in subject.process.ask(*request, timeout=subject.timeout):
        command, _ = hub_text.parse_line(line)
        if command == "pong":
            break
        answer = line if command == "done" else answer
    if answer is None:
        answer = subject.exchange(interruption, until="done")
    hub_text.parse_move(board, hub_text.parse_line(answer)[1].get("move", ""))


def _hub_capture_form(subject: Subject) -> None:
    request = (_hub_position(Board("B:W6,14,22,28:B1,4")), "level move-time=0.02", "go think")
    move = hub_text.parse_line(subject.exchange(*request, until="done"))[1].get("move", "")
    squares = move.split("x")
    right = squares[:2] == ["1", "26"] and sorted(squares[2:]) == ["14", "22", "6"]
    require(right, f"wrote {move!r} for 1x26x6x14x22: the two ends, then the pieces taken")


def _hub_unknown(subject: Subject) -> None:
    subject.exchange(_UNKNOWN, "ping custard=1", until="pong", never="error")


_HUB = [
    Step("unknown-command", "ignores unknown commands and arguments", _hub_unknown),
    Step("capture-form", "writes a capture as its ends and the pieces taken", _hub_capture_form),
    Step(
        "stop",
        "answers ping in an analysis, and moves on stop",
        lambda subject: _hub_interrupted(subject, "infinite", "analyze", "stop"),
    ),
    Step(
        "ponder-hit",
        "moves after ponder-hit",
        lambda subject: _hub_interrupted(subject, "move-time=0.02", "ponder", "ponder-hit"),
    ),
]


def _call_library(subject: Subject, request: dict[str, object]) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(
        next(subject.process.ask(json.dumps(request), timeout=subject.timeout))
    )
    return answer


def _library_name(subject: Subject) -> None:
    answer = _call_library(subject, {"command": "name"})
    require(answer["handled"] and answer["reply"], "gave no name")
    require(len(answer["reply"]) <= cb.MAX_COMMAND_LENGTH, "gave a name that overruns CheckerBoard's buffer")


def _library_unknown(subject: Subject) -> None:
    require(not _call_library(subject, {"command": _UNKNOWN})["handled"], "claimed to have handled it")


def _library_play_now(subject: Subject) -> None:
    board = Board(OUT_OF_BOOK)
    timing = {"maxtime": _LONG_SECONDS, "info": cb.NEW_GAME, "moreinfo": 0, "play_now": 0.1}
    request = {"board": cb.cells_of(position_of(board)), "color": cb.COLORS[board.turn], **timing}
    cells = _call_library(subject, request)["board"]
    require(cb.move_leading_to(board, cells) is not None, "returned a board that no legal move leads to")


_CHECKERBOARD = [
    Step("name", "gives a name of up to 255 bytes", _library_name),
    Step("unknown-command", "returns 0 for one", _library_unknown),
    Step("play-now", "ends a long search when playnow is set", _library_play_now),
]

TALKING = {
    "ugi": [*_UCI_AND_UGI, *_UGI_ONLY, *_LEAVING],
    "uci": [*_UCI_AND_UGI, *_LEAVING],
    "hub": [*_HUB, *_LEAVING],
    "checkerboard": _CHECKERBOARD,
}
