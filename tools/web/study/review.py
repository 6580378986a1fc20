"""The review of a study's main line, as the page gets it."""

from ....engine import Color
from ....tablebase import Tablebase
from ...analysis import annotate_game
from ...analysis.chart import rise
from ...analysis.notes import MARKS, judgement_text, summary_text
from ..errors import RefusalError
from ..jobs import Progress
from ..views import Json, chances_view, score_view
from .tree import Tree
from .tree_pdn import game_of


def review(tree: Tree, tables: Tablebase | None, progress: Progress) -> Json:
    """Each move has the `id` of its step, and Black's score after it, with its `height` from -1 to 1."""
    if tree.other_rules:
        raise RefusalError(tree.other_rules)
    line = tree.main_line()
    if not line:
        raise RefusalError("there are no moves to review")
    annotated = annotate_game(game_of(tree), tables, variations=False, progress=progress)
    moves = []
    for step, judged in zip(line, annotated.reviews, strict=True):
        score = judged.score.pov(Color.BLACK)
        chances = judged.chances and chances_view(judged.chances, judged.score.color)
        moves.append(
            {"id": step.id, "height": round(rise(score), 3), "chances": chances, **score_view(score)}
        )
        if judged.judgement:
            moves[-1]["fault"] = {
                "mark": MARKS[judged.judgement],
                "judgement": judgement_text(judged),
            }
    # Where no move lost, the one to try again is the last that threw a win away.
    thrown = [step.id for step, judged in zip(line, annotated.reviews, strict=True) if judged.misses_a_win]
    losing = line[annotated.losing_move.ply - 1].id if annotated.losing_move else next(reversed(thrown), None)
    return {
        "draw_rules": tree.draw_rules,
        "moves": moves,
        "losing": losing,
        "summary": summary_text(annotated),
    }
