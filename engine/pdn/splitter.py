"""Where one game ends and the next begins. Real files leave out terminators, tags or the gaps between."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..errors import quote
from .game import UNFINISHED
from .tokens import MAX_COMMENT_LENGTH, MAX_TAG_LENGTH, RESULT_PATTERN, TAG_PATTERN, Kind, Token

MAX_GAME_TOKENS = 100_000
MAX_GAME_TEXT = 2_000_000

_KNOWN_TAGS = ("Event", "Site", "Date", "Round", "Black", "White", "Result", "GameType", "Variant", "FEN")
_SPELLINGS = {name.lower(): name for name in _KNOWN_TAGS}
_ESCAPE = re.compile(r'\\(["\\])')
_DRAW = "1/2-1/2"
_RESULTS = {"10": "1-0", "20": "1-0", "01": "0-1", "02": "0-1", "11": _DRAW, "00": "0-0", "": UNFINISHED}
_TAGS = (Kind.TAG, Kind.BROKEN_TAG)
_PLAY = (Kind.MOVE, Kind.ALGEBRAIC_MOVE, Kind.SETUP)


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

    @property
    def is_game(self) -> bool:
        """Titles and footers are not games."""
        return self.has_tags or self.has_play

    def ends_before(self, token: Token) -> bool:
        if self.terminator_line is not None:
            return token.kind is not Kind.COMMENT or token.line > self.terminator_line
        if token.kind not in _TAGS:
            return False
        if self.has_play or not self.has_tags:
            return True
        name = _tag(token)[0] if token.kind is Kind.TAG else ""
        return name in self.tags and name in (next(iter(self.tags)), "Event", "FEN")

    def add(self, token: Token) -> None:
        kind = token.kind
        self.line = self.line or token.line
        self.has_tags |= kind in _TAGS
        self.has_play |= kind in _PLAY
        self._depth += (kind is Kind.OPEN) - (kind is Kind.CLOSE)
        self._count += 1
        self._length += len(token.text)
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
        elif kind is not Kind.RESULT:  # within a variation it is only a remark
            self.tokens.append(token)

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
    stray: Token | None = None
    for token in tokens:
        if current.ends_before(token):
            previous, current = current, GameText()
            if previous.is_game:
                finished = previous
            else:
                for comment in _comments(previous):
                    current.add(comment)
                current.line = 0
        current.add(token)
        if finished and current.is_game:
            yield finished
            finished = None
        if stray is None and token.kind is not Kind.COMMENT:
            stray = token
    if current.is_game:
        yield current
    elif finished:
        finished.tokens += _comments(current)
        yield finished
    elif stray:
        yield GameText(stray.line, fault=(stray.line, f"this is not PDN: it begins with {quote(stray.text)}"))


def _comments(text: GameText) -> list[Token]:
    """The comments in what is not a game, as one, so that handing them on again and again stays cheap."""
    comments = [token for token in text.tokens if token.kind is Kind.COMMENT]
    joined = " ".join(token.text for token in comments)
    return [comments[0]._replace(text=joined[:MAX_COMMENT_LENGTH])] if comments else []


def _tag(token: Token) -> tuple[str, str]:
    found = TAG_PATTERN.fullmatch(token.text)
    assert found is not None
    name, value = _SPELLINGS.get(found[1].lower(), found[1]), _ESCAPE.sub(r"\1", found[2])
    if name == "Result" and (result := value.strip()) and RESULT_PATTERN.fullmatch(result):
        value = _result(result)
    return name, value


def _result(text: str) -> str:
    """A result in any of its spellings, those that give two points for a win included."""
    return _DRAW if "\u00bd" in text else _RESULTS.get("".join(filter(str.isdigit, text)), _DRAW)
