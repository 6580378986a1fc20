"""A game's tokens to its moves, by playing them on a board."""

from collections.abc import Sequence

from ..board import Board, board_at, position_of
from ..errors import AmbiguousMoveError, FenError, IllegalMoveError, quote
from ..rules.move import Move
from ..rules.position import Position
from .game import GLYPHS, MAX_NESTING, Node
from .lookahead import Lookahead
from .prose import verbatim
from .spellings import with_known_side
from .tokens import Kind, Token

_FORCED = 7  # the glyph for the star that the literature puts on an only move


class _FaultError(Exception):
    """Ends the line of play that it is raised in."""


class _Line:
    """A line of play as it is gathered: words belong to the move before them, or failing that the next."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.nodes: list[Node] = []
        self.setup: str | None = None
        self.before_last_move: Position | None = None
        self.awaits_comment = False
        """The next comment is the last move's own, though it follows that move's variations."""
        self._words: list[str] = []
        self._comment: list[str] = []
        self._words_lead = True

    def say(self, words: str) -> None:
        if words:
            self._words.append(words)

    def say_in_braces(self, words: str) -> None:
        if self.awaits_comment:
            self._comment.append(words)
            self.awaits_comment = False
        else:
            self.say(words)

    def play(self, move: Move) -> None:
        self.before_last_move = position_of(self.board)
        self.board.push(move)
        before = self._take_words() if self._words_lead else ""
        self._close_node()
        self.nodes.append(Node(move, comment_before=before, setup=self.setup))
        self.setup, self._words_lead, self.awaits_comment = None, False, False

    def set_up(self, fen: str) -> None:
        self.board, self.before_last_move, self.awaits_comment = Board(fen), None, False
        self._start_afresh()
        self.setup = self.board.fen()

    def branch(self, variation: list[Node], comments_last: bool) -> None:
        self._start_afresh()
        self.nodes[-1].variations.append(variation)
        self.awaits_comment = comments_last and not self._comment

    def finish(self) -> str:
        """Returns the words of a line that had no move to take them."""
        if self.setup:
            self.say(f"FEN {self.setup}")
        self._close_node()
        return self._take_words()

    def _start_afresh(self) -> None:
        """After a variation or a setup, a comment introduces the next move."""
        self._attach_words()
        self._words_lead = True

    def _attach_words(self) -> None:
        if self.nodes and self._words:
            self._comment.append(self._take_words())

    def _close_node(self) -> None:
        self._attach_words()
        if self._comment:
            self.nodes[-1].comment, self._comment = " ".join(self._comment).strip(), []

    def _take_words(self) -> str:
        words, self._words = " ".join(self._words), []
        return words


class Replay:
    """A fault ends only its own line of play; the first one is kept, with its line in the file."""

    def __init__(self, tokens: Sequence[Token], comments_last: bool) -> None:
        self._tokens = tokens
        self._next = 0
        self._comments_last = comments_last
        self._lookahead = Lookahead(tokens)
        self.fault: tuple[int, str] | None = None
        self.main_line: list[Token] = []

    def read_line(self, board: Board, depth: int = 0) -> tuple[list[Node], str]:
        """The moves up to the end of this variation or game, and its comment if it has no moves."""
        line = _Line(board)
        while self._next < len(self._tokens):
            start, token = self._next, self._tokens[self._next]
            self._next += 1
            if token.kind is Kind.CLOSE and depth:
                break
            try:
                self._read_token(token, line, depth)
            except (_FaultError, IllegalMoveError, AmbiguousMoveError, FenError) as error:
                self.fault = self.fault or (token.line, str(error))
                self._next = self._lookahead.end_of_line(start) if depth else len(self._tokens)
                line.say(as_written(self._tokens[start : self._next]))
        else:
            if depth:
                self.fault = self.fault or (self._tokens[-1].line, "a variation is not closed with )")
        return line.nodes, line.finish()

    def _read_token(self, token: Token, line: _Line, depth: int) -> None:
        match token.kind:
            case Kind.MOVE:
                position, ply = position_of(line.board), len(line.nodes)
                if not depth and self._lookahead.is_remark(self._next - 1, position, ply):
                    line.say(verbatim([token]))
                else:
                    line.play(self._move(token.text, line.board))
                    if not depth:
                        self.main_line.append(token)
            case Kind.COMMENT:
                line.say_in_braces(token.text)
            case Kind.PROSE:
                line.say(token.text)
            case Kind.RESULT:  # within a variation it ends nothing
                pass
            case Kind.GLYPH if line.nodes:
                mark = token.text.strip("()")
                line.nodes[-1].nags.append(int(mark[1:]) if mark[0] == "$" else GLYPHS.get(mark, _FORCED))
            case Kind.GLYPH:
                line.say(token.text)
            case Kind.SETUP:
                line.set_up(with_known_side(token.text, self._tokens, self._next))
            case Kind.OPEN:
                self._read_variation(line, depth + 1)
            case Kind.CLOSE:
                raise _FaultError("this ) closes no variation")
            case Kind.FAULT:
                raise _FaultError(token.text)
            case _:
                raise _FaultError(f"{quote(token.text)} is not a move")

    def _read_variation(self, line: _Line, depth: int) -> None:
        if depth > MAX_NESTING:
            raise _FaultError(f"variations are nested more than {MAX_NESTING} deep")
        start, end = self._next, self._lookahead.end_of_line(self._next)
        inside, is_closed = self._tokens[start:end], end < len(self._tokens)
        has_words = is_closed and self._has_words(start, end)
        if line.before_last_move is None:  # with no move to stand in for, it is only a remark
            if not is_closed:
                raise _FaultError("a variation is not closed with )")
            line.say(verbatim(inside) if has_words else as_written(inside))
            self._next = end + 1
            return
        earlier_fault, self.fault = self.fault, None
        nodes, words = self.read_line(board_at(line.before_last_move), depth)
        if has_words and (self.fault or not nodes):  # a sentence, which need not be playable
            nodes, words, self.fault = [], verbatim(inside), None
        self.fault = earlier_fault or self.fault
        line.say(words)
        if nodes:
            line.branch(nodes, self._comments_last)

    def _has_words(self, start: int, end: int) -> bool:
        """Whether a bracket has bare words of its own, and is sound but for its moves."""
        inside = self._tokens[start:end]
        return all(token.kind is not Kind.FAULT for token in inside) and any(
            token.kind is Kind.PROSE
            and any(map(str.isalnum, token.text))
            and self._lookahead.end_of_line(index) == end
            for index, token in enumerate(inside, start)
        )

    def _move(self, text: str, board: Board) -> Move:
        try:
            return board.parse_move(text)
        except AmbiguousMoveError as ambiguity:
            if move := self._lookahead.settle_jump(self._next - 1, position_of(board)):
                return move
            raise _FaultError(f"{ambiguity}, and the later moves do not settle it") from None


def as_written(tokens: Sequence[Token]) -> str:
    """Tokens as the text of a comment."""
    return " ".join(token.text for token in tokens if token.text and token.kind is not Kind.FAULT)
