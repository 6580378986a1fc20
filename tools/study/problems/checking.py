"""Checking a problem: its result, its keys, its duals, and the solution that was printed with it."""

from collections.abc import Iterator
from itertools import takewhile

from ....engine.arguments import require
from ....engine.board import Board, position_of
from ....engine.endgame.tables import EndgameTables, require_tables
from ....engine.endgame.verdict import move_verdict
from ....engine.errors import SettingError
from ....engine.limits import Limits
from ....engine.pdn import Game, Node
from ....engine.pdn.game import GLYPHS
from ....engine.pdn.game_types import variant_tags
from ....engine.rules.draws import DrawRules
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result, Value
from ....engine.rules.position import Position
from ....engine.rules.variant import Variant
from .knowledge import Bounds, Knowledge, successors
from .report import Dual, ProblemReport, Slip, Verdict, stated_result

DEFAULT_SECONDS = 5
_ROOT_SHARE = 0.7  # of the time, where a printed solution needs some too
_OWNED_UP = {GLYPHS["?"], GLYPHS["??"]}


def check_problem(
    problem: Game | str,
    tables: EndgameTables | None,
    *,
    time: float | None = DEFAULT_SECONDS,
    nodes: int | None = None,
    draw_rules: DrawRules | str | None = None,
    variant: Variant | str = Variant.ENGLISH,
) -> ProblemReport:
    """Check a FEN, or a game whose Result tag is the claim and whose main line is the solution.

    Beyond the tables the solver may take `time` seconds in all, and `nodes` positions for each proof. The
    draw rules are the game's own, unless others are given. The `variant` is that of a FEN.
    """
    require("problem", problem, Game | str, "a Game or a FEN")
    limits = Limits(time=time, nodes=nodes)  # refuses what a search would
    if limits.time is None and limits.nodes is None:
        raise SettingError("a problem needs a limit of time or of nodes")
    game = (
        Game({"FEN": problem or ":", **variant_tags(Variant(variant))})
        if isinstance(problem, str)
        else problem
    )
    board = game.start(draw_rules)
    require_tables(tables, board.variant)
    return _Check(game, board, tables, Knowledge(tables, limits.time, limits.nodes, board.variant)).report()


class _Check:
    def __init__(self, game: Game, board: Board, tables: EndgameTables | None, known: Knowledge) -> None:
        self._game, self._board, self._tables, self._known = game, board, tables, known
        self._root = position_of(self._board)
        self._printed: list[Node] = list(takewhile(lambda node: not node.setup, game.moves))
        self._follow([node.move for node in self._printed])
        known.relate(self._line)
        known.prove(self._root, _ROOT_SHARE if self._printed else 1)
        if not self._printed:
            self._follow(known.proved_lines.get(self._root) or self._best_play())
        known.settle(self._questions)

    def report(self) -> ProblemReport:
        is_settled, root = not any(self._questions()), self._known.of(self._root)
        in_game = self._known.in_game(self._board, set(self._line))
        worths, duals, slips = self._known.of_moves(self._root), tuple(self._duals()), tuple(self._slips())
        keys, solution = [*self._keys(self._root)] if root.result else [], self._moves
        if is_cut_short := in_game not in (None, root.result):
            root, worths, duals, slips = Bounds(0, 0), self._worths_in_game(), (), ()
            keys = [move for move, worth in worths.items() if worth.result is Result.DRAW]
            solution = [node.move for node in self._printed] or keys[:1]
        undecided = [move for move, worth in worths.items() if move not in keys and worth.most >= root.least]
        stated = stated_result(self._game, self._board.turn)
        faults = tuple(self._faults(stated, root, slips))
        different_keys = {successors(self._root)[key] for key in keys}
        verdicts = {
            Verdict.WRONG: faults,
            Verdict.COOKED: len(different_keys) > 1 and root.result is not Result.LOSS,
            Verdict.DUALS: duals,
            Verdict.UNKNOWN: not is_settled or in_game is None or (is_cut_short and undecided),
        }
        return ProblemReport(
            self._board.fen(),
            root.result,
            root.plies,
            stated,
            tuple(keys),
            tuple(undecided),
            tuple(solution),
            duals,
            slips,
            faults,
            next((verdict for verdict, applies in verdicts.items() if applies), Verdict.SOUND),
            self._game.first_ply,
            proved=in_game is not None,
            is_cut_short=is_cut_short,
            draw_rules=self._board.draw_rules,
            variant=self._board.variant,
        )

    def _worths_in_game(self) -> dict[Move, Bounds]:
        """Of the first moves, where the draw rules turn a win into a draw."""
        worths = {}
        for move, bare in self._known.of_moves(self._root).items():
            known = move_verdict(self._board, move, self._tables)
            worths[move] = (
                Bounds(known.result.sign, known.result.sign) if known else Bounds(min(bare.least, 0), 0)
            )
        return worths

    def _follow(self, moves: list[Move] | tuple[Move, ...]) -> None:
        self._moves, self._line = list(moves), [self._root]
        for move in moves:
            self._line.append(successors(self._line[-1])[move])

    def _questions(self) -> Iterator[Position]:
        """The positions whose results could still change the report, the most telling first."""
        known = self._known
        known.relate(self._line)
        yield from (position for position in self._line if not known.of(position).result)
        for _, position in self._solver_turns():
            rank = known.of(position).least
            for later in successors(position).values():
                if known.of(later).before().least < rank <= known.of(later).before().most:
                    yield later

    def _solver_turns(self) -> Iterator[tuple[int, Position]]:
        """The solver is the mover, unless the mover is lost. Its turns count until the result changes."""
        result = self._known.of(self._root).result
        goal = Result.WIN if result is Result.LOSS else result
        line = self._line[: max(len(self._moves), 1)]
        for index in range(result is Result.LOSS, len(line) if goal else 0, 2):
            if self._known.of(line[index]).result is goal:
                yield index, line[index]
            elif self._known.of(line[index]).result:
                return

    def _keys(self, position: Position) -> dict[Move, Bounds]:
        """The moves that are proved to keep a position's known result: quick wins and slow losses first."""
        rank = self._known.of(position).most
        keys = [pair for pair in self._known.of_moves(position).items() if pair[1].least == rank]
        return dict(sorted(keys, key=lambda pair: (pair[1].plies is None, rank * (pair[1].plies or 0))))

    def _best_play(self) -> list[Move]:
        """A draw goes on while the opponent can leave one way to hold it."""
        moves: list[Move] = []
        position, seen = self._root, set()
        while position not in seen and self._known.of(position).result and (keys := self._keys(position)):
            seen.add(position)
            move, is_drawn = next(iter(keys)), self._known.of(position).result is Result.DRAW
            if is_drawn and len(moves) % 2:
                later = successors(position)
                tests = [key for key in keys if len(self._keys(later[key])) == 1 and later[key] not in seen]
                if not tests:
                    break
                move = max(tests, key=lambda key: len(successors(later[key])))
            elif not is_drawn and keys[move].plies is None:
                return moves + (self._known.winning_line(position) or [move])
            moves.append(move)
            position = successors(position)[move]
        return moves

    def _duals(self) -> Iterator[Dual]:
        """Two ways round the same captures are one move."""
        for index, position in self._solver_turns():
            keys, later = self._keys(position), successors(position)
            if index < len(self._moves) and (move := self._moves[index]) in keys:
                others = {
                    key: Value(worth.result, worth.plies)
                    for key, worth in keys.items()
                    if worth.result and later[key] != later[move]
                }
                if others:
                    yield Dual(index + 1, move, others)

    def _slips(self) -> Iterator[Slip]:
        """A move that is printed with a question mark is meant to be bad."""
        for ply, (node, position) in enumerate(zip(self._printed, self._line, strict=False), 1):
            held, worths = self._known.of(position).least, self._known.of_moves(position)
            if worths[node.move].most < held and not _OWNED_UP.intersection(node.nags):
                better = tuple(move for move, worth in worths.items() if worth.least >= held)
                yield Slip(ply, node.move, Result.WIN if held > 0 else Result.DRAW, better)

    def _faults(self, stated: Result | None, root: Bounds, slips: tuple[Slip, ...]) -> Iterator[str]:
        turn = self._board.turn
        outcomes = {
            Result.WIN: f"{turn} wins",
            Result.LOSS: f"{turn.opponent} wins",
            Result.DRAW: "it is a draw",
        }
        if stated and not root.least <= stated.sign <= root.most:
            holder = turn if root.least == 0 else turn.opponent
            truth = outcomes[root.result] if root.result else f"{holder} has at least a draw"
            yield f"The stated result is wrong: it says that {outcomes[stated]}, but {truth}."
        for slip in slips:
            mover = turn if slip.ply % 2 else turn.opponent
            better = f", which {' or '.join(map(str, slip.better))} keeps" if slip.better else ""
            number = self._game.move_number(slip.ply)
            yield f"{mover}'s {number} {slip.move} throws away the {slip.throws_away}{better}."
        if root.result in (Result.WIN, Result.LOSS) and not slips:
            yield from self._drawn_by_rule()
        if error := self._game.error:
            yield f"The solution cannot be read to its end: line {error.line}: {error.message}."

    def _drawn_by_rule(self) -> Iterator[str]:
        """A printed solution may keep the win at every move, and yet repeat or run out of moves."""
        board = self._board.copy()
        for ply, node in enumerate(self._printed, 1):
            board.push(node.move)
            if (outcome := board.outcome()) and outcome.winner is None:
                number = self._game.move_number(ply)
                yield f"The solution is drawn by the {board.draw_rules} rules, at {number} {node.move}."
                return
