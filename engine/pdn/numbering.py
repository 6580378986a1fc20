"""Where a game's printed move numbers begin."""

from collections.abc import Iterable
from itertools import islice


def first_ply(printed: Iterable[int | None], is_set_up: bool) -> int:
    """`Game.first_ply`, from the `Token.ply` of each move of the main line.

    When White starts, people write `1... W 2. B`, `1. W 2. B` or `1. W B 2. W`. The next number tells which.
    """
    implied = [*islice((ply - index for index, ply in enumerate(printed) if ply is not None), 2)]
    if not implied or min(implied) < -1:
        return 0
    first, second = implied[0], implied[-1]
    if not is_set_up:  # a lone number is more likely to count the games
        return first if len(implied) == 2 and first == second > 0 else 0
    return second if first // 2 == second // 2 else first
