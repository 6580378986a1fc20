"""Telling a list of openings from PDN, and a row's moves from the other cells of a spreadsheet."""

import re
from contextlib import suppress
from itertools import groupby, pairwise

from ..errors import SettingError, quote
from ..notation.lists import FEN_START, Entry, cells_of, entries, has_heading
from ..pdn import Game, parse_games
from ..pdn.prose import is_title, with_prose
from ..pdn.tokens import RESULT_PATTERN, Kind, Token, tokenize

_REMARK = re.compile(r"(?<!\S)#[^\n{}]*$", re.MULTILINE)
_COMMENT = re.compile(r"\{[^{}]*\}")
_PIECE_LIST = re.compile(r"\b[BW]K?\d\d?\b", re.IGNORECASE)  # so that a broken FEN is no title
_CELL_MARKS = re.compile(r'[",;]')
_ENDS_IN_STAR = re.compile(r"\d\*\s*$")  # which PDN would take for the mark of an only move
_CELL_BORDER = re.compile(r"\t|[,;]\S")  # in a sentence, a space follows a comma
_NAME_FIRST = re.compile(r"[\W\d]*+\w[^,;]*+[,;]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MOVE_MADE_A_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d?", re.IGNORECASE)
_SLIP_OR_NUMBER = re.compile(r"\w?\d[-x]\w{0,3}|\d?\w[-x]\d\d?|\d+\.+")


def is_list(head: str) -> bool:
    """Whether it is the end of a line that ends an opening, since PDN's own means are not in use."""
    if has_heading(head):
        return True
    text = _REMARK.sub("", head)
    if has_tags(text):
        return False
    if FEN_START.search(text) or _has_other_columns(head):
        return True
    tokens = _tokens(text)
    moves = (token for token in tokens if token.kind is Kind.MOVE)
    rows = {line: [move.number for move in row] for line, row in groupby(moves, lambda move: move.line)}
    lines = text.split("\n")
    if rows and all(_ENDS_IN_STAR.search(lines[line - 1]) for line in rows):
        return True
    ends_a_game = (
        token.kind is Kind.RESULT and (before.kind is not Kind.PROSE or token.lead)  # a name may have a star
        for before, token in pairwise(tokens)
    )
    if any(ends_a_game) or any("\n" in token.text for token in tokens):
        return False
    # One number before three or more plies counts the openings, not the moves.
    return all(not any(row[1:]) and (len(row) > 2 or not row[0]) for row in rows.values())


def is_fen_list(head: str) -> bool:
    """Whether a text that may be PDN begins as a list of FENs."""
    return bool(FEN_START.search(_COMMENT.sub("", head))) and (has_heading(head) or not has_tags(head))


def has_tags(text: str) -> bool:
    is_possible = "[" in text or "/" in text  # which spares a plain list the tokenizer
    return is_possible and any(token.kind in (Kind.TAG, Kind.SETUP) for token in tokenize([text]))


def looks_like_fen(text: str) -> bool:
    """Whether a line of a list is meant for a FEN, though it may be a bad one."""
    return bool(FEN_START.search(text) or _PIECE_LIST.search(_split_cells(text)[0]))


def games_in_row(entry: Entry) -> list[Game]:
    """A title or a footer holds no game."""
    play, others = _split_cells(entry.text)
    if date := next(filter(_MOVE_MADE_A_DATE.fullmatch, (play, *others)), None):
        raise SettingError(f"{quote(date)} may be a move that a spreadsheet has turned into a date")
    if cell := next(filter(moves_in, others), None):
        raise SettingError(f"{quote(cell)} may be more moves: put the heading Moves over the column to read")
    return [] if not entry.is_data and _is_title(play) else parse_games(_CELL_MARKS.sub(" ", play))


def moves_in(text: str) -> list[Token]:
    return [token for token in _tokens(text) if token.kind is Kind.MOVE]


def _has_other_columns(head: str) -> bool:
    """Whether moves stand beside other cells, and no line goes on from the one above."""
    found = False
    with suppress(SettingError):  # PDN has longer lines than a list may
        for entry in entries([head]):
            play, others = _split_cells(entry.text)
            if _goes_on(moves_in(play)) or play.count("{") != play.count("}"):
                return False
            found = found or bool(others)
    return found


def _goes_on(moves: list[Token]) -> bool:
    """Whether a row's numbers begin after move 1, and count its moves and not the openings."""
    starts = [move.ply - index for index, move in enumerate(moves) if move.ply is not None]
    counts_openings = len(starts) == 1 and len(moves) > 2 and moves[0].ply is not None
    return bool(starts) and starts[0] > 0 and not counts_openings


def _split_cells(row: str) -> tuple[str, list[str]]:
    """The cells with the moves, joined, and the others. With no such cell, the row is all one."""
    has_cells = _CELL_BORDER.search(row) or (_NAME_FIRST.match(row) and not _is_title(row))
    if not has_cells or re.search(r"\{[^}]*[,;\t]", row):
        return row, []
    for delimiter in "\t;,":
        cells = [cell for cell in map(str.strip, cells_of(row, delimiter)) if cell]
        play = [cell for cell in cells if _is_play(cell)]
        if len(cells) > 1 and moves_in(" ".join(play)):
            return " ".join(play), [cell for cell in cells if cell not in play]
    return row, []


def _is_play(cell: str) -> bool:
    if _SLIP_OR_NUMBER.fullmatch(cell) and not RESULT_PATTERN.fullmatch(cell):
        return not _MOVE_MADE_A_DATE.fullmatch(cell)
    kinds = {token.kind for token in _tokens(cell)}
    return Kind.MOVE in kinds and kinds.isdisjoint((Kind.PROSE, Kind.WORD))


def _is_title(text: str) -> bool:
    tokens = with_prose(_tokens(text))
    return any(token.kind is Kind.PROSE for token in tokens) and is_title(tokens, terminated=True)


def _tokens(text: str) -> list[Token]:
    return list(tokenize([_CELL_MARKS.sub(" ", text)]))
