"""Choosing among the root moves where the tables cover them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from ..analysis import Line
from ..board import Board, plies_left, position_of, twice_seen_positions
from ..rules.move import Move
from ..rules.outcome import Result, Value, value_before
from ..rules.pieces import Color
from ..rules.position import Position
from ..score import PROVED_WIN, TABLE_WIN, Score
from .conversion import Conversion
from .tables import DISK_PIECES, EndgameTables
from .verdict import PLAY_PROBES, Arbiter

# How far a line from the tables is followed. Each ply costs a few dozen look-ups.
LINE_PLIES = 4
# Stands for a distance that is not known.
_FAR = 1000


@dataclass(frozen=True, slots=True)
class Advice:
    """The `moves` that are worth a search. If there are `lines`, they settle all but which draw to take."""

    moves: Sequence[Move]
    lines: tuple[Line, ...] = ()
    table_hits: int = 0


@dataclass(slots=True)
class _Option:
    """A move, with its value to the mover, and what is known of that under the draw rules."""

    move: Move
    value: Value
    position: Position
    is_progress: bool
    # The winner is proved to force progress within this many plies, and so to beat the counter.
    plies_to_progress: int | None = None
    # What the move leads to under the rules, where that is known.
    verdict: Value | None = None

    @property
    def result(self) -> Result:
        return (self.verdict or self.value).result


def consult(
    board: Board,
    tables: EndgameTables,
    moves: Sequence[Move],
    wanted: int,
    has_time: Callable[[], bool],
    is_stopped: Callable[[], bool],
) -> Advice:
    """Rank `moves` by the tables, for a search that wants the best `wanted` lines.

    Without time it proves less. Only a stop makes it give up, and then only if it may be waiting for a disk.
    """
    board, may_wait = board.copy(), position_of(board).piece_count >= DISK_PIECES
    options = _options(board, tables, takewhile(lambda _: not (may_wait and is_stopped()), moves))
    if options is None or len(options) < len(moves):
        return Advice(moves)
    options.sort(key=_by_tables)
    best = [option for option in options if option.result is options[0].result]
    if options[0].result is not Result.DRAW:
        _measure_progress(board, tables, best, has_time)
    options.sort(key=_preference)
    _give_verdicts(board, Arbiter(tables, PLAY_PROBES, has_time), options, wanted)
    shown = options[:wanted]
    if all(map(_is_settled, shown)) or (
        options[0].plies_to_progress is not None and options[0].result is Result.WIN
    ):
        drawing = [option.move for option in options if option.result is Result.DRAW]
        return Advice(drawing, tuple(_line(board, tables, option) for option in shown), len(moves))
    results = {option.result for option in shown}
    return Advice([option.move for option in options if option.result in results], table_hits=len(moves))


def perfect_play(board: Board, tables: EndgameTables) -> Iterator[Move]:
    """The fastest win against the longest defence, whatever the draw rules, while there are distances."""
    board = board.copy()
    while options := _options(board, tables, board.legal_moves):
        best = min(options, key=_by_tables)
        if best.value.plies is None:
            return
        yield board.push(best.move)


def score_of(
    value: Value, color: Color, *, proved: bool = True, plies_to_progress: int | None = None
) -> Score:
    """A verdict as a score, or else the tables' value, which is not `proved` under the draw rules."""
    if value.result is Result.DRAW:
        return Score(0, color)
    if proved and value.plies is not None:
        return Score.ending_in(value.plies, color, won=value.result is Result.WIN)
    cp = (PROVED_WIN if proved else TABLE_WIN) - (value.plies or plies_to_progress or _FAR)
    return Score(cp if value.result is Result.WIN else -cp, color)


def _options(board: Board, tables: EndgameTables, moves: Iterable[Move]) -> list[_Option] | None:
    """None unless the tables cover every move."""
    options = []
    for move in moves:
        board.push(move)
        reply, position, is_progress = tables.lookup(board), position_of(board), board.quiet_plies == 0
        board.pop()
        if reply is None:
            return None
        options.append(_Option(move, value_before(reply), position, is_progress))
    return options


def _measure_progress(
    board: Board, tables: EndgameTables, options: list[_Option], has_time: Callable[[], bool]
) -> None:
    """Find which moves let the winner beat the count. They are all wins or all losses, the best first."""
    first, repeating = options[0], twice_seen_positions(board)
    # A position that is set up beyond the limit is played as if one ply were left.
    left = max(plies_left(board), 1)
    # The distance falls with every ply of perfect play, so that alone never comes back to a position.
    if first.value.plies is not None and first.value.plies <= left and not repeating:
        return
    for option in options:
        option.plies_to_progress = 1 if option.is_progress else None
    quiet = [option for option in options if not option.is_progress]

    if _is_decided(options, exact_to=1):
        return
    winner = board.turn if first.result is Result.WIN else board.turn.opponent
    starts = [option.position for option in quiet]
    graph = Conversion(tables, starts, repeating, winner, board.draw_rules, left - 1)
    for found in graph.grow(lambda _: has_time()):
        for option, progress in zip(quiet, found, strict=True):
            option.plies_to_progress = None if progress.plies is None else progress.plies + 1
            option.verdict = Value(Result.DRAW) if progress.is_impossible else None
        if _is_decided(options, graph.depth + 1):
            break
    in_no_danger = not repeating and left > 2 * board.quiet_plies
    if first.value.plies is not None and in_no_danger and not graph.complete:
        # With most of the count still to run, a fastest move that is merely unproved is no cause to delay.
        for option in options:
            if option.value.plies != first.value.plies and first.verdict is None:
                option.plies_to_progress = None


def _give_verdicts(board: Board, arbiter: Arbiter, options: list[_Option], wanted: int) -> None:
    """Judge the first `wanted` options. A fastest win that holds goes to the front."""
    judged: set[Move] = set()

    def judge(option: _Option) -> Value | None:
        if option.verdict is None and option.move not in judged:
            judged.add(option.move)
            board.push(option.move)
            reply = arbiter.verdict(board)
            board.pop()
            option.verdict = reply and value_before(reply)
        return option.verdict

    fastest = min(options, key=_by_tables).value
    if fastest.result is Result.WIN and fastest.plies is not None:
        best = next((each for each in options if each.value == fastest and judge(each) == fastest), None)
        options.sort(key=lambda option: option is not best)
    is_lost = all(option.result is Result.LOSS for option in options)
    for _ in options:  # a win that turns out to be drawn gives its place to the next
        for option in options if is_lost else options[:wanted]:
            judge(option)
        options.sort(key=lambda option: -option.result.sign)
    if options[0].result is Result.LOSS and any(option.verdict != option.value for option in options):
        # Another defence might last longer, or reach a draw.
        options[0].verdict = Value(Result.LOSS) if all(option.verdict for option in options) else None


def _is_decided(options: list[_Option], exact_to: int) -> bool:
    """Whether more proofs could not change the choice. All those of up to `exact_to` plies are in."""
    first, proved = options[0], [option for option in options if option.plies_to_progress is not None]
    drawn = [option for option in options if option.result is Result.DRAW]
    if len(proved) + len(drawn) == len(options):
        return True
    if first.value.result is Result.LOSS:
        return bool(drawn)
    if first.value.plies is None:
        return any((option.plies_to_progress or 0) <= exact_to for option in proved)
    return any(option.value.plies == first.value.plies for option in proved)


def _by_tables(option: _Option) -> tuple[float, ...]:
    """The fastest win or the longest defence. Between equals, the winner presses on and the loser stalls."""
    plies = option.value.plies or _FAR
    if option.value.result is Result.WIN:
        return 0, plies, not option.is_progress
    return (1,) if option.value.result is Result.DRAW else (2, -plies, option.is_progress)


def _preference(option: _Option) -> tuple[float, ...]:
    if option.result is Result.WIN:
        soon = option.plies_to_progress
        return 0, soon is None, option.value.plies or _FAR, soon or 0, not option.is_progress
    return 1 if option.result is Result.DRAW else 2, *_by_tables(option)


def _is_settled(option: _Option) -> bool:
    return option.result is Result.DRAW or option.value.plies is not None


def _line(board: Board, tables: EndgameTables, option: _Option) -> Line:
    score = score_of(
        option.verdict or option.value,
        board.turn,
        proved=option.verdict is not None,
        plies_to_progress=option.plies_to_progress,
    )
    board.push(option.move)
    is_measured = option.result is not Result.DRAW and option.value.plies
    moves = (option.move, *islice(perfect_play(board, tables), LINE_PLIES - 1 if is_measured else 0))
    board.pop()
    return Line(score, moves, option.result is Result.DRAW)
