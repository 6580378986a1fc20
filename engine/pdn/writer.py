"""Writing PDN 3.0."""

import re
from collections.abc import Iterable, Iterator

from ..arguments import require
from ..board import Board, board_at, position_of
from ..errors import FenError, SettingError, quote
from ..notation.fen import STARTING_FEN
from ..rules.move import Move
from .game import COMMENTS_LAST, GLYPHS, MAX_NESTING, UNFINISHED, Game, Node, move_number
from .game_types import ENGLISH_GAME_TYPE
from .tokens import MAX_COMMENT_LENGTH, MAX_TAG_LENGTH, TAG_PATTERN

LINE_WIDTH = 80
_MARKS = {nag: mark for mark, nag in GLYPHS.items()}
_TAG_NAME = re.compile(r"[^\W\d][\w-]*")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")


def format_game(game: Game) -> str:
    """The game's text with the blank line after it, so that games can be joined. Save it as UTF-8."""
    require("game", game, Game)
    tags = dict(game.tags) or {"GameType": ENGLISH_GAME_TYPE}
    words = _comment(game.comment)
    try:
        board = Board(tags.get("FEN") or STARTING_FEN)
    except FenError:
        if game.moves:
            raise
    else:
        if tags.get("FEN"):
            tags["FEN"] = board.fen()
        words += _line(
            game.moves, board, game.first_ply, depth=0, comments_last=COMMENTS_LAST in tags.items()
        )
    header = "".join(_tag(name, value) for name, value in tags.items())
    return f"{header}\n{_wrap([*words, UNFINISHED])}\n\n"


def _line(nodes: list[Node], board: Board, ply: int, depth: int, comments_last: bool) -> list[str]:
    if depth > MAX_NESTING:
        raise SettingError(f"variations are nested more than {MAX_NESTING} deep")
    words: list[str] = []
    for index, node in enumerate(nodes):
        if node.setup:
            board = Board(node.setup)
            words.append(f'/FEN "{board.fen()}"/')
        words += _comment(node.comment_before)
        # A number is never repeated after a comment or a variation: some readers take it for a new move.
        number = f"{move_number(ply + 1)} " if index == 0 or ply % 2 == 0 else ""
        words.append(f"{number}{_notation(node.move, board)}{''.join(_glyphs(node.nags))}")
        variations = list(filter(None, node.variations))
        if not (comments_last and variations):
            words += _comment(node.comment)
        for variation in variations:
            branch = _line(variation, board_at(position_of(board)), ply, depth + 1, comments_last)
            branch[0] = f"({branch[0]}"
            branch[-1] += ")"
            words += branch
        if comments_last and variations:  # an empty one keeps the next move's from being taken for it
            words += _comment(node.comment) or ["{}"]
        board.push(node.move)
        ply += 1
    return words


def _notation(move: Move, board: Board) -> str:
    """A jump by its ends, unless another shares them."""
    if len(move.path) == 2:
        return str(move)
    ends = move.from_square, move.to_square
    alike = sum((other.from_square, other.to_square) == ends for other in board.legal_moves)
    return str(move) if alike > 1 else f"{ends[0]}x{ends[1]}"


def _glyphs(nags: list[int]) -> Iterator[str]:
    for index, nag in enumerate(nags):
        yield _MARKS[nag] if index == 0 and nag in _MARKS else f" ${nag:d}"


def _comment(text: str) -> list[str]:
    """PDN has no escape for a brace, so those that would end the comment early become brackets."""
    text = text.strip()
    if "}" in text or TAG_PATTERN.search(text):
        text = text.replace("{", "(").replace("}", ")")
    pieces = range(0, len(text), MAX_COMMENT_LENGTH)
    return [f"{{{text[start : start + MAX_COMMENT_LENGTH]}}}" for start in pieces]


def _tag(name: str, value: str) -> str:
    if not _TAG_NAME.fullmatch(name):
        raise SettingError(f"{quote(name)} cannot be the name of a tag")
    if len(value) > MAX_TAG_LENGTH:
        raise SettingError(f"the {name} tag is longer than {MAX_TAG_LENGTH:,} characters")
    escaped = _CONTROL.sub(" ", value).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]\n'


def _wrap(words: Iterable[str]) -> str:
    """Lines break only between words, so a comment reads back exactly."""
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + len(word) >= LINE_WIDTH:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}" if lines[-1] else word
    return "\n".join(lines)
