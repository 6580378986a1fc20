"""What games are asked for."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from ....engine.arguments import require, require_list
from ....engine.board import Board
from ....engine.errors import SettingError, quote
from ....engine.openings.names import opening_positions
from ....engine.pdn.game import BLACK_WINS, DRAWN, UNFINISHED, WHITE_WINS
from ....engine.rules.variant import Variant, require_variant
from .dates import parse_period, period_of
from .index import Entry

MAX_QUERY_LENGTH = 1_000
_RESULTS = {
    **{result: result for result in (BLACK_WINS, WHITE_WINS, DRAWN, UNFINISHED, "win", "loss")},
    "black": BLACK_WINS,
    "white": WHITE_WINS,
    "draw": DRAWN,
    "1/2": DRAWN,
}
_TO = r" ?[-\u2013\u2014:] ?"
_RESULT_IN_TEXT = re.compile(rf"(?<!\S)(?:(1{_TO}0)|(0{_TO}1)|((?:1/2|½)(?:{_TO}(?:1/2|½))?))(?!\S)")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_LONGEST_INITIALS = 2

Test = Callable[[Entry], bool]


@dataclass(frozen=True, kw_only=True)
class Query:
    """A game must fit all that is given. Words match in any order, whatever their case and accents."""

    players: str | Sequence[str] = ()
    """One name or two, with either colour."""
    black: str | None = None
    white: str | None = None
    event: str | None = None
    date: str | None = None
    """As 1954, 1954-05-17 or 1950..1960."""
    result: str | None = None
    """As in PDN, or black, white or draw, or else win or loss for the first of `players`."""
    opening: str | int | None = None
    """An ACF number or a traditional name."""
    text: str | None = None
    """Words in any of the tags, or in the opening's name. A result, such as 0-1, must be the game's."""
    position: Board | str | None = None
    in_order: bool = False
    """The game must begin with the very moves that were played on the board `position`."""
    reversed: bool = False
    """The position may also arise with the colours reversed."""
    variant: Variant | str | None = None
    """A `position` has one, which is English for a FEN unless this is given. So has an `opening`."""

    def __post_init__(self) -> None:
        if not isinstance(self.players, str):
            require_list("players", self.players, "names")
        players = (self.players,) if isinstance(self.players, str) else tuple(self.players)
        object.__setattr__(self, "players", players)
        texts = {name: getattr(self, name) for name in ("black", "white", "event", "date", "result", "text")}
        for name, text in [*texts.items(), *(("a player", player or "") for player in players)]:
            require(name, text, str | None, "text")
            if len(text or "") > MAX_QUERY_LENGTH:
                raise SettingError(f"{name} is longer than {MAX_QUERY_LENGTH:,} characters")
        if len(players) > 2:
            raise SettingError(f"a game has two players, not {len(players)}")
        require("position", self.position, Board | str | None, "a Board or a FEN")
        variant = None if self.variant is None else Variant(self.variant)
        if self.opening is not None:
            opening_positions(self.opening)
            variant = variant or Variant.ENGLISH
            require_variant("the name of an opening", Variant.ENGLISH, variant)
        if (given := self.position) is not None:
            board = (
                Board(given, variant=variant or Variant.ENGLISH) if isinstance(given, str) else given.copy()
            )
            require_variant("the position", board.variant, variant or board.variant)
            variant = board.variant
            object.__setattr__(self, "position", board)
        object.__setattr__(self, "variant", variant)
        tag_tests(self)  # refuses a bad date or result


def tag_tests(query: Query) -> list[Test]:
    """What the query asks of a game, apart from its moves."""
    named = {"Black": query.black, "White": query.white, "Event": query.event}
    tests = [_tag_test(tag, words) for tag, words in named.items() if words]
    result = _result(query)
    if result and result not in ("win", "loss"):
        tests.append(lambda entry: result_in(entry) == result)
    if query.players:
        tests.append(_players_test(query.players, result))
    if query.variant:
        tests.append(lambda entry: entry.variant is query.variant)
    if query.date:
        period = parse_period(query.date)
        tests.append(lambda entry: period.holds(period_of(entry.tags)))
    if written := _RESULT_IN_TEXT.search(query.text or ""):
        meant = (BLACK_WINS, WHITE_WINS, DRAWN)[(written.lastindex or 0) - 1]
        tests.append(lambda entry: result_in(entry) == meant)
    if text := _RESULT_IN_TEXT.sub("", query.text or "").strip():
        fits = _matcher(text)
        tests.append(lambda entry: fits(" ".join([*entry.tags.values(), str(entry.opening or "")])))
    return tests


def result_in(entry: Entry) -> str:
    return entry.tags.get("Result") or UNFINISHED


def _result(query: Query) -> str | None:
    if not query.result:
        return None
    result = _RESULTS.get(query.result.strip().lower())
    if result is None:
        raise SettingError(f"{quote(query.result)} is not a result: choose from {', '.join(_RESULTS)}")
    if result in ("win", "loss") and not query.players:
        raise SettingError(f"a {result} is a player's: name one, or ask for 1-0 (Black won) or 0-1")
    return result


def _tag_test(tag: str, words: str) -> Test:
    fits = _matcher(words)
    return lambda entry: fits(entry.tags.get(tag, ""))


def _players_test(players: Sequence[str], result: str | None) -> Test:
    matchers = [_matcher(name) for name in players]

    def test(entry: Entry) -> bool:
        for seats in permutations(("Black", "White")):
            if all(fits(entry.tags.get(seat, "")) for fits, seat in zip(matchers, seats, strict=False)):
                wanted = BLACK_WINS if (seats[0] == "Black") == (result == "win") else WHITE_WINS
                if result not in ("win", "loss") or result_in(entry) == wanted:
                    return True
        return False

    return test


def _matcher(words: str) -> Callable[[str], bool]:
    """A number must be whole and initials must begin a word, or they would be found nearly everywhere."""
    patterns = []
    for word in _WORD.findall(_folded(words)) or [words.strip()]:
        if word.isdigit():
            patterns.append(re.compile(rf"(?<!\d)0*{word}(?!\d)"))
        else:
            is_initials = len(word) <= _LONGEST_INITIALS and word.isascii() and word.isalpha()
            patterns.append(re.compile(r"(?<![^\W\d_])" * is_initials + re.escape(word)))

    @cache
    def fits(text: str) -> bool:
        folded = _folded(text)
        return all(pattern.search(folded) for pattern in patterns)

    return fits


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
