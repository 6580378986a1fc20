"""Studies as PDN, with the marks and judgements of their reviews."""

from collections.abc import Iterable, Iterator

from ....engine.pdn import format_game
from ....engine.pdn.game import GLYPHS
from ..storage.browsers import Browser
from .store import StudyStore
from .study import Study
from .tree_pdn import game_of


def study_pdn(study: Study) -> str:
    game, review = game_of(study.tree), study.present_review
    for node, judged in zip(game.moves, review["moves"] if review else (), strict=False):
        if fault := judged.get("fault"):
            if (glyph := GLYPHS[fault["mark"]]) not in node.nags:
                node.nags.append(glyph)
            if fault["judgement"] not in node.comment:
                node.comment = f"{node.comment}\n\n{fault['judgement']}".lstrip()
    return format_game(game)


def studies_of(store: StudyStore, browsers: Iterable[Browser]) -> Iterator[Study]:
    """One at a time, each browser's oldest first. One that is deleted meanwhile is left out."""
    for browser in browsers:
        for summary in reversed(store.summaries(browser)):
            if study := store.find(browser, summary["id"]):
                yield study
