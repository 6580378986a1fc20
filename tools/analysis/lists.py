"""Lists with a FEN on each line, and perhaps some of its moves."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import IO

from ...engine.arguments import refuse, require_callback, require_path
from ...engine.board import Board
from ...engine.errors import CrownheadError, SettingError, printable, quote
from ...engine.notation.fen import parse_fen
from ...engine.notation.lists import FEN_START, Entry, entries_and_faults, has_heading
from ...engine.openings.rows import has_tags, is_fen_list, looks_like_fen
from ...engine.rules.move import Move
from ...engine.runtime.text import EncodingError, text_chunks

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

# 10-14 is a range of squares as well as a move. It belongs to the FEN only after a comma or a letter.
_FEN = re.compile(
    r"""[^:]*:[^:]*:\s*[BW]\s*
    (?:[^\s;"|] | (?<=[,:K-])\s+ | \s+(?=[,:-] | K\s*\d | \d+(?:,|\.?\s*$|\s(?!\s*[-x]))))*""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = "[-x:\u00d7\u2013]"
_MOVE = re.compile(rf"([1-9]\d?|0\d)(?:{_SIGN}(?:[1-9]\d?|0\d))+(?=!*\.?$)", re.IGNORECASE)
_SPACED_SIGN = re.compile(rf"(?<=\d) ?({_SIGN}) ?(?=\d)")
# A move, or a slip in typing one, but no result, year or date
_MENTIONS_A_MOVE = re.compile(
    r"(?<![\w/-])\d\d?[-x\u2013](?<!\b0.)(?!0\b)\w{1,3}(?![\w/]|-\d{4})", re.IGNORECASE
)
_CELL_BORDER = re.compile(r'[\t;"|]')
_RULED = "-=_*~` "  # a line of these only parts the others
_JOINING_WORDS = ("bm", "or", "/")


@dataclass(frozen=True, slots=True)
class ListedPosition:
    """A line of a list. A bad one has an `error`, and whatever stood in the place of its `fen`."""

    line: int
    fen: str
    beside: str = ""
    """The rest of the line, with tabs between a spreadsheet's cells."""
    error: str | None = None


def read_positions(
    source: Source, *, encoding: str | None = None, warn: Callable[[str], None] | None = None
) -> Iterator[ListedPosition]:
    """Each line of a file, given by its path or open, as soon as it comes. `warn` is told of titles."""
    require_callback("warn", warn)
    chunks = chunks_of(source, encoding)
    head = next(chunks, "")
    if has_tags(head) and not has_heading(head):
        raise SettingError("this is PDN, and not a list of FENs")
    yield from positions_in(chain([head], chunks), warn)


def chunks_of(source: Source, encoding: str | None) -> Iterator[str]:
    if isinstance(source, str | os.PathLike):
        require_path("source", source)
        with open(source, "rb") as file:
            yield from text_chunks(file, encoding)
    elif hasattr(source, "read"):
        yield from text_chunks(source, encoding)
    else:
        refuse("source", source, "a path or an open file")


def names_a_list(source: str, encoding: str | None) -> bool:
    """Whether a command's POSITION is a file of FENs."""
    try:
        return os.path.isfile(source) and is_fen_list(next(chunks_of(source, encoding), ""))
    except EncodingError:
        return False  # reading it as PDN reports that


def positions_in(chunks: Iterable[str], warn: Callable[[str], None] | None) -> Iterator[ListedPosition]:
    """Words above the first FEN are a title. Below it they are a bad line."""
    has_begun = False
    for entry in entries_and_faults(chunks):
        if not (entry.fault or entry.text.strip(_RULED)):
            continue
        if has_begun or entry.fault or entry.is_data or looks_like_fen(entry.text):
            has_begun = True
            yield _listed(entry)
        elif warn:
            warn(f"Line {entry.line} has no FEN, and is taken for a title: {quote(entry.text)}")


def moves_and_name(board: Board, text: str) -> tuple[tuple[Move, ...], str]:
    """The moves with which any cell begins, each legal on the board, and the other words."""
    moves, others = [], []
    for cell in _CELL_BORDER.split(text):
        words = _SPACED_SIGN.sub(r"\1", cell).replace(",", " ").split()
        leading = list(takewhile(lambda word: word.lower() in _JOINING_WORDS or _MOVE.match(word), words))
        moves += [board.parse_move(move[0]) for word in leading if (move := _MOVE.match(word))]
        others += words[len(leading) :]
    name = " ".join(others)
    if _MENTIONS_A_MOVE.search(name) or FEN_START.search(name):
        raise SettingError(f"{quote(name)} is not a list of this position's moves: put a remark after #")
    return tuple(dict.fromkeys(moves)), printable(name)


def _listed(entry: Entry) -> ListedPosition:
    if entry.fault:
        return ListedPosition(entry.line, entry.text, error=f"it {entry.fault}")
    start = FEN_START.search(entry.text)
    found = _FEN.match(entry.text, start.start()) if start else None
    before, fen, after = entry.text.partition(found[0]) if found else ("", entry.text, "")
    try:
        parse_fen(fen)
        if after.startswith(" "):  # moves that were meant to be played must not go unnoticed
            moves_and_name(Board(fen), _CELL_BORDER.split(after)[0])
    except CrownheadError as error:
        return ListedPosition(entry.line, fen, error=str(error))
    return ListedPosition(entry.line, fen, "\t".join((before, after, entry.beside)).strip())
