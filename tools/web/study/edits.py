"""The edits of a study. Each names only what it changes, so that those of two tabs add up."""

from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from ....engine import DrawRules
from ....engine.pdn import format_game
from ..messages import Edit, Id
from ..settings import MAX_STUDY_EDIT_BYTES, MAX_TITLE_LENGTH
from .changes import Change
from .store import StudyStore
from .study import Study
from .tree import StepId, Tree
from .tree_pdn import game_of


class Begin(Edit):
    """Stores a study that was only being looked at. It brings its tree, as its file may be gone by now."""

    max_bytes = MAX_STUDY_EDIT_BYTES
    tree: Tree
    edited: bool = False

    def check(self) -> None:
        self.tree.check_shape()
        format_game(game_of(self.tree))


class TreeEdit(Edit):
    max_bytes = MAX_STUDY_EDIT_BYTES
    kind: ClassVar[str]
    tab: Id

    def apply(self, study: Study, store: StudyStore) -> tuple[Study, Change]:
        tree = study.tree.model_copy(deep=True)
        self.change(tree)
        return self._outcome(study, tree)

    def change(self, tree: Tree) -> None:
        raise NotImplementedError

    def _outcome(self, study: Study, tree: Tree, undoes: str | None = None) -> tuple[Study, Change]:
        change = Change.between(study.tree, tree, self.id, tab=self.tab, kind=self.kind, undoes=undoes)
        return replace(study, tree=tree, edited=True), change


class AddMove(TreeEdit):
    kind = "move"
    at: int
    move: str
    step: StepId

    def change(self, tree: Tree) -> None:
        tree.add(self.at, self.move, self.step)


class DeleteMove(TreeEdit):
    """It lists the moves and the comments that it means to take away."""

    kind = "delete-move"
    at: int
    steps: list[int]
    comments: list[str]

    def change(self, tree: Tree) -> None:
        tree.delete(self.at, self.steps, self.comments)


class Promote(TreeEdit):
    kind = "promote"
    at: int

    def change(self, tree: Tree) -> None:
        tree.promote(self.at)


class Comment(TreeEdit):
    kind = "comment"
    at: int
    text: str
    was: str = ""
    before: bool = False

    def change(self, tree: Tree) -> None:
        tree.write_comment(self.at, self.text, self.was, before=self.before)


class Retitle(TreeEdit):
    kind = "title"
    title: str = Field(max_length=MAX_TITLE_LENGTH)

    def change(self, tree: Tree) -> None:
        tree.title = " ".join(self.title.split())


class ChooseRules(TreeEdit):
    kind = "rules"
    draw_rules: DrawRules

    def change(self, tree: Tree) -> None:
        tree.draw_rules = self.draw_rules


class Undo(TreeEdit):
    kind = "undo"
    undoes: Id

    def apply(self, study: Study, store: StudyStore) -> tuple[Study, Change]:
        return self._outcome(study, store.patch(study, self.undoes).undone_in(study.tree), self.undoes)


class Redo(Undo):
    """It undoes an undo."""

    kind = "redo"


TREE_EDITS = (AddMove, DeleteMove, Promote, Comment, Retitle, ChooseRules, Undo, Redo)
