"""Openings from users' files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from ..arguments import require_path, whole_number
from ..board import Board
from ..errors import CrownheadError, SettingError
from ..notation.lists import entries
from ..pdn import Game
from ..pdn.numbering import fen_ply
from ..pdn.reader import games_in
from ..rules.variant import Variant
from ..runtime.text import checked_encoding, text_chunks
from .opening import Opening
from .rows import games_in_row, is_list, looks_like_fen, moves_in

MAX_FILE_OPENINGS = 1_000_000
MAX_OPENING_PLIES = 400
_DOUBT = (
    "With no move numbers, tags or terminator, each line must be an opening by itself. "
    "If this line goes on from the one above, join them, or end each opening with *"
)


def read_openings(
    path: str | os.PathLike[str],
    plies: int | None = None,
    *,
    encoding: str | None = None,
    variant: Variant | str | None = None,
) -> list[Opening]:
    """The openings in a file: a FEN or some moves a line, or PDN games. At most `plies` plies are taken.

    With a `variant`, a game that names the other is refused.
    """
    require_path("path", path)
    plies = None if plies is None else whole_number("plies", plies)
    with open(path, "rb") as file:
        chunks = text_chunks(file, checked_encoding(encoding))
        try:
            head = next(chunks, "")
            text = chain([head], chunks)
            found = _listed(text, plies) if is_list(head) else _from_pdn(games_in(text, variant), plies)
            openings = list(islice(found, MAX_FILE_OPENINGS + 1))
        except CrownheadError as error:
            raise SettingError(f"{os.fspath(path)}: {error}") from None
    if not 0 < len(openings) <= MAX_FILE_OPENINGS:
        amount = "too many openings" if openings else "no moves or FEN"
        raise SettingError(f"{os.fspath(path)} has {amount}: it must hold from 1 to {MAX_FILE_OPENINGS:,}")
    return openings


def _from_pdn(games: Iterable[Game], plies: int | None) -> Iterator[Opening]:
    for number, game in enumerate(games, 1):
        if game.error and not _reaches(game, plies):
            raise game.error
        yield _opening(game, plies, f"game {number}")


def _listed(chunks: Iterable[str], plies: int | None) -> Iterator[Opening]:
    after_moves = False
    for entry in entries(chunks):
        number, is_fen = entry.line, looks_like_fen(entry.text)
        if is_fen and entry.beside.strip() and moves_in(entry.beside):
            raise SettingError(f"line {number} has moves beside its FEN: write such an opening as PDN")
        try:
            games = [_game_at(entry.text)] if is_fen else games_in_row(entry)
        except CrownheadError as error:
            raise SettingError(f"line {number}: {error}") from None
        for game in games:
            if game.error and not _reaches(game, plies):
                doubt = f". {_DOUBT}" if after_moves else ""
                raise SettingError(f"line {number}: {game.error.message}{doubt}")
            yield _opening(game, plies, f"line {number}")
            after_moves = not is_fen


def _game_at(fen: str) -> Game:
    return Game({"FEN": Board(fen).fen()}, first_ply=fen_ply(fen))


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
