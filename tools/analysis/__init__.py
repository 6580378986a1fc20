"""A player's everyday analysis: the best lines of a position, and a game with its mistakes marked."""

from .annotator import AnnotatedGame, annotate
from .chart import score_chart
from .lines import analyse
from .review import Judgement, Review

__all__ = ["AnnotatedGame", "Judgement", "Review", "analyse", "annotate", "score_chart"]
