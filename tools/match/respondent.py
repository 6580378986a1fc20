"""Any player of a match, asked about one position after another."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ...engine.arguments import real_number, require, require_callback, require_list
from ...engine.board import Board, board_after
from ...engine.book.reader import score_before
from ...engine.errors import SettingError
from ...engine.limits import Limits
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.variant import Variant
from ...engine.score import Score
from ...protocol.client import EngineClient, Reply, Report
from ...protocol.client.checkerboard_dialect import check_limits
from .function_client import FunctionClient
from .players import Player
from .time_control import Clock

# A search has hung once it has taken so many times its time, and then these seconds.
_TIME_STRETCH, _GRACE_SECONDS = 10, 5
_MOST_FORCED_PLIES = 40  # with no draw rules, they could go on for ever


@dataclass(frozen=True, slots=True)
class Answer:
    """An engine's last word on each of its `lines`, best first. There are none where it has no move."""

    lines: tuple[Report, ...] = ()
    seconds: float = 0.0
    depth: int | None = None
    nodes: int | None = None

    @property
    def best_move(self) -> Move | None:
        return self.lines[0].moves[0] if self.lines else None


class Respondent:
    """Use it in a `with` block. Each question is a new game, and an engine that has failed is started again.

    A player's own limits take the place of `limits`. A search with no limit of time has hung after `timeout`.
    An engine is asked for `multipv` lines by its option of that name, if it has one. `variant` is as for an
    `EngineClient`.
    """

    def __init__(
        self,
        player: Player | str,
        limits: Limits,
        *,
        multipv: int | None = None,
        variant: Variant | str | None = None,
        draw_rules: DrawRules | str = DrawRules.ACF,
        timeout: float | None = None,
    ) -> None:
        require("player", player, Player | str, "a Player or its SPEC")
        require("limits", limits, Limits, "Limits, such as Limits(time=1)")
        player = Player.parse(player) if isinstance(player, str) else player
        self._limits = limits = Clock(player.time_control).limits if player.time_control else limits
        if player.spec.protocol == "checkerboard":
            check_limits(limits)
        self._timeout = math.inf if timeout is None else real_number("timeout", timeout)
        if (seconds := limits.clock if limits.time is None else limits.time) is not None:
            self._timeout = _TIME_STRETCH * seconds + _GRACE_SECONDS
        self._most_lines = multipv
        function = _random_move if player.is_random else player.function
        self._client = (
            FunctionClient(function, player.spec.name or player.spec.command[-1])
            if function
            else EngineClient(player.spec, variant=variant, draw_rules=draw_rules, multipv=multipv)
        )

    def __enter__(self) -> Self:
        self._client.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    @property
    def name(self) -> str:
        return self._client.name

    def analyse(
        self,
        board: Board,
        *,
        moves: Iterable[Move | str] | None = None,
        report: Callable[[Answer], None] | None = None,
    ) -> Answer:
        """`report` hears the answer so far, whenever it changes.

        Few engines can be held to some `moves`. So each of those is played, and gets a search of its own.
        """
        require("board", board, Board)
        require_callback("report", report)
        if moves is None:
            return self._search(board, report) if board.legal_moves else Answer()
        require_list("moves", moves, "moves")
        chosen, answers = dict.fromkeys(board.copy().push(move) for move in moves), []
        if not chosen:
            raise SettingError("the list of moves to search is empty")
        for move in chosen:
            answers.append(self._after(board, move))
            if report:
                report(_combined(answers))
        if answers[1:] and any(answer.lines[0].score is None for answer in answers):
            hint = " (a CheckerBoard library needs score= in its SPEC)"
            raise SettingError(f"{self.name} gives no score, so the moves cannot be compared{hint}")
        answer = _combined(answers)
        return replace(answer, lines=answer.lines[: self._most_lines])

    def _search(self, board: Board, report: Callable[[Answer], None] | None) -> Answer:
        by_rank: dict[int, Report] = {}

        def hear(line: Report) -> None:
            by_rank[line.rank] = line
            if report and (best := by_rank.get(1)):
                report(Answer(_distinct(by_rank), line.seconds, best.depth, line.nodes))

        reply = self._play(board, hear)
        named = by_rank.get(1)
        if named is None or named.moves[0] != reply.move:
            by_rank[1] = Report((reply.move,), reply.seconds, reply.score, reply.depth, reply.nodes)
        return Answer(_distinct(by_rank), reply.seconds, reply.depth, reply.nodes)

    def _play(self, board: Board, hear: Callable[[Report], None]) -> Reply:
        client, limits = self._client, self._limits
        if isinstance(client, FunctionClient):
            return client.play(board, limits, opponent=limits, timeout=self._timeout)
        if not client.is_running:
            client.start()
        client.new_game()
        return client.play(board, limits, timeout=self._timeout, report=hear)

    def _after(self, board: Board, move: Move) -> Answer:
        """Forced moves are played too, as engines answer them with no search."""
        later, played = board_after(board, move), [move]
        while len(later.legal_moves) == 1 and not later.outcome() and len(played) < _MOST_FORCED_PLIES:
            played.append(later.push(later.legal_moves[0]))
        if outcome := later.outcome():
            won = outcome.winner is later.turn
            score = (
                Score(0, later.turn) if outcome.winner is None else Score.ending_in(0, later.turn, won=won)
            )
            answer = Answer((Report((), 0.0, score),))
        else:
            answer = self._search(later, None)
        line = answer.lines[0]
        worth = line.score
        for _ in played:
            worth = worth and Score(score_before(worth.cp), worth.color.opponent)
        return replace(answer, lines=(replace(line, moves=(*played, *line.moves), score=worth),))


def _distinct(by_rank: dict[int, Report]) -> tuple[Report, ...]:
    """A move that has just risen still stands at its old rank too."""
    lines: dict[Move, Report] = {}
    for _, line in sorted(by_rank.items()):
        lines.setdefault(line.moves[0], line)
    return tuple(lines.values())


def _combined(answers: Sequence[Answer]) -> Answer:
    lines = sorted(
        (answer.lines[0] for answer in answers), key=lambda line: -line.score.cp if line.score else 0
    )
    return Answer(
        tuple(replace(line, rank=rank) for rank, line in enumerate(lines, 1)),
        sum(answer.seconds for answer in answers),
        lines[0].depth,
        sum(answer.nodes or 0 for answer in answers) or None,
    )


def _random_move(board: Board) -> Move:
    return random.Random(board.fen()).choice(board.legal_moves)
