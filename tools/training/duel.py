"""Testing one player against another, at equal nodes, in pairs of games from uneven openings."""

import random
from itertools import count

import numpy as np

from ...engine.board import Board
from ...engine.endgame.tables import PROBE_UNKNOWN
from ...engine.rules.movegen import can_capture
from ...engine.runtime.jit import Int64Array, Record, kernel
from ...engine.runtime.workers import Workers, first_finished
from ...engine.search.searcher import Searcher
from ..match.statistics import Pentanomial
from .labels import label, think_in_tables
from .playing import MAX_PLIES, advance, list_moves, table_result, think_unaided
from .samples import SAMPLE, Samples, write_sample
from .selfplay import Player, Progress, random_state

UNIT_PAIRS = 25
OPENING_PLIES = 8
# An opening is kept if a short search gives one side an edge in this range: enough to play for, not a man.
SCREEN_DEPTH = 7
LEAST_EDGE, MOST_EDGE = 8, 55
# A game is called once both sides have agreed for so many plies. In giveaway a level score foretells no draw.
RESIGN_SCORE, RESIGN_PLIES = 130, 6
DRAW_SCORE, DRAW_PLIES, DRAW_FROM_PLY = 7, 12, 24


def duel(
    new: Player, old: Player, pairs: int, seed: int, workers: Workers, progress: Progress
) -> Pentanomial:
    """How `new` fares. `old` picks the openings."""
    players, counts = (workers.share(new), workers.share(old)), Pentanomial()
    waiting = {
        workers.submit(play_pairs, *players, min(UNIT_PAIRS, pairs - first), seed, first)
        for first in range(0, pairs, UNIT_PAIRS)
    }
    while waiting:
        for future in first_finished(waiting):
            waiting.remove(future)
            counts = Pentanomial(*map(sum, zip(counts, future.result()[0], strict=True)))
        progress(2 * counts.pairs, 2 * pairs)
    return counts


def play_pairs(new: Player, old: Player, pairs: int, seed: int, unit: int) -> tuple[Pentanomial, Samples]:
    """How `new` fared, and the samples that the games left."""
    searchers, rng, counts = (new.searcher(), old.searcher()), random_state(seed, unit), Pentanomial()
    generator, samples, kept = random.Random(int(rng[0])), np.zeros(2 * pairs * MAX_PLIES, SAMPLE), 0
    for _ in range(pairs):
        opening, lead = _random_opening(searchers[1], generator), 0
        for sign in (1, -1):
            for searcher in searchers:
                searcher.set_root(opening, [])
            first, second = searchers[::sign]
            result, written = play_test_game(first.state, second.state, new.nodes, rng, samples[kept:])
            lead, kept = lead + sign * result, kept + written
        counts = counts.with_pair(1 + lead / 2)
    return counts, samples[:kept].copy()


@kernel
def play_test_game(
    first: Record, second: Record, nodes: int, random: Int64Array, samples: Record
) -> tuple[int, int]:
    """Play on from the root that both states share, `first` to move, and write up to `MAX_PLIES` samples.

    Returns 1, 0 or -1 for `first`, and the number of samples. The larger tables judge the game, but do not
    help the players.
    """
    ahead = level = kept = kept_sign = 0
    may_call_draw = first.no_move_sign < 0
    for ply in range(MAX_PLIES):
        mover, sign = (second, -1) if ply & 1 else (first, 1)
        if not list_moves(mover, random):
            return sign * mover.no_move_sign, kept
        result = table_result(mover)
        if mover.root_count > 1:
            judged = result != PROBE_UNKNOWN
            score = think_in_tables(mover, result) if judged else think_unaided(mover, nodes, nodes)
            if not can_capture(mover.own, mover.other, mover.kings, mover.side):
                if kept:
                    samples[kept - 1].link = sign * kept_sign
                write_sample(samples[kept], mover, label(mover, score, result))
                kept, kept_sign = kept + 1, sign
            verdict = sign * ((score >= RESIGN_SCORE) - (score <= -RESIGN_SCORE))
            ahead = ahead + verdict if verdict * ahead > 0 else verdict
            level = level + 1 if abs(score) <= DRAW_SCORE and ply >= DRAW_FROM_PLY and may_call_draw else 0
            if not judged and (abs(ahead) >= RESIGN_PLIES or level >= DRAW_PLIES):
                return verdict, kept
        if result != PROBE_UNKNOWN:
            return sign * result, kept
        move = mover.root_moves[0]
        advance(first, move)
        if advance(second, move):
            break
    return 0, kept


def _random_opening(searcher: Searcher, generator: random.Random) -> Board:
    for attempt in count():
        board = Board(variant=searcher.network.variant)
        while len(board.move_stack) < OPENING_PLIES:
            board.push(generator.choice(board.legal_moves))
        searcher.set_root(board, board.legal_moves)
        searcher.deepen(SCREEN_DEPTH)
        edge = abs(searcher.best_lines()[0].score.cp)
        # A network that knows only material sees no small edges, so the demand for one fades.
        if LEAST_EDGE - attempt // 4 <= edge <= MOST_EDGE + attempt // 4:
            break
    return board
