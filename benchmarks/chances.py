"""Fit the chances that a score stands for to the games of a match, and test the shipped ones.

python benchmarks/chances.py GAMES.pdn ... [--player NAME] [--variant NAME]

Every score that the player gave is set beside the result of its game, once for each side.
"""

import re
from collections.abc import Sequence
from itertools import product, starmap
from pathlib import Path

import click
import numpy as np

from crownhead.engine import Variant
from crownhead.engine.pdn import read_games
from crownhead.engine.score import ODDS, Odds, win_chance
from crownhead.tools.commands.options import variant_option

_SCORE = re.compile(r"([-+]\d+\.\d\d)/")
_SIGNS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}
SHARES = np.array([0, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1.0001])


def observations(files: tuple[Path, ...], player: str, variant: Variant) -> np.ndarray:
    """Rows of a game's number, the pieces, a side's score and whether it won."""
    rows = []
    games = (game for file in files for game in read_games(file) if game.variant is variant)
    for number, game in enumerate(games):
        board = game.start()
        for node in game.moves:
            # A forced move's score has had only a fiftieth of the time.
            found = len(board.legal_moves) > 1 and _SCORE.match(node.comment)
            if found and game.tags[str(board.turn)].startswith(player):
                cp, sign = round(100 * float(found[1])), _SIGNS[game.result] * (1 - 2 * board.turn)
                rows += [(number, len(board.pieces()), way * cp, way == sign) for way in (1, -1)]
            board.push(node.move)
    return np.array(rows)


def chances_given(pieces: np.ndarray, scores: np.ndarray, odds: Sequence[Odds]) -> np.ndarray:
    pairs, places = np.unique([scores, pieces], axis=1, return_inverse=True)
    return np.array([win_chance(*pair, *odds) for pair in pairs.T.tolist()])[places.ravel()]


def best_odds(pieces: np.ndarray, scores: np.ndarray, won: np.ndarray, odds: Sequence[Odds]) -> list[Odds]:
    """Nudge one number at a time, for as long as that lessens the cross-entropy."""

    def surprise(odds: Sequence[Odds]) -> float:
        said = chances_given(pieces, scores, odds).clip(0.001, 0.999)
        return -np.log(np.where(won, said, 1 - said)).mean()

    def nudged(place: int, name: str, factor: float) -> list[Odds]:
        changed = odds[place]._replace(**{name: round(getattr(odds[place], name) * factor, 1)})
        return [*odds[:place], changed, *odds[place + 1 :]]

    while True:
        nudges = product(range(len(odds)), ("even", "scale"), (0.8, 0.96, 1.04, 1.25))
        best = min([[*odds], *starmap(nudged, nudges)], key=surprise)
        if best == [*odds]:
            return best
        odds = best


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--player", default="", help="Take only the scores of players whose names begin so.")
@variant_option
def main(files: tuple[Path, ...], player: str, variant: Variant) -> None:
    games, pieces, scores, won = observations(files, player, variant).T
    print(f"The best odds are {best_odds(pieces, scores, won, ODDS[variant])}. With the shipped ones:")
    print("  Said   Won  Scores  Games")
    said = chances_given(pieces, scores, ODDS[variant])
    for band in (np.digitize(said, SHARES) == place for place in range(1, len(SHARES))):
        print(f"{said[band].mean():6.1%}{won[band].mean():6.1%}{band.sum():8}{len(set(games[band])):7}")


if __name__ == "__main__":
    main()
