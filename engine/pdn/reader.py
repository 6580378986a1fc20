"""Reading games, one at a time, from files as people really save them."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import IO

from ..arguments import refuse, require
from ..errors import FenError, quote
from ..notation.fen import STARTING_FEN, parse_fen
from ..rules.variant import Variant
from ..runtime.text import EncodingError, text_chunks
from .game import COMMENTS_LAST, Game, PdnError
from .game_types import (
    apparent_other_type,
    declared_other_type,
    is_declared_ours,
    named_variant,
    variant_tags,
)
from .numbering import fen_ply, first_ply, stray_numbers
from .plain import counts_from_one, plain_moves, read_plain
from .prose import with_prose
from .replay import Replay, as_written
from .spellings import with_known_side, with_numbered_squares, with_whole_jumps
from .splitter import GameText, split_games
from .tokens import Kind, Token, spelt_out, tokenize

_position = lru_cache(maxsize=1)(parse_fen)  # most games share theirs
_STRUCK_OUT_GAME = re.compile(r"^[ \t,]*+([;%]).*?(?:\d[-x]\d|\[\w+ \")", re.MULTILINE)
_NO_NAME = ("", "?")
_FIRST_WORD = re.compile(r"([^\s\ufeff\x1a\x00]+)")
_START = parse_fen(STARTING_FEN)


def read_games(
    source: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    encoding: str | None = None,
    variant: Variant | str | None = None,
) -> Iterator[Game]:
    """Every game in a file, given by its path or open. A bad one has an `error`, and reading goes on.

    `variant` is that of the games whose tags name none. A game that names the other is then a bad one.
    """
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield from read_games(file, encoding=encoding, variant=variant)
        return
    if not hasattr(source, "read"):
        refuse("source", source, "a path or an open file")
    yield from games_in(text_chunks(source, encoding), variant)


def games_in(chunks: Iterable[str], variant: Variant | str | None = None) -> Iterator[Game]:
    """Every game in some `text_chunks`. A file that has something but no game counts as one bad game."""
    variant = None if variant is None else Variant(variant)
    number, line = 0, 1
    try:
        chunks = iter(chunks)
        head = next(chunks, "")
        texts = split_games(tokenize(chain([head], chunks), plain_games=True))
        for number, text in enumerate(texts, start=1):
            game, line = Game(text.tags), text.line
            if fault := _refusal(text, variant):
                game.comment = as_written(list(spelt_out(text.tokens)))
            else:
                if variant and game.variant is not variant:
                    game.tags |= variant_tags(variant)
                fault = text.fault if _fill_plain(game, text) else _fill(game, text)
            if fault:
                game.error = PdnError(number, *fault)
            yield game
    except EncodingError as error:
        yield Game(error=PdnError(number + 1, line, str(error)))
        return
    if not number and (fault := _why_no_game(head)):
        yield Game(error=PdnError(1, *fault))


def parse_games(text: str) -> list[Game]:
    """Every game in a string."""
    require("text", text, str, "a string")
    return list(read_games(io.StringIO(text, newline="")))


def _why_no_game(head: str) -> tuple[int, str] | None:
    """The line and the message for a file with no game, unless it is blank."""
    if not (first := _STRUCK_OUT_GAME.search(head) or _FIRST_WORD.search(head)):
        return None
    line, word = head.count("\n", 0, first.start(1)) + 1, first[1]
    if word[0] in ";%":
        return line, f"there is no game: PDN skips every line that begins with {word[0]}"
    if word[0] == "{":
        return line, "there is no game: PDN takes the text in braces for a comment"
    return line, f"this is not PDN: it begins with {quote(word)}"


def _refusal(text: GameText, variant: Variant | None) -> tuple[int, str] | None:
    """The line and the message for a game whose tags say that it is of another kind than is wanted."""
    if other_type := declared_other_type(text.tags):
        return text.tag_lines[other_type[0]], other_type[1]
    if variant and (named := named_variant(text.tags)) not in (None, variant):
        return text.line, f"this game's variant is {named}, not {variant}: see --variant"
    return None


def _fill_plain(game: Game, text: GameText) -> bool:
    """Gives the game its moves, if they are plain and sound."""
    if [token.kind for token in text.tokens] != [Kind.PLAIN_GAME]:
        return False
    try:
        found = read_plain(text.tokens[0].text, _position(game.tags.get("FEN") or STARTING_FEN))
    except FenError:
        return False
    if found:
        _name_players(game)
        game.moves, game.comment = found
        if not counts_from_one(plain := text.tokens[0].text, len(game.moves)):
            _number(game, plain_moves(plain) if "." in plain else ())
    return bool(found)


def _number(game: Game, moves: Iterable[Token]) -> None:
    printed = [move.ply for move in moves]
    fen = game.tags.get("FEN") or STARTING_FEN
    is_numbered = any(ply is not None for ply in printed)
    game.first_ply = first_ply(printed, _position(fen) != _START) if is_numbered else fen_ply(fen)
    game.stray_numbers = stray_numbers(printed, game.first_ply)


def _name_players(game: Game) -> None:
    """Red moves first against White. Against Black, as on a toy shop's board, it moves second."""
    tags = game.tags
    if tags.keys().isdisjoint(("P1", "P2", "Red")):
        return
    is_red_second = "White" not in tags and tags.get("Black", "") not in (*_NO_NAME, tags.get("Red"))
    for seat, color in (("P1", "Black"), ("P2", "White"), ("Red", "White" if is_red_second else "Black")):
        if seat in tags and tags.get(color, "") in _NO_NAME:
            tags[color] = tags[seat]


def _fill(game: Game, text: GameText) -> tuple[int, str] | None:
    """Gives the game its moves, and returns the line and the message of its first fault."""
    text.tokens = list(spelt_out(text.tokens))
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
        _number(game, replay.main_line)
    if fault and (other_type := apparent_other_type(text.tags, text.tokens)):
        fault = fault[0], other_type
    return text.fault or fault
