"""A finished game as plain data, and as the PDN from which a match resumes."""

import hashlib
from dataclasses import astuple, dataclass
from enum import StrEnum

from ...engine.openings import Opening
from ...engine.pdn import Game
from ...engine.pdn.game import result_of
from ...engine.rules.pieces import Color
from ...protocol.client import Reply


class Cause(StrEnum):
    """Why a game ended: its Termination tag."""

    RULES = "normal"
    TABLEBASE = "adjudication by tablebase"
    SCORE = "adjudication by score"
    LENGTH = "adjudication by length"
    TIME = "time forfeit"
    CRASH = "crash"
    HANG = "hang"
    FLOOD = "flood"
    ILLEGAL_MOVE = "illegal move"
    ERROR = "engine error"

    @property
    def is_forfeit(self) -> bool:
        return self not in (Cause.RULES, Cause.TABLEBASE, Cause.SCORE, Cause.LENGTH)


@dataclass(frozen=True)
class Ruling:
    """How the referee scored a game."""

    winner: Color | None
    cause: Cause
    reason: str


@dataclass(frozen=True)
class Usage:
    """What an engine spent: seconds by the referee's clock, processor time, and the nodes it reported."""

    moves: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    nodes: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return f"moves={self.moves} seconds={self.seconds:.4f} cpu={self.cpu_seconds:.2f} nodes={self.nodes}"

    @classmethod
    def parse(cls, text: str) -> "Usage":
        fields = dict(word.split("=") for word in text.split())
        return cls(int(fields["moves"]), float(fields["seconds"]), float(fields["cpu"]), int(fields["nodes"]))


@dataclass(frozen=True)
class GameRecord:
    """Games are numbered from 1. The second of a pair has an even number, and the first engine as White."""

    number: int
    opening: Opening
    ruling: Ruling
    usage: tuple[Usage, Usage]
    """Black's, then White's."""
    digest: str
    """The same for two games only if they went move for move alike."""

    def tags(self) -> dict[str, str]:
        return {
            "Result": result_of(self.ruling.winner),
            "Opening": " ".join(self.opening.moves),
            "Termination": self.ruling.cause.value,
            "Reason": self.ruling.reason,
            "BlackUsed": str(self.usage[Color.BLACK]),
            "WhiteUsed": str(self.usage[Color.WHITE]),
        }

    @classmethod
    def from_game(cls, game: Game) -> "GameRecord":
        """Raises KeyError or ValueError if a match did not write the game."""
        tags = game.tags
        winner = {result_of(winner): winner for winner in (*Color, None)}[game.result]
        return cls(
            int(tags["Round"]),
            Opening(tuple(tags["Opening"].split()), game.start().fen(), first_ply=game.first_ply),
            Ruling(winner, Cause(tags["Termination"]), tags["Reason"]),
            (Usage.parse(tags["BlackUsed"]), Usage.parse(tags["WhiteUsed"])),
            digest_of(game),
        )


def digest_of(game: Game) -> str:
    moves = " ".join(str(node.move) for node in game.moves)
    return hashlib.sha256(f"{game.tags.get('FEN', '')} {moves}".encode()).hexdigest()[:16]


def move_comment(reply: Reply) -> str:
    """The mover's score, depth and time: `+0.25/14 0.031s`, or `-M3/20 0.002s` with the end in sight."""
    search = ""
    if reply.score is not None:
        mate = reply.score.mate
        sign = "+" if reply.score.cp > 0 else "-"
        search = f"{reply.score.cp / 100:+.2f}" if mate is None else f"{sign}M{abs(mate)}"
    if reply.depth is not None:
        search += f"/{reply.depth}"
    return f"{search} {reply.seconds:.3f}s".lstrip()
