"""The games of some files, to search and to explore."""

import io
import os
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ....engine.arguments import refuse, require, require_callback, require_path, whole_number
from ....engine.board import Board, board_at, position_of
from ....engine.errors import SettingError
from ....engine.openings.names import OpeningName, opening_positions
from ....engine.pdn import Game, PdnError
from ....engine.pdn.game import BLACK_WINS, DRAWN, WHITE_WINS
from ....engine.pdn.reader import games_in
from ....engine.rules.move import Move
from ....engine.rules.variant import Variant
from ....engine.runtime.files import cache_folder
from ....engine.runtime.text import checked_encoding, text_chunks
from .cache import cached_index
from .index import Entry, Index, Visit, index_games
from .query import Query, result_in, tag_tests

MAX_FILE_BYTES = 500_000_000
_REVERSED_RESULTS = {BLACK_WINS: WHITE_WINS, WHITE_WINS: BLACK_WINS}
_EVERY_GAME = Query()

_Path = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game that was found. `number` counts from 1 in its file, bad games included."""

    file: str
    number: int
    tags: dict[str, str]
    result: str
    plies: int
    opening: OpeningName | None
    ply: int | None
    """The plies that had been played when the position first arose, if one was asked for."""
    reversed: bool
    """It arose only with the colours reversed."""
    error: PdnError | None = None
    """The fault at which it ends, in a collection that has such games."""
    variant: Variant = Variant.ENGLISH


@dataclass(frozen=True, slots=True)
class ExploredMove:
    move: Move
    games: int
    black_wins: int
    white_wins: int
    draws: int


@dataclass(frozen=True, slots=True)
class Exploration:
    """The games that reached a position, and the moves that they went on with, the commonest first."""

    fen: str
    games: int
    black_wins: int
    white_wins: int
    draws: int
    moves: list[ExploredMove]


class _Hit(NamedTuple):
    file: str
    entry: Entry
    visits: list[Visit]
    reversed: bool
    error: PdnError | None


class Collection:
    """The good games of some PDN files. Threads may share it.

    A file that is given by its path is indexed once, in the folder `cache` or the user's cache folder. An
    open one is indexed in memory. `progress` is told the bytes read and the bytes in all, and may raise an
    exception to stop the work. With `faulty`, a game that has a fault counts too, as far as it was read.
    """

    def __init__(
        self,
        *sources: _Path | IO[bytes],
        faulty: bool = False,
        encoding: str | None = None,
        cache: _Path | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        require_callback("progress", progress)
        encoding = checked_encoding(encoding)
        if cache is not None:
            require_path("cache", cache)
        folder = cache_folder() / "games" if cache is None else Path(cache)
        files = [_read(source) for source in sources]
        done, total = 0, sum(len(contents) for _, _, contents in files)

        def report(read: int) -> None:
            if progress:
                progress(done + read, total)

        self._faulty = faulty
        self._indexes: list[tuple[str, Index]] = []
        for name, path, contents in files:
            make = partial(_index, contents, encoding, report)
            index = cached_index(path, contents, encoding, folder, make) if path else make()
            self._indexes.append((name, index))
            done += len(contents)

    def __len__(self) -> int:
        return sum(self._has(entry) for _, index in self._indexes for entry in index.entries)

    @property
    def errors(self) -> list[tuple[str, PdnError]]:
        """The file and the fault of each game that could not be read to its end."""
        return [(name, error) for name, index in self._indexes for error in index.errors]

    @property
    def variant(self) -> Variant:
        """The one to explore where a query names none: English, unless all the games are of the other."""
        found = {entry.variant for _, index in self._indexes for entry in index.entries if self._has(entry)}
        return found.pop() if len(found) == 1 else Variant.ENGLISH

    def find(self, query: Query = _EVERY_GAME) -> list[ListedGame]:
        """The games that fit, in the order of the files. Only main lines are searched."""
        require("query", query, Query)
        return [
            ListedGame(
                file,
                entry.number,
                dict(entry.tags),
                result_in(entry),
                entry.plies,
                entry.opening,
                visits[0].ply if visits else None,
                is_reversed,
                error,
                entry.variant,
            )
            for file, entry, visits, is_reversed, error in self._hits(query)
        ]

    def explore(self, query: Query = _EVERY_GAME) -> Exploration:
        """What was played in the query's position, or else in that of its opening, or at the start.

        A game counts once for each different move that it made there. One with the colours reversed has its
        moves and its result turned round.
        """
        require("query", query, Query)
        if isinstance(query.position, Board):
            board = query.position
        elif query.opening is None:
            board = Board(variant=query.variant or self.variant)
        else:
            board = _opening_board(query.opening)
        results: Counter[str] = Counter()
        after: dict[Move, Counter[str]] = defaultdict(Counter)
        for _, entry, visits, is_reversed, _ in self._hits(replace(query, position=board)):
            result = result_in(entry)
            result = _REVERSED_RESULTS.get(result, result) if is_reversed else result
            results[result] += 1
            for move in {visit.move for visit in visits if visit.move}:
                after[_flipped(move) if is_reversed else move][result] += 1
        moves = [ExploredMove(move, *_counts(counter)) for move, counter in after.items()]
        moves.sort(key=lambda each: (-each.games, each.move.path))
        return Exploration(board.fen(), *_counts(results), moves)

    def game(self, number: int, file: _Path | None = None) -> Game:
        """A whole game, with its comments and variations. The file is the first, unless another is named."""
        number = whole_number("number", number)
        for name, index in self._indexes:
            if file is None or name == os.fspath(file):
                place = bisect_left(index.entries, number, key=lambda entry: entry.number)
                for entry in index.entries[place : place + 1]:
                    if entry.number == number and self._has(entry):
                        return index.game(entry)
                faults = [f": {error.message}" for error in index.errors if error.game == number]
                raise SettingError(f"{name} has no good game {number}{''.join(faults)}")
        raise SettingError(f"the collection has no file {file or 'at all'}")

    def _has(self, entry: Entry) -> bool:
        return self._faulty or not entry.is_faulty

    def _hits(self, query: Query) -> Iterator[_Hit]:
        tests = tag_tests(query)
        for name, index in self._indexes:
            reached: dict[int, tuple[list[Visit], bool]]
            if isinstance(query.position, Board):
                reached = _reaching(index, query.position, query)
            else:
                reached = dict.fromkeys(range(len(index.entries)), ([], False))
            places = set(reached)
            if query.opening is not None:
                positions = opening_positions(query.opening)
                places &= {visit.place for position in positions for visit in index.visits(position)}
            for place in sorted(places):
                entry = index.entries[place]
                if self._has(entry) and all(test(entry) for test in tests):
                    yield _Hit(name, entry, *reached[place], index.fault_of.get(entry.number))


def _index(contents: bytes, encoding: str | None, report: Callable[[int], None]) -> Index:
    def chunks() -> Iterator[str]:
        read = 0
        for chunk in text_chunks(io.BytesIO(contents), encoding):
            report(read)
            yield chunk
            read += len(chunk)  # a letter has at least one byte
        report(len(contents))

    return index_games(games_in(chunks()))


def _read(source: _Path | IO[bytes]) -> tuple[str, Path | None, bytes]:
    """A name to show, a path if the source will be there another time, and its contents."""
    if isinstance(source, str | os.PathLike):
        require_path("a source", source)
        with open(source, "rb") as file:
            return os.fspath(source), Path(source) if os.path.isfile(source) else None, _read(file)[2]
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        refuse("a source", source, "a path or an open binary file")
    name, contents = str(getattr(source, "name", "-")), source.read(MAX_FILE_BYTES + 1)
    if len(contents) > MAX_FILE_BYTES:
        raise SettingError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB: split it into parts")
    return name, None, contents


def _reaching(index: Index, board: Board, query: Query) -> dict[int, tuple[list[Visit], bool]]:
    """The visits of each game that reaches the position, and whether its colours are reversed."""
    reached, position, moves = {}, position_of(board), list(board.move_stack)
    for is_reversed in (True, False) if query.reversed else (False,):  # the position as it was given prevails
        visits = defaultdict(list)
        line = [*map(_flipped, moves)] if is_reversed else moves
        for visit in index.visits(position.flipped() if is_reversed else position):
            if not query.in_order or (
                visit.ply == len(line) and index.main_line(index.entries[visit.place], len(line)) == line
            ):
                visits[visit.place].append(visit)
        reached.update({place: (each, is_reversed) for place, each in visits.items()})
    return reached


def _opening_board(opening: str | int) -> Board:
    position, *others = opening_positions(opening)
    if others:
        raise SettingError(f"several ballots have the name {opening}: give the number or the moves of one")
    return board_at(position)


def _flipped(move: Move) -> Move:
    return Move(*(tuple(33 - square for square in squares) for squares in (move.path, move.captures)))


def _counts(results: Counter[str]) -> tuple[int, int, int, int]:
    return results.total(), results[BLACK_WINS], results[WHITE_WINS], results[DRAWN]
