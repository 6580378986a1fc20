"""The solver's bound on the plies that a winner needs to force progress."""

from itertools import permutations

import pytest

from crownhead.engine import Board, Result
from crownhead.tablebase import build_tables
from crownhead.tablebase.building.solving import unit


def plies_to_progress(tables, fens):
    """The most that any needs, by plain search. They have only kings, so progress is a capture."""
    boards = {board.fen(): board for board in map(Board, fens)}
    results = {fen: tables.probe(fen).result for fen in boards}
    waiting = {}
    for fen, board in boards.items():
        if results[fen] is not Result.DRAW:
            waiting[fen] = []
            for move, value in tables.probe_moves(board):
                if value.result is results[fen]:
                    board.push(move)
                    waiting[fen].append(board.fen())
                    board.pop()
    plies = 0
    while waiting:
        plies += 1
        waiting = {
            fen: replies
            for fen, replies in waiting.items()
            if (all if results[fen] is Result.WIN else any)(reply in waiting for reply in replies)
        }
    return plies


@pytest.mark.parametrize("wdl_only", [True, False])
@pytest.mark.parametrize(("name", "black"), [("KvK", 1), pytest.param("KKvK", 2, marks=pytest.mark.slow)])
def test_the_bound_is_at_most_a_ply_above_the_longest_way(
    tables, tmp_path, monkeypatch, name, black, wdl_only
):
    bounds, pack_pair = {}, unit.pack_pair

    def note_bound(pair, matrices, loader, plies):
        bounds[str(pair.material)] = plies
        return pack_pair(pair, matrices, loader, plies)

    monkeypatch.setattr(unit, "pack_pair", note_bound)
    build_tables(tmp_path, materials=[name], wdl_only=wdl_only)
    fens = [
        f"{turn}:WK{white}:B{','.join(f'K{square}' for square in own)}"
        for white, *own in permutations(range(1, 33), 1 + black)
        for turn in "BW"
        if own == sorted(own)
    ]
    assert bounds[name] - plies_to_progress(tables, fens) in (0, 1)
