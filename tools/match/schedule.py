"""Which game is played by whom, from which opening.

A game's number alone decides that, so a match can resume with any games missing, or with more asked for.
"""

import os
import random
from collections.abc import Iterator, Mapping
from itertools import chain, cycle
from typing import NamedTuple

from ...engine.errors import SettingError, quote
from ...engine.openings import DECKS, Opening, deck, random_openings, read_openings
from ...engine.openings.random_lines import RANDOM_PLIES
from ...engine.rules.pieces import Color
from .settings import Match

RANDOM_OPENINGS = "random"


class Fixture(NamedTuple):
    """`black` and `white` are indexes into the players."""

    number: int
    black: int
    white: int
    opening: Opening


def partner_of(number: int) -> int:
    """The other game of a pair."""
    return number + 1 if number % 2 else number - 1


def first_color_in(number: int) -> Color:
    """The colour of the first engine of a game's pairing."""
    return Color.BLACK if number % 2 else Color.WHITE


def pairing_of(match: Match, number: int) -> tuple[int, int]:
    return match.pairings[(number - 1) // 2 % len(match.pairings)]


class Schedule:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._deck = None if match.openings == RANDOM_OPENINGS else _deck_of(match)

    @property
    def identity(self) -> object:
        """Plain data that differs whenever the openings do."""
        if self._deck is None:
            return [RANDOM_OPENINGS, self._match.opening_plies]
        return [[opening.fen, *opening.moves] for opening in self._deck]

    def fixtures(self, played: Mapping[int, Opening]) -> Iterator[Fixture]:
        """The games still to play. Each opening is played by every pairing, twice, before the next one."""
        match, number = self._match, 0
        for games_before, opening in zip(range(0, match.games, 2), self._openings(), strict=False):
            for first, second in match.pairings:
                for game, (black, white) in enumerate([(first, second), (second, first)]):
                    number += 1
                    if games_before + game < match.games and number not in played:
                        # A later release may screen random openings differently, and a pair must share one.
                        yield Fixture(number, black, white, played.get(partner_of(number), opening))

    def _openings(self) -> Iterator[Opening]:
        if self._deck is not None:
            return cycle(self._deck)
        match = self._match
        openings = random_openings(match.seed, match.opening_plies or RANDOM_PLIES, variant=match.variant)
        first = next(openings, None)
        if first is None:
            raise SettingError("no random opening of that length is level enough: ask for fewer plies")
        return cycle(chain([first], openings))


def _deck_of(match: Match) -> list[Opening]:
    is_deck = match.openings.lower() in DECKS
    if not is_deck and not os.path.exists(match.openings):
        choices = ", ".join((*DECKS, RANDOM_OPENINGS))
        raise SettingError(f"the openings {quote(match.openings)} are neither a file nor one of {choices}")
    if is_deck and match.opening_plies is not None:
        raise SettingError("a number of opening plies is only for random openings and PDN files")
    if is_deck:
        openings = deck(match.openings.lower())
    else:
        openings = read_openings(
            match.openings, match.opening_plies, encoding=match.encoding, variant=match.variant
        )
    for opening in () if is_deck else openings:
        if outcome := opening.board(match.draw_rules, match.variant).outcome():
            raise SettingError(f"{match.openings}, {opening.place}: this opening is already over ({outcome})")
    if is_deck if match.shuffle is None else match.shuffle:
        # Python promises that `random()` repeats from version to version, but not that `shuffle()` does.
        rng = random.Random(match.seed)
        openings.sort(key=lambda _: rng.random())
    return openings
