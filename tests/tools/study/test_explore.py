"""The counts of `games explore` agree with a naive replay under the tests' own rules."""

import io
import json
import random

from click.testing import CliRunner
from hypothesis import given, settings, strategies as st

from crownhead.tools.cli import main
from crownhead.tools.study import Collection, Query
from support import slow_rules

START = "B", {**dict.fromkeys(range(1, 13), "b"), **dict.fromkeys(range(21, 33), "w")}
KINGS = "W", {1: "B", 12: "b", 28: "W", 32: "W"}  # where positions come round again
RESULTS = {"1-0": "black_wins", "0-1": "white_wins", "1/2-1/2": "draws", "*": None}
OPPOSITE = {"1-0": "0-1", "0-1": "1-0"}


def turned(position):
    turn, pieces = position
    colors = str.maketrans("bwBW", "wbWB")
    return turn.translate(colors), {33 - square: piece.translate(colors) for square, piece in pieces.items()}


def random_game(dice):
    """Few moves are chosen from, so that games meet and transpose."""
    positions, moves = [dice.choice([START, START, KINGS, turned(KINGS), turned(START)])], []
    for _ in range(dice.randrange(30)):
        if options := slow_rules.successors(positions[-1]):
            moves.append(dice.choice(sorted(options)[:: dice.choice([1, -1])][:2]))
            positions.append(options[moves[-1]])
    return positions, moves, dice.choice(list(RESULTS))


def as_pdn(games, dice):
    return "".join(
        f'[Result "{result}"]\n[FEN "{slow_rules.fen(positions[0])}"]\n'
        f"{' '.join(moves)}{dice.choice(['', ' {a note}', ' and so on.'])} *\n\n"
        for positions, moves, result in games
    )


def naive(games, wanted, is_reversed):
    def counted(results):
        return {"games": len(results)} | {field: results.count(r) for r, field in RESULTS.items() if field}

    reached, played = [], {}
    for positions, _, result in games:
        if wanted not in positions and is_reversed:
            positions, result = [*map(turned, positions)], OPPOSITE.get(result, result)
        if wanted in positions:
            reached.append(result)
            following = [positions[ply + 1] for ply in range(len(positions) - 1) if positions[ply] == wanted]
            for move, later in slow_rules.successors(wanted).items():
                if later in following:
                    played.setdefault(move, []).append(result)
    return counted(reached), {move: counted(results) for move, results in played.items()}


@settings(max_examples=40)
@given(st.integers(), st.booleans())
def test_the_counts_agree_with_a_naive_replay(seed, is_reversed):
    dice = random.Random(seed)
    games = [random_game(dice) for _ in range(25)]
    pdn = as_pdn(games, dice)
    collection = Collection(io.BytesIO(pdn.encode()))
    assert len(collection) == len(games)
    for plies in (1, 3, 5, 30):
        wanted = dice.choice(dice.choice(games)[0][:plies])
        totals, moves = naive(games, wanted, is_reversed)
        arguments = ["games", "explore", "-", "--json", "--position", slow_rules.fen(wanted)]
        explored = json.loads(
            CliRunner().invoke(main, arguments + ["--reversed"] * is_reversed, input=pdn).stdout
        )
        assert {each.pop("move"): each for each in explored.pop("moves")} == moves
        assert explored == {"fen": slow_rules.fen(wanted), **totals}
        assert len(collection.find(Query(position=explored["fen"], reversed=is_reversed))) == totals["games"]
