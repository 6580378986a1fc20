import io
import tracemalloc

import pytest
from hypothesis import given, strategies as st

from crownhead.engine.pdn import format_game, parse_games, read_games
from crownhead.engine.runtime.text import SAMPLE_SIZE

GOOD = '[Event "Good"]\n1. 11-15 22-18 2. 15x22 25x18 1-0\n\n'
FORK = '[FEN "B:W6,7,14,15,32:B2"] '  # 2x18 takes 6 and 14, or 7 and 15


def moves(line):
    return " ".join(str(node.move) for node in line)


def only(text):
    [game] = parse_games(text)
    assert game.error is None
    return game


@pytest.mark.parametrize(
    "text",
    [
        "1.11-15 22-18 2.15x22 25x18 *",
        "1. 11x15 1... 22x18 2. 15-22 ... 25:18 +/-",
        "01. 11 - 15, 22\u201318; a remark\n2 15\u00d722 25X18.",
        "% 9-13 is skipped\n1. 11-15! 22-18(?) $14 2. 15x22!? {0-1 [Event (} 25x18*",
        "In 1946\n==\n[event  \u201cx\u201d ]\n1. 11-15* 22-18 2. 15x22 25x18Redlost. 0-1\nPage 2",
        '[GameType "21,B,8,8,N1,0"][Setup "1"][fen "B:W21-32:B1-12."]11-15 22-18 15x22 25x18',
    ],
)
def test_moves_as_people_write_them(text):
    assert moves(only(text).moves) == "11-15 22-18 15x22 25x18"


def test_leading_zeros_are_not_results():
    assert moves(only('[FEN "B:WK32:B1,2"] 01-05 32-27 2-06 0-1').moves) == "1-5 32-27 2-6"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("11-15 1-0", "1-0"),
        ("11-15 0-2", "0-1"),
        ("11-15 \u00bd-\u00bd", "1/2-1/2"),
        ('[Result "1-1"] *', "1/2-1/2"),
        ('[Result "*"] 0-1', "0-1"),
        ('[Result "1-0"] 11-15 (9-13 0-1) *', "1-0"),
        ("11-15", "*"),
    ],
)
def test_results(text, result):
    assert only(text).result == result


def test_tags_keep_their_text():
    game = only(r'[Event "The \"Big\" \\ One"] [Black "A "B" C"] [Site "C:\games\"] [White "x]{y"]')
    assert game.tags == {
        "Event": 'The "Big" \\ One',
        "Black": 'A "B" C',
        "Site": "C:\\games\\",
        "White": "x]{y",
    }


def test_the_tree_keeps_comments_glyphs_and_variations():
    game = only(
        "{Start} 11-15!! $10 {two\nlines} {more} ({Or} 9-13 22-18 (21-17?) 13-17) (9-14) {Then} 23-19 * {End}"
    )
    first, second = game.moves
    assert (game.comment, first.comment, first.nags) == ("Start", "two\nlines more", [3, 10])
    assert [moves(line) for line in first.variations] == ["9-13 22-18 13-17", "9-14"]
    assert first.variations[0][0].comment_before == "Or"
    assert first.variations[0][1].variations[0][0].nags == [2]
    assert (second.comment_before, second.comment) == ("Then", "End")


def test_brackets_at_the_start_of_a_variation_are_a_remark():
    [variation] = only("11-15 22-18 ((21-17?) 23-19 8-11) *").moves[1].variations
    assert (variation[0].comment_before, moves(variation)) == ("21-17 ?", "23-19 8-11")


def test_setups_among_the_moves():
    game = only('/FEN "W:W30:B1"/ 30-26 /FEN "B:W32:BK9"/ 9-5 (9-6) *')
    assert (game.start().fen(), game.end().fen()) == ("W:W30:B1", "W:W32:BK5")


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"] 11-15 0-1[Event "b"] 9-13 *',
        '[Event "a"]\n11-15\n[Event "b"]\n9-13',
        '[Event "a"]\n[Black "x"]\n\n[Event "b"]\n[Black "y"]',
        '[Event "a"] *\n\ufeff{About b}\n[Event "b"] *\n\x1a',
    ],
)
def test_where_games_end(text):
    assert [(game.tags["Event"], game.error) for game in parse_games(text)] == [("a", None), ("b", None)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_encodings_and_line_ends_read_alike(encoding, line_end):
    text = '[Black "M\u00fcller"]\n1. 11-15 {tr\u00e8s\nbien}\n22-18\n2. 9-13 *\n'
    [game] = read_games(io.BytesIO(text.replace("\n", line_end).encode(encoding)))
    assert (game.tags["Black"], game.moves[0].comment, game.error.line) == (
        "M\u00fcller",
        "tr\u00e8s\nbien",
        5,
    )


@pytest.mark.parametrize(
    ("later", "path"), [("6-1", "2x11x18"), ("32-27 (32-28) 18-22 7-2", "2x9x18"), ("14-10 18-22", "2x11x18")]
)
def test_later_moves_settle_a_short_jump(later, path):
    assert str(only(f"{FORK} 2x18 {later} *").moves[0].move) == path


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('[Event "x"] 11-15 23-19 15-24 *', "illegal move 15-24"),
        (f"{FORK} 2x18 32-27 *", "could be 2x9x18 or 2x11x18, and the later moves do not settle it"),
        (f"{FORK} 2x18 6-1 18-11 *", "illegal move 18-11"),
        ('[Event "x"] 11-15 2e-18 *', "'2e-18' is not a move"),
        ('[Event "x"] 11-15 22- *', "'22-' is not a move"),
        ('[Event "x"] 11-15 33-28 *', "no square 33"),
        ('[Event "x"] 11-15 {no end *', "comment is not closed"),
        ('[Event "x"] 11-15 (9-13 *', "variation is not closed"),
        ('[Event "x"] 11-15 ) *', "closes no variation"),
        ('[Event "x"] 11-15 (9-12) 23-19 *', "illegal move 9-12"),
        ('[Event "x"] 11-15 ' + "(9-13 " * 5000 + ")" * 5000 + " *", "nested more than 50 deep"),
        ('[Event "x"] {' + "x" * 300_000 + "} *", "limit of 100,000 characters"),
        ('[Site "' + "\\a" * 2500 + '"] 11-15 *', "tag is longer than 4,000 characters"),
        ("[Event x] 11-15 *", "is not a tag"),
        ('[FEN "B:W1:B5"] *', "crowning row"),
        ('[GameType "20,W,10,10,N2,0"] 32-28 *', "International draughts (10x10)"),
        ('[GameType "25"] c3-d4 *', "Russian"),
        ('[GameType "22"] 21-17 *', "Italian"),
        ('[GameType "30"] a3-a4 *', "Turkish"),
        ('[Variant "Frisian"] *', "Frisian"),
        ('[GameType "21,W,10,10,N2,0"] *', "unknown game type"),
        ('[Event "x"] 1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 *', "looks like International"),
        ('[Event "x"] 1. c3-d4 f6-g5 *', "looks like Russian"),
        ('[Event "x"] 1. 21-17 9-13 *', "looks like Italian"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_game_is_reported_and_its_neighbours_are_read(bad, message):
    before, game, after = parse_games(f"{GOOD}{bad}\n{GOOD.replace('1.', '{fine} 1.')}")
    assert (game.error.game, game.error.line) == (2, 4)
    assert message in game.error.message
    assert (before.error, after.error, len(before.moves), len(after.moves)) == (None, None, 4, 4)
    assert len(parse_games(format_game(game))) == 1


def test_what_follows_a_fault_is_not_lost():
    [game] = parse_games("11-15 (9-12 {odd}) 23-19 15-24 {why} 28x19 *")
    assert [node.comment for node in game.moves] == ["9-12 odd", "15-24 why 28x19"]


def test_a_file_with_no_games():
    assert parse_games("") == parse_games(" \n\x1a") == []
    assert "not PDN" in parse_games("Dear Sir,")[0].error.message


def test_one_game_has_a_limit():
    endless, after = parse_games("11-15 " + "! " * 100_001 + GOOD)
    assert "limit of 100,000 words" in endless.error.message
    assert after.error is None


@pytest.mark.parametrize(("encoding", "most"), [("utf-8", 2_000_000), (None, 3 * SAMPLE_SIZE)])
def test_memory_stays_flat_even_with_no_line_ends(encoding, most):
    stream = io.BytesIO(f'[Event "x"] 11-15 {{{"long " * 5000}}} * '.encode() * 2400)
    tracemalloc.start()
    comments = [len(game.moves[0].comment) for game in read_games(stream, encoding=encoding)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert comments == [24_999] * 2400
    assert peak < most < stream.tell()


PIECES = [
    *'[]{}()"*!%/\\ \n.x-',
    "11-15",
    "9-13",
    "22-18",
    "15x22",
    "1-0",
    "1.",
    "$3",
    "a",
    FORK,
    "2x18",
    '[A "b"]',
]


@given(st.lists(st.sampled_from([*PIECES, '/FEN "B:W30:B9"/']), max_size=30).map(" ".join) | st.text())
def test_any_text_is_read_and_its_good_games_read_back_the_same(text):
    for game in parse_games(text):
        [again] = parse_games(format_game(game))
        if game.error is None:
            assert (again.error, moves(again.moves)) == (None, moves(game.moves))
