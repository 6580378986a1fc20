import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from crownhead.engine import Board, BoardBatch, Color, SettingError, move_to_actions
from crownhead.tools.environment import EngineEnv, env, raw_env
from support.positions import FIRST_POSITION, PAYNE

DOUBLE_JUMP = "B:W6,14:B1"


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")
@pytest.mark.parametrize("fens", [None, [DOUBLE_JUMP, FIRST_POSITION, PAYNE]])
def test_pettingzoo_accepts_the_environment(fens):
    api_test(env(fens=fens), num_cycles=200)
    seed_test(lambda: env(fens=fens), num_cycles=200)


def test_pettingzoo_accepts_the_rendering():
    render_test(env)


def test_in_giveaway_the_side_that_takes_the_last_piece_loses():
    game = env(fens=[DOUBLE_JUMP], variant="giveaway")
    game.reset()
    for action in move_to_actions(game.board, game.board.legal_moves[0]):
        game.step(action)
    assert game.rewards == {"player_0": -1, "player_1": 1}


def test_the_engine_plays_giveaway_to_win():
    game = EngineEnv(skill=20, color=Color.WHITE, fens=["B:W22,29:B15"], variant="giveaway")
    _, info = game.reset(seed=1)
    assert game.step(info["action_mask"].argmax())[1:3] == (-1, True)


def test_an_agent_acts_once_a_hop_and_both_hear_the_result():
    game = env(render_mode="ansi")
    game.reset(options={"fen": DOUBLE_JUMP})
    turns = []
    for agent in game.agent_iter():
        observation, reward, terminated, _, _ = game.last()
        turns.append((agent, reward, terminated))
        game.step(None if terminated else observation["action_mask"].argmax())
    assert turns[:2] == [("player_0", 0, False)] * 2
    assert sorted(turns[2:]) == [("player_0", 1, True), ("player_1", -1, True)]
    assert str(game.board.move_stack[0]) == "1x10x17"
    assert game.render().endswith("Black wins: White has no pieces left")


def test_each_agent_sees_the_board_from_its_own_side():
    game = env(fens=[FIRST_POSITION])
    game.reset()
    planes = BoardBatch.from_fens(["B" + FIRST_POSITION[1:], FIRST_POSITION]).observations()
    seen = [game.observe(agent) for agent in game.agents]
    assert (planes == [each["observation"] for each in seen]).all()
    assert [each["action_mask"].sum() for each in seen] == [0, 6]


def test_the_seed_chooses_the_start():
    game = env(fens=[FIRST_POSITION, PAYNE])

    def start(seed):
        game.reset(seed=seed)
        return game.board.fen()

    starts = list(map(start, range(20)))
    assert starts == list(map(start, range(20))) and set(starts) == {FIRST_POSITION, PAYNE}


def test_a_picture_shows_men_and_kings_where_they_stand():
    game = env(fens=["B:W32:B1,K2"], render_mode="rgb_array")
    game.reset()
    centres = game.render()[24::48, 24::48]
    assert len({tuple(centres[place]) for place in [(0, 0), (0, 1), (0, 3), (0, 5), (7, 6)]}) == 5


def test_gymnasium_accepts_the_environment():
    check_env(gymnasium.make("crownhead.tools.environment:Crownhead-v1", color=None).unwrapped)


def play_at_random(game, seed):
    generator, (_, info), terminated = np.random.default_rng(0), game.reset(seed=seed), False
    while not terminated:
        assert (game.action_masks() == info["action_mask"]).all() and game.board.turn is info["color"]
        _, reward, terminated, _, info = game.step(generator.choice(np.flatnonzero(info["action_mask"])))
    return reward, game.board.move_stack


@pytest.mark.parametrize("color", Color)
def test_the_engine_beats_random_play_with_either_colour(color):
    game = EngineEnv(skill=5, color=color)
    assert play_at_random(game, 0)[0] == -1 and game.board.outcome().winner is color.opponent


def test_the_seed_fixes_the_engines_errors():
    game = EngineEnv(skill=0)
    assert play_at_random(game, 1) == play_at_random(game, 1) != play_at_random(game, 2)


def test_a_win_is_rewarded_and_an_illegal_action_loses():
    game = EngineEnv(fens=[DOUBLE_JUMP])
    game.reset()
    steps = [game.step(action)[1:3] for action in move_to_actions(Board(DOUBLE_JUMP), "1x17")]
    assert steps == [(0, False), (1, True)]
    game.reset()
    _, reward, terminated, _, info = game.step(0)
    assert (reward, terminated) == (-1, True) and "allows [3]" in info["illegal_action"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        game.step(3)


def test_a_game_that_the_engine_wins_at_once_ends_at_the_first_step():
    game = EngineEnv(fens=[DOUBLE_JUMP], color=Color.WHITE)
    assert game.reset()[1]["action_mask"].all()
    assert game.step(0)[1:3] == (-1, True)


def test_no_action_is_offered_when_no_game_is_in_progress():
    game, pair = EngineEnv(), env()
    assert not game.action_masks().any()
    game.reset()
    assert not game.step(0)[4]["action_mask"].any()
    pair.reset()
    pair.step(0)
    assert not any(pair.observe(agent)["action_mask"].any() for agent in pair.possible_agents)


def pickled(game):
    return pickle.loads(pickle.dumps(game))


def go_on_against_the_engine(game, steps):
    """All that is seen in some random steps, which run on into new games."""
    seen = []
    for _ in range(steps):
        mask = game.unwrapped.action_masks().astype(np.int8)
        observation, *rest, info = game.step(game.action_space.sample(mask)) if mask.any() else game.reset()
        seen.append((observation.tobytes(), rest, info["color"]))
    return seen


def go_on_in_pairs(game, steps):
    seen = []
    for _ in range(steps):
        if not game.agents:
            game.reset()
        view, reward, ended, *_ = game.last()
        seen.append((view["observation"].tobytes(), reward, ended))
        game.step(None if ended else game.action_space(game.agent_selection).sample(view["action_mask"]))
    return seen


STARTS = [Board().fen(), DOUBLE_JUMP, "B:W6,14,31,32:B1,2"]


@pytest.mark.parametrize(
    ("make", "go_on", "duplicate"),
    [
        (make, go_on, duplicate)
        for make, go_on, is_wrapped in [
            (lambda: EngineEnv(skill=8, color=None, fens=STARTS), go_on_against_the_engine, False),
            (lambda: gymnasium.make("Crownhead-v1", color=None, fens=STARTS), go_on_against_the_engine, True),
            (lambda: raw_env(fens=STARTS), go_on_in_pairs, False),
            (lambda: env(fens=STARTS), go_on_in_pairs, True),
        ]
        for duplicate in [copy.deepcopy, pickled, *[copy.copy] * (not is_wrapped)]
    ],
)
def test_a_copy_goes_on_as_the_original_does_and_leaves_it_alone(make, go_on, duplicate):
    game = duplicate(make())
    game.reset(seed=3, options={"fen": STARTS[2]})
    for space in game.action_spaces.values() if go_on is go_on_in_pairs else [game.action_space]:
        space.seed(0)
    for steps in (1, 30):  # the first copy is made in the middle of a jump
        go_on(game, steps)
        twin = duplicate(game)
        assert go_on(twin, 60) == go_on(game, 60)


def test_a_pickle_goes_on_alike_in_another_process():
    game = EngineEnv(skill=8)
    game.reset(seed=1)
    game.action_space.seed(1)
    go_on_against_the_engine(game, 6)
    script = "import pickle, sys; game = pickle.load(sys.stdin.buffer)\n"
    script += "while game.action_masks().any(): game.step(game.action_masks().argmax())\n"
    script += "print(*game.board.move_stack)"
    there = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(game))
    while game.action_masks().any():
        game.step(game.action_masks().argmax())
    assert there.decode().split() == list(map(str, game.board.move_stack))


def test_a_vector_of_games_takes_its_masks_as_they_come():
    games = gymnasium.make_vec("Crownhead-v1", 2, vectorization_mode="sync", color=None)
    (_, info), finished = games.reset(seed=1), 0
    games.action_space.seed(1)
    while finished < 4:
        _, _, ended, _, info = games.step(games.action_space.sample(tuple(info["action_mask"])))
        finished += ended.sum()
        assert "illegal_action" not in info


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"fens": []}, "empty"), ({"fens": ["W:W:B5"]}, "Black wins"), ({"render_mode": "svg"}, "rgb_array")],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(SettingError, match=cause):
        env(**settings)


def test_without_the_extra_the_error_says_how_to_get_it():
    script = "import sys; sys.modules['gymnasium'] = None; import crownhead.tools.environment"
    assert (
        '".[learning]"'
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
