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


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int


_QUOTES = '"\u201c\u201d'
_DASH = "\\-\u2010-\u2015\u2212"
_GAP = r"[^\S\n]{0,3}"
_HOP = rf"{_GAP}[{_DASH}xX\u00d7:]{_GAP}"
_HALF = r"(?:1/2|\u00bd|0\.5)"
RESULT_PATTERN = re.compile(rf"1{_HOP}[01]|0{_HOP}[012]|2{_HOP}0|{_HALF}(?:{_HOP}{_HALF})?")
TAG_PATTERN = re.compile(
    rf"""\[{_GAP}([^\W\d][\w-]*+)\s*+[{_QUOTES}]
    ((?:[^"\\\n]|\\.){{0,{MAX_TAG_LENGTH}}}+(?="[^\S\n]*\])  # as the standard has it
    |[^\n\[]{{0,{MAX_TAG_LENGTH}}}?)                          # or with quotes and backslashes left bare
    [{_QUOTES}][^\S\n]*\]""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""[\s,.\u2026\ufeff\x1a\x00]*+(?:
     (?P<RESULT>(?:{RESULT_PATTERN.pattern})(?![\d/])|(?<!\d)\*|\*(?=\s*+(?:\[|\Z)))
    |(?P<MOVE>[0-9]{{1,2}}(?:{_HOP}[0-9]{{1,2}}){{1,20}}+(?!\d|[{_DASH}xX](?![^\W\d])))
    |(?P<number>\d++(?:{_GAP}[.\u2026]|(?=\s++\d\d?{_HOP}\d)))
    |(?P<bracket>\[)
    |(?P<brace>\{{)
    |(?P<GLYPH>\$[0-9]{{1,3}}(?!\d)|[!?]{{1,2}}|\([!?]{{1,2}}\)|\*)
    |(?P<OPEN>\()
    |(?P<CLOSE>\))
    |/{_GAP}(?i:FEN){_GAP}"(?P<SETUP>[^"\n]*+)"{_GAP}/
    |(?P<line_comment>[%;][^\n]*+)
    |(?P<ALGEBRAIC_MOVE>[a-h][1-8](?:[-x:]?[a-h][1-8])++)
    |(?P<PROSE>[^\W\d][^\s\d\[\]{{}}()*$]*+(?!\d)|[-+=/#~]++(?!\w))
    |(?P<WORD>[^\s\[{{()]++)
    |(?P<end>\Z))""",
    re.VERBOSE,
)
_BROKEN_TAG = re.compile(r"\[[^\]\n]*\]?")
_KINDS = {kind.name: kind for kind in Kind}
_LOOKAHEAD = MAX_COMMENT_LENGTH + 2


def tokenize(chunks: Iterable[str]) -> Iterator[Token]:
    """Holds only a window of the text, so memory stays flat even on a file with no line ends."""
    source = iter(chunks)
    text, position, line, exhausted = "", 0, 1, False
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
        if not exhausted and len(text) - start < _LOOKAHEAD:  # a long gap used the window up
            position = start
            continue
        if group == "end":
            return
        position = match.end()
        if group in _KINDS:
            yield Token(_KINDS[group], match[group], line)
        elif group in ("bracket", "brace"):
            kind, content, position = (_tag if group == "bracket" else _comment)(text, start)
            yield Token(kind, content, line)
            line += text.count("\n", start, position)


def _tag(text: str, start: int) -> tuple[Kind, str, int]:
    if tag := TAG_PATTERN.match(text, start):
        return Kind.TAG, tag[0], tag.end()
    broken = _BROKEN_TAG.match(text, start)
    assert broken is not None
    return Kind.BROKEN_TAG, broken[0], broken.end()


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
