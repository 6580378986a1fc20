"""Where one game ends and the next begins. Real files leave out terminators, tags or the gaps between."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import quote
from ..runtime.text import NAME_THE_ENCODING, UNDECODED
from .game import DRAW_RULES_TAG, DRAWN, UNFINISHED
from .prose import is_title
from .tokens import MAX_COMMENT_LENGTH, MAX_TAG_LENGTH, RESULT_PATTERN, TAG_PATTERN, Kind, Token

MAX_GAME_TOKENS = 100_000
MAX_GAME_TEXT = 2_000_000

_KNOWN_TAGS = ("Event", "Site", "Date", "Round", "Black", "White", "Result", "GameType", "Variant", "FEN")
_SPELLINGS = {name.lower(): name for name in (*_KNOWN_TAGS, "Red", "Rules", DRAW_RULES_TAG)}
_ONCE_A_GAME = ("Event", "FEN")
_LIKE_A_TAG = re.compile(rf'\[\s*(?:(?:{"|".join(_KNOWN_TAGS)})\b|\w+\s*["\u201c])')
_ESCAPE = re.compile(r'\\(["\\])')
_MOVE_ONE = re.compile(r"\n\s*1\.\s*\Z")  # at the start of a line, where it begins a game with no tags
_RESULTS = {"10": "1-0", "20": "1-0", "01": "0-1", "02": "0-1", "11": DRAWN, "00": "0-0", "": UNFINISHED}
_TAGS = (Kind.TAG, Kind.BROKEN_TAG)
_MOVES = (Kind.MOVE, Kind.ALGEBRAIC_MOVE)
_PLAY = (*_MOVES, Kind.SETUP, Kind.PLAIN_GAME)


@dataclass
class _Header:
    """The tags before any move. They may be those of two games, if the first was never played."""

    tokens: list[Token] = field(default_factory=list)
    _places: dict[str, list[int]] = field(default_factory=dict)
    _widest_gap: tuple[int, int] = (0, 0)  # line ends, and the place of the tag that follows them
    _narrowest_gap: float = math.inf
    _first_repeat: int | None = None

    def add(self, token: Token) -> None:
        if token.kind is Kind.TAG:
            name, place = _tag(token)[0], len(self.tokens)
            self._widest_gap, self._narrowest_gap = self._gaps_with(token)
            if name in self._places and self._is_key(name):
                self._first_repeat = self._first_repeat or place
            self._places.setdefault(name, []).append(place)
        self.tokens.append(token)

    def seam(self, token: Token) -> int | None:
        """Where the second game begins, if this tag shows that there are two."""
        name, value = _tag(token)
        if not (places := self._places.get(name)):
            return None
        (widest, after_gap), narrowest = self._gaps_with(token)
        blank_line = widest > 1 and (widest > narrowest or len(self._places) == 1)
        if blank_line and places[-1] < after_gap and (self._is_key(name) or name in ("Black", "White")):
            return after_gap
        said_again = len(places) == 1 and _tag(self.tokens[places[0]])[1] == value
        if not said_again and (self._is_key(name) or (self._first_repeat and name in ("Black", "White"))):
            return self._first_repeat or len(self.tokens)
        return None

    def _is_key(self, name: str) -> bool:
        return name in _ONCE_A_GAME or name == next(iter(self._places))

    def _gaps_with(self, token: Token) -> tuple[tuple[int, int], float]:
        if not self._places:
            return self._widest_gap, self._narrowest_gap
        gap = token.lead.count("\n")
        return max(self._widest_gap, (gap, len(self.tokens))), min(self._narrowest_gap, gap)


@dataclass
class GameText:
    """One game's share of a file, not yet held to the rules."""

    line: int = 0
    tags: dict[str, str] = field(default_factory=dict)
    tag_lines: dict[str, int] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    fault: tuple[int, str] | None = None
    has_tags: bool = False
    has_play: bool = False
    terminator_line: int | None = None
    _depth: int = 0
    _count: int = 0
    _length: int = 0
    _numbered_plies: int = 0
    _header: _Header = field(default_factory=_Header)

    @property
    def is_game(self) -> bool:
        """Titles and footers are not games."""
        if self.has_tags or (self.has_play and self.fault):
            return True
        return not is_title(self.tokens, terminated=self.terminator_line is not None)

    def split_before(self, token: Token) -> "tuple[GameText, GameText] | None":
        """This game and the start of the next, if the token belongs to the next."""
        if self.terminator_line is not None:
            ends = token.kind is not Kind.COMMENT or token.line > self.terminator_line
        elif token.kind in _MOVES:
            ends = self._depth <= 0 and self._numbered_plies > 1 and bool(_MOVE_ONE.search(token.lead))
        elif token.kind not in _TAGS or self._is_remark(token):
            ends = False
        elif self.has_play or not self.has_tags:
            ends = True
        elif token.kind is Kind.TAG and (seam := self._header.seam(token)):
            return _text_of(self._header.tokens[:seam]), _text_of(self._header.tokens[seam:])
        else:
            ends = False
        return (self, GameText()) if ends else None

    def add(self, token: Token) -> None:
        if not token.text.isascii() and UNDECODED.search(token.text):
            token = token._replace(text=UNDECODED.sub("\ufffd", token.text))
            self._fail(
                token, f"{quote(token.text)} is in another encoding: retype it, or {NAME_THE_ENCODING}"
            )
        if self._is_remark(token):
            token = token._replace(kind=Kind.COMMENT, text=token.text[1:-1].strip())
        kind = token.kind
        self.line = self.line or token.line
        self.has_tags |= kind in _TAGS
        self.has_play |= kind in _PLAY
        self._depth += (kind is Kind.OPEN) - (kind is Kind.CLOSE)
        self._count += 1
        self._length += len(token.text)
        if kind is Kind.SETUP:
            self._numbered_plies = 0
        elif kind in _MOVES and self._depth <= 0 and (self._numbered_plies or token.number):
            self._numbered_plies += 1
        if not self.has_play and self._count <= MAX_GAME_TOKENS + 1 and self._length <= 2 * MAX_GAME_TEXT:
            self._header.add(token)
        if kind is Kind.RESULT and self._depth <= 0:
            self._terminate(token)
        elif self._count > MAX_GAME_TOKENS or self._length > MAX_GAME_TEXT:
            self._fail(
                token,
                f"the game passes the limit of {MAX_GAME_TOKENS:,} words or {MAX_GAME_TEXT:,} characters",
            )
            self.tokens.clear()
        elif kind is Kind.TAG:
            name, value = _tag(token)
            self.tags[name], self.tag_lines[name] = value[:MAX_TAG_LENGTH], token.line
            if len(value) > MAX_TAG_LENGTH:  # the pattern counts a backslash and the next letter as one
                self._fail(token, f"the {quote(name)} tag is longer than {MAX_TAG_LENGTH:,} characters")
        elif kind is Kind.BROKEN_TAG and not self.has_play:
            self._fail(token, f'{quote(token.text)} is not a tag: write [Name "value"]')
        else:
            self.tokens.append(token)

    def _is_remark(self, token: Token) -> bool:
        """Words in square brackets among the moves are no tag."""
        if token.kind is not Kind.BROKEN_TAG or not self.has_play or self.terminator_line is not None:
            return False
        return token.text.endswith("]") and not ("\n" in token.lead and _LIKE_A_TAG.match(token.text))

    def _terminate(self, token: Token) -> None:
        self.terminator_line = token.line
        result = _result(token.text)
        if result != UNFINISHED and self.tags.get("Result", "") in ("", "?", UNFINISHED):
            self.tags["Result"] = result

    def _fail(self, token: Token, message: str) -> None:
        self.fault = self.fault or (token.line, message)


def split_games(tokens: Iterable[Token]) -> Iterator[GameText]:
    """Comments between games go to the next game, or else to the last. Other text there is dropped."""
    finished, current = None, GameText()
    for token in tokens:
        while parts := current.split_before(token):
            previous, current = parts
            if previous.is_game:
                if finished:
                    yield finished
                finished = previous
            else:
                for comment in _comments(previous):
                    current.add(comment)
                    current.fault = current.fault or previous.fault
                current.line = 0
            if not current.has_tags:
                break
        current.add(token)
        if finished and current.has_tags:
            yield finished
            finished = None
    if current.is_game:
        yield from filter(None, (finished, current))
    elif finished:
        for comment in _comments(current):
            finished.tokens.append(comment)
            finished.fault = finished.fault or current.fault
        yield finished


def _text_of(tokens: list[Token]) -> GameText:
    text = GameText()
    for token in tokens:
        text.add(token)
    return text


def _comments(text: GameText) -> list[Token]:
    """The comments in what is not a game, as one, so that handing them on again and again stays cheap."""
    comments = [token for token in text.tokens if token.kind is Kind.COMMENT]
    joined = " ".join(token.text for token in comments)
    return [comments[0]._replace(text=joined[:MAX_COMMENT_LENGTH])] if comments else []


def _tag(token: Token) -> tuple[str, str]:
    return _name_and_value(token.text)


@lru_cache(maxsize=256)
def _name_and_value(tag: str) -> tuple[str, str]:
    found = TAG_PATTERN.fullmatch(tag)
    assert found is not None
    name, value = _SPELLINGS.get(found[1].lower(), found[1]), _ESCAPE.sub(r"\1", found[2])
    if name == "Result" and (result := value.strip()) and RESULT_PATTERN.fullmatch(result):
        value = _result(result)
    return name, value


def _result(text: str) -> str:
    """A result in any of its spellings, those that give two points for a win included."""
    return DRAWN if "\u00bd" in text else _RESULTS.get("".join(filter(str.isdigit, text)), DRAWN)
