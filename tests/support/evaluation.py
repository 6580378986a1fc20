"""The compiled evaluation, called from Python on a FEN."""

import numba

from crownhead.engine.evaluation.evaluate import EVALUATOR, evaluate, install_network
from crownhead.engine.notation.fen import parse_fen
from crownhead.engine.runtime.jit import aligned_zeros

_evaluate = numba.njit(
    lambda evaluator, own, other, kings, side: evaluate(evaluator, own, other, kings, side)
)


class Evaluator:
    def __init__(self, network):
        self._record = aligned_zeros(1, EVALUATOR)[0]
        self._weights = install_network(self._record, network)

    def __call__(self, fen):
        return _evaluate(self._record, *parse_fen(fen))
