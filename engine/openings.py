"""Where games start: the standard decks, screened random openings, and users' files."""

import os
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, product

from .board import Board
from .draws import DrawRules
from .errors import CrownheadError, SettingError, quote
from .fen import MAX_FEN_LENGTH, STARTING_FEN
from .limits import Limits
from .pdn import read_games
from .pdn.decoding import text_chunks
from .three_move import ADDED_LATER, BARRED, THREE_MOVE_OPENINGS

DECKS = ("go-as-you-please", "two-move", "two-move-49", "three-move", "three-move-144", "three-move-174")
MAX_FILE_OPENINGS = 1_000_000
MAX_OPENING_PLIES = 400
RANDOM_PLIES = 8

_SCREENING = Limits(nodes=10_000)
_MISSES_BEFORE_GIVING_UP = 2_000
_FIRST_MOVES = ("9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16")
_REPLIES = ("21-17", "22-17", "22-18", "23-18", "23-19", "24-19", "24-20")
_BARRED_TWO_MOVE = {*product(("9-14", "10-14"), ("21-17", "23-18")), *product(("11-16", "12-16"), ("23-19",))}
_BARE_FEN = re.compile(r"""^[^\S\n]*["']?[BW] *:[ ]*[BW]""", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Opening:
    """Moves from a position. Those of the three-move decks carry their ACF number."""

    moves: tuple[str, ...] = ()
    fen: str = STARTING_FEN
    number: int | None = None

    @classmethod
    def from_board(cls, board: Board) -> "Opening":
        return cls(tuple(map(str, board.move_stack)), board.root().fen())

    def board(self, draw_rules: DrawRules | str = DrawRules.ACF) -> Board:
        """A new board with the opening played on it."""
        board = Board(self.fen, draw_rules=draw_rules)
        for move in self.moves:
            board.push(move)
        return board


def deck(name: str) -> list[Opening]:
    """One of `DECKS`, in its usual order. `two-move` has 43 openings and `three-move` 156."""
    if name not in DECKS:
        raise SettingError(f"unknown deck {quote(name)}: choose from {', '.join(DECKS)}")
    if name == "go-as-you-please":
        return [Opening()]
    if name.startswith("two-move"):
        barred = _BARRED_TWO_MOVE if name == "two-move" else set()
        return [Opening(moves) for moves in product(_FIRST_MOVES, _REPLIES) if moves not in barred]
    left_out = {"three-move-144": ADDED_LATER | BARRED, "three-move": BARRED}.get(name, set())
    return [Opening(moves, number=n) for n, moves in enumerate(THREE_MOVE_OPENINGS, 1) if n not in left_out]


def random_openings(seed: int = 0, plies: int = RANDOM_PLIES, max_score: int = 70) -> Iterator[Opening]:
    """Random lines that end in different quiet positions, which a short search scores within `max_score`.

    A seed always gives the same ones with the same evaluation. They run out only when no more can be found.
    """
    from .engine import Engine  # the decks should not wait for the search to load

    dice, engine = random.Random(seed), Engine(hash_mb=1)
    seen: set[str] = set()
    misses = 0
    while misses < _MISSES_BEFORE_GIVING_UP:
        misses += 1
        board = Board()
        while (moves := board.legal_moves) and len(board.move_stack) < plies:
            board.push(moves[int(dice.random() * len(moves))])  # only random() is the same in every Python
        if moves and not moves[0].captures and (fen := board.fen()) not in seen:
            seen.add(fen)
            engine.new_game()
            if abs(engine.search(board, _SCREENING).score.cp) <= max_score:
                misses = 0
                yield Opening.from_board(board)


def read_openings(path: str | os.PathLike[str], plies: int | None = None) -> list[Opening]:
    """The openings in a file: a FEN a line, or PDN games, of which at most `plies` plies are taken."""
    with open(path, "rb") as file:
        chunks = text_chunks(file)
        head = next(chunks)
        is_pdn = head.lstrip().startswith("[") or not _BARE_FEN.search(head)
        found = _pdn_openings(path, plies) if is_pdn else _fen_openings(chain([head], chunks))
        try:
            openings = list(islice(found, MAX_FILE_OPENINGS + 1))
        except CrownheadError as error:
            raise SettingError(f"{os.fspath(path)}: {error}") from None
    if not 0 < len(openings) <= MAX_FILE_OPENINGS:
        raise SettingError(f"{os.fspath(path)} must hold from 1 to {MAX_FILE_OPENINGS:,} openings")
    return openings


def _pdn_openings(path: str | os.PathLike[str], plies: int | None) -> Iterator[Opening]:
    for number, game in enumerate(read_games(path), 1):
        if game.error and (plies is None or not 0 < plies <= len(game.moves)):
            raise game.error
        game.moves = game.moves[:plies]
        board = game.end()
        if not board.legal_moves:
            raise SettingError(f"game {number} is already over")
        if len(game.moves) > MAX_OPENING_PLIES:
            raise SettingError(
                f"game {number} is longer than an opening's limit of {MAX_OPENING_PLIES} plies"
            )
        yield Opening.from_board(board)


def _fen_openings(chunks: Iterator[str]) -> Iterator[Opening]:
    number, unfinished = 0, ""
    for chunk in chain(chunks, ["\n"]):
        *lines, unfinished = (unfinished + chunk).split("\n")
        unfinished = unfinished[: MAX_FEN_LENGTH + 1]  # enough to be refused, or to stay a remark
        for line in lines:
            number += 1
            if fen := line.partition("#")[0].strip(" \t\xa0\ufeff\x1a,;"):
                try:
                    board = Board(fen)
                except CrownheadError as error:
                    raise SettingError(f"line {number}: {error}") from None
                if not board.legal_moves:
                    raise SettingError(f"line {number}: the game is already over")
                yield Opening.from_board(board)
