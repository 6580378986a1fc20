from crownhead.engine.pdn import read_games
from support.commands import crownhead_json

ENGINE = "cmd=crownhead option.TablebasePieces=0 option.Hash=1"


def test_depth_three_beats_the_random_mover(tmp_path):
    arguments = [
        "--engine",
        ENGINE,
        "--engine",
        "random",
        "--depth",
        3,
        "--games",
        40,
        "--openings",
        "random",
    ]
    [result] = crownhead_json("match", *arguments, "--pdn", tmp_path / "games.pdn")
    assert result["wins"] >= 38
    assert result["losses"] == 0
    assert result["elo"] > result["elo_error"] > 0
    assert len({game.tags["Opening"] for game in read_games(tmp_path / "games.pdn")}) == 20
