import copy

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import pathozero as pz
from pathozero.pettingzoo import env, raw_env


# It exempts only its own board games, by name, from its advice on masks and on agents' names.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("play_setup", [False, True])
def test_pettingzoos_own_tests(play_setup: bool) -> None:
    api_test(env(play_setup=play_setup), num_cycles=1000)
    seed_test(lambda: env(play_setup=play_setup), num_cycles=500)
    render_test(env)


def test_a_game_of_ours_replays_and_rewards_its_winner(finished: pz.Record) -> None:
    game, seen = env(), set()
    game.reset(options={"position": finished.positions[0]})
    actions = [action for move in finished.moves for action in move.actions]
    for action in actions:
        observation, reward, terminated, _, _ = game.last()
        assert observation["action_mask"][action] and (reward, terminated) == (0, False)
        seen.add(observation["observation"].tobytes())
        game.step(action)
    assert len(seen) == len(actions)
    assert game.unwrapped.record.moves == finished.moves
    assert game.rewards[finished.winner] == 1 and sum(game.rewards.values()) == 0


def test_each_agent_sees_the_board_from_its_own_side() -> None:
    game = raw_env()
    game.reset(seed=1)
    plague, doctor = game.observe("plague"), game.observe("doctor")
    assert np.array_equal(plague["observation"][..., 1], game.record.position.stacks)
    assert np.array_equal(plague["observation"][..., 1:7:2], doctor["observation"][..., 2:7:2])
    assert plague["action_mask"].any() and not doctor["action_mask"].any()


def test_an_action_is_the_place_of_its_cell_in_the_planes() -> None:
    game = raw_env()
    game.reset(seed=1)
    token = game.observe("plague")["action_mask"].argmax()
    game.step(token)
    seen = game.observe("plague")
    assert seen["action_mask"].any()
    assert seen["observation"][..., 3].ravel()[seen["action_mask"].nonzero()].all()
    while game.agent_selection == "plague":
        game.step(game.observe("plague")["action_mask"].argmax())
    assert np.array_equal(
        game.observe("plague")["observation"][..., 5], seen["observation"][..., 18]
    )


def test_a_copy_goes_on_from_where_the_game_stands() -> None:
    game = raw_env()
    game.reset(seed=1)
    game.step(game.observe("plague")["action_mask"].argmax())
    twin, before = copy.deepcopy(game), game.observe("plague")["observation"]
    assert np.array_equal(twin.observe("plague")["observation"], before)
    twin.step(twin.observe("plague")["action_mask"].argmax())
    assert np.array_equal(game.observe("plague")["observation"], before)


def test_an_illegal_action_loses_or_raises() -> None:
    wrapped, bare = env(), raw_env()
    wrapped.reset(seed=1)
    bare.reset(seed=1)
    wrapped.step(0)
    assert wrapped.rewards["plague"] == -1 and all(wrapped.terminations.values())
    with pytest.raises(ValueError, match="Ex26"):
        bare.step(0)
