from .annotated_game import AnnotatedGame as AnnotatedGame, VariationFault as VariationFault
from .annotator import annotate as annotate, annotate_game as annotate_game
from .chart import score_chart as score_chart
from .lines.exact import Findings as Findings
from .lines.finder import LineFinder as LineFinder, analyse as analyse
from .lists import ListedPosition as ListedPosition, read_positions as read_positions
from .losing_move import LosingMove as LosingMove
from .notes import lines_as_game as lines_as_game
from .positions import read_position as read_position
from .review import Judgement as Judgement, Review as Review
