"""Reading games, one at a time, from files as people really save them."""

import io
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO

from ..arguments import refuse, require
from ..errors import FenError
from ..notation.fen import STARTING_FEN, parse_fen
from ..runtime.text import EncodingError, text_chunks
from .game import COMMENTS_LAST, Game, PdnError
from .game_types import apparent_other_type, declared_other_type, is_declared_ours
from .numbering import first_ply
from .plain import plain_moves, read_plain
from .prose import with_prose
from .replay import Replay, as_written
from .spellings import with_known_side, with_numbered_squares, with_whole_jumps
from .splitter import GameText, split_games
from .tokens import Kind, spelt_out, tokenize

_position = lru_cache(maxsize=1)(parse_fen)  # most games share theirs
_START = parse_fen(STARTING_FEN)


def read_games(
    source: str | os.PathLike[str] | IO[bytes] | IO[str], *, encoding: str | None = None
) -> Iterator[Game]:
    """Every game in a file, given by its path or open. A bad one has an `error`, and reading goes on."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield from read_games(file, encoding=encoding)
        return
    if not hasattr(source, "read"):
        refuse("source", source, "a path or an open file")
    yield from games_in(text_chunks(source, encoding))


def games_in(chunks: Iterable[str]) -> Iterator[Game]:
    """Every game in some `text_chunks`. Bytes that are not text count as one bad game."""
    number, line = 0, 1
    try:
        for number, text in enumerate(split_games(tokenize(chunks, plain_games=True)), start=1):
            game, line = Game(text.tags), text.line
            if fault := text.fault if _fill_plain(game, text) else _fill(game, text):
                game.error = PdnError(number, *fault)
            yield game
    except EncodingError as error:
        yield Game(error=PdnError(number + 1, line, str(error)))


def parse_games(text: str) -> list[Game]:
    """Every game in a string."""
    require("text", text, str, "a string")
    return list(read_games(io.StringIO(text, newline="")))


def _fill_plain(game: Game, text: GameText) -> bool:
    """Gives the game its moves, if they are plain and sound."""
    if [token.kind for token in text.tokens] != [Kind.PLAIN_GAME] or declared_other_type(text.tags):
        return False
    try:
        found = read_plain(text.tokens[0].text, _position(game.tags.get("FEN") or STARTING_FEN))
    except FenError:
        return False
    if found:
        _name_players(game)
        game.moves, game.comment = found
        if (is_set_up := _is_set_up(game)) or not text.tokens[0].text.startswith("1. "):
            game.first_ply = first_ply((move.ply for move in plain_moves(text.tokens[0].text)), is_set_up)
    return bool(found)


def _is_set_up(game: Game) -> bool:
    return bool(fen := game.tags.get("FEN")) and _position(fen) != _START


def _name_players(game: Game) -> None:
    for seat, color in (("P1", "Black"), ("P2", "White"), ("Red", "Black")):
        if seat in game.tags:
            game.tags.setdefault(color, game.tags[seat])


def _fill(game: Game, text: GameText) -> tuple[int, str] | None:
    """Gives the game its moves, and returns the line and the message of its first fault."""
    text.tokens = list(spelt_out(text.tokens))
    if refusal := declared_other_type(text.tags):
        game.comment = as_written(text.tokens)
        return text.tag_lines[refusal[0]], refusal[1]
    fault: tuple[int, str] | None
    tokens = with_numbered_squares(text.tokens) if is_declared_ours(text.tags) else text.tokens
    tokens = with_whole_jumps(with_prose(tokens))
    _name_players(game)
    try:
        if "FEN" in game.tags:
            game.tags["FEN"] = with_known_side(game.tags["FEN"], tokens)
        board = game.start()
    except FenError as error:
        game.comment, fault = as_written(text.tokens), (text.tag_lines["FEN"], str(error))
    else:
        replay = Replay(tokens, comments_last=COMMENTS_LAST in game.tags.items())
        game.moves, game.comment = replay.read_line(board)
        fault = replay.fault
        if game.moves:
            first = game.moves[0]
            game.comment, first.comment_before = first.comment_before, ""
            if first.setup:
                game.tags["FEN"], first.setup = first.setup, None
            game.first_ply = first_ply((move.ply for move in replay.main_line), _is_set_up(game))
    if fault and (other_type := apparent_other_type(text.tags, text.tokens)):
        fault = fault[0], other_type
    return text.fault or fault
