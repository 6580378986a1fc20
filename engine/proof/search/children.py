"""The positions that a frame's moves lead to, and what each would cost the sweep."""

from ...rules.movegen import can_capture, generate_moves, generate_steps, play
from ...runtime.intrinsics import load_shared
from ...runtime.jit import Record, inline, subroutine
from .estimate import UNEXPLORED, estimate, stored_cost
from .members import member_at, place_of
from .nodes import (
    BUSY,
    COSTS,
    FACTS,
    GREATEST_COST,
    LEAST_COST,
    PROVED,
    REFUTED,
    SIDE_SHIFT,
    find,
    height_in,
    home,
    key_of,
    packed_cost,
    position_of_key,
)
from .state import NONE, Records

# A move's forecast shrinks with this power of the share of the replies that are new.
_OVERLAP = 3
# A move whose cost has risen by no more than this is kept unchallenged, except at one visit in so many.
_TRUSTED_RISE, _REVIEW_EVERY = 1.2, 4
# In a claim to win, a move back to the line looks so many times as dear as the position that it returns to.
_REPETITION_PENALTY = 3.0


@inline
def claimant_moves(state: Record, frame: Record) -> bool:
    return bool(load_shared(frame.node + FACTS) >> SIDE_SHIFT & 1 == state.claimant)


@subroutine
def look_up(state: Record, child: Record) -> tuple[int, int]:
    """Bring a child up to date from the graph, and give its node and its place among the members, if any."""
    node = find(state.graph, state.slots, child.armies, child.rest, False)
    cost = stored_cost(state, node) if node else UNEXPLORED
    if cost == UNEXPLORED:
        return node, NONE
    child.cost, child.height, child.is_explored = cost, height_in(load_shared(node + FACTS)), True
    if not PROVED < cost < REFUTED:
        return node, NONE
    place = place_of(state, node)
    if place == NONE:
        child.is_busy = packed_cost(load_shared(node + COSTS), state.task) & BUSY
    elif state.must_win and member_at(state, place).is_on_line:
        child.cost = min(_REPETITION_PENALTY * (1 + cost), GREATEST_COST)
    else:
        child.cost = LEAST_COST
    return node, place


@subroutine
def estimate_child(state: Record, child: Record) -> float:
    """A forecast cannot see that replies lead to positions which the graph already has, so look for those."""
    own, other, kings, side = position_of_key(child.armies, child.rest)
    if side == state.claimant or child.is_forcing:
        return estimate(state, own, other, kings, side, 0)
    count = generate_steps(own, other, kings, side, state.moves, 0)
    for index in range(count):
        next_own, next_other, next_kings = play(own, other, kings, state.moves[index])
        key = state.keys[index]
        key[0], key[1] = key_of(next_own, next_other, next_kings, side ^ 1)
        home(state.graph, state.slots, key[0], key[1])
    cost = estimate(state, own, other, kings, side, 0)
    if not PROVED < cost < REFUTED:
        return cost
    new, known = 0, 0.0
    for index in range(count):
        node = find(state.graph, state.slots, state.keys[index, 0], state.keys[index, 1], False)
        stored = stored_cost(state, node) if node else UNEXPLORED
        if stored == UNEXPLORED:
            new += 1
        elif stored != PROVED and place_of(state, node) == NONE:
            known += stored
    return min(1 + cost * (new / count) ** _OVERLAP + known, GREATEST_COST / 2)


@inline
def list_children(state: Record, frame: Record, children: Records, armies: int, rest: int) -> None:
    """This only asks for their nodes, so that they all come from memory at once."""
    own, other, kings, side = position_of_key(armies, rest)
    frame.end = frame.start + generate_moves(own, other, kings, side, state.moves, 0)
    for index in range(frame.start, frame.end):
        child = children[index]
        next_own, next_other, next_kings = play(own, other, kings, state.moves[index - frame.start])
        child.armies, child.rest = key_of(next_own, next_other, next_kings, side ^ 1)
        home(state.graph, state.slots, child.armies, child.rest)
        child.cost, child.height = GREATEST_COST, 0
        child.is_explored = child.is_busy = child.is_done = False
        child.is_forcing = can_capture(next_own, next_other, next_kings, side ^ 1)


@inline
def weigh_children(state: Record, frame: Record, children: Records, last_cost: float) -> None:
    """Give each a cost, unless one of them makes the rest needless."""
    is_claimants, least, frame.rival = claimant_moves(state, frame), GREATEST_COST, REFUTED
    for index in range(frame.start, frame.end):
        look_up(state, children[index])
        if children[index].cost == (PROVED if is_claimants else REFUTED):
            return
        least = min(least, children[index].cost)
    has_free_move = is_claimants and least == LEAST_COST
    is_trusted = not frame.is_new and least <= _TRUSTED_RISE * last_cost and state.visits % _REVIEW_EVERY != 0
    if is_claimants and is_trusted and not state.is_closing and LEAST_COST < least < GREATEST_COST:
        frame.rival = least * state.explored_price
    else:
        estimate_children(state, frame, children, has_free_move)


@subroutine
def estimate_children(state: Record, frame: Record, children: Records, only_forcing: bool) -> None:
    decisive = PROVED if claimant_moves(state, frame) else REFUTED
    for is_forcing in (True, False):
        for index in range(frame.start, frame.end):
            child = children[index]
            if not child.is_explored and child.is_forcing == is_forcing:
                child.cost = estimate_child(state, child)
                if child.cost == decisive:
                    return
        if only_forcing:
            return
