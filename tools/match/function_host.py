"""A process that speaks as much UGI as a match needs, for a Python function: `function=bot.py:choose`."""

import pkgutil
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from ...engine.board import Board
from ...engine.notation.fen import STARTING_FEN
from ...engine.openings import Opening
from ...engine.rules.draws import DrawRules
from ...engine.rules.variant import Variant
from .function_client import ChooseMove

_HANDSHAKE = """\
option name DrawRules type string default acf
option name Variant type combo default english var english var giveaway
ugiok"""


def load(target: str) -> ChooseMove:
    """`FILE.py:NAME` or `MODULE:NAME`. A file may import its neighbours, as a script does."""
    source, _, name = target.rpartition(":")
    if source.lower().endswith(".py"):
        path = Path(source).expanduser()
        if not path.is_file():
            sys.exit(f"there is no file {source}")
        sys.path.insert(0, str(path.resolve().parent))
        function = runpy.run_path(str(path)).get(name)
    else:
        function = getattr(pkgutil.resolve_name(source), name, None)
    if not callable(function):
        sys.exit(f"{source} has no function {name}")
    return function  # type: ignore[no-any-return]


def serve(function: ChooseMove, answers: TextIO) -> None:
    rules, variant, board = DrawRules.ACF, Variant.ENGLISH, Board()
    board.push("11-15")  # loads the compiled rules now, and not on the clock
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print(_HANDSHAKE, file=answers, flush=True)
            case ["isready"]:
                print("readyok", file=answers, flush=True)
            case ["setoption", "name", "DrawRules", "value", name]:
                rules = DrawRules(name)
            case ["setoption", "name", "Variant", "value", name]:
                variant = Variant(name)
            case ["position", *words]:
                start, _, moves = " ".join(words).partition(" moves ")
                fen = STARTING_FEN if start == "startpos" else start.removeprefix("fen ")
                board = Opening(tuple(moves.split()), fen).board(rules, variant)
            case ["go", *_]:
                print("bestmove", "".join(str(function(board)).split()), file=answers, flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    answers = sys.stdout
    with redirect_stdout(sys.stderr):  # what the function prints goes to the log
        serve(load(sys.argv[1]), answers)
