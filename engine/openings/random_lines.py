"""Random openings, screened by a short search."""

import random
from collections.abc import Iterator

from ..arguments import random_seed, real_number, whole_number
from ..board import Board
from ..limits import Limits
from ..rules.variant import Variant
from .opening import Opening

RANDOM_PLIES = 8

# Giveaway's scores are smaller for the same chances.
_MAX_SCORES = {Variant.ENGLISH: 70, Variant.GIVEAWAY: 30}
_SCREENING = Limits(nodes=10_000)
_MISSES_BEFORE_GIVING_UP = 2_000


def random_openings(
    seed: int = 0,
    plies: int = RANDOM_PLIES,
    max_score: int | None = None,
    *,
    variant: Variant | str = Variant.ENGLISH,
) -> Iterator[Opening]:
    """Random lines that end in different quiet positions, which a short search scores within `max_score`.

    A seed always gives the same ones with the same evaluation. They run out only when no more can be found.
    """
    from ..engine import Engine  # the decks should not wait for the search to load

    plies, variant = whole_number("plies", plies), Variant(variant)
    most = _MAX_SCORES[variant] if max_score is None else real_number("max_score", max_score)
    rng, engine = random.Random(random_seed("seed", seed)), Engine(hash_mb=1, variant=variant)
    seen: set[str] = set()
    misses = 0
    while misses < _MISSES_BEFORE_GIVING_UP:
        misses += 1
        board = Board(variant=variant)
        while (moves := board.legal_moves) and len(board.move_stack) < plies:
            board.push(moves[int(rng.random() * len(moves))])  # only random() is the same in every Python
        if moves and not moves[0].captures and (fen := board.fen()) not in seen:
            seen.add(fen)
            engine.new_game()
            if abs(engine.search(board, _SCREENING).score.cp) <= most:
                misses = 0
                yield Opening.from_board(board)
