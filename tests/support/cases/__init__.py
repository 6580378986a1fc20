"""Small game files that several tests use."""

from pathlib import Path

from crownhead.engine.pdn import read_games

CASES = Path(__file__).parent


def case(name):
    (game,) = read_games(CASES / name)
    return game
