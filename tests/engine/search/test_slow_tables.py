"""Tables that keep a search waiting, as those on a cold disk do."""

import ctypes
import time

from crownhead.engine import Board, Engine, Limits, Result, Value
from crownhead.engine.endgame.tables import PROBE_SLOW

PROBE = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)
FIVE_PIECES, SEVEN_PIECES = "B:WK22,K23:B13,K14,K15", "B:WK29,K30,K31:BK9,K10,K11,K12"


class SlowTables:
    """Real tables that have nothing at hand, and take so many seconds over each probe."""

    def __init__(self, tables, seconds):
        self.pieces, self.lookup, self.report_damage = tables.pieces, tables.lookup, tables.report_damage
        self.variant = tables.variant
        self._real, self._seconds, self.probes = tables.open_probe(), seconds, 0
        self._callbacks = PROBE(self._probe), PROBE(lambda *_: PROBE_SLOW)
        self.function, self.quick_function = (
            ctypes.cast(each, ctypes.c_void_p).value for each in self._callbacks
        )
        self.context = self._real.context

    def open_probe(self):
        return self

    def _probe(self, *arguments):
        self.probes += 1
        if self._seconds:
            time.sleep(self._seconds)
        return PROBE(self._real.function)(*arguments)


def test_a_timed_search_gives_them_at_most_an_eighth_of_its_time(tables):
    slow = SlowTables(tables, 0.005)
    analysis = Engine(tables=slow, hash_mb=1).search(Board(FIVE_PIECES), Limits(time=0.5))
    assert analysis.table_hits == slow.probes > 0
    assert (slow.probes - 2) * 0.005 <= analysis.seconds / 8


def test_a_search_that_must_repeat_waits_for_every_answer(tables):
    slow, usual = (
        Engine(tables=each, hash_mb=1).search(Board(FIVE_PIECES), Limits(depth=9))
        for each in (SlowTables(tables, 0), tables)
    )
    assert (slow.lines, slow.nodes, slow.table_hits) == (usual.lines, usual.nodes, usual.table_hits)
    assert slow.table_hits > 10


def test_large_tables_at_the_root_are_given_up_when_the_time_is(tables):
    slow, looked_up = SlowTables(tables, 0), []

    def lookup(board):
        looked_up.append(board.fen())
        time.sleep(0.2)
        return Value(Result.DRAW)

    slow.pieces, board = 7, Board(SEVEN_PIECES)
    engine = Engine(tables=slow, hash_mb=1)
    slow.lookup = lookup
    assert engine.search(board, Limits(time=0.01)).best_move in board.legal_moves
    assert len(looked_up) < len(board.legal_moves) / 2
