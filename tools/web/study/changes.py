"""What an edit did to a tree, kept so that it can be undone whatever else has been done since."""

from dataclasses import dataclass
from textwrap import shorten
from typing import Any, Self

from pydantic import BaseModel

from ..errors import RefusalError
from ..views import Json
from .tree import ROOT, Step, Tree

QUOTED_LENGTH = 60
_OF_THE_ROOT = {"title", "draw_rules", "comments", "end"}
_COMMENTS = ("comments", "comments_before")
_ORDER = ("rank", "end")

# The fields of each step by its id, and those of the tree itself under ROOT.
Parts = dict[int, Json]


class Patch(BaseModel):
    """The parts that differ. One that only one side has was added or removed."""

    before: Parts
    after: Parts

    def undone_in(self, tree: Tree) -> Tree:
        """The tree without this patch. It is refused where that would take later work with it."""
        parts = _parts(tree)
        for id_, written in self.after.items():
            if id_ not in parts:
                raise RefusalError(f"{written['move']} has been deleted since")
            if id_ in self.before:
                now, before = parts[id_], self.before[id_]
                parts[id_] = {name: _undone(name, before[name], written[name], now[name]) for name in now}
            elif any(set(parts[id_][name]) - set(written[name]) for name in _COMMENTS):
                raise RefusalError(f"{written['move']} has been given a comment since")
            else:
                del parts[id_]
        parts |= {id_: part for id_, part in self.before.items() if id_ not in self.after}
        steps = [Step(**part) for id_, part in parts.items() if id_ != ROOT]
        for step in steps:
            if step.parent in self.after.keys() - parts.keys():
                raise RefusalError(f"{step.move} has been played after it since")
            if step.parent not in parts:
                raise RefusalError(f"the move before {step.move} has been deleted since")
        undone = Tree(**{**dict(tree), **parts[ROOT], "steps": steps})
        if undone.end is not None and undone.end not in (step.id for step in undone.main_line()):
            undone.close_main_line()
        return undone

    def words(self) -> str:
        for verb, one, other in (("Added", self.after, self.before), ("Deleted", self.before, self.after)):
            if moves := [part["move"] for id_, part in one.items() if id_ not in other]:
                return f"{verb} {moves[0]}" + f" and {len(moves) - 1:,} more" * (len(moves) > 1)
        for id_, after in self.after.items():
            changed = {name for name, value in after.items() if value != self.before[id_][name]}
            for name in changed.intersection(_COMMENTS):
                place = after.get("move", "the start")
                if new := [text for text in after[name] if text not in self.before[id_][name]]:
                    return f"Wrote on {place}: {shorten(new[0], QUOTED_LENGTH, placeholder='…')}"
                return f"Removed a comment on {place}"
            if "title" in changed:
                return f"Named it {after['title']}" if after["title"] else "Removed the title"
            if "draw_rules" in changed:
                return "Changed the draw rules"
        return "Changed the order of the lines" if self.after else ""


@dataclass(frozen=True)
class Change:
    """It has the `id` of its edit. A `tab` undoes only its own, unless it names another."""

    id: str
    patch: Patch
    tab: str = ""
    kind: str = ""
    undoes: str | None = None

    @classmethod
    def between(cls, earlier: Tree, later: Tree, edit_id: str, **about: Any) -> Self:
        before, after = _parts(earlier), _parts(later)
        patch = Patch(
            before={id_: part for id_, part in before.items() if part != after.get(id_)},
            after={id_: part for id_, part in after.items() if part != before.get(id_)},
        )
        return cls(edit_id, patch, **about)

    def summary(self) -> Json:
        about = {"id": self.id, "tab": self.tab, "kind": self.kind, "undoes": self.undoes}
        return {**about, "words": self.patch.words()}


def _parts(tree: Tree) -> Parts:
    fields = tree.model_dump(mode="json", include={*_OF_THE_ROOT, "steps"})
    steps = fields.pop("steps")
    return {ROOT: fields, **{step["id"]: step for step in steps}}


def _undone(name: str, before: Any, written: Any, now: Any) -> Any:
    """One field, without the change from `before` to `written`."""
    if now == written:
        return before
    if before == written or name in _ORDER:  # a later order of the lines stands, as it takes nothing away
        return now
    if name not in _COMMENTS:
        raise RefusalError(
            f"the study has been given {'another title' if name == 'title' else 'other rules'} since"
        )
    added = set(written) - set(before)
    if added - set(now):
        raise RefusalError("that comment has been rewritten since")
    removed = [text for text in before if text not in written and text not in now]
    return [*(text for text in now if text not in added), *removed]
