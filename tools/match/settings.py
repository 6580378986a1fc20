"""Everything that defines a match."""

import hashlib
import json
import math
import os
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import combinations

from ...engine.arguments import convert_fields, random_seed, real_number, require, require_path, whole_number
from ...engine.errors import SettingError
from ...engine.rules.draws import DrawRules
from ...engine.rules.variant import Variant
from ...protocol.client.checkerboard_dialect import check_limits
from .adjudication import Adjudication
from .players import Player
from .statistics import Sprt
from .time_control import Clock, TimeControl

DEFAULT_TIMEOUT = 60.0
_AVERAGE_TIME_STRETCH = 10  # how far past its average time a CheckerBoard engine may go on one move


@dataclass(frozen=True, kw_only=True)
class Match:
    """`games` is for each pairing. All play all, or with `gauntlet` the first plays each of the others."""

    players: Sequence[Player]
    games: int
    time_control: TimeControl = field(default_factory=TimeControl)
    margin: float | None = None
    timeout: float = DEFAULT_TIMEOUT
    """The seconds after which a move with no time limit counts as a hang."""
    gauntlet: bool = False
    openings: str = "three-move"
    """A deck's name, `random`, or the path of a file."""
    encoding: str | None = None
    """That file's, as for `read_games`."""
    opening_plies: int | None = None
    shuffle: bool | None = None
    """By default a deck is shuffled and a file is not."""
    seed: int = 0
    variant: Variant = Variant.ENGLISH
    draw_rules: DrawRules = DrawRules.ACF
    adjudication: Adjudication = field(default_factory=Adjudication)
    sprt: Sprt | None = None

    def __post_init__(self) -> None:
        self._check_types()
        if len(self.players) < 2:
            raise SettingError("a match needs at least two engines")
        if self.sprt and len(self.players) > 2:
            raise SettingError("the SPRT compares exactly two engines")
        if self.games < 0 or not 0 < self.timeout < math.inf or not 0 <= (self.margin or 0) < math.inf:
            raise SettingError("the games and the margin must be numbers from 0 up, and the timeout above 0")
        for player in self.entrants:
            if not player.time_control and player.needs_limit:
                raise SettingError(f"{player.spec.command[0]} needs a limit: tc, movetime, depth or nodes")
            if player.spec.protocol == "checkerboard":
                check_limits(Clock(player.time_control).limits)

    def _check_types(self) -> None:
        require("players", self.players, Sequence, "a list of Players")
        for player in self.players:
            require("each player", player, Player, "a Player, such as Player.parse gives")
        require(
            "time_control", self.time_control, TimeControl, "a TimeControl, such as TimeControl.parse gives"
        )
        require("adjudication", self.adjudication, Adjudication)
        require("sprt", self.sprt, Sprt | None, "an Sprt or None")
        require_path("openings", self.openings)
        object.__setattr__(self, "openings", os.fsdecode(self.openings))
        convert_fields(self, whole_number, "games", "opening_plies")
        convert_fields(self, real_number, "margin", "timeout")
        convert_fields(self, random_seed, "seed")
        object.__setattr__(self, "variant", Variant(self.variant))
        DrawRules(self.draw_rules)

    @cached_property
    def entrants(self) -> list[Player]:
        """The players, with the match's limits and margin wherever they have none of their own."""
        return [self._completed(player) for player in self.players]

    @cached_property
    def pairings(self) -> list[tuple[int, int]]:
        pairings = combinations(range(len(self.players)), 2)
        return [pairing for pairing in pairings if pairing[0] == 0 or not self.gauntlet]

    def fingerprint(self, openings: object) -> dict[str, str]:
        """A digest of each thing that must stay the same when a match resumes.

        Stored matches depend on these values: a new setting may enter them only when not at its default.
        """
        rules = self.adjudication
        parts = {
            "engines": [
                [s.command, s.protocol, s.directory, sorted(s.options.items()), s.timing, s.score]
                for s in (player.spec for player in self.players)
            ],
            "limits": [str(player.time_control) for player in self.entrants],
            "pairings": self.pairings,
            "openings": [openings, self.seed],
            "rules": [
                str(self.draw_rules),
                rules.tablebase is not None,
                *(rule and astuple(rule) for rule in (rules.resign, rules.draw)),
                rules.max_plies,
                *([] if self.variant is Variant.ENGLISH else [self.variant]),
            ],
        }
        return {
            name: hashlib.sha256(json.dumps(part).encode()).hexdigest()[:6] for name, part in parts.items()
        }

    def _completed(self, player: Player) -> Player:
        control = player.time_control or self.time_control
        margin = self.margin if player.margin is None else player.margin
        if player.margin is None and player.spec.timing == "average" and control.movetime:
            margin = max(margin or 1.0, _AVERAGE_TIME_STRETCH * control.movetime)
        return replace(player, time_control=control, margin=margin)
