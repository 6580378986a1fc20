"""A game with its variations and comments, and the changes that can be made to it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, Field

from ....engine import Board, DrawRules, Variant
from ....engine.openings import Opening
from ....engine.pdn.game import MAX_NESTING
from ....engine.pdn.game_types import named_variant
from ..errors import RefusalError
from ..settings import MAX_PLIES, MAX_STUDY_MOVES, MAX_TITLE_LENGTH

ROOT = 0
# The page makes the ids of new moves, and they must fit its numbers.
StepId = Annotated[int, Field(gt=ROOT, lt=2**53)]


class Step(BaseModel):
    """A move. Its `id` stays the same whatever happens around it, so that two tabs mean the same move."""

    id: StepId
    parent: int
    move: str
    rank: int = 0
    """Of a parent's children, the one with the lowest goes on with its line."""
    comments: list[str] = Field(default_factory=list)
    """There are several where tabs have written at once."""
    comments_before: list[str] = Field(default_factory=list)
    nags: list[int] = Field(default_factory=list)
    setup: str | None = None


class Tree(BaseModel):
    """A step stands after its parent in `steps`."""

    title: str = Field("", max_length=MAX_TITLE_LENGTH)
    fen: str
    draw_rules: DrawRules
    tags: dict[str, str] = Field(default_factory=dict)
    comments: list[str] = Field(default_factory=list)
    steps: list[Step] = Field(default_factory=list)
    end: int | None = None
    """The last move of a main line that is closed. Whatever follows it is a variation."""
    recorded_end: int = ROOT
    """The last move of the game that the tags describe."""
    first_ply: int = Field(0, ge=-1)
    """The plies that the game's own numbers count before its first move."""
    aliases: dict[int, int] = Field(default_factory=dict)
    """The step that an id means, where a tab has played a move that was there already."""
    fault: str = ""
    """Why the game could not be read to its end."""

    @property
    def is_annotated(self) -> bool:
        has_words = (
            self.title or self.comments or any(s.comments or s.comments_before or s.nags for s in self.steps)
        )
        return bool(has_words) or len(self.steps) > len(self.main_line())

    @property
    def variant(self) -> Variant:
        return named_variant(self.tags) or Variant.ENGLISH

    def children(self) -> defaultdict[int, list[Step]]:
        children = defaultdict(list)
        for step in sorted(self.steps, key=lambda step: (step.rank, step.id)):
            children[step.parent].append(step)
        return children

    def main_line(self) -> list[Step]:
        children, line, last = self.children(), [], ROOT
        while last != self.end and children[last]:
            line.append(children[last][0])
            last = line[-1].id
        return line

    def line_to(self, step_id: int) -> list[Step]:
        line, step_id = [], self.aliases.get(step_id, step_id)
        for step in reversed(self.steps):
            if step.id == step_id:
                line.append(step)
                step_id = step.parent
        if step_id != ROOT:
            raise RefusalError("the study no longer has that move")
        return line[::-1]

    def board_after(self, line: list[Step]) -> Board:
        start = max((index for index, step in enumerate(line) if step.setup), default=0)
        fen = line[start].setup if line else None
        return Opening(tuple(step.move for step in line[start:]), fen or self.fen).board(
            self.draw_rules, self.variant
        )

    def add(self, parent: int, text: str, new_id: int) -> None:
        line = self.line_to(parent)
        move, parent = str(self.board_after(line).parse_move(text)), line[-1].id if line else ROOT
        siblings = self.children()[parent]
        same = next((step for step in siblings if step.move == move and not step.setup), None)
        if same is None:
            self.aliases.pop(new_id, None)
            rank = siblings[-1].rank + 1 if siblings else 0
            self.steps.append(Step(id=new_id, parent=parent, move=move, rank=rank))
        elif same.id != new_id:
            self.aliases[new_id] = same.id

    def delete(self, step_id: int, seen_steps: Iterable[int], seen_comments: Iterable[str]) -> None:
        """Remove a move and all that follows it, unless that is more than its remover has seen."""
        if not (line := self.line_to(step_id)):
            raise RefusalError("the starting position cannot be deleted")
        doomed = {line[-1].id: line[-1]}
        for later in self.steps:
            if later.parent in doomed:
                doomed[later.id] = later
        comments = {text for step in doomed.values() for text in (*step.comments, *step.comments_before)}
        if set(doomed) - {self.aliases.get(id_, id_) for id_ in seen_steps} or comments - set(seen_comments):
            raise RefusalError("another tab has added to that line: look at it, and delete it again")
        self.steps = [kept for kept in self.steps if kept.id not in doomed]
        if self.end in doomed:
            self.end = line[-1].parent or None

    def promote(self, step_id: int) -> None:
        """Put the variation that holds a move in the place of the line from which it branches."""
        children = self.children()
        forks = [s for s in self.line_to(step_id) if s.parent == self.end or s is not children[s.parent][0]]
        if not forks:
            raise RefusalError("that move is on the main line already")
        forks[-1].rank = children[forks[-1].parent][0].rank - 1
        if self.end is not None and len(forks) == 1:
            self.close_main_line()

    def close_main_line(self) -> None:
        self.end = None
        self.end = line[-1].id if (line := self.main_line()) else None

    def write_comment(self, step_id: int, text: str, was: str, *, before: bool) -> None:
        """Put `text` in place of the comment `was`. If another tab has rewritten that, both are kept."""
        line = self.line_to(step_id)
        comments = self.comments if not line else line[-1].comments_before if before else line[-1].comments
        written = [text if comment == was else comment for comment in comments]
        comments[:] = filter(None, dict.fromkeys([*written, text]))

    def check_shape(self) -> None:
        """Refuse what is no tree, or could not be shown or saved as PDN for its size."""
        if len(self.steps) > MAX_STUDY_MOVES:
            raise RefusalError(f"a study holds at most {MAX_STUDY_MOVES:,} moves")
        children, plies, nesting = self.children(), {ROOT: 0}, {ROOT: 0}
        for step in self.steps:
            if step.id in plies or step.parent not in plies:
                raise RefusalError(f"the move {step.move} has no place of its own in the study")
            branches = step.parent == self.end or step is not children[step.parent][0]
            plies[step.id] = plies[step.parent] + 1
            nesting[step.id] = nesting[step.parent] + branches
        if max(plies.values()) > MAX_PLIES:
            raise RefusalError(f"a line holds at most {MAX_PLIES:,} plies")
        if max(nesting.values()) > MAX_NESTING:
            raise RefusalError(f"variations can be nested at most {MAX_NESTING} deep")
