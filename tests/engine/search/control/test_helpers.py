from crownhead.engine import Board
from crownhead.engine.evaluation.network import shipped_network
from crownhead.engine.search.control.helpers import best_informed, in_another_order
from crownhead.engine.search.searcher import Searcher
from crownhead.engine.search.transposition import TranspositionTable

PAYNE = "W:WK26,K27:B21,K25"


def searched(fen, depth, moves=slice(None), nodes=None):
    searcher, board = Searcher(shipped_network()), Board(fen)
    searcher.use_hash(TranspositionTable(1))
    searcher.set_root(board, board.legal_moves[moves])
    searcher.deepen(depth, nodes)
    return searcher


def test_each_helper_has_all_the_moves_in_an_order_of_its_own():
    moves = Board().legal_moves
    orders = [tuple(in_another_order(moves, helper)) for helper in range(2 * len(moves))]
    assert len(set(orders)) == len(orders) and all(
        sorted(map(str, order)) == sorted(map(str, moves)) for order in orders
    )


def test_the_deepest_thread_speaks_and_one_that_never_began_does_not():
    searchers = [searched(Board().fen(), depth) for depth in (4, 0, 6, 5)]
    assert best_informed(searchers) is searchers[2]


def test_a_line_from_an_unfinished_depth_speaks_before_an_older_one_and_after_a_finished_one():
    start = Board().fen()
    older, finished = searched(start, 11), searched(start, 12)
    limits = range(older.counts[0], finished.counts[0], 200)
    cut_short = (searched(start, 12, nodes=nodes) for nodes in limits)
    renewed = next(each for each in cut_short if (each.depth, each.line_depth) == (11, 12))
    assert best_informed([older, renewed]) is renewed
    assert best_informed([renewed, finished]) is finished


def test_a_higher_score_at_the_same_depth_does_not_speak():
    one_each = (searched(Board().fen(), 6, slice(place, place + 1)) for place in range(7))
    lowest, *_, highest = sorted(one_each, key=lambda each: each.best_lines()[0].score.cp)
    assert best_informed([lowest, highest]) is lowest


def test_a_thread_that_has_found_a_win_speaks_before_a_deeper_one():
    winner = searched(PAYNE, 20)
    others = [searched(PAYNE, 21, slice(place, place + 1)) for place in range(len(Board(PAYNE).legal_moves))]
    slower = [other for other in others if other.best_lines()[0].score.cp < winner.best_lines()[0].score.cp]
    assert slower and best_informed([*slower, winner]) is winner
