"""A game of self-play, and the samples that it leaves."""

from ...engine.endgame.tables import PROBE_DRAW, PROBE_UNKNOWN
from ...engine.rules.movegen import can_capture
from ...engine.runtime.intrinsics import popcount
from ...engine.runtime.jit import Int64Array, Record, inline, kernel
from ...engine.runtime.rng import random_below
from ...engine.score import DECISIVE
from .labels import has_distances, label, think_briefly, think_in_tables
from .placements import without_a_piece
from .playing import MAX_PLIES, advance, list_moves, table_result, think
from .samples import write_sample

RANDOM_PLIES = 3
# The plies before this one recur in many games, and get a quarter of the nodes.
FIRST_FRESH_PLY = 7
# At that ply, so many games in a hundred lose a piece of each side, for variety.
REMOVAL_PERCENT = 35

# Self-play explores other moves than the best, at these rates in percent, to meet what a search will meet.
OPENING_PLIES = 10
EXPLORE_IN_OPENING = 45
EXPLORE_LATER = 5
EXPLORE_IN_TABLES, TOLERANCE_IN_TABLES = 20, 3
# It ends where there is little more to learn: after so many plies without progress, more if one side leads,
SHUFFLING_PLIES, SHUFFLING_PLIES_WITH_A_LEAD, LEAD = 14, 30, 40
# after so many scores in a row this large, though some games go on to show how a man's lead ends,
LOPSIDED_SCORE, LOPSIDED_SAMPLES = 85, 7
PLAYED_OUT_PERCENT, PLAYED_OUT_SCORE, PLAYED_OUT_PIECES = 25, 170, 8
# or after so many samples in the tables, where one that teaches little counts for several.
SAMPLES_IN_TABLES, PLAIN_DRAW_COUNTS_FOR, DISTANCE_COUNTS_FOR = 48, 3, 2
PLAIN_DRAW_SCORE = 15


@kernel
def play_training_game(state: Record, nodes: int, random: Int64Array, samples: Record) -> int:
    """Play on from the state's root, write up to `MAX_PLIES` samples and return their number."""
    count = lopsided = in_tables = score = 0
    # The last sample's mover, for as long as only best moves have followed it, and its result in the tables
    linked_side, linked_result = -1, PROBE_UNKNOWN
    played_out = random_below(random, 100) < PLAYED_OUT_PERCENT
    for ply in range(MAX_PLIES):
        if ply == FIRST_FRESH_PLY and random_below(random, 100) < REMOVAL_PERCENT:
            state.own, state.other, linked_side = (
                without_a_piece(state.own, random),
                without_a_piece(state.other, random),
                -1,
            )
            state.kings &= state.own | state.other
        patience = SHUFFLING_PLIES_WITH_A_LEAD if abs(score) >= LEAD else SHUFFLING_PLIES
        if not list_moves(state, random) or (state.quiet_plies[0] >= patience and not in_tables):
            break
        has_choice = state.root_count > 1 and ply >= RANDOM_PLIES
        result = table_result(state) if has_choice else PROBE_UNKNOWN
        if result != PROBE_UNKNOWN:
            score = think_in_tables(state, result)
            in_tables += _counts_for(state, score, result)
        elif has_choice:
            score = think(state, nodes if ply >= FIRST_FRESH_PLY else (nodes + 3) // 4, 8 * nodes)

        if has_choice and not can_capture(state.own, state.other, state.kings, state.side):
            sign, score = 1 if state.side == linked_side else -1, label(state, score, result)
            if linked_side >= 0 and _is_borne_out(linked_result, sign * result):
                samples[count - 1].link = sign
            write_sample(samples[count], state, score)
            count, linked_side, linked_result = count + 1, state.side, result
            lopsided = lopsided + 1 if _is_lopsided(state, score, played_out) and not in_tables else 0
            # A winner's sample takes its distance from the next one, so it must not be the last.
            if score < DECISIVE and (lopsided >= LOPSIDED_SAMPLES or in_tables >= SAMPLES_IN_TABLES):
                break

        move = state.root_moves[0]
        if has_choice and _explores(state, score, ply, in_tables > 0, random):
            move, linked_side = state.root_moves[0], -1
        if advance(state, move):
            break
    return count


@inline
def _is_lopsided(state: Record, score: int, played_out: bool) -> bool:
    if played_out:
        return abs(score) >= PLAYED_OUT_SCORE and popcount(state.own | state.other) > PLAYED_OUT_PIECES
    return abs(score) >= LOPSIDED_SCORE


@inline
def _counts_for(state: Record, score: int, result: int) -> int:
    if result == PROBE_DRAW:
        return PLAIN_DRAW_COUNTS_FOR if abs(score) <= PLAIN_DRAW_SCORE else 1
    return DISTANCE_COUNTS_FOR if has_distances(state) else 1


@inline
def _is_borne_out(result: int, later_result: int) -> bool:
    """Whether a sample can learn from the next. A table's draw is exact, and its win may be let go."""
    return result == PROBE_UNKNOWN or (result != PROBE_DRAW and result == later_result)


@inline
def _explores(state: Record, best_score: int, ply: int, in_tables: bool, random: Int64Array) -> bool:
    """Whether to play a random move, which is then put first. The more it loses, the less likely that is."""
    rate = EXPLORE_IN_OPENING if ply < OPENING_PLIES else EXPLORE_IN_TABLES if in_tables else EXPLORE_LATER
    if random_below(random, 100) >= rate or abs(best_score) >= DECISIVE:
        return False
    state.root_moves[0] = state.root_moves[1 + random_below(random, state.root_count - 1)]
    state.root_count = 1
    tolerance = 1000 // (1 + random_below(random, 100))
    if in_tables:  # a move that changes the result is the most telling sample
        return think_briefly(state) >= best_score - TOLERANCE_IN_TABLES * tolerance
    return think(state, 48, 1000) >= best_score - tolerance
