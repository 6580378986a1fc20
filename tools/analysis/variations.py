"""The variations that a game's author wrote, as lines to review."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...engine.pdn.game import Game, Node
from ...engine.rules.move import Move
from .hindsight import Turn, turns_from
from .notes import is_our_line


class Variation(NamedTuple):
    """`lead` is the game's moves before it, and `replaced` the move that it stands in for."""

    lead: tuple[Move, ...]
    nodes: list[Node]
    turns: list[Turn]
    replaced: Node | None = None


def variations_of(game: Game, turns: Sequence[Turn]) -> Iterator[Variation]:
    """In the order of the text, at every depth, and without the lines that an earlier review added."""
    return _branches(game, Variation((), game.moves, list(turns)))


def moves_to_review(game: Game) -> int:
    def count(line: Sequence[Node]) -> int:
        return len(line) + sum(count(branch) for node in line for branch in _authors_lines(game, node))

    return count(game.moves)


def _branches(game: Game, trunk: Variation) -> Iterator[Variation]:
    for index, (node, turn) in enumerate(zip(trunk.nodes, trunk.turns, strict=True)):
        for line in _authors_lines(game, node):
            lead = *trunk.lead, *(earlier.move for earlier in trunk.nodes[:index])
            yield (branch := Variation(lead, line, turns_from(turn.board, line), node))
            yield from _branches(game, branch)


def _authors_lines(game: Game, node: Node) -> list[list[Node]]:
    return [line for line in node.variations if line and not is_our_line(game, line)]
