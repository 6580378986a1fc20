"""One game, from plain data to plain data, so that any worker can play it."""

import math
import random
import time
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ...engine.board import Board
from ...engine.endgame.tables import EndgameTables
from ...engine.limits import Limits
from ...engine.pdn import Game, format_game
from ...engine.rules.pieces import Color
from ...engine.score import Score
from ...protocol.client import (
    EngineClient,
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineMoveError,
    EngineStartError,
    EngineTimeoutError,
    Reply,
)
from .function_client import FunctionClient
from .pool import AbandonedError, EnginePool, Seat
from .record import Cause, GameRecord, Ruling, Usage, digest_of, move_comment
from .schedule import Fixture
from .settings import Match
from .time_control import Clock

EVENT = "Crownhead match"
_LEAST_SECONDS_FOR_NEW_GAME = 10.0  # a large hash table takes longer to clear than a shallow search to run
_ANY_LIMIT = Limits(depth=1)  # for a function that has none, since a protocol wants one
_FAULTS = {
    EngineCrashError: Cause.CRASH,
    EngineFloodError: Cause.FLOOD,
    EngineMoveError: Cause.ILLEGAL_MOVE,
    EngineTimeoutError: Cause.HANG,
}


@dataclass(frozen=True)
class Assignment:
    """What every game of one run needs to know. `tags` go into each game's PDN."""

    match: Match
    names: tuple[str, ...]
    tags: tuple[tuple[str, str], ...]


class PlayedGame(NamedTuple):
    record: GameRecord
    pdn: str
    log: str


def introduce(pool: EnginePool, match: Match, player: int) -> str:
    """Starts a player's engine, which stays ready for its first game, and returns its name."""
    with pool.seat(player) as seat:
        if not match.players[player].is_random:
            seat.client.start()
        return seat.client.name


def play_game(
    pool: EnginePool, assignment: Assignment, tables: EndgameTables | None, fixture: Fixture
) -> PlayedGame:
    """An engine's fault loses it the game. Only one that cannot be started raises an error."""
    match, players = assignment.match, (fixture.black, fixture.white)
    with ExitStack() as stack:
        seats = [stack.enter_context(pool.seat(player)) for player in players]
        sides = [_Side(match, player, seat.client) for player, seat in zip(players, seats, strict=True)]
        referee = _Referee(match, fixture, sides, pool)
        ruling = referee.play(tables)
        if pool.closed:  # the engines were killed, and have done nothing wrong
            raise AbandonedError
        log = _log(fixture.number, [assignment.names[player] for player in players], seats)
    tags = {"Event": EVENT, "Date": time.strftime("%Y.%m.%d"), "Round": str(fixture.number)}
    tags |= {str(color): assignment.names[players[color]] for color in Color}
    game = referee.annotated_game(ruling, tags)
    record = GameRecord(
        fixture.number, fixture.opening, ruling, (sides[0].usage, sides[1].usage), digest_of(game)
    )
    controls = {color: match.entrants[players[color]].time_control for color in Color}
    game.tags |= {f"{color}TimeControl": str(control) for color, control in controls.items()}
    game.tags |= {f"TimeControl{color}": control.pdn_tag for color, control in controls.items()}
    game.tags |= record.tags() | dict(assignment.tags)
    return PlayedGame(record, format_game(game), log)


class _Side:
    """An engine and its clock, for one game."""

    def __init__(self, match: Match, player: int, client: EngineClient | FunctionClient) -> None:
        entrant = match.entrants[player]
        self.client = None if entrant.is_random else client
        self.clock = Clock(entrant.time_control, entrant.margin)
        self._timeout = match.timeout
        self._moves = self._nodes = 0
        self._seconds = self._cpu_at_start = self._cpu_used = 0.0

    @property
    def usage(self) -> Usage:
        return Usage(self._moves, self._seconds, self._cpu_used, self._nodes)

    def begin(self) -> None:
        """An engine that has failed since its last move gets a fresh start, since that game is over."""
        if self.client is None:
            return
        timeout = max(self._timeout, _LEAST_SECONDS_FOR_NEW_GAME)
        if self.client.is_running:
            try:
                self.client.new_game(timeout=timeout)
            except EngineError:
                self.client.kill()
        if not self.client.is_running:
            self.client.start()
            self.client.new_game(timeout=timeout)
        self._cpu_at_start = self.client.cpu_seconds

    def move(self, board: Board, opponent: Clock, rng: random.Random) -> Reply:
        if self.client is None:
            reply = Reply(rng.choice(board.legal_moves), 0.0)
        else:
            allowance = self.clock.allowance
            timeout = self._timeout if allowance == math.inf else allowance
            limits = self.clock.limits
            limits = limits if limits.is_bounded else _ANY_LIMIT
            asked = time.perf_counter()
            try:
                reply = self.client.play(board, limits, opponent=opponent.limits, timeout=timeout)
            except EngineError:
                self._seconds += min(time.perf_counter() - asked, timeout)
                raise
        self.clock.punch(reply.seconds)
        self._moves += 1
        self._seconds += reply.seconds
        self._nodes += reply.nodes or 0
        return reply

    def end(self) -> None:
        if self.client:
            self._cpu_used = max(0.0, self.client.cpu_seconds - self._cpu_at_start)


class _Referee:
    def __init__(self, match: Match, fixture: Fixture, sides: list[_Side], pool: EnginePool) -> None:
        self._match, self._sides, self._pool = match, sides, pool
        self._board = fixture.opening.board(match.draw_rules, match.variant)
        self._first_ply = fixture.opening.first_ply
        self._rng = random.Random(f"{match.seed} {fixture.number}")
        self._replies: list[Reply] = []

    def play(self, tables: EndgameTables | None) -> Ruling:
        for color in Color:
            try:
                self._sides[color].begin()
            except EngineStartError:
                raise
            except EngineError as error:
                return _forfeit(color, _FAULTS.get(type(error), Cause.ERROR), error)
        ruling = self._play_moves(tables)
        for side in self._sides:
            side.end()
        return ruling

    def annotated_game(self, ruling: Ruling, tags: dict[str, str]) -> Game:
        game = Game.from_board(self._board, tags, self._first_ply)
        comments = ["book"] * (len(game.moves) - len(self._replies)) + [*map(move_comment, self._replies)]
        for node, comment in zip(game.moves, comments, strict=True):
            node.comment = comment
        # An engine's own words stay in the Reason tag, where no reader can take them for moves.
        last_word = f"{ruling.winner} wins: {ruling.cause}" if ruling.cause.is_forfeit else ruling.reason
        if game.moves:
            game.moves[-1].comment += f", {last_word}"
        else:
            game.comment = last_word
        return game

    def _play_moves(self, tables: EndgameTables | None) -> Ruling:
        board = self._board
        scores: list[Score | None] = []
        while not self._pool.closed:
            if outcome := board.outcome():
                return Ruling(outcome.winner, Cause.RULES, str(outcome))
            if ruling := self._match.adjudication.adjudicate(board, scores, tables, self._first_ply):
                return ruling
            mover, opponent = self._sides[board.turn], self._sides[board.turn.opponent]
            try:
                reply = mover.move(board, opponent.clock, self._rng)
            except EngineError as error:
                on_time = isinstance(error, EngineTimeoutError) and mover.clock.allowance < math.inf
                return _forfeit(
                    board.turn, Cause.TIME if on_time else _FAULTS.get(type(error), Cause.ERROR), error
                )
            board.push(reply.move)
            self._replies.append(reply)
            scores.append(reply.score)
        raise AbandonedError


def _forfeit(loser: Color, cause: Cause, error: EngineError) -> Ruling:
    return Ruling(loser.opponent, cause, f"{loser} {error}")


def _log(number: int, names: list[str], seats: list[Seat]) -> str:
    events = [
        (*event, name) for name, seat in zip(names, seats, strict=True) for event in seat.collect_traffic()
    ]
    return "".join(
        f"{datetime.fromtimestamp(at):%H:%M:%S.%f} game {number} {name} {way} {line}\n"
        for at, way, line, name in sorted(events, key=lambda event: event[0])
    )
