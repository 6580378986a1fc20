"""Playing against a proof."""

from ...engine.arguments import require
from ...engine.board import Board, board_at, position_of
from ...engine.endgame.tables import EndgameTables, require_tables
from ...engine.engine import Engine
from ...engine.limits import Limits
from ...engine.proof import Proof, ProofError
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.outcome import Value

# The first puts the opponent's moves in order. The second chooses among the moves that the tables allow.
GLANCE, TABLE_MOVE = Limits(nodes=10_000), Limits(nodes=20_000, time=0.5)


class ProofWalk:
    """Answers any move of the opponent, by the proof and then by the tables. Like them, it has no draw rules.

    It takes the proof at its word, for which only `check_proof` can vouch.
    """

    def __init__(self, proof: Proof, tables: EndgameTables | None) -> None:
        require("proof", proof, Proof)
        require_tables(tables, proof.variant)
        self.proof, self._tables = proof, tables
        self._engine = Engine(tables=tables, hash_mb=1, variant=proof.variant)

    def start(self) -> Board:
        return Board(self.proof.fen, draw_rules=DrawRules.NONE, variant=self.proof.variant)

    def answer(self, board: Board) -> Move:
        """The move with which the side to move makes its claim good. With none, it raises `ProofError`."""
        require("board", board, Board)
        claim = next((claim for claim in self.proof.claims if claim.color is board.turn), None)
        if claim is None:
            raise ProofError(f"the proof claims nothing for {board.turn}", board.fen())
        if self.value(board) is None:
            move = self.proof.answer(board, claim, self._tables).move
        else:
            move = self._search(board, TABLE_MOVE, 1)[0] if board.legal_moves else None
        if move is None:
            raise ProofError(f"the proof that {claim} has no move at {board.fen()}", board.fen())
        return move

    def tries(self, board: Board) -> list[Move]:
        """The legal moves, with the hardest to answer first, as a short search sees them."""
        require("board", board, Board)
        moves = board.legal_moves
        return self._search(board, GLANCE, len(moves)) if moves[1:] else moves

    def value(self, board: Board) -> Value | None:
        """For the side to move, once the play has reached the tables or the end of the game."""
        if not board.legal_moves:
            return board.variant.no_move_value
        return None if self._tables is None else self._tables.lookup(board)

    def _search(self, board: Board, limits: Limits, lines: int) -> list[Move]:
        self._engine.new_game()
        bare = board_at(position_of(board), DrawRules.NONE, board.variant)
        return [line.moves[0] for line in self._engine.search(bare, limits, multipv=lines).lines]
