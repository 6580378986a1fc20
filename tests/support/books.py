"""Books with scores that a test has chosen, and a check of any book."""

from crownhead.engine import Board
from crownhead.engine.board import board_at, position_of
from crownhead.engine.book import Book
from crownhead.engine.book.file import Contents, Entry, Valuer, read_contents
from crownhead.engine.book.keys import footprint, key_of, position_at
from crownhead.engine.notation.fen import STARTING_FEN
from crownhead.engine.score import DECISIVE
from crownhead.tools.book.graph import Graph

# No test's clock allows as much, so these moves are never checked.
VAST_EFFORT = 10**12


def played(moves, fen=STARTING_FEN):
    board = Board(fen)
    for move in moves.split():
        board.push(move)
    return board


def write_book(path, leaves, fen=STARTING_FEN, nodes=VAST_EFFORT, tempting=()):
    """`leaves` has, for the moves that lead to each position, its leaf and the score of that, or None.

    A pressure may follow the score. In each line of `tempting`, the last move is a plain search's.
    """
    graph = Graph(Contents((Valuer("a test", "none", 0, nodes),)), {})
    for moves, leaf in leaves.items():
        board = played(moves, fen)
        move, score = (footprint(board.parse_move(leaf[0]), board.turn), leaf[1]) if leaf else (0, 0)
        pressure = leaf[2] if leaf and leaf[2:] else 0
        graph.put(Entry(key_of(position_of(board)), move, score, 0, 0, 0, pressure=pressure))
    for moves in tempting:
        board = played(moves, fen)
        move = board.pop()
        graph.put(graph.entry_of(key_of(position_of(board)))._replace(tempting=footprint(move, board.turn)))
    graph.settle()
    path.write_bytes(graph.contents().to_bytes())
    return Book(path)


def scores(book, board):
    return [(str(move.move), move.score.cp) for move in book.moves(board)]


def assert_whole(path):
    """Each position lists every move into the book with that position's score, and one of the rest."""
    book = Book(path)
    for entry in read_contents(path).entries():
        board = board_at(position_at(bytes(entry["key"])))
        listed, outside = {move.move: move.score.cp for move in book.moves(board)}, {}
        for move in board.legal_moves:
            board.push(move)
            if board not in book:
                outside[board.fen()] = move in listed
            elif replies := book.moves(board):
                assert abs(listed[move] + replies[0].score.cp) == (abs(replies[0].score.cp) >= DECISIVE)
            board.pop()
        assert sum(outside.values()) == bool(outside), board
        assert not listed or max(listed.values()) == entry["score"]
