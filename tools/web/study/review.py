"""The review of a study, and its check as a repertoire, as the page gets them."""

from collections.abc import Iterable

from ....engine import Color, Move, Result
from ....engine.book import Book
from ...analysis import Review, annotate_game
from ...analysis.chart import rise
from ...analysis.notes import MARKS, judgement_text, summary_text
from ...repertoire import check_repertoire
from ..errors import RefusalError
from ..jobs import Progress
from ..tables import TableSets
from ..views import Json, chances_view, color_name, score_view
from .tree import ROOT, Tree
from .tree_pdn import game_of


def review(tree: Tree, sets: TableSets, book: Book | None, progress: Progress) -> Json:
    """Each of the main line's `moves` has its step's `id`, Black's score, and a `height` from -1 to 1.

    Every other step is among the `variations`. A bad move of either has its `fault`.
    """
    _require_moves(tree)
    line = tree.main_line()
    annotated = annotate_game(game_of(tree), sets.of(tree.variant), book=book, progress=progress)
    moves = []
    for step, judged in zip(line, annotated.reviews, strict=True):
        score = judged.score.pov(Color.BLACK)
        chances = judged.chances and chances_view(judged.chances, judged.score.color)
        moves.append(
            {
                "id": step.id,
                "height": round(rise(score), 3),
                "chances": chances,
                **score_view(score),
                "drawn": judged.proved and judged.result is Result.DRAW,
            }
        )
        if judged.judgement:
            moves[-1]["fault"] = _fault_view(judged)
    faults = {_step_after(tree, each.moves): _fault_view(each.review) for each in annotated.variation_faults}
    others = sorted({step.id for step in tree.steps} - {step.id for step in line})
    # Where no move lost, the one to try again is the last that threw a win away.
    thrown = [step.id for step, judged in zip(line, annotated.reviews, strict=True) if judged.misses_a_win]
    losing = line[annotated.losing_move.ply - 1].id if annotated.losing_move else next(reversed(thrown), None)
    return {
        "draw_rules": tree.draw_rules,
        "variant": tree.variant,
        "moves": moves,
        "variations": [{"id": id_, "fault": faults.get(id_)} for id_ in others],
        "losing": losing,
        "summary": summary_text(annotated),
    }


def check(tree: Tree, side: Color, sets: TableSets, book: Book | None, progress: Progress) -> Json:
    """A fault has the `id` of its step, and a gap that of the step after which the `replies` are lacking."""
    _require_moves(tree)
    tables = sets.of(tree.variant)
    found = check_repertoire([game_of(tree)], tables, side=side, book=book, threads=1, progress=progress)
    return {
        "side": color_name(side),
        "moves_checked": found.moves_checked,
        "faults": [
            {"id": _step_after(tree, each.moves), **_fault_view(each.review)} for each in found.faults
        ],
        "gaps": [
            {"id": _step_after(tree, gap.moves), "replies": [*map(str, gap.replies)]} for gap in found.gaps
        ],
        "more_gaps": found.more_gaps,
    }


def _require_moves(tree: Tree) -> None:
    if not tree.steps:
        raise RefusalError("there are no moves to judge")


def _fault_view(judged: Review) -> Json:
    assert judged.judgement is not None
    return {"mark": MARKS[judged.judgement], "judgement": judgement_text(judged)}


def _step_after(tree: Tree, moves: Iterable[Move]) -> int:
    """A loaded game may have the same move twice in one place, so each is followed."""
    reached = {ROOT}
    for text in map(str, moves):
        reached = {step.id for step in tree.steps if step.parent in reached and step.move == text}
    return min(reached)
