"""Samples of close endings, labelled by the tables.

Short walks start from random placements and from the ends of quick games. Each keeps to moves that hold the
result, so it stays near the line between a win and a draw, and samples what the other moves lead to as well.
"""

from pathlib import Path

import numpy as np

from ...engine.batch.board_batch import BoardBatch
from ...engine.endgame.resolve import resolve
from ...engine.endgame.tables import PROBE_UNKNOWN, EndgameTables
from ...engine.evaluation.evaluate import EVALUATOR, evaluate, install_network
from ...engine.evaluation.network import Network
from ...engine.evaluation.routes import ENDINGS, NETS, Routes, route_of, routes
from ...engine.evaluation.shape import PHASES
from ...engine.notation.bitboards import drop_ghosts
from ...engine.notation.fen import STARTING_FEN, parse_fen
from ...engine.rules.bitboard import flip
from ...engine.rules.movegen import can_capture, can_step, generate_moves, play
from ...engine.rules.pieces import Color
from ...engine.runtime.intrinsics import leading_zeros, popcount
from ...engine.runtime.jit import Int64Array, Record, aligned_zeros, inline, kernel, subroutine
from ...engine.runtime.rng import random_below
from ...engine.runtime.workers import Workers
from ...engine.score import INFINITY, WIN
from ...engine.search.leaves import quiesce
from ...tablebase import Tablebase
from .files import TrainingError
from .labels import score_of_win
from .placements import random_placement
from .samples import SAMPLE, Samples
from .selfplay import Player, Progress, make_shards, random_state

SHARD_SAMPLES = 500_000
# One slice in so many, of the endings of seven pieces or more, is kept for testing.
HELD_OUT_SLICES, FEWEST_HELD_OUT_PIECES = 16, 7

# The pieces that a walk starts with, each as often as it is listed
SIZES = (5, 6, 6, 7, 7, 7, 8, 8, 8, 8)
# The share of walks that start from a game, and the plies of each kind
GAME_PERCENT, PLIES_AFTER_A_GAME, PLIES_AFTER_A_PLACEMENT = 12, 40, 10
LONGEST_GAME = 120
# A move is chosen by its score and a random part of up to so much, and sometimes at random.
NOISE_IN_GAMES, NOISE_IN_ENDINGS, RANDOM_MOVE_PERCENT = 24, 40, 10
# Of the placements that the network judges rightly, so many in a hundred start a walk.
EASY_START_PERCENT, WINNING_SCORE = 12, 50
# Of the positions that it is sure about, so many are sampled. That choice is made blind to the label.
SURE_PERCENT, SURE_OF_A_DRAW, SURE_OF_A_WIN = 25, 6, 140
_MOST_WALKS_A_SAMPLE = 10_000
_NO_TABLES = "the tables have no close endings of five pieces or more: build some with crownhead tb build"
_START = parse_fen(STARTING_FEN)
_SCRATCH = 1024  # a place in the search's list of moves that a play-out of captures never reaches


def label_endings(
    folder: Path, player: Player, count: int, seed: int, workers: Workers, progress: Progress
) -> list[Path]:
    """Make whichever shards of these samples are not in `folder` yet, and return the files of all."""
    if not _covered_sizes(player.tables):
        raise TrainingError(_NO_TABLES)
    stem = folder / f"{player.network.name}-endings{max(_covered_sizes(player.tables))}-seed{seed}"
    return make_shards(label_shard, player, stem, count, SHARD_SAMPLES, seed, workers, progress, ENDINGS)


def label_shard(player: Player, count: int, seed: int, index: int) -> Samples:
    """So many samples, of the sizes that the player's tables cover. Its network says which are hard."""
    searcher, samples = player.searcher(), np.zeros(count, SAMPLE)
    searcher.use_tables(player.tables, 0)  # the probe is there, but the scores are the network's own
    sizes = np.array(_covered_sizes(player.tables))
    if not _sample_endings(searcher.state, routes(NETS), sizes, random_state(seed, index), samples):
        raise TrainingError(_NO_TABLES)
    assert isinstance(player.tables, Tablebase)
    player.tables.report_damage()
    _score_wins(samples, player.tables, player.network)
    return samples


def _score_wins(samples: Samples, tables: Tablebase, network: Network) -> None:
    """A result alone would not teach progress. A win gets its distance, or else the general net's opinion."""
    evaluator = aligned_zeros(1, EVALUATOR)[0]
    _weights = install_network(evaluator, network.general)
    _add_opinions(evaluator, samples)
    pieces = np.bitwise_count(samples["own"] | samples["other"])
    measured = max((table.material.pieces for table in tables.stats() if table.has_distances), default=0)
    (rows,) = np.nonzero((samples["score"] != 0) & (pieces <= measured))
    own, other, kings = (drop_ghosts(samples[name][rows]) for name in ("own", "other", "kings"))
    batch = BoardBatch.from_bitboards(own, other, kings, Color.BLACK, variant=tables.variant, threads=1)
    values = tables.lookup_batch(batch)
    has_distance = values.plies >= 0
    samples["score"][rows[has_distance]] = (values.results * (WIN - values.plies))[has_distance]


@kernel
def _add_opinions(evaluator: Record, samples: Record) -> None:
    for sample in samples:
        opinion = evaluate(evaluator, sample.own, sample.other, sample.kings, 0)
        sample.score = score_of_win(sample.score, opinion)


def _covered_sizes(tables: EndgameTables | None) -> list[int]:
    return [size for size in SIZES if tables is not None and size <= tables.pieces]


@kernel
def _sample_endings(
    state: Record, routes: Routes, sizes: Int64Array, random: Int64Array, samples: Record
) -> bool:
    """Fill `samples`, unless the tables know too few of the endings."""
    count = walks = 0
    while count < len(samples):
        walks += 1
        if walks > _MOST_WALKS_A_SAMPLE * (count + 1):
            return False
        pieces = sizes[random_below(random, len(sizes))]
        if random_below(random, 100) < GAME_PERCENT:
            if _play_down_to(state, pieces, random):
                count = _walk(state, routes, PLIES_AFTER_A_GAME, random, samples, count)
        else:
            while not _place(state, pieces, random):
                pass
            count = _walk(state, routes, PLIES_AFTER_A_PLACEMENT, random, samples, count)
    return True


@inline
def is_held_out(black: int, white: int, kings: int) -> bool:
    """Whether a position's slice is kept for testing. That is its material and its leading men's rows."""
    if popcount(black | white) < FEWEST_HELD_OUT_PIECES or (black | white) == kings:
        return False
    one, two = _army_number(black, kings), _army_number(flip(white), flip(kings))
    return ((min(one, two) << 10 | max(one, two)) * 0x9E3779B1 >> 16) % HELD_OUT_SLICES == 0


@inline
def _army_number(pieces: int, kings: int) -> int:
    leading_row = (2 * (63 - leading_zeros(pieces & ~kings | 1)) + 1) // 9  # two rows take nine bits
    return (popcount(pieces) * 8 + popcount(pieces & kings)) * 8 + leading_row


@subroutine
def _place(state: Record, pieces: int, random: Int64Array) -> bool:
    """Set up a quiet position at random, and say whether it is worth a walk."""
    owned = pieces // 2 + pieces % 2 * random_below(random, 2)
    own, other, kings = random_placement(owned, pieces - owned, random)
    if can_capture(own, other, kings, 0) or can_capture(other, own, kings, 1):
        return False
    state.own, state.other, state.kings, state.side = own, other, kings, 0
    if random_below(random, 100) < EASY_START_PERCENT:
        return True
    score = evaluate(state.evaluator, own, other, kings, 0)
    return _result(state, own, other, kings, 0) != (score >= WINNING_SCORE) - (score <= -WINNING_SCORE)


@subroutine
def _play_down_to(state: Record, pieces: int, random: Int64Array) -> bool:
    """Play a quick game, and say whether it came to so few pieces with the sides still close."""
    state.own, state.other, state.kings, state.side = _START
    for _ in range(LONGEST_GAME):
        if abs(popcount(state.own) - popcount(state.other)) > 2 or not _score_moves(
            state, NOISE_IN_GAMES, random
        ):
            return False
        if popcount(state.own | state.other) <= pieces:
            return True
        _advance(state, _take_best(state))
    return False


@subroutine
def _walk(state: Record, routes: Routes, plies: int, random: Int64Array, samples: Record, count: int) -> int:
    result = _result(state, state.own, state.other, state.kings, state.side)
    for _ in range(plies):
        noise = INFINITY // 4 if random_below(random, 100) < RANDOM_MOVE_PERCENT else NOISE_IN_ENDINGS
        if result == PROBE_UNKNOWN or not _score_moves(state, noise, random):
            break
        for index in range(state.root_count):
            own, other, kings = play(state.own, state.other, state.kings, state.root_moves[index])
            if count < len(samples) and route_of(routes, own, other, kings) >= PHASES:
                count += _sample(state, own, other, kings, state.side ^ 1, random, samples[count])
        for _ in range(state.root_count):
            move = _take_best(state)
            own, other, kings = play(state.own, state.other, state.kings, move)
            if _result(state, own, other, kings, state.side ^ 1) == -result:
                break
        _advance(state, move)
        result = -result
        if route_of(routes, own, other, kings) < PHASES and not can_capture(own, other, kings, state.side):
            break
    return count


@inline
def _sample(
    state: Record, own: int, other: int, kings: int, side: int, random: Int64Array, sample: Record
) -> bool:
    if can_capture(own, other, kings, side) or not can_step(own, other, kings, side):
        return False
    if side:
        own, other, kings = flip(own), flip(other), flip(kings)
    score = evaluate(state.evaluator, own, other, kings, 0)
    is_sure = not SURE_OF_A_DRAW < abs(score) < SURE_OF_A_WIN
    if (is_sure and random_below(random, 100) >= SURE_PERCENT) or is_held_out(own, other, kings):
        return False
    result = _result(state, own, other, kings, 0)
    sample.own, sample.other, sample.kings, sample.link = own, other, kings, 0
    sample.score = result
    return result != PROBE_UNKNOWN


@inline
def _result(state: Record, own: int, other: int, kings: int, side: int) -> int:
    scratch = int(state.moves.ctypes.data) + 8 * _SCRATCH
    return resolve(
        state.probe_function, state.probe_context, scratch, state.no_move_sign, own, other, kings, side
    )


@subroutine
def _score_moves(state: Record, noise: int, random: Int64Array) -> int:
    """List the root's moves with their scores, blurred by up to `noise`, and return their number."""
    own, other, kings, side = state.own, state.other, state.kings, state.side
    state.root_count = count = generate_moves(own, other, kings, side, state.root_moves, 0)
    for index in range(count):
        next_own, next_other, next_kings = play(own, other, kings, state.root_moves[index])
        score = -quiesce(state, next_own, next_other, next_kings, side ^ 1, -INFINITY, INFINITY, 1)
        state.root_scores[index] = score + random_below(random, noise)
    return count


@inline
def _take_best(state: Record) -> int:
    """The best move that has not been taken yet."""
    best = 0
    for index in range(state.root_count):
        best = index if state.root_scores[index] > state.root_scores[best] else best
    state.root_scores[best] = -INFINITY
    return int(state.root_moves[best])


@inline
def _advance(state: Record, move: int) -> None:
    state.own, state.other, state.kings = play(state.own, state.other, state.kings, move)
    state.side ^= 1
