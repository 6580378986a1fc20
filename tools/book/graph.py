"""A book while it grows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...engine.book.file import EFFORT_STEPS, ENTRY, VARIANT, BookError, Contents, Entry, Valuer
from ...engine.book.keys import KEY
from ...engine.notation.bitboards import add_ghosts
from ...engine.rules.squares import MAX_PIECES
from ...engine.runtime.jit import Int64Array
from ...engine.score import WIN
from .dropout import leaf_chances
from .links import children_first, link
from .minimax import NO_LEAF, back_up_effort, back_up_scores
from .roots import Roots
from .traps import back_up_promises, has_trap, leaf_results

_ABSENT = -1


class Graph:
    """New entries wait as `fresh` ones. `settle` takes them in, and works out everything else again.

    So nothing needs to be kept beside the book's own file.
    """

    def __init__(self, contents: Contents, roots: Roots) -> None:
        self.valuers = list(contents.valuers)
        self.entries = contents.entries()
        self.fresh: dict[bytes, Entry] = {}
        self._roots = _key_array(roots)
        self._weights = np.array(list(roots.values()), float)
        self.settle()

    def __len__(self) -> int:
        return self._count

    def __contains__(self, key: bytes) -> bool:
        row = self._keys.searchsorted(np.void(key))
        return key in self.fresh or self._keys[row : row + 1].tobytes() == key

    def key_at(self, row: int) -> bytes:
        return bytes(self._keys[row])

    def entry_of(self, key: bytes) -> Entry:
        """A blank one if the position is new."""
        if key in self.fresh or key not in self:
            return self.fresh.get(key, Entry(key, 0, 0, 0, 0, 0))
        return Entry(*self.entries[self._keys.searchsorted(np.void(key))].item())

    def put(self, entry: Entry) -> None:
        self._count += entry.key not in self
        self.fresh[entry.key] = entry

    def number_of(self, valuer: Valuer) -> int:
        """Its place among the valuers, which it joins if it is new."""
        known = [each._replace(searches=0, processor_seconds=0.0) for each in self.valuers]
        if valuer not in known:
            self.valuers.append(valuer)
        return [*known, valuer].index(valuer)

    def credit(self, number: int, searches: int, seconds: float) -> None:
        was = self.valuers[number]
        self.valuers[number] = was._replace(
            searches=was.searches + searches, processor_seconds=round(was.processor_seconds + seconds, 6)
        )

    def contents(self) -> Contents:
        """As of the last `settle`."""
        return Contents.of(tuple(self.valuers), self.entries)

    def settle(self) -> None:
        entries = self._take_in_fresh()
        positions = positions_of(entries)
        self.pieces = np.bitwise_count(positions[:, 0] | positions[:, 1]).astype(np.int64)
        links = link(
            positions, *(add_ghosts(entries[move].astype(np.int64)) for move in ("leaf", "tempting"))
        )
        rows = self._rows_of(self._roots)
        # The last come first, so that a search of a position need not look at the next one in its line.
        self.missing_roots = [bytes(key) for key in self._roots[rows == _ABSENT][::-1]]
        self.gaps = np.flatnonzero(links.gaps)
        weights = np.zeros(len(entries))
        weights[rows[rows != _ABSENT]] = self._weights[rows != _ABSENT]

        order = children_first(links, np.flatnonzero(weights))
        leaf_scores = np.where(entries["leaf"], entries["leaf_score"].astype(np.int64), NO_LEAF)
        leaf_scores[links.legal_moves == 0] = VARIANT.no_move_sign * WIN
        entries["score"] = scores = back_up_scores(links, order, leaf_scores)
        nodes = np.array([valuer.nodes for valuer in self.valuers], float)[entries["valuer"]]
        efforts, plies = back_up_effort(links, order, scores, nodes * (links.legal_moves > 1))
        entries["effort"] = np.round(EFFORT_STEPS * np.log2(np.maximum(efforts, 1)))
        results = leaf_results(leaf_scores, entries["pressure"].astype(np.int64), self.pieces)
        promises = back_up_promises(links, order, scores, leaf_scores, results, nodes, efforts)
        entries["promise"] = promises
        self.untried_traps = np.flatnonzero(has_trap(links, scores, self.pieces) & (entries["tempting"] == 0))
        self.chances = leaf_chances(links, order, scores, leaf_scores, promises, weights)
        self.main_line_plies = float(np.average(plies, weights=weights)) if weights.any() else 0.0

    def _take_in_fresh(self) -> NDArray[np.void]:
        both = np.concatenate([np.array(list(self.fresh.values()), ENTRY), self.entries])
        self._keys, firsts = np.unique(both["key"], return_index=True)
        self.entries, self.fresh, self._count = both[firsts], {}, len(firsts)
        return self.entries

    def _rows_of(self, keys: NDArray[np.void]) -> Int64Array:
        rows = self._keys.searchsorted(keys)
        return np.where(rows < self._keys.searchsorted(keys, "right"), rows, _ABSENT)


def positions_of(entries: NDArray[np.void]) -> Int64Array:
    """A row of `own, other, kings` for each."""
    sets = np.ascontiguousarray(entries["key"]).view(">u4").reshape(-1, 3).astype(np.int64)
    # A file may come from anywhere, and the move generator has room only for the moves of a real position.
    if (np.bitwise_count(sets[:, :2]) > MAX_PIECES).any():
        raise BookError("the book is damaged: it holds an impossible position")
    return add_ghosts(sets)


def _key_array(keys: Iterable[bytes]) -> NDArray[np.void]:
    return np.frombuffer(b"".join(keys), f"V{KEY.size}")
