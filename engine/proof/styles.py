"""The ways of going about a proof. They decide only where the search looks, never what counts as proved.

The weights were chosen, mostly by SPSA, for the least work on endings of four to ten pieces.
"""

from typing import NamedTuple


class Style(NamedTuple):
    # The cost where the opponent moves, for each unit of its dearest move's and of its other moves'
    dearest_weight: float
    others_weight: float
    # A reply waits while it costs less than this share of the dearest.
    focus: float
    # A move is kept until it costs this many times the next best.
    patience: float
    # What a cost counts for if its position is in the strategy now, and if it ever was
    in_use_price: float
    explored_price: float
    # Unseen moves are left alone while a known one costs no more than this share of what was expected.
    contentment: float
    # Lines run further into the unknown until this share of a sweep's visits are first visits.
    new_ground: float
    # The rest make up the logarithm of a new position's cost. First the score, in men:
    par_score: float
    per_man_short: float
    per_man_over: float
    # then features of the position.
    per_piece: float
    per_reply: float
    per_own_king: float
    per_step_to_opponent: float
    per_step_to_centre: float
    per_step_to_crown: float
    for_own_turn: float
    for_threat: float


# Close in, and take away the opponent's moves.
ATTACK = Style(
    dearest_weight=1.2, others_weight=1.8, focus=1.0, patience=1.5, in_use_price=0.6, explored_price=0.45,
    contentment=0.0, par_score=0.7, per_man_short=28.0, per_man_over=16.0, per_piece=1.4, per_reply=0.9,
    per_own_king=0.0, per_step_to_opponent=0.45, per_step_to_centre=0.45, per_step_to_crown=-0.3,
    for_own_turn=-0.5, for_threat=0.0, new_ground=0.1,
)  # fmt: skip

# Follow forcing lines whatever they give up. It ignores the score, as a plain proof-number search does, or
# a line that only looks won would stay cheap for ever and keep the right first move waiting.
SACRIFICE = Style(
    dearest_weight=1.0, others_weight=1.0, focus=1.0, patience=1.5, in_use_price=0.6, explored_price=0.45,
    contentment=0.0, par_score=0.0, per_man_short=0.0, per_man_over=0.0, per_piece=0.0, per_reply=0.3,
    per_own_king=0.0, per_step_to_opponent=0.0, per_step_to_centre=0.0, per_step_to_crown=0.0,
    for_own_turn=0.0, for_threat=0.0, new_ground=0.1,
)  # fmt: skip

# Hold a draw by forcing exchanges into the tables. Such proofs are small, where they exist.
SIMPLIFY = Style(
    dearest_weight=1.2, others_weight=2.0, focus=0.6, patience=1.25, in_use_price=0.55, explored_price=0.5,
    contentment=0.25, par_score=0.3, per_man_short=11.0, per_man_over=3.0, per_piece=2.3, per_reply=0.65,
    per_own_king=-1.2, per_step_to_opponent=0.25, per_step_to_centre=0.35, per_step_to_crown=-0.3,
    for_own_turn=-0.85, for_threat=-1.0, new_ground=0.04,
)  # fmt: skip

# Hold a draw by going back to known positions, until the opponent has nothing new left to try.
REPEAT = Style(
    dearest_weight=0.37, others_weight=0.06, focus=0.0, patience=15.0, in_use_price=0.02, explored_price=0.1,
    contentment=0.6, par_score=0.0, per_man_short=20.0, per_man_over=7.0, per_piece=1.0, per_reply=0.05,
    per_own_king=-1.5, per_step_to_opponent=0.28, per_step_to_centre=0.65, per_step_to_crown=-0.15,
    for_own_turn=0.0, for_threat=0.0, new_ground=0.5,
)  # fmt: skip

# With more pieces than this, the opponent seldom runs out of new positions in time.
FEW_PIECES = 5


def style_shares(must_win: bool, pieces: int) -> dict[Style, float]:
    """The styles in which to try a claim, and the share of its time that each gets."""
    if must_win:
        return {ATTACK: 0.6, SACRIFICE: 0.4}
    if pieces <= FEW_PIECES:
        return {SIMPLIFY: 0.3, SACRIFICE: 0.05, REPEAT: 0.65}
    return {SIMPLIFY: 0.75, SACRIFICE: 0.15, REPEAT: 0.1}
