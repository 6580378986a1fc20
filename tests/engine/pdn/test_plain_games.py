"""The quick way through plain games reads just what the general way does."""

import random
from unittest.mock import patch

import pytest
from hypothesis import given, settings, strategies as st

from crownhead.engine import Board
from crownhead.engine.pdn import parse_games, reader, tokens

NOISE = [
    *(
        "",
        " ",
        "\n",
        "\n\n",
        "!",
        "?!",
        "!!!",
        "*",
        " * ",
        "x",
        "-",
        ";",
        "%",
        ".",
        "1",
        " 1. ",
        "\n1. ",
        " 1... ",
    ),
    *(
        " 1-0 ",
        " 1-1 ",
        " 1/2-1/2 ",
        " 11-15 ",
        " 33-37 ",
        " words ",
        "{",
        "}",
        " {a note} ",
        "{}",
        " (9-14) ",
    ),
    *(
        ' [Event "Next"] ',
        '\n[FEN "?:W18:B1"]\n',
        '\n[GameType "20"]\n',
        '\n[P1 "Ann"]\n',
        " [aside] ",
        "x10",
    ),
]


def described(text):
    return [(game, str(game.error)) for game in parse_games(text)]


def described_slowly(text):
    with patch.object(tokens, "_plain_game", return_value=""):
        return described(text)


def random_game(dice):
    board, words = Board(), ['[Event "Random"]\n', *dice.choice([[], ["{ First }\n"]])]
    while board.legal_moves and len(board.move_stack) < 40:
        ply, move = len(board.move_stack), board.push(dice.choice(board.legal_moves))
        words += [f"{ply // 2 + 1}. "] * (ply % 2 == 0)
        words += [dice.choice([str(move), f"{move.from_square}x{move.to_square}"])]
        words += [dice.choice([" ", " ", " ", "\n", "? ", " {a\nnote} "])]
    return [*words, dice.choice(["*", "0-1", "1/2-1/2", ""]), "\n"]


@settings(max_examples=150)
@given(st.integers(), st.lists(st.sampled_from(NOISE), max_size=3))
def test_any_text_reads_the_same_either_way(seed, noise):
    dice = random.Random(seed)
    words = random_game(dice) + random_game(dice)
    for each in noise:
        words.insert(dice.choice([1, len(words), dice.randrange(len(words))]), each)
    assert described("".join(words)) == described_slowly("".join(words))


def test_a_plain_game_needs_no_general_replay():
    with patch.object(reader, "Replay", None):
        [game] = parse_games('[P1 "Ann"]\n{Club} 1. 11-15 22-18! {Single Corner} 2. 15x22 0-1')
    assert (game.tags["Black"], game.comment, game.result) == ("Ann", "Club", "0-1")
    assert [(str(node.move), node.nags, node.comment) for node in game.moves[1:]] == [
        ("22-18", [1], "Single Corner"),
        ("15x22", [], ""),
    ]


def test_a_jump_by_a_way_that_it_does_not_go_is_a_fault_on_its_own_line():
    [game] = parse_games('[FEN "B:W6,14,30:B1"]\n\n{Two\nlines}\n1. 1x12x17 *')
    assert (game.error.line, game.moves) == (5, [])


@pytest.mark.parametrize("name", ["OCA_2.0", "tricks_traps_shots", "tinsley"])
def test_real_files_read_the_same_either_way(shared, name):
    text = (shared / "pdn" / f"{name}.pdn").read_text("cp1252")[-80_000:]
    assert described(text) == described_slowly(text)
