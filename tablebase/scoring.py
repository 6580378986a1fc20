"""Scoring an agent by the won endings that it keeps won against perfect defence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..engine.arguments import refuse, require
from ..engine.batch.board_batch import GAMES, BoardBatch, random_generator
from ..engine.errors import SettingError
from ..engine.notation.bitboards import CROWNING_ROWS
from ..engine.rules.squares import MAX_PIECES
from ..engine.rules.variant import Variant
from ..engine.runtime.jit import Int64Array
from .indexing.materials import BOARD_SQUARES, Material
from .reader import Tablebase

Agent = Callable[[BoardBatch], ArrayLike]
Seed = np.random.Generator | int | None

# Where a material has few wins, no more than so many rounds of at least so many positions are tried.
_ROUNDS, _LEAST_ROUND = 200, 1000


@dataclass(frozen=True, slots=True)
class AgentScore:
    """Of so many won `endings`, the shares that an agent never let slip, and that it went on to win.

    One that is kept but not won was drawn by rule. `slips` has the FENs at which wins were thrown away.
    """

    endings: int
    kept: float
    won: float
    slips: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.endings} won endings: {self.kept:.1%} kept, {self.won:.1%} won"


def random_endings(
    material: Material | str, count: int, seed: Seed = None, *, variant: Variant | str = Variant.ENGLISH
) -> BoardBatch:
    """Games from random positions of a material, which names the mover first. The mover has either colour."""
    require("material", material, Material | str, "a name such as KKMvKM")
    material = Material.parse(material) if isinstance(material, str) else material
    if min(material) < 0 or material.larger_side > MAX_PIECES:
        raise SettingError(f"a side has from 0 to {MAX_PIECES} pieces")
    count, generator, found = GAMES.check(count), random_generator(seed), np.empty((4, 0), np.int64)
    while found.shape[1] < count:
        found = np.hstack([found, _random_positions(material, count, generator)])
    return BoardBatch.from_bitboards(*found[:, :count], variant=variant)


def score_agent(
    agent: Agent,
    tables: Tablebase,
    endings: Material | str | BoardBatch,
    *,
    games: int = 1000,
    seed: Seed = 0,
) -> AgentScore:
    """Let `agent` play the winning side of endings, while the tables defend.

    `endings` is a material, of which `games` won positions are drawn, or a batch, whose won games are played.
    The agent is given a batch in which it is to move in every game, and returns an action for each.
    """
    if not callable(agent):
        refuse("agent", agent, "a function from a BoardBatch to its actions")
    require("tables", tables, Tablebase)
    require("endings", endings, Material | str | BoardBatch, "a material such as KKvK, or a BoardBatch")
    generator = random_generator(seed)
    if isinstance(endings, BoardBatch):
        batch = _won_games(tables, endings)
    else:
        batch = _draw_wins(tables, endings, GAMES.check(games), generator)
    if not len(batch):
        raise SettingError("there is no won ending to play among these")
    if batch.draw_rules.ply_limit is None:
        raise SettingError("the endings need draw rules, or an agent that only waits would play for ever")

    count, attacker, won, slips = len(batch), batch.turn, 0, []
    while len(batch):
        values, attacking = tables.lookup_actions(batch), batch.turn == attacker
        actions = (values.best() * (1 + generator.random(values.covered.shape))).argmax(axis=1)
        if attacking.any():
            actions[attacking] = _ask(agent, batch.copy(attacking))
        slipped = attacking & (values.results[np.arange(len(batch)), actions] != 1)
        slips += batch.copy(slipped).fens()
        batch.step(actions)
        won += int(np.count_nonzero(batch.results == 1 - 2 * attacker))
        going_on = ~batch.done & ~slipped
        batch, attacker = batch.copy(going_on), attacker[going_on]
    return AgentScore(count, 1 - len(slips) / count, won / count, tuple(slips))


def _ask(agent: Agent, batch: BoardBatch) -> ArrayLike:
    actions = agent(batch.copy())
    batch.step(actions)  # so that an error names a row of the batch that the agent saw
    return actions


def _won_games(tables: Tablebase, batch: BoardBatch) -> BoardBatch:
    values = tables.lookup_batch(batch)
    for fen in batch.copy(np.flatnonzero(~values.covered)[:1]).fens():
        tables.probe(fen)  # raises the error that names the missing table
    return batch.copy((values.results == 1) & ~batch.done)


def _draw_wins(
    tables: Tablebase, material: Material | str, count: int, generator: np.random.Generator
) -> BoardBatch:
    found = np.empty((4, 0), np.int64)
    for _ in range(_ROUNDS):
        endings = random_endings(material, max(count, _LEAST_ROUND), generator, variant=tables.variant)
        wins = _won_games(tables, endings)
        found = np.hstack([found, [wins.black, wins.white, wins.kings, wins.turn]])
        if found.shape[1] >= count:
            break
    return BoardBatch.from_bitboards(*found[:, :count], variant=tables.variant)


def _random_positions(material: Material, tries: int, generator: np.random.Generator) -> Int64Array:
    """The arrays of `from_bitboards`, for the tries that left no man on its crowning row."""
    squares = generator.permuted(np.tile(np.arange(BOARD_SQUARES, dtype=np.int8), (tries, 1)), axis=1)
    groups = np.split(squares[:, : material.pieces], np.cumsum(material[:-1]), axis=1)
    own_men, own_kings, other_men, other_kings = ((1 << each.astype(np.int64)).sum(axis=1) for each in groups)
    turn, last_rows = generator.integers(2, size=tries), np.array(CROWNING_ROWS)
    own, other = own_men | own_kings, other_men | other_kings
    black, white = np.where(turn, [other, own], [own, other])
    is_possible = own_men & last_rows[turn] | other_men & last_rows[1 - turn] == 0
    return np.array([black, white, own_kings | other_kings, turn])[:, is_possible]
