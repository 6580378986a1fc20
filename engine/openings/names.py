"""What players call an opening. A name belongs to a position, so any order of the moves will do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache

from ..arguments import require
from ..board import Board, position_of
from ..errors import FenError, SettingError, quote
from ..notation.fen import STARTING_FEN
from ..pdn import Game
from ..rules.move import Move
from ..rules.position import Position
from ..rules.variant import Variant
from .opening import Opening
from .three_move import THREE_MOVE_OPENINGS

TRADITIONAL_NAMES = {
    "9-13": "Edinburgh",
    "9-13 22-18 6-9": "Dreaded Edinburgh",
    "9-13 22-18 10-14": "Inferno",
    "9-13 22-18 11-15": "Edinburgh Single",
    "9-13 22-18 11-16": "Wilderness",
    "9-13 23-18 11-16": "Wilderness",
    "9-13 24-20 11-16": "Twilight Zone",
    "9-13 24-20 12-16": "Dundee Barred",
    "9-14": "Double Corner",
    "9-14 23-18 14x23": "Double Cross",
    "9-14 23-19 10-15": "Rattlesnake",
    "10-14": "Denny",
    "10-14 22-17 9-13": "Black Hole",
    "10-14 22-17 11-16": "Gemini",
    "10-14 22-18 7-10": "Fraser's Inferno",
    "10-14 22-18 12-16": "White Doctor",
    "10-14 23-19 7-10": "Diabolical Denny",
    "10-14 24-19 6-10": "Nemesis",
    "10-15": "Kelso",
    "10-15 21-17 7-10": "Octopus",
    "10-15 21-17 9-13": "Tyne",
    "10-15 22-17 9-14": "Nutcracker",
    "10-15 22-17 15-19": "Skullcracker",
    "10-15 23-18": "Kelso Cross",
    "10-15 23-19 11-16": "Gemini",
    "11-15": "Old Faithful",
    "11-15 21-17": "Switcher",
    "11-15 22-17 8-11 17-13 4-8 25-22": "Douglas",
    "11-15 22-17 8-11 17-13 15-18": "Maid of the Mill",
    "11-15 22-17 9-13 17-14": "Boston",
    "11-15 22-17 15-19": "Dyke",
    "11-15 22-18": "Single Corner",
    "11-15 23-18": "Cross",
    "11-15 23-18 8-11 18-14": "Waterloo",
    "11-15 23-18 8-11 27-23 11-16": "Slip Cross",
    "11-15 23-19 8-11 22-17 3-8": "Alma",
    "11-15 23-19 8-11 22-17 4-8": "Old Fourteenth",
    "11-15 23-19 8-11 22-17 9-13": "Laird and Lady",
    "11-15 23-19 8-11 22-17 9-13 17-14 10x17 19x10 7x14": "Black Doctor",
    "11-15 23-19 8-11 22-17 11-16": "Glasgow",
    "11-15 23-19 8-11 22-17 15-18": "Centre",
    "11-15 23-19 8-11 26-23": "Nailor",
    "11-15 23-19 9-13": "Will o' the Wisp",
    "11-15 23-19 9-14 22-17 5-9": "Fife",
    "11-15 23-19 9-14 22-17 6-9": "Souter",
    "11-15 23-19 9-14 22-17 7-11": "Whilter",
    "11-15 23-19 9-14 27-23": "Defiance",
    "11-15 24-19": "Second Double Corner",
    "11-15 24-20": "Ayrshire Lassie",
    "11-16": "Bristol",
    "11-16 21-17 7-11": "Octopus",
    "11-16 21-17 10-14": "Shark",
    "11-16 22-17 9-13": "Wilderness",
    "11-16 22-18 10-15": "Cheetah",
    "11-16 23-18": "Bristol Cross",
    "11-16 23-19 16x23": "Black Widow",
    "11-16 24-19": "Paisley",
    "12-16": "Dundee",
    "12-16 24-20 10-15": "Skunk",
}
_LONGEST_LINE = max(len(line.split()) for line in TRADITIONAL_NAMES)
_BALLOT = re.compile(r"(?:acf)?([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class OpeningName:
    """A three-move ballot's ACF number, and the last traditional name. `ply` plies had settled both."""

    number: int | None
    name: str | None
    ply: int

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"ACF {self.number}" if self.number else None, self.name]))


def opening_name(game: Game | Board) -> OpeningName | None:
    """The opening of a game, or of the moves on a board. None if it passes through no known position.

    The ballots and the names are those of English draughts, so a game of giveaway has none.
    """
    require("game", game, Game | Board, "a Game or a Board")
    if game.variant is not Variant.ENGLISH:
        return None
    if isinstance(game, Board):
        return _name_of(game.root().fen(), game.move_stack[:_LONGEST_LINE])
    return _name_of(game.tags.get("FEN") or STARTING_FEN, tuple(_first_moves(game)))


def opening_positions(opening: str | int) -> list[Position]:
    """The positions that have this ACF number or this name."""
    wanted = _plain(str(opening))
    if ballot := _BALLOT.fullmatch(wanted):
        if not 1 <= int(ballot[1]) <= len(THREE_MOVE_OPENINGS):
            raise SettingError(f"ACF numbers run from 1 to {len(THREE_MOVE_OPENINGS)}, not {ballot[1]}")
        return [position for position, number in _numbers().items() if number == int(ballot[1])]
    if found := [position for position, name in _names().items() if _plain(name) == wanted]:
        return found
    names = sorted(set(TRADITIONAL_NAMES.values()))
    close = get_close_matches(str(opening).title(), names, n=1)
    advice = f"did you mean {close[0]}?" if close else f"give an ACF number, or one of {', '.join(names)}"
    raise SettingError(f"unknown opening {quote(str(opening))}: {advice}")


def _plain(name: str) -> str:
    spelt_out = name.lower().replace("14th", "fourteenth").replace("&", "and").replace("center", "centre")
    return re.sub(r"\bthe\b|\bopening\b|\W", "", spelt_out)


def _first_moves(game: Game) -> Iterator[Move]:
    for node in game.moves[:_LONGEST_LINE]:
        if node.setup:
            return
        yield node.move


@lru_cache(maxsize=1 << 14)  # the games of an archive share their openings
def _name_of(fen: str, moves: tuple[Move, ...]) -> OpeningName | None:
    try:
        board = Board(fen)
    except FenError:
        return None
    positions = [position_of(board)]
    for move in moves:
        board.push(move)
        positions.append(position_of(board))
    found, number, name, numbers, names = None, None, None, _numbers(), _names()
    for ply, position in enumerate(positions):
        if position in numbers or position in names:
            number, name = numbers.get(position, number), names.get(position, name)
            found = OpeningName(number, name, ply)
    return found


@cache
def _numbers() -> dict[Position, int]:
    return {position_of(Opening(moves).board()): n for n, moves in enumerate(THREE_MOVE_OPENINGS, 1)}


@cache
def _names() -> dict[Position, str]:
    lines = TRADITIONAL_NAMES.items()
    return {position_of(Opening(tuple(line.split())).board()): name for line, name in lines}
