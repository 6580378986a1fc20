"""Who scored what against whom, gathered from games."""

import os
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import IO

from ...engine.arguments import require, require_callback, require_list
from ...engine.errors import one_line, printable
from ...engine.notation.fen import STARTING_FEN
from ...engine.pdn import Game
from ...engine.pdn.game import BLACK_WINS, DRAWN, WHITE_WINS
from ...engine.pdn.reader import games_in
from ...engine.rules.variant import Variant
from ..analysis.lists import chunks_of

_BLACKS_POINTS = {BLACK_WINS: 1.0, DRAWN: 0.5, WHITE_WINS: 0.0}
_BALLOT_PLIES = 3
_LEAST_TELLING_PLIES = 20  # shorter games may well be the same by chance


@dataclass
class Pairing:
    """The games of two players, as the one whose name sorts first sees them."""

    results: Counter[float] = field(default_factory=Counter)
    """How many games gave each number of points."""
    samples: Counter[tuple[int, float]] = field(default_factory=Counter)
    """The same by games and points, where the two games of a pair count as one: they are not independent."""

    @property
    def games(self) -> int:
        return self.results.total()

    @property
    def points(self) -> float:
        return sum(points * count for points, count in self.results.items())


class Crosstable:
    """It grows by `add` and `read`. `left_out` counts, by the reason, the games that cannot be rated.

    `aliases` gives the name to use for each other spelling. Only the games of one `variant` are rated, which
    is by default that of the first.
    """

    def __init__(
        self,
        games: Iterable[Game] = (),
        *,
        aliases: Mapping[str, str] | None = None,
        variant: Variant | str | None = None,
    ) -> None:
        require_list("games", games, "Games")
        require("aliases", aliases, Mapping | None, "a dict")
        self._aliases = {tidy_name(alias): tidy_name(name) for alias, name in (aliases or {}).items()}
        self.variant = None if variant is None else Variant(variant)
        self.pairings: defaultdict[tuple[str, str], Pairing] = defaultdict(Pairing)
        self.left_out: Counter[str] = Counter()
        self.repeats = 0
        """Games that went move for move like an earlier one of the same players, and so add no evidence."""
        self._unpaired: defaultdict[tuple[str, str, object], deque[float]] = defaultdict(deque)
        self._seen: set[int] = set()
        for game in games:
            self.add(game)

    @property
    def games(self) -> int:
        return sum(pairing.games for pairing in self.pairings.values())

    def read(
        self,
        source: str | os.PathLike[str] | IO[bytes],
        *,
        encoding: str | None = None,
        progress: Callable[[int], None] | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> None:
        """Adds a file's games. `progress` is told the length of each piece read, and `warn` each fault."""
        require_callback("progress", progress)
        require_callback("warn", warn)

        def chunks() -> Iterator[str]:
            for chunk in chunks_of(source, encoding):
                yield chunk
                if progress:
                    progress(len(chunk))

        for game in games_in(chunks()):
            if game.error and warn:
                warn(str(game.error))
            self.add(game)

    def add(self, game: Game) -> None:
        require("game", game, Game)
        names = (tidy_name(game.tags.get(color, "")) for color in ("Black", "White"))
        black, white = (self._aliases.get(name, name) for name in names)
        reasons = {
            "with a fault": game.error,
            "with no result": game.result not in _BLACKS_POINTS,
            "without both players' names": not (black.strip("?-") and white.strip("?-")),
            "with one name on both sides": black == white,
            f"of {game.variant.full_name}": self.variant not in (None, game.variant),
        }
        if reason := next((reason for reason, applies in reasons.items() if applies), None):
            self.left_out[reason] += 1
            return
        self.variant, opening = game.variant, _opening_of(game)
        pairing, points = self.pairings[min(black, white), max(black, white)], _BLACKS_POINTS[game.result]
        points = points if black < white else 1 - points
        if partners := self._unpaired.get((white, black, opening)):
            earlier = partners.popleft()
            pairing.samples.update({(1, earlier): -1, (2, earlier + points): 1})
        else:
            self._unpaired[black, white, opening].append(points)
            pairing.samples[1, points] += 1
        pairing.results[points] += 1
        if len(game.moves) >= _LEAST_TELLING_PLIES:
            digest = hash((black, white, opening, *(node.move.path for node in game.moves)))
            self.repeats += digest in self._seen
            self._seen.add(digest)


def tidy_name(name: str) -> str:
    require("a name", name, str, "text")
    return one_line(printable(unicodedata.normalize("NFC", name)))


def _opening_of(game: Game) -> object:
    """What the players were given: the moves marked as book, or a set-up position, or else a ballot."""
    fen = game.start().fen() if "FEN" in game.tags else STARTING_FEN
    given = sum(1 for _ in takewhile(lambda node: node.comment == "book", game.moves))
    plies = given or (_BALLOT_PLIES if fen == STARTING_FEN else 0)
    return fen, *(node.move.path for node in game.moves[:plies])
