"""The patches that a probe keeps."""

import numpy as np

from crownhead.engine.endgame.resolve import RESOLVE_MOVES
from crownhead.engine.notation.bitboards import checked_position
from crownhead.tablebase.benchmark import random_positions
from crownhead.tablebase.probing.directory import Probe
from crownhead.tablebase.probing.values import read_value


def test_values_do_not_depend_on_how_few_are_kept(tables):
    directory, moves = tables.open_probe().directory, np.empty(RESOLVE_MOVES, np.int64)
    roomy, cramped = Probe(directory), Probe(directory, slots=2)
    for bitboards in random_positions(3000, 4, np.random.default_rng(0)).T.tolist():
        position = checked_position(*bitboards)
        assert read_value(cramped.context, moves, *position) == read_value(roomy.context, moves, *position)


def test_probes_that_are_open_together_share_none(tables):
    first, second = tables.open_probe(), tables.open_probe()
    assert first.context != second.context
