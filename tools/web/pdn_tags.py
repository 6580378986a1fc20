"""The tags that let a saved game say how it was played."""

from ...engine import DrawRules
from ...engine.openings import opening_name
from ...engine.pdn import Game
from ...engine.pdn.game import DRAW_RULES_TAG


def add_terms(game: Game, draw_rules: DrawRules) -> Game:
    """Give a game its draw rules, and the name of its opening unless it has one."""
    game.tags[DRAW_RULES_TAG] = draw_rules.value
    if opening := opening_name(game):
        game.tags.setdefault("Opening", str(opening))
    return game
