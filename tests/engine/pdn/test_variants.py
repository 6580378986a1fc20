import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, Color, CrownheadError, Variant
from crownhead.engine.openings import opening_name
from crownhead.engine.pdn import Game, format_game, parse_games, read_games
from crownhead.tools.analysis import read_position
from crownhead.tools.cli import main

TAGGED = Path(__file__).with_name("cases") / "giveaway-tag.pdn"
LAST_PIECE = '[FEN "B:W22:B15"] 1. 15-18 22x15 *'


@pytest.mark.parametrize("tag", ["Variant", "GameType", "Rules"])
@pytest.mark.parametrize(
    "name",
    ["Giveaway", "suicide", "Losing checkers", "English give-away", "Anticheckers", "Misère", "21, Losers"],
)
def test_giveaway_is_known_by_any_of_its_names(tag, name):
    [game] = parse_games(f'[{tag} "{name}"] {LAST_PIECE}')
    assert (game.error, game.variant, game.end().outcome().winner) == (None, Variant.GIVEAWAY, Color.BLACK)


@pytest.mark.parametrize(
    "tags",
    ['[Event "The losing move"]', '[GameType "21"]', '[Variant "English"] [Rules "Losing on time counts"]'],
)
def test_other_games_are_english(tags):
    [game] = parse_games(f"{tags} {LAST_PIECE}")
    assert (game.error, game.variant, game.end().outcome().winner) == (None, Variant.ENGLISH, Color.WHITE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Rules "ACF, losing on time"] 1. 11-15 *', "may mean giveaway checkers"),
        ('[Variant "Not suicide"] 1. 11-15 *', "may mean giveaway checkers"),
        ('[Variant "Russian giveaway"] 1. 11-15 *', "this is Russian draughts"),
        ('[GameType "20"] [Variant "Losing"] 1. 11-15 *', "this is International draughts"),
        ('[Variant "Antidraughts"] 1. 11-15 *', "this is Antidraughts"),
        ('[Variant "Poddavki"] 1. c3-d4 f6-e5 *', "looks like Russian"),
        ('[GameType "Suicide"] 1. c3-d4 f6-e5 *', "looks like Russian"),
    ],
)
def test_a_game_that_may_have_other_rules_is_refused(text, cause):
    assert cause in parse_games(text)[0].error.message


def test_a_game_keeps_its_variant_and_its_winner():
    board = Board("B:W22:B15", variant="giveaway")
    board.push("15-18")
    board.push("22x15")
    text = format_game(Game.from_board(board))
    assert '[Variant "Giveaway"]' in text and '[Result "1-0"]' in text
    assert parse_games(text)[0].end().outcome() == board.outcome()
    assert "Variant" not in Game.from_board(Board()).tags


def test_a_setup_among_the_moves_keeps_the_variant():
    [game] = parse_games('[Variant "Giveaway"] 1. 11-15 23-19 /FEN "B:W22:B15"/ 2. 15-18 *')
    assert game.end().variant is read_position(game, move=2).variant is Variant.GIVEAWAY


@pytest.mark.parametrize("moves", ["1. 11-15 *", "1. 11-15 (9-14) *"])
def test_the_reader_can_be_told_the_variant_of_games_that_name_none(moves):
    text = f'[GameType "21"] {moves}\n[Variant "suicide"] {moves}\n[Variant "English"] {moves}'
    bare, named, other = read_games(io.StringIO(text), variant="giveaway")
    assert (bare.tags["Variant"], named.tags["Variant"]) == ("Giveaway", "suicide")
    assert bare.moves == named.moves != [] and "english, not giveaway" in other.error.message


def test_a_position_takes_its_variant_from_its_game_or_the_flag():
    def caption(*words):
        return CliRunner().invoke(main, ["diagram", *words]).output

    assert "White wins" in caption("B:W15:B")
    assert "Black wins" in caption("B:W15:B", "--variant", "Giveaway")
    assert read_position(TAGGED).variant is read_position("11-15", variant="giveaway").variant == "giveaway"
    with pytest.raises(CrownheadError, match="giveaway, not english"):
        read_position(TAGGED, variant="english")


def test_the_openings_of_giveaway_have_no_names():
    english, giveaway = parse_games('1. 11-15 22-18 *\n[Variant "Giveaway"] 1. 11-15 22-18 *')
    assert opening_name(english).name == "Single Corner"
    assert opening_name(giveaway) is opening_name(giveaway.end()) is None
