"""The evaluation as the search sees it: `evaluate(evaluator, own, other, kings, side)`.

An evaluator remembers, for each side and phase, the last position that it saw and that position's sums.
The next one is a few moves away in the tree, so only the pieces that differ are added or taken off. Making
and unmaking a move cost nothing, and a position that is never evaluated costs nothing either.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..rules.squares import BOARD_BITS
from ..runtime.intrinsics import natural, popcount, record_at, trailing_zeros
from ..runtime.jit import Record, aligned_zeros, inline, subroutine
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
from .routes import NETS, route_of, routes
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
    PHASES,
    PRODUCT_SHIFT,
    SUM_ONE,
    WEIGHTS,
    WIDTH,
)

_ROUTES = NETS * PHASES
EVALUATOR = np.dtype(
    [
        ("sums", np.int16, (_ROUTES, 2, WIDTH)),
        ("seen", np.int64, (_ROUTES, 2, 4)),  # own, other, kings and padding
        ("products", np.int16, PAIRS),
        ("first", np.float32, HIDDEN_1),
        ("numbers", np.int16, (_ROUTES, 2, PATTERN_LANES)),
        # For each route, the address of its net's weights, which all evaluators share, and its phase
        ("nets", np.int64, (_ROUTES, 2)),
        ("counts_material", np.int64),
        ("routes", np.int8, routes(NETS).shape),
        ("padding", np.int8, -routes(NETS).size % 8),
    ]
)

_GROUP_WEIGHTS = HIDDEN_1 * GROUP
_GROUP_SUMS = _GROUP_WEIGHTS // 2
_HIDDEN_1_SCALE = np.float32((1 << PRODUCT_SHIFT) / (SUM_ONE * SUM_ONE * HIDDEN_1_ONE))


def install_network(evaluator: Record, network: Network) -> object:
    """Give an evaluator its weights, and return what must live as long as it does.

    It starts from the empty board, whose sums are the biases.
    """
    nets, evaluator["routes"] = _shared_nets(network), routes(network.nets)
    for route in range(network.nets * PHASES):
        net, phase = divmod(route, PHASES)
        evaluator["nets"][route] = nets[net:].ctypes.data, phase
        evaluator["sums"][route] = nets["feature_biases"][net, phase]
    evaluator["counts_material"] = network.counts_material
    evaluator["seen"] = evaluator["numbers"] = 0
    return nets


@lru_cache(maxsize=4)
def _shared_nets(network: Network) -> NDArray[np.void]:
    nets = aligned_zeros(network.nets, WEIGHTS)
    nets.view(np.uint8)[:] = np.frombuffer(network.weights, np.uint8)
    return nets


@subroutine
def evaluate(evaluator: Record, own: int, other: int, kings: int, side: int) -> int:
    """The score of a position for the mover, who has no capture, in hundredths of a man."""
    route = route_of(evaluator.routes, own, other, kings)
    weights, phase = record_at(evaluator.nets[route, 0], WEIGHTS), natural(evaluator.nets[route, 1])
    sums = _update_sums(evaluator, weights, route, phase, own, other, kings, side)
    rows = _sum_rows(weights, evaluator.numbers[route, side], own, other, kings, side)
    clipped = minimum(maximum(sums, 0), SUM_ONE)
    products = part(clipped, 0, PAIRS) * part(clipped, PAIRS, PAIRS)
    store(evaluator.products, 0, shift_down(products, PRODUCT_SHIFT))
    store(evaluator.first, 0, clip(_first_layer(evaluator, weights, phase) + rows))
    score: int = material(own, other, kings) * evaluator.counts_material
    score += int(_output(evaluator, weights, phase) * np.float32(OUTPUT_SCALE))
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
def _update_sums(
    evaluator: Record, weights: Record, route: int, phase: int, own: int, other: int, kings: int, side: int
) -> Vector:
    seen, rows, slot = evaluator.seen[route, side], weights.feature_weights, 2 * route + side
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
def _first_layer(evaluator: Record, weights: Record, phase: int) -> Vector:
    # Each output is summed in several lanes, so that no multiply-add waits for the one before.
    sums = zeros(np.int32, _GROUP_SUMS)
    for start in range(0, PAIRS, GROUP):
        inputs = tile(load(evaluator.products, start, GROUP), HIDDEN_1)
        factors = load(weights.first_weights, (phase * PAIRS + start) * HIDDEN_1, _GROUP_WEIGHTS)
        sums += add_pairs(convert(inputs, np.int32) * convert(factors, np.int32))
    outputs = convert(add_pairs(add_pairs(sums)), np.float32) * _HIDDEN_1_SCALE
    return outputs + load(weights.first_biases, phase * HIDDEN_1, HIDDEN_1)


@inline
def _sum_rows(
    weights: Record, numbers: NDArray[np.int16], own: int, other: int, kings: int, side: int
) -> Vector:
    sums = _row(weights, material_row(own, other, kings, side))
    for pattern in range(PATTERNS):
        sums += _row(weights, pattern * ARRANGEMENTS + numbers[pattern])
    while kings:
        sums += _row(weights, king_row(numbers, trailing_zeros(kings), side))
        kings &= kings - 1
    return convert(sums, np.float32) * np.float32(1 / PATTERN_ONE)


@inline
def _row(weights: Record, row: int) -> Vector:
    return convert(load(weights.pattern_weights, row * HIDDEN_1, HIDDEN_1), np.int16)


@inline
def _output(evaluator: Record, weights: Record, phase: int) -> np.float32:
    even, odd = load(weights.second_biases, phase * HIDDEN_2, HIDDEN_2), zeros(np.float32, HIDDEN_2)
    for index in range(0, HIDDEN_1, 2):
        row = (phase * HIDDEN_1 + index) * HIDDEN_2
        even += load(weights.second_weights, row, HIDDEN_2) * evaluator.first[index]
        odd += load(weights.second_weights, row + HIDDEN_2, HIDDEN_2) * evaluator.first[index + 1]
    output: np.float32 = total(clip(even + odd) * load(weights.output_weights, phase * HIDDEN_2, HIDDEN_2))
    return output
