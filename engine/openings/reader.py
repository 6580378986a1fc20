"""Openings from users' files."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice

from ..arguments import require_path, whole_number
from ..board import Board
from ..errors import CrownheadError, SettingError, quote
from ..notation.lists import FEN_START, Entry, cells_of, entries, has_heading
from ..pdn import Game, parse_games
from ..pdn.prose import is_title, with_prose
from ..pdn.reader import games_in
from ..pdn.tokens import RESULT_PATTERN, Kind, Token, tokenize
from ..runtime.text import checked_encoding, text_chunks
from .opening import Opening

MAX_FILE_OPENINGS = 1_000_000
MAX_OPENING_PLIES = 400
_REMARK = re.compile(r"(?<!\S)#[^\n{}]*$", re.MULTILINE)
_PIECE_LIST = re.compile(r"\b[BW]K?\d\d?\b", re.IGNORECASE)  # so that a broken FEN is no title
_CELL_MARKS = re.compile(r'[",;]')
_ENDS_IN_STAR = re.compile(r"\d\*\s*$")  # which PDN would take for the mark of an only move
_SPREADSHEET_ROW = re.compile(r"\t|[,;]\S|^\D*[^\W\d][^,;]*[,;]")  # in a sentence, a space follows a comma
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MOVE_MADE_A_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d?", re.IGNORECASE)
_SLIP = re.compile(r"\w?\d[-x]\w{0,3}|\d?\w[-x]\d\d?|\d+\.+")
_DOUBT = (
    "With no move numbers, tags or terminator, each line must be an opening by itself. "
    "If this line goes on from the one above, join them, or end each opening with *"
)


def read_openings(
    path: str | os.PathLike[str], plies: int | None = None, *, encoding: str | None = None
) -> list[Opening]:
    """The openings in a file: a FEN or some moves a line, or PDN games. At most `plies` plies are taken."""
    require_path("path", path)
    plies = None if plies is None else whole_number("plies", plies)
    with open(path, "rb") as file:
        chunks = text_chunks(file, checked_encoding(encoding))
        try:
            head = next(chunks, "")
            found = (_listed if _is_list(head) else _from_pdn)(chain([head], chunks), plies)
            openings = list(islice(found, MAX_FILE_OPENINGS + 1))
        except CrownheadError as error:
            raise SettingError(f"{os.fspath(path)}: {error}") from None
    if not 0 < len(openings) <= MAX_FILE_OPENINGS:
        raise SettingError(f"{os.fspath(path)} must hold from 1 to {MAX_FILE_OPENINGS:,} openings")
    return openings


def looks_like_fen(entry: str) -> bool:
    """Whether a line of a list is meant for a FEN, though it may be a bad one."""
    return bool(FEN_START.search(entry) or _PIECE_LIST.search(entry))


def _is_list(head: str) -> bool:
    """Whether it is the end of a line that ends an opening, since PDN's own means are not in use."""
    if has_heading(head):
        return True
    text = _REMARK.sub("", head)
    if any(token.kind in (Kind.TAG, Kind.SETUP) for token in tokenize([text])):
        return False
    if _has_other_columns(head):
        return True
    tokens = list(tokenize([_CELL_MARKS.sub(" ", text)]))
    moves = (token for token in tokens if token.kind is Kind.MOVE)
    rows = {line: [move.number for move in row] for line, row in groupby(moves, lambda move: move.line)}
    lines = text.split("\n")
    if FEN_START.search(text) or (rows and all(_ENDS_IN_STAR.search(lines[line - 1]) for line in rows)):
        return True
    if any(token.kind is Kind.RESULT or "\n" in token.text for token in tokens):
        return False
    # One number before three or more plies counts the openings, not the moves.
    return all(not any(row[1:]) and (len(row) > 2 or not row[0]) for row in rows.values())


def _has_other_columns(head: str) -> bool:
    """Whether the moves stand beside other cells, and no line is numbered as going on from the one above."""
    found = False
    with suppress(SettingError):  # PDN has longer lines than a list may
        for entry in entries([head]):
            play, others = _split_cells(entry.text)
            if any(move.ply for move in _moves_in(play)[:1]) and len(_moves_in(play)) <= 2:
                return False
            if entry.text.count("{") != entry.text.count("}"):
                return False
            found = found or bool(play and others)
    return found


def _split_cells(row: str) -> tuple[str, list[str]]:
    """The cells that have only play, joined, and the others. With no such cell, the row is all one."""
    if not _SPREADSHEET_ROW.search(row) or ("{" in row and '"' not in row):
        return row, []
    cells = [cell for cell in map(str.strip, cells_of(row)) if cell]
    play = [cell for cell in cells if _is_play(cell)]
    if not _moves_in(" ".join(play)):
        play = [cell for cell in cells if _moves_in(cell)]
    return (" ".join(play), [cell for cell in cells if cell not in play]) if play else (row, [])


def _is_play(cell: str) -> bool:
    if _SLIP.fullmatch(cell) and not RESULT_PATTERN.fullmatch(cell):
        return not _MOVE_MADE_A_DATE.fullmatch(cell)
    kinds = {token.kind for token in tokenize([cell])}
    return Kind.MOVE in kinds and Kind.PROSE not in kinds


def _from_pdn(chunks: Iterable[str], plies: int | None) -> Iterator[Opening]:
    for number, game in enumerate(games_in(chunks), 1):
        if game.error and not _reaches(game, plies):
            raise game.error
        yield _opening(game, plies, f"game {number}")


def _listed(chunks: Iterable[str], plies: int | None) -> Iterator[Opening]:
    after_moves = False
    for entry in entries(chunks):
        number, is_fen = entry.line, _is_fen(entry.text)
        if is_fen and _moves_in(entry.beside):
            raise SettingError(f"line {number} has moves beside its FEN: write such an opening as PDN")
        try:
            games = [Game({"FEN": Board(entry.text).fen()})] if is_fen else _games_in(entry)
        except CrownheadError as error:
            raise SettingError(f"line {number}: {error}") from None
        for game in games:
            if game.error and not _reaches(game, plies):
                doubt = f". {_DOUBT}" if after_moves else ""
                raise SettingError(f"line {number}: {game.error.message}{doubt}")
            yield _opening(game, plies, f"line {number}")
            after_moves = not is_fen


def _is_fen(text: str) -> bool:
    """A name such as `B12` in the cell beside some moves is no broken FEN."""
    return bool(FEN_START.search(text)) or looks_like_fen(_split_cells(text)[0])


def _games_in(entry: Entry) -> list[Game]:
    """A title or a footer holds no game."""
    play, others = _split_cells(entry.text)
    for cell in (play, *others):
        if _MOVE_MADE_A_DATE.fullmatch(cell):
            raise SettingError(f"{quote(cell)} may be a move that a spreadsheet has turned into a date")
    for cell in filter(_moves_in, others):
        raise SettingError(f"{quote(cell)} may be more moves: put the heading Moves over the column to read")
    text = _CELL_MARKS.sub(" ", play)
    tokens = with_prose(list(tokenize([text])))
    has_words = any(token.kind is Kind.PROSE for token in tokens)
    return [] if has_words and is_title(tokens, terminated=True) else parse_games(text)


def _moves_in(cells: str) -> list[Token]:
    return [token for token in tokenize([_CELL_MARKS.sub(" ", cells)]) if token.kind is Kind.MOVE]


def _reaches(game: Game, plies: int | None) -> bool:
    return plies is not None and 0 < plies <= len(game.moves)


def _opening(game: Game, plies: int | None, place: str) -> Opening:
    game.moves = game.moves[:plies]
    board = game.end()
    if not board.legal_moves:
        raise SettingError(f"{place}: the game is already over")
    if len(game.moves) > MAX_OPENING_PLIES:
        raise SettingError(
            f"{place}: the game is longer than an opening's limit of {MAX_OPENING_PLIES} plies"
        )
    before_last_setup = len(game.moves) - len(board.move_stack)
    return replace(Opening.from_board(board), first_ply=game.first_ply + before_last_setup, place=place)
