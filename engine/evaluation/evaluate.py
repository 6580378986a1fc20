"""The evaluation as the search sees it: `evaluate(evaluator, own, other, kings, side)`.

An evaluator remembers, for each side and phase, the last position that it saw and that position's sums.
The next one is a few moves away in the tree, so only the pieces that differ are added or taken off. Making
and unmaking a move cost nothing, and a position that is never evaluated costs nothing either.
"""

import numpy as np

from ..rules.squares import BOARD_BITS
from ..runtime.intrinsics import popcount, trailing_zeros
from ..runtime.jit import Record, inline, subroutine
from ..runtime.simd import (
    Vector,
    add_pairs,
    convert,
    load,
    maximum,
    minimum,
    part,
    shift_down,
    store,
    tile,
    total,
    zeros,
)
from ..score import MAX_EVALUATION
from .network import Network
from .patterns import ARRANGEMENTS, PATTERN_DIGITS, PATTERN_LANES, PATTERNS, king_row, material_row
from .shape import (
    FEATURES,
    GROUP,
    HIDDEN_1,
    HIDDEN_1_ONE,
    HIDDEN_2,
    KING_BONUS,
    MAN_VALUE,
    OUTPUT_SCALE,
    PAIRS,
    PATTERN_ONE,
    PHASE_OF_PIECE_COUNT,
    PHASES,
    PRODUCT_SHIFT,
    SUM_ONE,
    WEIGHTS,
    WIDTH,
)

EVALUATOR = np.dtype(
    [
        ("sums", np.int16, (PHASES, 2, WIDTH)),
        ("seen", np.int64, (PHASES, 2, 4)),  # own, other, kings and padding
        ("products", np.int16, PAIRS),
        ("first", np.float32, HIDDEN_1),
        ("numbers", np.int16, (PHASES, 2, PATTERN_LANES)),
        ("weights", WEIGHTS),
    ]
)

_GROUP_WEIGHTS = HIDDEN_1 * GROUP
_GROUP_SUMS = _GROUP_WEIGHTS // 2
_HIDDEN_1_SCALE = np.float32((1 << PRODUCT_SHIFT) / (SUM_ONE * SUM_ONE * HIDDEN_1_ONE))


def install_network(evaluator: Record, network: Network) -> None:
    """Give an evaluator its weights. It starts from the empty board, whose sums are the biases."""
    weights = np.frombuffer(network.weights, WEIGHTS)[0]
    evaluator["weights"] = weights
    evaluator["sums"] = weights["feature_biases"][:, np.newaxis]
    evaluator["seen"] = evaluator["numbers"] = 0


@subroutine
def evaluate(evaluator: Record, own: int, other: int, kings: int, side: int) -> int:
    """The score of a position for the mover, who has no capture, in hundredths of a man."""
    phase = PHASE_OF_PIECE_COUNT[popcount(own | other)]
    sums = _update_sums(evaluator, phase, own, other, kings, side)
    rows = _sum_rows(evaluator, phase, own, other, kings, side)
    clipped = minimum(maximum(sums, 0), SUM_ONE)
    products = part(clipped, 0, PAIRS) * part(clipped, PAIRS, PAIRS)
    store(evaluator.products, 0, shift_down(products, PRODUCT_SHIFT))
    store(evaluator.first, 0, clip(_first_layer(evaluator, phase) + rows))
    score = material(own, other, kings) + int(_output(evaluator, phase) * np.float32(OUTPUT_SCALE))
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@inline
def material(own: int, other: int, kings: int) -> int:
    more_kings = popcount(own & kings) - popcount(other & kings)
    return MAN_VALUE * (popcount(own) - popcount(other)) + KING_BONUS * more_kings


@inline
def feature(bit: int, other: int, kings: int, side: int) -> int:
    """The feature of the piece on a bit. White sees the board turned round."""
    kind = 2 * (other >> bit & 1) + (kings >> bit & 1)
    return kind * BOARD_BITS + (BOARD_BITS - 1 - bit if side else bit)


@inline
def clip(values: Vector) -> Vector:
    return minimum(maximum(values, 0.0), 1.0)


@inline
def _update_sums(evaluator: Record, phase: int, own: int, other: int, kings: int, side: int) -> Vector:
    seen, rows, slot = evaluator.seen[phase, side], evaluator.weights.feature_weights, 2 * phase + side
    old_own, old_other, old_kings = seen[0], seen[1], seen[2]
    seen[0], seen[1], seen[2] = own, other, kings
    changed = (own ^ old_own) | (other ^ old_other) | (kings ^ old_kings)
    gone, come = changed & (old_own | old_other), changed & (own | other)
    sums = load(evaluator.sums, slot * WIDTH, WIDTH)
    numbers = load(evaluator.numbers, slot * PATTERN_LANES, PATTERN_LANES)
    while gone:
        row = feature(trailing_zeros(gone), old_other, old_kings, side)
        sums -= load(rows, (phase * FEATURES + row) * WIDTH, WIDTH)
        numbers -= load(PATTERN_DIGITS, row * PATTERN_LANES, PATTERN_LANES)
        gone &= gone - 1
    while come:
        row = feature(trailing_zeros(come), other, kings, side)
        sums += load(rows, (phase * FEATURES + row) * WIDTH, WIDTH)
        numbers += load(PATTERN_DIGITS, row * PATTERN_LANES, PATTERN_LANES)
        come &= come - 1
    store(evaluator.sums, slot * WIDTH, sums)
    store(evaluator.numbers, slot * PATTERN_LANES, numbers)
    return sums


@inline
def _first_layer(evaluator: Record, phase: int) -> Vector:
    weights = evaluator.weights
    # Each output is summed in several lanes, so that no multiply-add waits for the one before.
    sums = zeros(np.int32, _GROUP_SUMS)
    for start in range(0, PAIRS, GROUP):
        inputs = tile(load(evaluator.products, start, GROUP), HIDDEN_1)
        factors = load(weights.first_weights, (phase * PAIRS + start) * HIDDEN_1, _GROUP_WEIGHTS)
        sums += add_pairs(convert(inputs, np.int32) * convert(factors, np.int32))
    outputs = convert(add_pairs(add_pairs(sums)), np.float32) * _HIDDEN_1_SCALE
    return outputs + load(weights.first_biases, phase * HIDDEN_1, HIDDEN_1)


@inline
def _sum_rows(evaluator: Record, phase: int, own: int, other: int, kings: int, side: int) -> Vector:
    numbers, sums = evaluator.numbers[phase, side], _row(evaluator, material_row(own, other, kings, side))
    for pattern in range(PATTERNS):
        sums += _row(evaluator, pattern * ARRANGEMENTS + numbers[pattern])
    while kings:
        sums += _row(evaluator, king_row(numbers, trailing_zeros(kings), side))
        kings &= kings - 1
    return convert(sums, np.float32) * np.float32(1 / PATTERN_ONE)


@inline
def _row(evaluator: Record, row: int) -> Vector:
    return convert(load(evaluator.weights.pattern_weights, row * HIDDEN_1, HIDDEN_1), np.int16)


@inline
def _output(evaluator: Record, phase: int) -> np.float32:
    weights = evaluator.weights
    even, odd = load(weights.second_biases, phase * HIDDEN_2, HIDDEN_2), zeros(np.float32, HIDDEN_2)
    for index in range(0, HIDDEN_1, 2):
        row = (phase * HIDDEN_1 + index) * HIDDEN_2
        even += load(weights.second_weights, row, HIDDEN_2) * evaluator.first[index]
        odd += load(weights.second_weights, row + HIDDEN_2, HIDDEN_2) * evaluator.first[index + 1]
    output: np.float32 = total(clip(even + odd) * load(weights.output_weights, phase * HIDDEN_2, HIDDEN_2))
    return output
