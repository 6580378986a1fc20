"""Training samples: positions from self-play or the tables, and the values that they should be given."""

import numpy as np
from numpy.typing import NDArray

from ...engine.rules.bitboard import flip
from ...engine.runtime.jit import Record, inline, kernel
from ...engine.score import DECISIVE, TABLE_WIN, WIN

# A position is turned so that the mover plays up the board. `link` is 1 or -1 if best play led to the next
# sample, with the same or the other side to move there, and 0 if a random move or the game's end came first.
SAMPLE = np.dtype([("own", "<i8"), ("other", "<i8"), ("kings", "<i8"), ("score", "<i2"), ("link", "<i2")])
Samples = NDArray[np.void]

# The score at which a position is worth 0.71 of a win. With 60, a man up comes out near 100.
VALUE_SCALE = 60.0
# A win is worth a little less for each ply that it lies ahead, which teaches the network to make progress.
DISCOUNT = 0.999
# About how far ahead a self-play search sees
HORIZON = 8
# About how long a win in the tables takes, for when nothing tells
PLIES_IN_TABLES = 40


@inline
def write_sample(sample: Record, state: Record, score: int) -> None:
    """Make a sample of a search's root."""
    write_position(sample, state)
    sample.score, sample.link = score, 0


@inline
def write_position(sample: Record, state: Record) -> None:
    own, other, kings = state.own, state.other, state.kings
    if state.side:
        own, other, kings = flip(own), flip(other), flip(kings)
    sample.own, sample.other, sample.kings = own, other, kings


@inline
def value_of(score: float) -> float:
    """From -1 to 1. The curve has long tails, so that two winning scores still differ."""
    return float(score / np.sqrt(score * score + VALUE_SCALE * VALUE_SCALE))


@inline
def score_of(value: float) -> float:
    """The inverse, but for a little that keeps it finite."""
    return float(VALUE_SCALE * value / np.sqrt(1.0001 - value * value))


def targets_of(samples: Samples, td_lambda: float) -> NDArray[np.float32]:
    """Blend each search's score with those later in the game, which weigh `td_lambda`: TD(lambda)."""
    targets = np.empty(len(samples), np.float32)
    _blend_backwards(samples, td_lambda, targets)
    return targets


@kernel
def _blend_backwards(samples: Record, td_lambda: float, targets: NDArray[np.float32]) -> None:
    later = 0.0
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        value = _searched_value(sample.score)
        if sample.link and abs(sample.score) <= TABLE_WIN:
            # A proved result lacks only its distance, which the rest of the game shows.
            weight = 1.0 if abs(sample.score) >= DECISIVE else td_lambda
            value += weight * (sample.link * DISCOUNT * later - value)
        targets[index] = later = value


@inline
def _searched_value(score: int) -> float:
    if abs(score) < DECISIVE:
        return value_of(score) * DISCOUNT**HORIZON
    plies = WIN - abs(score) if abs(score) > TABLE_WIN else TABLE_WIN - abs(score) + PLIES_IN_TABLES
    return float(np.sign(score) * DISCOUNT**plies)
