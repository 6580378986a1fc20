from crownhead.engine import Board
from crownhead.engine.evaluation.network import shipped_network
from crownhead.engine.search.margins import Margins
from crownhead.engine.search.searcher import Searcher
from crownhead.engine.search.transposition import TranspositionTable


def test_the_fastest_fading_takes_a_lead_to_zero_and_no_further():
    searcher, board = Searcher(shipped_network()), Board("B:WK32:BK1,K2,K3,K4")
    searcher.use_margins(Margins(fade=1_000_000))
    searcher.use_hash(TranspositionTable(1))
    searcher.set_root(board, board.legal_moves)
    searcher.deepen(2, nodes=100_000)
    assert searcher.best_lines()[0].score.cp == 0
