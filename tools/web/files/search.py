"""The questions that the page asks of a file of games."""

import re
from typing import Literal

from pydantic import Field

from ....engine import Board, Variant
from ...study import Collection, ListedGame, Query
from ..messages import Message
from ..settings import MAX_TITLE_LENGTH
from ..views import Json
from .library import fault_words

PAGE_GAMES = 50
LISTED_FAULTS = 50
LISTED_TAGS = ("Black", "White", "Event", "Date")
_NUMBER = re.compile(r"(#|no\.?|game)?\s*(\d+)\.?", re.IGNORECASE)


class GameSearch(Message):
    """It gives a page of games: from `skip` on, or the one that holds the game with the number `around`."""

    text: str = Field("", max_length=MAX_TITLE_LENGTH)
    result: Literal["", "black", "white", "draw"] = ""
    fen: str | None = None
    variant: Variant = Variant.ENGLISH
    """That of the `fen`."""
    skip: int = Field(0, ge=0)
    around: int | None = None

    def answer(self, collection: Collection) -> Json:
        found = self._found(collection)
        place = next((place for place, game in enumerate(found) if game.number == self.around), None)
        skip = self.skip if place is None else place - place % PAGE_GAMES
        beside = {} if place is None else {"previous": place - 1, "next": place + 1}
        listed = {game.number for game in collection.find() if game.error} if collection.errors else set()
        faults = [fault for _, fault in collection.errors if fault.game not in listed]
        return {
            "count": len(found),
            "skip": skip,
            "page": PAGE_GAMES,
            "games": [_row(game) for game in found[skip : skip + PAGE_GAMES]],
            **{name: _row(found[at]) for name, at in beside.items() if 0 <= at < len(found)},
            "fault_count": len(faults),
            "faults": [f"game {f.game}, line {f.line}: {fault_words(f)}" for f in faults[:LISTED_FAULTS]],
        }

    def _found(self, collection: Collection) -> list[ListedGame]:
        """A number finds that game first, and then those that have it in a tag, unless it has a `#`."""

        def find(text: str | None) -> list[ListedGame]:
            board = None if self.fen is None else Board(self.fen, variant=self.variant)
            return collection.find(Query(text=text, result=self.result or None, position=board))

        text = self.text.strip()
        if not (number := _NUMBER.fullmatch(text)):
            return find(text or None)
        named = [game for game in find(None) if game.number == int(number[2])]
        return named if number[1] == "#" else named + [game for game in find(text) if game not in named]


class MoveSearch(Message):
    fen: str
    variant: Variant = Variant.ENGLISH

    def answer(self, collection: Collection) -> Json:
        counts = ("games", "black_wins", "white_wins", "draws")
        moves = collection.explore(Query(position=Board(self.fen, variant=self.variant))).moves
        return {
            "moves": [{"move": str(m.move), **{name: getattr(m, name) for name in counts}} for m in moves]
        }


def _row(game: ListedGame) -> Json:
    return {
        "number": game.number,
        "tags": {name: game.tags[name] for name in LISTED_TAGS if name in game.tags},
        "result": game.result,
        "opening": game.opening and str(game.opening),
        "variant": game.variant,
        "ply": game.ply,
        "fault": game.error and fault_words(game.error),
    }
