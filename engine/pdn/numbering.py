"""A game's printed move numbers. Here `printed` has the `Token.ply` of each move of the main line."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

_COUNTED_FEN = re.compile(r"([BW])\s*:.*:\s*F\s*([1-9][0-9]{0,3})\b", re.IGNORECASE)


def fen_ply(fen: str) -> int:
    """`Game.first_ply` by the move number that some programs append to a FEN, as in `:H0:F40`."""
    found = _COUNTED_FEN.search(fen)
    return 2 * (int(found[2]) - 1) + (found[1] in "Ww") if found else 0


def first_ply(printed: Iterable[int | None], is_set_up: bool) -> int:
    """`Game.first_ply`.

    When White starts, people write `1... W 2. B`, `1. W 2. B` or `1. W B 2. W`. The next number tells which.
    """
    implied = [*islice((ply - index for index, ply in enumerate(printed) if ply is not None), 2)]
    if not implied or implied[0] < -2:
        return 0
    first, second = implied[0], implied[-1]
    if not is_set_up:  # a lone number is more likely to count the games
        return first if len(implied) == 2 and first == second > 0 else 0
    return second if first // 2 == second // 2 else first


def stray_numbers(printed: Sequence[int | None], first: int) -> dict[int, int]:
    """`Game.stray_numbers`. A number that is also printed in its right place is left out."""
    places = [(ply // 2 + 1, index) for index, ply in enumerate(printed) if ply is not None and ply % 2 == 0]
    in_step = {number for number, index in places if number == (first + index) // 2 + 1}
    return {number: index for number, index in reversed(places) if number not in in_step}
