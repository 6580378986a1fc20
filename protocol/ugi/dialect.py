"""UGI, and UCI as another spelling of it."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import NoReturn

from ... import engine
from ...engine.analysis import Analysis, Line
from ...engine.errors import CrownheadError, SettingError, quote
from ...engine.limits import MAX_DEPTH
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.version import AUTHOR, NAME, VERSION
from ..options import EMPTY, OPTIONS, Option
from ..session import Job, Session
from .go import Go, parse_go

# A longer list of what is wrong with one `go` would only flood the client.
MOST_FAULTS = 5
HELP = """\
position startpos [moves 11-15 23-19 ...]   set up the start and play moves
position fen B:W18,K27:B1-3 [moves ...]     set up any position
go depth N | nodes N | movetime MS          search, and answer with bestmove
go mate N                                   look for a win within N moves
go p1time MS p2time MS [p1inc MS p2inc MS] [movestogo N]    play on a clock (p1 is Black)
go infinite | ponder | searchmoves ...      search until stop, on the opponent's time, or some moves only
go perft N                                  count the lines of N plies
stop | ponderhit                            end the search | start its clock
setoption name NAME value VALUE             ugi lists the options
query p1turn | gameover | result            ask about the position
d                                           draw the board
ugi | uci | isready | uginewgame | quit"""


class UgiServer:
    """Parses lines into calls on the session, and prints what the session reports."""

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        self._session, self._send = session, send
        self._go_at = time.perf_counter()
        self._commands: dict[str, Callable[[str], None]] = {
            "ugi": lambda _: self._identify("ugiok"),
            "uci": lambda _: self._identify("uciok"),
            "isready": self._isready,
            "setoption": self._setoption,
            "uginewgame": lambda _: session.new_game(),
            "ucinewgame": lambda _: session.new_game(),
            "position": self._position,
            "go": self._go,
            "stop": lambda _: session.stop(),
            "ponderhit": lambda _: session.ponderhit(),
            "query": self._query,
            "d": self._draw,
            "help": lambda _: send(HELP),
            "debug": lambda _: None,  # part of UCI, with nothing here to turn on
        }

    def handle(self, command: str, arguments: str) -> None:
        if command in self._commands:
            self._commands[command](arguments)
            return
        # UCI has the engine skip unknown words, and act on the rest of the line.
        known = next((word for word in arguments.lower().split() if word in self._commands), None)
        if known is None:
            raise CrownheadError(f"unknown command {quote(command)}: try help")
        self.notify(f"warning: unknown command {quote(command)}: reading on from {known}")
        try:
            self._commands[known](_split_at(known, arguments)[1])
        except CrownheadError as error:
            self.refuse(known, str(error))

    def refuse(self, command: str, reason: str) -> None:
        if command == "position":
            self._session.forget_position()
        if command == "go":
            self._search(Go(faults=[f"error: {reason}"]))
            return
        self.notify(f"error: {reason}")
        if command == "isready":  # the client would wait for ever
            self._send("readyok")

    def notify(self, message: str) -> None:
        self._send(f"info string {message}")

    def keep_alive(self) -> None:
        self._send(f"info time {(time.perf_counter() - self._go_at) * 1000:.0f}")

    def _identify(self, last_word: str) -> None:
        options = [_declare(option, getattr(self._session.options, option.field)) for option in OPTIONS]
        self._send("\n".join([f"id name {NAME} {VERSION}", f"id author {AUTHOR}", *options, last_word]))

    def _isready(self, _: str) -> None:
        self._session.prepare()
        self._send("readyok")

    def _setoption(self, arguments: str) -> None:
        before, name_and_value = _split_at("name", arguments)
        if before or not name_and_value:
            _usage("setoption name NAME value VALUE")
        self._session.set_option(*_split_at("value", name_and_value))

    def _position(self, arguments: str) -> None:
        setup, moves = _split_at("moves", arguments)
        before, fen = _split_at("fen", setup)
        if setup.lower() == "startpos":
            fen = STARTING_FEN
        elif before or not fen:
            _usage("position startpos, or position fen FEN, and then moves ... if there are any")
        self._session.set_position(fen, moves.split())

    def _go(self, arguments: str) -> None:
        self._go_at = time.perf_counter()
        if "perft" in arguments.lower().split():
            try:
                self._perft(parse_go(arguments.split()))
            except CrownheadError as error:  # it asks for no move, so it gets none
                self.notify(f"error: {error}")
        else:
            self._search(parse_go(arguments.split()))

    def _search(self, go: Go) -> None:
        """Whatever happens, this ends in one `bestmove`."""
        session = self._session
        try:
            board = session.board
            moves = _search_moves(board, go)
            limits = go.limits(board.turn)
            for fault in go.faults[:MOST_FAULTS]:
                self.notify(fault)
            session.search(
                limits,
                partial(self._report, board if session.options.show_wdl else None),
                self._answer,
                moves=moves,
                ponder=go.ponder,
                hold=go.infinite,
                use_book=not go.faults,  # the faulty word may have been one that asks for a search
            )
        except CrownheadError as error:
            self.notify(f"error: {error}")
            session.run_in_turn(Job(), lambda: None, self._answer)

    def _perft(self, go: Go) -> None:
        from ...engine.benchmarks.perft import partial_counts

        depth, board, job = go.numbers["perft"], self._session.board.copy(), Job()
        if not 1 <= depth <= MAX_DEPTH:
            raise SettingError(f"the perft depth must be from 1 to {MAX_DEPTH}, not {depth}")

        def count() -> None:
            total = 0
            for move in board.legal_moves:
                board.push(move)
                before = total
                for leaves in partial_counts(board, depth - 1):
                    if job.stopped:
                        raise CrownheadError("perft was stopped")
                    total += leaves
                board.pop()
                self._send(f"{move}: {total - before}")
            self._send(f"Nodes searched: {total}")

        self._session.run_in_turn(job, count, lambda _: None)

    def _report(self, wdl_for: engine.Board | None, analysis: Analysis) -> None:
        lines = enumerate(analysis.lines, 1)
        self._send("\n".join(_info(analysis, rank, line, wdl_for) for rank, line in lines))

    def _answer(self, analysis: Analysis | None) -> None:
        if analysis is None or analysis.best_move is None:
            self._send("bestmove none")
        # Some clients hang on a line of more than two words, so the reply is named only on request.
        elif self._session.options.ponder and analysis.ponder_move:
            self._send(f"bestmove {analysis.best_move} ponder {analysis.ponder_move}")
        else:
            self._send(f"bestmove {analysis.best_move}")

    def _query(self, arguments: str) -> None:
        question = arguments.lower()
        if question not in ("p1turn", "gameover", "result"):
            _usage("query p1turn, query gameover or query result")
        board = self._session.board
        outcome = board.outcome()
        results = {Color.BLACK: "p1win", Color.WHITE: "p2win", None: "draw"}
        answers = {
            "p1turn": board.turn is Color.BLACK,
            "gameover": outcome is not None,
            "result": results[outcome.winner] if outcome else "none",
        }
        self._send(f"response {str(answers[question]).lower()}")

    def _draw(self, _: str) -> None:
        board = self._session.board
        status = board.outcome() or f"{board.turn} to move: {' '.join(map(str, board.legal_moves))}"
        self._send(f"{board}\nFEN: {board.fen()}\n{status}")


def _search_moves(board: engine.Board, go: Go) -> list[Move] | None:
    """Those of `searchmoves` that are legal, or None for all moves."""
    moves = []
    for text in dict.fromkeys(go.moves):
        try:
            moves.append(board.parse_move(text))
        except CrownheadError as error:
            go.faults.append(f"error: {error}")
    return moves or None


def _usage(form: str) -> NoReturn:
    raise CrownheadError(f"write {form}")


def _split_at(keyword: str, text: str) -> tuple[str, str]:
    """The text before and after the first word that is `keyword`, with its inner spacing kept."""
    found = re.search(rf"(?<!\S){keyword}(?!\S)", text, re.IGNORECASE)
    return (text[: found.start()].strip(), text[found.end() :].strip()) if found else (text, "")


def _declare(option: Option, default: object) -> str:
    if option.bounds is not None:
        kind = f"spin default {default} min {option.bounds.least} max {option.bounds.most}"
    elif isinstance(default, StrEnum):
        kind = f"combo default {default} " + " ".join(f"var {choice}" for choice in type(default))
    elif isinstance(default, bool):
        kind = f"check default {str(default).lower()}"
    else:
        kind = f"string default {default or EMPTY}"
    return f"option name {option.name} type {kind}"


def _info(analysis: Analysis, rank: int, line: Line, wdl_for: engine.Board | None) -> str:
    score = f"cp {line.score.cp}" if line.score.mate is None else f"mate {line.score.mate}"
    if wdl_for:
        score += " wdl {} {} {}".format(*line.chances(len(wdl_for.pieces()), wdl_for.variant))
    return (
        f"info depth {analysis.depth} seldepth {analysis.seldepth} multipv {rank} score {score}"
        f" nodes {analysis.nodes} nps {analysis.nps} time {analysis.seconds * 1000:.0f}"
        f" hashfull {analysis.hashfull} tbhits {analysis.table_hits}"
        + (f" pv {' '.join(map(str, line.moves))}" if line.moves else "")
    )
