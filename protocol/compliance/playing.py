"""The steps that are the same in every protocol. The client checks that each move is legal."""

from ...engine.limits import Limits
from ...engine.notation.fen import STARTING_FEN
from .subject import OUT_OF_BOOK, Step, Subject, require

MOVE_SECONDS = 0.2
CLOCK_SECONDS = 1.0
# For the way through the pipes, on a busy machine
MARGIN_SECONDS = 1.0
MAX_GAME_PLIES = 60
_EXCHANGES = "11-15 22-18 15x22 25x18 10-15 18x11 8x15 24-19 15x24 28x19"
_LAST_PIECE, _GIFT = "B:W24,32:B15", "15-19"


def _position(name: str, demand: str, fen: str, moves: str = "") -> Step:
    return Step(name, demand, lambda subject: subject.move(subject.board(fen, moves)))


def _in_time(subject: Subject, limits: Limits, allowed: float) -> None:
    seconds = subject.move(subject.board(OUT_OF_BOOK), limits).seconds
    require(seconds <= allowed + MARGIN_SECONDS, f"took {seconds:.2f} s when it had {allowed} s")


def _game(subject: Subject) -> None:
    subject.new_game(timeout=subject.timeout)
    board = subject.board()
    while not board.outcome() and len(board.move_stack) < MAX_GAME_PLIES:
        board.push(subject.move(board, Limits(time=0.01)).move)


def _gives_away(subject: Subject) -> None:
    move = subject.move(subject.board(_LAST_PIECE), Limits(time=MOVE_SECONDS)).move
    require(str(move) == _GIFT, f"played {move}, where only {_GIFT} wins")


PLAYING = [
    Step("start", "shakes hands, takes its options and gets ready", lambda _: None),
    Step("new-game", "is ready after a new game", lambda subject: subject.new_game(timeout=subject.timeout)),
    _position("first-move", "plays for Black from the start position", STARTING_FEN),
    _position("white-to-move", "plays for White from a set position", "W:W21,22,K27,30:B1,K3,5,12"),
    _position("move-list", "follows moves and captures", STARTING_FEN, _EXCHANGES),
    _position("forced-capture", "captures when it must, even at a loss", "B:W18,25,29,30:B4,15"),
    _position("multiple-jump", "makes every jump of a capture", "B:W6,14,22,28:B1,4"),
    _position("crowning", "ends a capture where the man is crowned", "B:W26,27,28:B4,22"),
    _position("circular-capture", "jumps a king round to its own square", "B:W6,7,14,15,29:BK2,4"),
    _position("follow-circle", "follows such a capture", "B:W6,7,14,15,K29:BK2,4", "2x9x18x11x2"),
    Step(
        "move-time",
        "keeps to a fixed time",
        lambda subject: _in_time(subject, Limits(time=MOVE_SECONDS), MOVE_SECONDS),
    ),
    Step(
        "clock",
        "keeps within a clock",
        lambda subject: _in_time(subject, Limits(clock=CLOCK_SECONDS, increment=0.01), CLOCK_SECONDS),
    ),
    Step("game", f"plays both sides for {MAX_GAME_PLIES} plies", _game),
]

GIVEAWAY = [Step("give-away", "gives up its last piece to win", _gives_away)]

# A CheckerBoard library has no such limits.
COUNTING = [
    Step("depth", "ends a search at a depth", lambda subject: subject.move(subject.board(), Limits(depth=4))),
    Step(
        "nodes",
        "ends a search at a node count",
        lambda subject: subject.move(subject.board(), Limits(nodes=2000)),
    ),
]
