"""Problems from users' files."""

import io
import os
from collections.abc import Iterator
from typing import IO

from ....engine.arguments import refuse, require_path
from ....engine.errors import FenError, SettingError
from ....engine.notation.fen import STARTING_FEN, format_fen, parse_fen
from ....engine.notation.lists import entries
from ....engine.openings.rows import is_fen_list, looks_like_fen
from ....engine.pdn import Game, PdnError
from ....engine.pdn.game_types import variant_tags
from ....engine.pdn.reader import games_in
from ....engine.rules.variant import Variant
from ....engine.runtime.text import EncodingError, text_chunks

MAX_FILE_BYTES = 100_000_000


def read_problems(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    encoding: str | None = None,
    variant: Variant | str | None = None,
) -> Iterator[Game]:
    """The games of a PDN file, or one with no moves for each line of a list of FENs.

    As in `read_games`, a bad one has an `error`, and reading goes on. `variant` is as there too.
    """
    if isinstance(source, str | os.PathLike):
        require_path("source", source)
        with open(source, "rb") as file:
            yield from read_problems(file, encoding=encoding, variant=variant)
        return
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        refuse("source", source, "a path or an open binary file")
    contents = source.read(MAX_FILE_BYTES + 1)
    if len(contents) > MAX_FILE_BYTES:
        raise SettingError(f"a file of problems may have at most {MAX_FILE_BYTES // 10**6} MB")
    try:
        chunks = list(text_chunks(io.BytesIO(contents), encoding))
    except EncodingError as error:
        yield Game(error=PdnError(1, 1, str(error)))
        return
    if not (chunks and is_fen_list(chunks[0])):
        yield from games_in(chunks, variant)
        return
    rows = (entry for entry in entries(chunks) if entry.is_data or looks_like_fen(entry.text))
    for number, entry in enumerate(rows, 1):
        yield problem_at(entry.text, number, entry.line, variant)


def is_set_up(game: Game) -> bool:
    """Whether a good game is a position, or play from one, and not a game from the start."""
    return bool(game.tags.get("FEN")) and not (game.moves and game.start().fen() == STARTING_FEN)


def problem_at(fen: str, number: int = 1, line: int = 1, variant: Variant | str | None = None) -> Game:
    try:
        return Game({"FEN": format_fen(parse_fen(fen))} | variant_tags(Variant(variant or Variant.ENGLISH)))
    except FenError as error:
        return Game({"FEN": fen}, error=PdnError(number, line, str(error)))
