"""A player's everyday analysis: the best lines of a position, and a game with its losing move marked."""

from typing import TYPE_CHECKING

from ...engine.runtime.exports import lazy_exports

if TYPE_CHECKING:
    from .annotated_game import AnnotatedGame, VariationFault
    from .annotator import annotate, annotate_game
    from .chart import score_chart
    from .lines import analyse
    from .losing_move import LosingMove
    from .notes import lines_as_game
    from .positions import read_position
    from .review import Judgement, Review
else:
    # Reading a position loads none of the search.
    __getattr__ = lazy_exports(
        __name__,
        {
            "annotated_game": ["AnnotatedGame", "VariationFault"],
            "annotator": ["annotate", "annotate_game"],
            "chart": ["score_chart"],
            "lines": ["analyse"],
            "losing_move": ["LosingMove"],
            "notes": ["lines_as_game"],
            "positions": ["read_position"],
            "review": ["Judgement", "Review"],
        },
    )

__all__ = [
    "AnnotatedGame",
    "Judgement",
    "LosingMove",
    "Review",
    "VariationFault",
    "analyse",
    "annotate",
    "annotate_game",
    "lines_as_game",
    "read_position",
    "score_chart",
]
