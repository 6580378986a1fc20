"""Text to tokens. Nothing here knows the rules or raises: what cannot be read is a FAULT token."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

MAX_COMMENT_LENGTH = 100_000
MAX_TAG_LENGTH = 4_000


class Kind(Enum):
    TAG = auto()
    BROKEN_TAG = auto()
    MOVE = auto()
    ALGEBRAIC_MOVE = auto()
    RESULT = auto()
    SETUP = auto()
    COMMENT = auto()
    GLYPH = auto()
    PROSE = auto()
    OPEN = auto()
    CLOSE = auto()
    WORD = auto()
    FAULT = auto()
    PLAIN_GAME = auto()
    """All the moves of a game that has nothing else but numbers, marks and comments. See `spelt_out`."""


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int
    lead: str = ""
    """What stood just before it: spacing, punctuation and any move number."""

    @property
    def number(self) -> int | None:
        """The move number before it."""
        found = _NUMBER.findall(self.lead)
        return int(found[-1]) if found else None

    @property
    def ply(self) -> int | None:
        """The plies before it, by its number: 0 after `1.`, and 79 after `40...`."""
        found = _NUMBER_AND_DOTS.findall(self.lead)
        return 2 * (int(found[-1][0]) - 1) + bool(found[-1][1]) if found else None

    @property
    def squares(self) -> tuple[int, ...]:
        """The numbers in a move."""
        return tuple(map(int, _NUMBER.findall(self.text)))


_NUMBER = re.compile(r"[0-9]+")
_NUMBER_AND_DOTS = re.compile(r"([0-9]+)\s*(\.\s*\.|\.?\s*\u2026)?")
_LONGEST_LEAD = 40
_LONGEST_PLAIN_GAME = 50_000
_CLAUSES_AHEAD = 200  # characters in which play is looked for, past the next semicolon
_QUOTES = '"\u201c\u201d'
_DASH = "\\-\u2010-\u2015\u2212"
_GAP = r"[^\S\n]{0,3}"
_HOP = rf"{_GAP}[{_DASH}xX\u00d7:]{_GAP}"
_HALF = r"(?:1/2|\u00bd|0\.5)"
RESULT_PATTERN = re.compile(rf"1{_HOP}[01]|0{_HOP}[012]|2{_HOP}0|{_HALF}(?:{_HOP}{_HALF})?")
TAG_PATTERN = re.compile(
    rf"""\[{_GAP}([^\W\d][\w-]*+)\s*+[{_QUOTES}]
    ((?<=")(?:[^"\\\n]|\\.){{0,{MAX_TAG_LENGTH}}}+(?="[^\S\n]*\])  # as the standard has it
    |[^\n\[]{{0,{MAX_TAG_LENGTH}}}?)                               # or with quotes and backslashes left bare
    [{_QUOTES}][^\S\n]*\]""",
    re.VERBOSE,
)
_MOVE = rf"[0-9]{{1,2}}(?:{_HOP}[0-9]{{1,2}}){{1,20}}+"
_MOVE_NUMBER = rf"\d{{1,4}}{_GAP}[.\u2026]++\s*+"
# A star that touches a move marks it as the only one, unless the game is seen to end there.
_LAST_STAR = rf"\*(?=\s*+(?:\[|\Z|1\.(?!{_GAP}\.))|[^\S\n]*+\n[^\S\n]*+\n\s*+(?!{_MOVE_NUMBER}|[({{]))"
_TOKEN = re.compile(
    rf"""[\s,.\u2026\ufeff\x1a\x00]*+(?:
     (?P<RESULT>(?:{RESULT_PATTERN.pattern})(?![\d/])|(?<!\d)\*|{_LAST_STAR})
    |(?P<MOVE>{_MOVE}(?!\d|[{_DASH}xX](?![^\W\d])))
    |(?P<number>\d++(?:{_GAP}[.\u2026]|(?=\s++\d\d?{_HOP}\d)))
    |(?P<bracket>\[)
    |(?P<brace>\{{)
    |(?P<GLYPH>\$[0-9]{{1,3}}(?!\d)|[!?]{{1,2}}|\([!?]{{1,2}}\)|\*)
    |(?P<OPEN>\()
    |(?P<CLOSE>\))
    |/{_GAP}(?i:FEN){_GAP}"(?P<SETUP>[^"\n]*+)"{_GAP}/
    |(?P<remark>[%;])
    |(?P<ALGEBRAIC_MOVE>[a-h][1-8](?:[-x:]?[a-h][1-8])++)
    |(?P<PROSE>[^\W\d][^\s\d\[\]{{}}()*$]*+(?:(?!\d)|(?<=[,.;:!?]))|[-+=/#~]++(?!\w))
    |(?P<WORD>(?:(?![,;]{_MOVE})[^\s\[{{()])++)
    |(?P<end>\Z))""",
    re.VERBOSE,
)
_BROKEN_TAG = re.compile(r"\[[^\]\n]*\]?")
_REST_OF_LINE = re.compile(r"[^\n]*")
_CLAUSE = re.compile(r"[^\n;]*")
_MOVE_NEXT = re.compile(rf"[\s.]*+(?:{_MOVE}|[a-h][1-8])")
_GAME_GOES_ON = re.compile(rf"[^\d\[*]{{0,200}}+(?!0*1\b){_MOVE_NUMBER}{_MOVE}")
# PDN has ; begin a remark, but people also put it between moves. These clauses are more of the game.
_PLAY = re.compile(
    rf"""[\s,.]*+(?:$|[\[{{()*]|(?:{RESULT_PATTERN.pattern})\s*+$   # no words
        |{_MOVE_NUMBER}(?:{_MOVE}|[a-h][1-8])|[a-h][1-8][-x]
        |{_MOVE}[!?*]*+[\s,.]*+(?:$|[\d\[{{()*]))
    |.*?(?<!\d)(?:{_MOVE_NUMBER}{_MOVE}                             # words, and then play
        |{_MOVE}[!?]*+\s*+(?:\*|(?<=\s)(?:{RESULT_PATTERN.pattern}))\s*+$)""",
    re.VERBOSE,
)
_PLAIN_COMMENT = r"\{[^{}\[]*+\}"
_PLAIN_MOVE = rf"(?!1[-x]1\b)[1-9][0-9]?(?:[-x][1-9][0-9]?){{1,9}}+[!?]{{0,2}}+(?:[ \n]*+{_PLAIN_COMMENT})?+"
_PLAIN_NUMBER = r"(?:[1-9][0-9]{0,3}\.{1,3}+[ \n]*+)?+"
_PLAIN_GAME = re.compile(
    rf"""(?:{_PLAIN_COMMENT}[ \n]*+)?+{_PLAIN_NUMBER}{_PLAIN_MOVE}
    (?:[ \n]++(?!1\.[^.]){_PLAIN_NUMBER}{_PLAIN_MOVE})*+  # another move 1 may begin another game
    (?=[ \n]++(?:\*|(?:1-0|0-1|1/2-1/2)(?![\d/])|\[[A-Za-z]+\ "[^"\\\n]{{0,200}}"\]))""",
    re.VERBOSE,
)
_KINDS = {kind.name: kind for kind in Kind}
_LOOKAHEAD = MAX_COMMENT_LENGTH + 2


def tokenize(chunks: Iterable[str], plain_games: bool = False) -> Iterator[Token]:
    """Holds only a window of the text, so memory stays flat even on a file with no line ends."""
    source = iter(chunks)
    text, position, line, exhausted = "", 0, 1, False
    lead, last = "", Token(Kind.FAULT, "", 0)
    while True:
        while not exhausted and len(text) - position < 2 * _LOOKAHEAD:
            chunk = next(source, None)
            exhausted = chunk is None
            kept = max(position - 1, 0)  # one character, for the pattern's look behind
            text, position = text[kept:] + (chunk or ""), position - kept
        match = _TOKEN.match(text, position)
        assert match is not None and match.lastgroup is not None
        group = match.lastgroup
        start = match.start(group)
        line += text.count("\n", position, start)
        lead = (lead + text[position:start])[-_LONGEST_LEAD:]
        if not exhausted and len(text) - start < _LOOKAHEAD:  # a long gap used the window up
            position = start
            continue
        if group == "end":
            return
        kind, content, position = _KINDS.get(group), match[group], match.end()
        in_sentence = last.kind is Kind.PROSE and last.line == line
        if plain_games and last.kind is Kind.TAG and not lead.strip() and (plain := _plain_game(text, start)):
            last, lead, position = Token(Kind.PLAIN_GAME, plain, line, lead), "", start + len(plain)
            line += plain.count("\n")
            yield last
            continue
        if group in ("bracket", "brace"):
            kind, content, position = (_tag if group == "bracket" else _comment)(text, start)
        elif group == "remark":
            kind, content, position = _remark(text, start, begins_line=not last.line or "\n" in lead)
        elif in_sentence and _is_word(group, text, position):
            kind = Kind.PROSE
        if kind is None:
            lead += content
        else:
            last, lead = Token(kind, content, line, lead), ""
            yield last
        if group in ("bracket", "brace"):
            line += text.count("\n", start, position)


def spelt_out(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens, with a PLAIN_GAME as those that it stands for."""
    for token in tokens:
        if token.kind is Kind.PLAIN_GAME:
            yield from (each._replace(line=each.line + token.line - 1) for each in tokenize([token.text]))
        else:
            yield token


def _plain_game(text: str, start: int) -> str:
    """A long one is left to the other tokens, which hold it to the limits."""
    found = _PLAIN_GAME.match(text, start, start + _LONGEST_PLAIN_GAME)
    return found[0] if found else ""


def _is_word(group: str, text: str, end: int) -> bool:
    """Whether a number or a result is part of a sentence: "won 1-0 in 1946." between two moves."""
    if group == "number":
        return not _MOVE_NEXT.match(text, end)
    return group == "RESULT" and bool(_GAME_GOES_ON.match(text, end))


def _remark(text: str, start: int, begins_line: bool) -> tuple[Kind | None, str, int]:
    """A line that begins with % or ; is struck out. After a move, the rest of the line is its comment."""
    if text[start] == ";" and not begins_line and _play_follows(text, start + 1):
        return None, ";", start + 1
    rest = _matched(_REST_OF_LINE, text, start + 1)
    end = start + 1 + len(rest)
    return (None, "", end) if begins_line else (Kind.COMMENT, rest.strip(), end)


def _play_follows(text: str, start: int) -> bool:
    first = _matched(_CLAUSE, text, start)
    end = start + len(first)
    later = text[end : end + _CLAUSES_AHEAD].partition("\n")[0].split(";")
    return any(_PLAY.match(clause) for clause in (first, *filter(_NUMBER.search, later)))


def _matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    found = pattern.match(text, start)
    assert found is not None
    return found[0]


def _tag(text: str, start: int) -> tuple[Kind, str, int]:
    if tag := TAG_PATTERN.match(text, start):
        return Kind.TAG, tag[0], tag.end()
    broken = _matched(_BROKEN_TAG, text, start)
    return Kind.BROKEN_TAG, broken, start + len(broken)


def _comment(text: str, start: int) -> tuple[Kind, str, int]:
    """A comment left open ends at the next tag, so that it does not swallow the games after it."""
    limit = min(start + _LOOKAHEAD, len(text))
    close = text.find("}", start, limit)
    tag = TAG_PATTERN.search(text, start, limit if close < 0 else close)
    if close >= 0 and not (tag and text.find("{", tag.end(), close) >= 0):
        return Kind.COMMENT, text[start + 1 : close].strip(), close + 1
    if tag or limit == len(text):
        return Kind.FAULT, "a comment is not closed with }", tag.start() if tag else limit
    return Kind.FAULT, f"a comment is not closed within the limit of {MAX_COMMENT_LENGTH:,} characters", limit
