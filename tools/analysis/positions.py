"""A position as people name it: by a FEN, by its moves, or by a game and a move number."""

import os
import re
from dataclasses import replace

from ...engine.arguments import require, whole_number
from ...engine.board import Board
from ...engine.errors import AmbiguousMoveError, IllegalMoveError, SettingError, quote
from ...engine.notation.fen import STARTING_FEN
from ...engine.notation.lists import FEN_START
from ...engine.pdn import Game, read_games
from ...engine.pdn.numbering import fen_ply
from ...engine.rules.variant import Variant, require_variant

MAX_GAME = 1_000_000_000
END = "end"

_MOVE_NUMBER = re.compile(r"([1-9][0-9]{0,5})\s*(?:\.|(\.\.\.?|\u2026))?")
# What stands between the moves of a line that was copied from a book or a game file.
_NOT_A_MOVE = re.compile(r"(?<![^\s,;])[0-9]+[.\u2026]+|(?<!\S)(?:1-0|0-1|1/2-1/2)\s*$|[\s,;.\u2026!?*]")
_FILE_NAME = re.compile(r".*(?:\.[a-z]{3}|[/\\][^0-9]+)", re.IGNORECASE)


def read_position(
    source: str | os.PathLike[str] | Game = STARTING_FEN,
    *,
    game: int | None = None,
    move: int | str | None = None,
    moves: str = "",
    encoding: str | None = None,
    variant: Variant | str | None = None,
) -> Board:
    """A board with its history. `source` is a FEN, moves from the start, a PDN file or a `Game`.

    `game` counts from 1. `move` is `10` for the position before the game's own `10.`, `"10..."` for the one
    before the reply, or `"end"`. With none, a game gives its set-up position, or else its end. `moves`
    follow. `variant` is as for `read_games`.
    """
    return numbered_position(source, game, move, moves, encoding, variant)[0]


def numbered_position(
    source: str | os.PathLike[str] | Game,
    game: int | None,
    move: int | str | None,
    moves: str,
    encoding: str | None,
    variant: Variant | str | None,
) -> tuple[Board, int]:
    """The board of `read_position`, and the `first_ply` of a game that begins where its history does."""
    first_ply = 0
    require("source", source, str | os.PathLike | Game, "a FEN, moves, a path or a Game")
    require("moves", moves, str, "text such as 11-15 23-19")
    if isinstance(source, Game):
        require_variant("the game", source.variant, Variant(variant or source.variant))
        board, first_ply = _position_in(source, move)
    elif isinstance(source, os.PathLike) or _names_a_file(source):
        board, first_ply = _position_in(_game_in(source, game, encoding, variant), move)
    elif game is not None or move is not None:
        raise SettingError(f"a game or a move number needs a PDN file, and there is no file {quote(source)}")
    elif source.lstrip()[:1].isdigit() and not FEN_START.search(source):
        board = with_moves(Board(variant=variant or Variant.ENGLISH), source)
    else:
        board, first_ply = Board(source, variant=variant or Variant.ENGLISH), fen_ply(source)
    return with_moves(board, moves), first_ply


def _names_a_file(text: str) -> bool:
    return os.path.isfile(text) or (text.isprintable() and bool(_FILE_NAME.fullmatch(text)))


def with_moves(board: Board, text: str) -> Board:
    for played, word in enumerate(_NOT_A_MOVE.sub(" ", text).split()):
        try:
            board.push(word)
        except (IllegalMoveError, AmbiguousMoveError) as error:
            if not played:
                raise
            raise type(error)(f"after {board.move_stack[-1]}, {error}") from None
    return board


def _game_in(
    path: str | os.PathLike[str], number: int | None, encoding: str | None, variant: Variant | str | None
) -> Game:
    if number is not None and not 1 <= (number := whole_number("game", number)) <= MAX_GAME:
        raise SettingError(f"game must be from 1 to {MAX_GAME:,}, not {number}")
    count, last = 0, Game()
    for count, last in enumerate(read_games(path, encoding=encoding, variant=variant), 1):
        if count == number:
            return last
        if number is None and count > 1:
            raise SettingError(f"{os.fspath(path)} has several games: say which one, as in --game 1")
    if number is None and count:
        return last
    if last.error and not (last.tags or last.moves):  # the fault is the file's
        raise last.error
    raise SettingError(f"{os.fspath(path)} has no game{'s' if number is None else f' {number}'}")


def _position_in(game: Game, move: int | str | None) -> tuple[Board, int]:
    plies = _plies_before(move, game)
    if game.error and (plies is None or plies > len(game.moves) or not game.moves):
        raise game.error
    if plies is None:
        plies = len(game.moves)
    if plies < 0:
        raise SettingError(f"there is no move {move}, as the game begins at move {game.move_number(1)}")
    if plies > len(game.moves):
        last = len(game.moves)
        extent = f"ends with {game.move_number(last)} {game.moves[-1].move}" if last else "has no moves"
        raise SettingError(f"there is no move {move}, as the game {extent}")
    if plies < len(game.moves) and (setup := game.moves[plies].setup):
        board = Board(setup, draw_rules=game.draw_rules, variant=game.variant)
    else:
        board = replace(game, moves=game.moves[:plies]).end()
    return board, game.first_ply + plies - len(board.move_stack)


def _plies_before(move: int | str | None, game: Game) -> int | None:
    """None for the end of the game."""
    if move is None:
        return 0 if game.start().fen() != STARTING_FEN else None
    text = (move if isinstance(move, str) else str(whole_number("move", move))).strip()
    if text.lower() == END:
        return None
    if not (found := _MOVE_NUMBER.fullmatch(text)):
        raise SettingError(f"{quote(text)} is not a move number: write 10, or 10... for the reply, or {END}")
    number, is_reply = int(found[1]), bool(found[2])
    plies = game.stray_numbers.get(number, 2 * (number - 1) - game.first_ply) + is_reply
    return 0 if plies == -1 and not is_reply else plies  # a game that begins at 40... begins at move 40
