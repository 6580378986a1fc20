"""Examples from quick games, kept in step with what the net knew before it began to practise."""

import numpy as np
from numpy.typing import NDArray

from ....engine.endgame.tables import PROBE_UNKNOWN
from ....engine.evaluation.evaluate import EVALUATOR, evaluate, install_network
from ....engine.evaluation.network import Network
from ....engine.rules.movegen import can_capture
from ....engine.runtime.jit import Int64Array, Record, aligned_zeros, kernel
from ....engine.runtime.rng import random_below
from ....engine.search.probing import probe
from ..dataset import EXAMPLE, Examples
from ..gradient.losses import CURVES, expected_result
from ..labels import score_of_win
from ..placements import random_placement
from ..samples import value_of
from ..selfplay import Player, random_state
from .quick_games import LESSON, play_quick_games

# The chances cannot tell plain wins apart. Between these scores, the first net's opinion takes over.
LIKELY_WIN, PLAIN_WIN = 60, 90
# Games stop at the tables. So one example in so many is an ending, placed at random, lest those be forgotten.
# A net that cannot even count material has to learn them from the tables.
EXAMPLES_AN_ENDING = 16

_SCORES = np.arange(-PLAIN_WIN, PLAIN_WIN + 1)
_VALUES = {
    variant: np.array([expected_result(score, curve) for score in _SCORES.tolist()])
    for variant, curve in CURVES.items()
}


def quick_examples(player: Player, first: Network, depth: int, count: int, *seeds: int) -> Examples:
    """So many, from the player's games at `depth`. `first` is the net that it began as."""
    searcher, random, examples = player.searcher(), random_state(*seeds), np.empty(count, EXAMPLE)
    searcher.set_root(player.start(), [])
    ending_pieces = int(searcher.state["table_pieces"])
    lessons = np.empty(count - (count // EXAMPLES_AN_ENDING if ending_pieces else 0), LESSON)
    play_quick_games(searcher.state, depth, CURVES[first.variant], random, lessons)
    if player.tables is not None:
        player.tables.report_damage()
    evaluator = aligned_zeros(1, EVALUATOR)[0]
    _weights = install_network(evaluator, first)
    _write_lessons(evaluator, lessons, np.interp(lessons["value"], _VALUES[first.variant], _SCORES), examples)
    if first.counts_material:
        searcher.use_tables(None, 0)
    _write_endings(searcher.state, evaluator, ending_pieces, random, examples[len(lessons) :])
    return examples


@kernel
def _write_lessons(evaluator: Record, lessons: Record, scores: NDArray[np.float64], examples: Record) -> None:
    for index in range(len(lessons)):
        lesson, example, score = lessons[index], examples[index], scores[index]
        example.own, example.other, example.kings = lesson.own, lesson.other, lesson.kings
        if abs(score) > LIKELY_WIN:
            win = score_of_win(
                1 if score > 0 else -1, evaluate(evaluator, lesson.own, lesson.other, lesson.kings, 0)
            )
            score += (win - score) * (abs(score) - LIKELY_WIN) / (PLAIN_WIN - LIKELY_WIN)
        example.target = value_of(score)


@kernel
def _write_endings(
    state: Record, evaluator: Record, pieces: int, random: Int64Array, examples: Record
) -> None:
    """The state's tables label them if it has any, and otherwise the first net does."""
    for example in examples:
        while True:
            owned, others = 1 + random_below(random, pieces), 1 + random_below(random, pieces)
            if owned + others <= pieces:
                own, other, kings = random_placement(owned, others, random)
                if not can_capture(own, other, kings, 0):
                    break
        example.own, example.other, example.kings = own, other, kings
        opinion, result = evaluate(evaluator, own, other, kings, 0), probe(state, own, other, kings, 0)
        example.target = value_of(opinion if result == PROBE_UNKNOWN else score_of_win(result, opinion))
