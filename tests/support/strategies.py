"""Hypothesis strategies for positions, in the form of `slow_rules`."""

from hypothesis import strategies as st

from . import slow_rules

variants = st.sampled_from(["english", "giveaway"])


@st.composite
def positions(draw, min_pieces=2, max_pieces=24):
    """Any arrangement in which both sides have pieces."""
    count = draw(st.integers(min_pieces, max_pieces))
    squares = draw(st.permutations(range(1, 33)))[:count]
    black = draw(st.integers(max(1, count - 12), min(12, count - 1)))
    pieces = {}
    for index, square in enumerate(squares):
        man = "b" if index < black else "w"
        pieces = slow_rules.land(pieces, square, man.upper() if draw(st.booleans()) else man)
    return draw(st.sampled_from("BW")), pieces
