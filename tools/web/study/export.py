"""Studies as PDN, with the marks and judgements of their reviews."""

from collections.abc import Iterable, Iterator

from ....engine.pdn import format_game
from ....engine.pdn.game import GLYPHS
from ..storage.browsers import Browser
from .store import StudyStore
from .study import Study
from .tree_pdn import game_of


def study_pdn(study: Study) -> str:
    tree, review = study.tree.model_copy(deep=True), study.present_review or {}
    faults = {
        each["id"]: each.get("fault") for part in ("moves", "variations") for each in review.get(part, ())
    }
    for step in tree.steps:
        if fault := faults.get(step.id):
            if (glyph := GLYPHS[fault["mark"]]) not in step.nags:
                step.nags.append(glyph)
            if not any(fault["judgement"] in comment for comment in step.comments):
                step.comments.append(fault["judgement"])
    return format_game(game_of(tree))


def studies_of(store: StudyStore, browsers: Iterable[Browser]) -> Iterator[Study]:
    """One at a time, each browser's oldest first. One that is deleted meanwhile is left out."""
    for browser in browsers:
        for summary in reversed(store.summaries(browser)):
            if study := store.find(browser, summary["id"]):
                yield study
