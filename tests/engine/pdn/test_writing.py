import random

import pytest
from draughts import Board as TheirBoard, Move as TheirMove
from draughts.PDN import PDNReader
from hypothesis import given, strategies as st

from crownhead.engine import Board, CrownheadError
from crownhead.engine.pdn import Game, Node, format_game, parse_games
from crownhead.tools.match import Match, Player, run_match


def random_line(board, dice, length, depth):
    line = []
    while len(line) < length and board.legal_moves:
        node = Node(dice.choice(board.legal_moves))
        if dice.random() < 0.2:
            node.comment, node.nags = "a remark", dice.sample(range(1, 20), dice.randrange(3))
        if depth and dice.random() < 0.15:
            node.variations = [
                random_line(board.copy(), dice, 4, depth - 1) for _ in range(dice.choice([1, 2]))
            ]
            node.variations[0][0].comment_before = "Instead"
        line.append(node)
        board.push(node.move)
    return line


def random_game(seed, fen):
    game = Game.from_board(Board(fen), {"Event": f"Game {seed}"})
    game.moves = random_line(Board(fen), random.Random(seed), 40, depth=2)
    return game


STARTS = [Board().fen(), "W:W18,21-24,K30:B1-7,K12", "B:W6,7,8,14,15,16,22,23,24:BK1,2"]
GAMES = [(seed, fen) for seed in range(4) for fen in STARTS]


def test_the_form_of_a_game():
    [game] = parse_games('[Event "x"] 11-15 {Best} 22-18?! $16 (23-19 8-11) 15x22 25x18 12-16 18-14 9x18 1-0')
    assert format_game(game) == (
        '[Event "x"]\n[Result "1-0"]\n\n'
        "1. 11-15 {Best} 22-18?! $16 (1... 23-19 2. 8-11) 2. 15x22 25x18 3. 12-16 18-14\n4. 9x18 *\n\n"
    )


@pytest.mark.parametrize(
    ("fen", "move", "written"),
    [
        ("B:W6,14,22:B1", "1x10x17x26", "1x26"),
        ("B:W6,7,14,15:B2", "2x9x18", "2x9x18"),
        ("W:WK10:B14,15,22,23", "10x19x26x17x10", "10x19x26x17x10"),
    ],
)
def test_a_jump_is_written_by_its_ends_unless_another_shares_them(fen, move, written):
    board = Board(fen)
    board.push(move)
    assert format_game(Game.from_board(board)).endswith(f". {written} *\n\n")


def test_what_we_write_reads_back_the_same():
    games = [random_game(*game) for game in GAMES]
    assert parse_games("".join(map(format_game, games))) == games


@given(st.text() | st.sampled_from(['"] [FEN "B:W5:B1', "} 9-13 {", '\n[Event "x"] {', "\\", "%"]))
def test_users_text_stays_text(text):
    board = Board()
    game = Game({"Black": text}, [Node(board.push("11-15"), comment=text), Node(board.push("22-18"))], text)
    [read] = parse_games(format_game(game))
    assert (read.error, list(read.tags), read.end().fen()) == (None, ["Black"], board.fen())
    if text.isprintable():
        assert read.tags["Black"] == text


@pytest.mark.parametrize(("name", "value"), [("Two words", ""), ("Site", "x" * 4001)], ids=["name", "value"])
def test_a_tag_that_would_not_read_back_is_refused(name, value):
    with pytest.raises(CrownheadError, match=name):
        format_game(Game({name: value}))


def test_pydraughts_reads_what_we_write(tmp_path):
    """Not from a setup with Black to move, where it doubles the first move whatever the file says."""
    run_match(Match(players=[Player.parse("random")] * 2, games=2), pdn=tmp_path / "match.pdn")
    text = (tmp_path / "match.pdn").read_text() + "".join(
        format_game(random_game(*game)) for game in GAMES[:2]
    )
    for ours, theirs in zip(parse_games(text), PDNReader(pdn_text=text).games, strict=True):
        assert (theirs.variant, theirs.tags, len(theirs.moves)) == ("english", ours.tags, len(ours.moves))
        board = TheirBoard("english", ours.tags.get("FEN", "startpos"))
        for move in theirs.moves:
            board.push(TheirMove(board, pdn_move=move))
        assert Board(board.fen).fen() == ours.end().fen()
