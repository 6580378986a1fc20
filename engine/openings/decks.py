"""The standard decks of openings."""

from importlib.resources import files
from itertools import product

from ..arguments import require
from ..errors import SettingError, quote
from .eleven_man import eleven_man_openings
from .opening import Opening
from .three_move import ADDED_LATER, BARRED, THREE_MOVE_OPENINGS

DECKS = (
    "go-as-you-please",
    "two-move",
    "two-move-49",
    "three-move",
    "three-move-144",
    "three-move-174",
    "eleven-man",
    "eleven-man-2500",
    "critical",
)
_FIRST_MOVES = ("9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16")
_REPLIES = ("21-17", "22-17", "22-18", "23-18", "23-19", "24-19", "24-20")
_BARRED_TWO_MOVE = {*product(("9-14", "10-14"), ("21-17", "23-18")), *product(("11-16", "12-16"), ("23-19",))}


def deck(name: str) -> list[Opening]:
    """One of `DECKS`, in its usual order. `two-move` has 43, `three-move` 156 and `eleven-man` 2,400."""
    require("a deck's name", name, str, "text")
    if name not in DECKS:
        raise SettingError(f"unknown deck {quote(name)}: choose from {', '.join(DECKS)}")
    if name == "go-as-you-please":
        return [Opening()]
    if name == "critical":  # benchmarks/mine_openings.py chose these
        lines = files(__package__).joinpath("critical.txt").read_text("ascii").splitlines()
        return [Opening(tuple(line.split())) for line in lines]
    if name.startswith("eleven-man"):
        return list(eleven_man_openings(with_barred=name == "eleven-man-2500"))
    if name.startswith("two-move"):
        barred = _BARRED_TWO_MOVE if name == "two-move" else set()
        return [Opening(moves) for moves in product(_FIRST_MOVES, _REPLIES) if moves not in barred]
    left_out = {"three-move-144": ADDED_LATER | BARRED, "three-move": BARRED}.get(name, set())
    return [Opening(moves, number=n) for n, moves in enumerate(THREE_MOVE_OPENINGS, 1) if n not in left_out]
