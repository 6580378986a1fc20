"""The search for one claim: sweeps over the claimant's cheapest strategy, until it has no loose end.

A sweep walks depth first through one move of the claimant's and through every reply. The positions that it
passes become *members* of the strategy, and a move to a member costs nothing. It opens only the dearest
loose ends, so the strategy is likely to stand before the bulk of the work goes into it.

Costs only steer. A node is proved in one of two ways, and neither depends on the path that led to it:

- from its children: one for the claimant, all for the opponent;
- for a claim to hold the draw, as part of a set that the opponent cannot get out of except to proved nodes.
  Such sets are found as in Tarjan's algorithm: a member that leans on no earlier one and on no loose end
  proves all the members after it.

A sweep can be as deep as the graph is large, so it keeps its own stack, and can pause at any step.
"""

import math

from ...rules.movegen import MAX_MOVES, can_capture
from ...runtime.intrinsics import load_shared
from ...runtime.jit import Record, inline, kernel, subroutine
from .children import (
    claimant_moves,
    estimate_child,
    estimate_children,
    list_children,
    look_up,
    weigh_children,
)
from .estimate import UNEXPLORED, estimate, stored_cost
from .forecast import outcome_of
from .members import add_member, drop_members, member_at
from .nodes import (
    BUSY,
    COSTS,
    DRAW,
    FACTS,
    GREATEST_COST,
    KEY,
    LEAST_COST,
    PROVED,
    REFUTED,
    WIN,
    find,
    key_of,
    packed_cost,
    position_of_key,
    secure,
    set_cost,
)
from .sight import look
from .state import COST_STEPS, NONE, STEPS_A_LOG, Records

# Why `advance` returned
PAUSED, SWEPT, SETTLED, CRAMPED = range(4)

# Values of `leans_on` besides a member's place: on something that is not proved, and on nothing at all.
_LOOSE_END, _NOTHING = -1, 1 << 62
# How many plies of new positions a sweep adds to a line, forced captures apart
LEAST_REACH, _GREATEST_REACH, _REACH_IN_ONE_GO = 4, 64, 12
# It takes them further until this share of its visits are first visits.
_NEW_GROUND = 0.4
# No move is given up for the sake of so few positions.
_SLACK = 4.0
# A sweep explores no more than this share of what those before it did, and so many more.
_GROWTH, _LEAST_GROWTH = 0.5, 500
# The first sweep opens what costs at least this part of the whole.
_FIRST_SPREAD = 8.0


@kernel
def advance(
    states: Records, frames: Records, children: Records, lessons: Records, work: int, visits: int
) -> int:
    """Go on until the sweep ends, or the totals reach `work` or `visits`. A visit makes at most one node."""
    state = states[0]
    if state.depth == 0 and not _begin(state, frames[0], children):
        return SETTLED
    while state.work < work and state.visits < visits:
        frame = frames[state.depth - 1]
        if (
            state.depth == len(frames)
            or frame.end + MAX_MOVES > len(children)
            or state.member_count > state.last_chain
        ):
            return CRAMPED
        if claimant_moves(state, frame):
            cost, limit = _choose_move(state, frame, children)
        else:
            cost, limit = _choose_reply(state, frame, children)
        if limit > 0:
            _follow(state, frame, frames[state.depth], children, limit)
            continue
        _leave(state, frames, children, lessons, cost)
        if state.depth == 0:
            _plan_next_sweep(state)
            state.cost = stored_cost(state, frame.node)
            return SWEPT if PROVED < state.cost < REFUTED else SETTLED
    return PAUSED


@kernel
def root_cost(states: Records) -> float:
    return _root_cost(states[0])


@subroutine
def _root_cost(state: Record) -> float:
    own, other, kings, side = state.root[0], state.root[1], state.root[2], state.root[3]
    armies, rest = key_of(own, other, kings, side)
    node = find(state.graph, state.slots, armies, rest, False)
    cost = stored_cost(state, node) if node else UNEXPLORED
    return estimate(state, own, other, kings, side, 0) if cost == UNEXPLORED else cost


@inline
def _begin(state: Record, frame: Record, children: Records) -> bool:
    """Enter the root, unless it is settled."""
    state.cost = _root_cost(state)
    if not PROVED < state.cost < REFUTED:
        return False
    armies, rest = key_of(state.root[0], state.root[1], state.root[2], state.root[3])
    node = find(state.graph, state.slots, armies, rest, False)
    drop_members(state, 0)
    state.visits_before, state.explored_before = state.visits, state.explored
    growth = int(_GROWTH * (state.explored - state.first_explored))
    state.last_explored = state.explored + _LEAST_GROWTH + growth
    frame.start, frame.limit, frame.reach = 0, REFUTED, state.reach
    state.grain = frame.grain = state.grain or state.cost / _FIRST_SPREAD
    _enter(state, frame, children, node, armies, rest, state.cost)
    return True


@inline
def _plan_next_sweep(state: Record) -> None:
    visits, explored = state.visits - state.visits_before, state.explored - state.explored_before
    wanted, step = state.breadth * state.member_count, COST_STEPS
    while step and wanted > 0:
        step -= 1
        wanted -= state.loose_ends[step]
    state.loose_ends[:] = 0
    state.grain = math.exp(step / STEPS_A_LOG)
    further = 1 if explored < _NEW_GROUND * visits else -1
    state.reach = max(LEAST_REACH, min(state.reach + further, _GREATEST_REACH))
    state.sweeps += 1


@subroutine
def _enter(
    state: Record, frame: Record, children: Records, node: int, armies: int, rest: int, cost: float
) -> None:
    if node == 0:
        node = find(state.graph, state.slots, armies, rest, True)
        state.added += 1
    frame.is_new = packed_cost(load_shared(node + COSTS), state.task) == 0
    frame.explored_before = state.explored
    state.explored += frame.is_new
    set_cost(node, state.task, cost, BUSY)
    frame.node, frame.place, frame.current, frame.leans_on = node, add_member(state, node), NONE, _NOTHING
    state.depth += 1
    state.visits += 1
    state.work += 1
    list_children(state, frame, children, armies, rest)
    weigh_children(state, frame, children, cost)


@inline
def _choose_move(state: Record, frame: Record, children: Records) -> tuple[float, float]:
    """The cost where the claimant moves, and a limit for the child to follow, or 0 if the visit is over."""
    if frame.current != NONE and children[frame.current].is_done:
        return children[frame.current].cost, 0.0
    if frame.current != NONE and frame.rival < REFUTED:  # the trusted move has grown dear
        frame.rival = REFUTED
        estimate_children(state, frame, children, False)
    best, least, second = frame.start, REFUTED, REFUTED
    for index in range(frame.start, frame.end):
        child = children[index]
        price = child.cost * (state.explored_price if child.is_explored else 1.0)
        if price < least:
            best, least, second = index, price, least
        else:
            second = min(second, price)
    frame.current, cost = best, children[best].cost
    if not PROVED < cost < REFUTED or cost > frame.limit:
        return cost, 0.0
    return cost, min(frame.limit, state.patience * min(second, frame.rival) / state.explored_price + _SLACK)


@inline
def _choose_reply(state: Record, frame: Record, children: Records) -> tuple[float, float]:
    """The same where the opponent moves. The dearest reply comes first, unless another thread has it."""
    dearest, urgent, greatest, total = NONE, PROVED, PROVED, PROVED
    for index in range(frame.start, frame.end):
        child = children[index]
        greatest, total = max(greatest, child.cost), total + child.cost
        urgency = child.cost * (LEAST_COST / GREATEST_COST if child.is_busy else 1.0)
        if child.cost == REFUTED or (urgency > urgent and not child.is_done):
            dearest, urgent = index, urgency
    cost = (
        state.dearest_weight * greatest + state.others_weight * (total - greatest)
        if greatest < REFUTED
        else REFUTED
    )
    cost = max(cost, LEAST_COST) if total else PROVED
    if cost < REFUTED and frame.current != NONE and not children[frame.current].is_done:
        return max(cost, frame.limit + frame.limit / 1024), 0.0  # it went over the limit, however we round
    frame.current = dearest
    if dearest == NONE or cost == REFUTED or cost > frame.limit:
        return cost, 0.0
    own = children[dearest].cost
    return cost, max((frame.limit - state.others_weight * (total - own)) / state.dearest_weight, own)


@inline
def _follow(state: Record, frame: Record, below: Record, children: Records, limit: float) -> None:
    """Enter the chosen child, or else note what the claim leans on there."""
    child = children[frame.current]
    node, place = look_up(state, child)
    if child.cost == GREATEST_COST and not child.is_explored:  # it seemed needless, and was passed over
        child.cost = estimate_child(state, child)
    if not PROVED < child.cost < REFUTED:
        child.is_done = child.cost == PROVED
        return
    if place != NONE:
        child.is_done, frame.leans_on = True, min(frame.leans_on, _LOOSE_END if state.must_win else place)
        return
    below.start, below.limit = frame.end, limit
    below.grain, below.reach = state.grain, state.reach
    if not child.is_explored:
        is_late = (frame.reach <= 0 and not child.is_forcing) or state.explored > state.last_explored
        if is_late or child.cost < frame.grain:
            state.loose_ends[min(int(math.log(child.cost) * STEPS_A_LOG), COST_STEPS - 1)] += 1
            child.is_done, frame.leans_on = True, _LOOSE_END
            return
        below.grain, below.reach = frame.grain, frame.reach - (not child.is_forcing)
        if child.cost < state.small_cost and frame.grain:
            below.grain, below.reach = 0.0, max(below.reach, _REACH_IN_ONE_GO)
    _enter(state, below, children, node, child.armies, child.rest, child.cost)


@inline
def _leave(state: Record, frames: Records, children: Records, lessons: Records, cost: float) -> None:
    state.depth -= 1
    frame = frames[state.depth]
    member, is_claimants = member_at(state, frame.place), claimant_moves(state, frame)
    member.is_on_line, member.move = False, frame.current - frame.start
    # One child decides for the side that moves, and all of them for the other.
    height = 0
    for index in range(frame.start, frame.end):
        if index == frame.current or is_claimants == (cost == REFUTED):
            height = max(height, children[index].height + 1)
    is_kept = cost <= frame.limit and cost != REFUTED
    if cost == REFUTED:
        secure(frame.node, state.claimant ^ 1, WIN - state.must_win, member.move, height)
    elif is_kept and frame.leans_on >= frame.place:
        for place in range(frame.place, state.member_count):
            proved = member_at(state, place)
            secure(proved.node, state.claimant, DRAW + state.must_win, proved.move, height)
        cost = PROVED
    if not is_kept or cost == PROVED:
        drop_members(state, frame.place)
    set_cost(frame.node, state.task, cost, 0)
    if frame.is_new and not state.is_closing and state.lesson_count < len(lessons):
        _note_lesson(state, frame, lessons[state.lesson_count], cost)
    if state.depth:
        parent = frames[state.depth - 1]
        child = children[parent.current]
        child.cost, child.height, child.is_explored, child.is_done = cost, height, True, is_kept
        if is_kept and cost != PROVED:
            parent.leans_on = min(parent.leans_on, frame.leans_on)


@subroutine
def _note_lesson(state: Record, frame: Record, lesson: Record, cost: float) -> None:
    """After a first visit, the forecast should have been the work that was done and the cost that is left."""
    own, other, kings, side = position_of_key(load_shared(frame.node), load_shared(frame.node + FACTS) & KEY)
    if not can_capture(own, other, kings, side):
        look(state, lesson, own, other, kings, side)
        lesson.outcome = outcome_of(state.explored - frame.explored_before + cost)
        state.lesson_count += 1
