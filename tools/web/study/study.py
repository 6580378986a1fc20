"""A study: a tree, the original from which it grew, and its latest changes."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property

from ..tokens import key_of
from ..views import Json
from .tree import Tree
from .tree_pdn import tags_of

SUMMARY_PLIES = 6


@dataclass(frozen=True)
class Study:
    id: str
    owner: str
    tree: Tree
    original: Tree
    version: int = 0
    """Counts the times that it was stored. One that is only being looked at has 0."""
    edited: bool = False
    review: Json | None = None
    changes: list[Json] = field(default_factory=list)
    """Their summaries, the oldest first."""

    @cached_property
    def game(self) -> str:
        """The same for a game in whichever file, and whatever else is written about it there."""
        original = self.original
        names = (original.tags.get(color, "").casefold() for color in ("Black", "White"))
        players = [sorted("".join(c if c.isalnum() else " " for c in name).split()) for name in names]
        moves = [step.move for step in original.line_to(original.recorded_end)]
        return key_of(json.dumps([players, original.variant, original.fen, moves]))

    @property
    def occasion(self) -> list[int]:
        """The numbers in its event, date and round. Two players often repeat a whole game."""
        tags = " ".join(self.original.tags.get(name, "") for name in ("Event", "Date", "Round"))
        return sorted({int(number) for number in re.findall(r"\d+", tags)})

    @property
    def present_review(self) -> Json | None:
        """A review is of no use once the main line or the draw rules have changed."""
        review, line = self.review, [step.id for step in self.tree.main_line()]
        fits = (
            review and review["draw_rules"] == self.tree.draw_rules and review["variant"] == self.tree.variant
        )
        return review if review and fits and [move["id"] for move in review["moves"]] == line else None

    def summary(self) -> Json:
        """Enough for a row in a list."""
        tree = self.tree
        return {
            "title": tree.title,
            "tags": {name: tree.tags[name] for name in ("Black", "White", "Event") if name in tree.tags},
            "variant": tree.variant,
            "occasion": self.occasion,
            "moves": len(tree.steps),
            "begins": [step.move for step in tree.main_line()[:SUMMARY_PLIES]],
        }

    def view(self) -> Json:
        return {
            "id": self.id,
            "version": self.version,
            "edited": self.edited,
            "has_original": bool(self.original.steps or self.original.comments),
            "tree": {**self.tree.model_dump(mode="json"), "variant": self.tree.variant},
            "result": tags_of(self.tree)["Result"],
            "changes": self.changes,
            "review": self.present_review,
        }
