"""Files with a position or an opening on each line, as editors and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..errors import QUOTED_LENGTH, SettingError

MAX_LINE_LENGTH = 10_000
FEN_START = re.compile(r"\b[BW]\s{0,3}:\s{0,3}[BW](?=[\s\dK:,]|$)", re.IGNORECASE)

_PADDING = " \t\xa0\ufeff\x1a\x00,;"
_MOVE = r"(?<![\d/-])0?[1-9]\d?\s?[-x\u2010-\u2015\u2212\u00d7]\s?0?[1-9]\d?(?![\d/])"  # no result or year
_PLAY = re.compile(f"{FEN_START.pattern}|{_MOVE}", re.IGNORECASE)
# The sign in "Problem #4", or in a first cell such as "#" or "#4", starts no remark.
_REMARK_LINE = re.compile(r"""[\s"]*#(?!\s?\d+(?:\s[^\W\d][^,;\t]*)?"?[,;\t]|"?[,;\t]"?[^\W\d])""")
_REMARK = re.compile(r"(?<=[^\"])#(?!\d).*")
_CELL = re.compile(r'"[^"]*"|[^\t;"]+')
_QUOTED = r'"(?:[^"]|"")*+'
_OPEN_CELL = re.compile(rf'(?:(?:{_QUOTED}"|[^",;\t][^,;\t]*+)?+[,;\t])*+{_QUOTED}')
_SURE_NAMES = ("fen", "fens", "moves")
_COLUMN_NAMES = ("fen", "fens", "position", "positions", "moves", "opening", "openings")  # the first prevails


class Entry(NamedTuple):
    line: int
    text: str
    """The cell that a heading names, or else the cell with a FEN, or else the whole line."""
    beside: str
    """The other cells, unless a heading says that they hold something else."""
    is_data: bool = False
    """It has figures, and stands under a heading among other cells, so it is no title or footer."""
    fault: str = ""
    """Why the line cannot be read, in words that follow its number."""


class _Heading(NamedTuple):
    delimiter: str
    names: list[str]

    def read(self, number: int, line: str) -> Entry | None:
        """None if the line does not follow the heading."""
        cells = cells_of(line, self.delimiter)
        found = {n: self._under(n, cells) for n in _COLUMN_NAMES if n in self.names[: len(cells)]}
        texts = [text for text in found.values() if _PLAY.search(text)]
        texts = texts or [text for name, text in found.items() if name in _SURE_NAMES]
        if not texts:
            return None
        if self.names[-1] not in (*_COLUMN_NAMES, "") and any(cells[len(self.names) :]):
            if FEN_START.search(line) and self.delimiter == "," and "," not in texts[0]:
                return Entry(number, line, "", fault="has more cells than the heading: put the FEN in quotes")
            return None
        is_data = sum(map(bool, cells)) > 1 and any(map(str.isdigit, texts[0]))
        return Entry(number, _fen_cell(texts[0]), " ".join(texts[1:]), is_data)

    def _under(self, name: str, cells: list[str]) -> str:
        """A column's cell, with those after it that have no heading of their own."""
        start = self.names.index(name)
        end = next((place for place, later in enumerate(self.names) if later and place > start), None)
        return self.delimiter.join(cells[start:end]).partition("#")[0].strip(_PADDING)


def entries(chunks: Iterable[str]) -> Iterator[Entry]:
    """Each line that says something, as soon as it is whole. A `#` starts a remark."""
    for entry in entries_and_faults(chunks):
        if entry.fault:
            raise SettingError(f"line {entry.line} {entry.fault}")
        yield entry


def entries_and_faults(chunks: Iterable[str]) -> Iterator[Entry]:
    """The same, for a reader that goes on after a line that has a `fault`."""
    heading = None
    for number, line, fault in _rows(enumerate(_lines(chunks), 1)):
        if fault:
            yield Entry(number, line[:QUOTED_LENGTH], "", fault=fault)
            continue
        if not line.strip(_PADDING + '"') or line.strip(_PADDING + '"').lower() == "sep=":
            continue
        if named := _heading_in(line, heading):
            heading = named
        elif (entry := (heading and heading.read(number, line)) or _unheaded(number, line)).text:
            yield entry


def has_heading(head: str) -> bool:
    """Whether a text begins as a spreadsheet does, with a heading before any tag, move or FEN."""
    heading = None
    for line in head.split("\n"):
        if _REMARK_LINE.match(line):
            continue
        if _PLAY.search(line) or re.match(r"\s*[\[{]", line):
            return bool(heading and sum(map(bool, heading.names)) > 1 and heading.delimiter in line)
        heading = _heading_in(line, heading) or heading
    return False


def _rows(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """The lines but for remarks, with their numbers and faults. A quoted cell may run over several."""
    lines = iter(lines)
    read_ahead: deque[tuple[int, str]] = deque()
    while numbered := read_ahead.popleft() if read_ahead else next(lines, None):
        number, row = numbered[0], numbered[1].lstrip("\ufeff")
        if len(numbered[1]) > MAX_LINE_LENGTH and "#" not in row:
            yield number, row, f"is over {MAX_LINE_LENGTH:,} characters long"
        elif not _REMARK_LINE.match(row.lstrip(_PADDING)):
            further = []
            while _has_open_quote(row) and len(row) <= MAX_LINE_LENGTH:
                if not (following := read_ahead.popleft() if read_ahead else next(lines, None)):
                    break
                further.append(following)
                row += f"\n{following[1]}"
            if _has_open_quote(row):
                read_ahead.extendleft(reversed(further))
                yield number, numbered[1], "opens a quote that is never closed"
            else:
                yield number, row.replace("\n", " "), ""


def _has_open_quote(row: str) -> bool:
    return bool('"' in row and _OPEN_CELL.fullmatch(row) and " # " not in row.partition('"')[0])


def _lines(chunks: Iterable[str]) -> Iterator[str]:
    """One that is too long is cut just past the limit, and given at once, as it may never end."""
    unfinished, is_given = "", False
    for chunk in chain(chunks, ["\n"]):
        *lines, unfinished = (unfinished + chunk).split("\n")
        yield from (line[: MAX_LINE_LENGTH + 1] for line in lines[is_given:])
        is_given = is_given and not lines
        if len(unfinished) > MAX_LINE_LENGTH:
            if not is_given:
                yield unfinished[: MAX_LINE_LENGTH + 1]
            unfinished, is_given = "", True


def _unheaded(number: int, line: str) -> Entry:
    row = _REMARK.sub("", line.strip(_PADDING))
    text = _fen_cell(row)
    if play := _PLAY.search(text):
        text = text[: play.start()] + text[play.start() :].partition("#")[0]
    return Entry(number, text.strip(_PADDING), row.replace(text, " "))


def _fen_cell(row: str) -> str:
    """The FEN among a spreadsheet's cells, or else the whole row."""
    cells: list[str] = [cell for cell in _CELL.findall(row) if FEN_START.match(cell.strip('" '))]
    if len(cells) != 1:
        return row
    # A FEN with no comma may have been split at its commas, and then the next cells are more of it.
    return cells[0] if "," in cells[0] or cells[0][0] == '"' else row[row.index(cells[0]) :]


def _heading_in(line: str, earlier: _Heading | None) -> _Heading | None:
    """Below a heading, a row with no play that says "opening" or "position" in some cell is no new one."""
    if _PLAY.search(line):
        return None
    delimiter = max("\t;,", key=line.count)
    names = [name.strip(_PADDING + ":").lower() for name in cells_of(line, delimiter)]
    is_typed = f"{delimiter} " in line
    if is_typed and names[0] in _COLUMN_NAMES and " " in "".join(names[1:2]):  # "Openings, by A. Smith"
        return None
    if not is_typed and sum(map(bool, names)) > 1 and "fen" not in names:  # "Start FEN"
        names = ["fen" if "fen" in re.split(r"[\W_]", name) else name for name in names]
    wanted = _SURE_NAMES if earlier and any(name in earlier.names for name in _SURE_NAMES) else _COLUMN_NAMES
    return _Heading(delimiter, names) if any(name in names for name in wanted) else None


def cells_of(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
