import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import cunning

OPTIONS = {"brains": {"far": "random"}}
ACTION = [2, 1, 0]


def episode(seed):
    """Its observations, its rewards and its last info."""
    env = cunning.env("trainer", **OPTIONS)
    observations, rewards, is_over = [env.reset(seed=seed)[0]], [], False
    while not is_over:
        observation, reward, is_over, _, info = env.step(ACTION)
        observations.append(observation)
        rewards.append(reward)
    return observations, rewards, info


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batch_plays_what_single_environments_do_and_starts_again(mode, threads):
    batch = cunning.vector_env("trainer", 5, threads=threads, autoreset_mode=mode, **OPTIONS)
    actions, (views, earned, ending) = np.tile(ACTION, (5, 1)), episode(13)
    assert np.array_equal(batch.reset(seed=10)[0][3], views[0])
    for view, reward in zip(views[1:], earned):
        observations, rewards, terminated, _, info = batch.step(actions)
        assert (rewards[3], terminated[3]) == (reward, view is views[-1])
        assert np.array_equal((info["final_obs"] if terminated[3] and mode == "SameStep" else observations)[3], view)
    told = info["final_info"] if mode == "SameStep" else info
    assert (told["_winner"][3], told["winner"][3], [*told["scores"][3]]) == (True, ending["winner"], ending["scores"])
    if mode == "NextStep":
        observations, rewards, terminated, _, info = batch.step(actions)
        assert (rewards[3], terminated[3]) == (0, False)
    single = cunning.env("trainer", **OPTIONS)
    assert np.array_equal(observations[3], single.reset(seed=18)[0])
    assert np.array_equal(info["action_mask"][3], single.action_masks())


def test_the_standard_wrappers_give_the_right_figures_by_default():
    batch, found = NormalizeObservation(RecordEpisodeStatistics(cunning.vector_env("trainer", 2, **OPTIONS))), []
    batch.reset(seed=1)
    while len(found) < 3:
        *_, terminated, _, info = batch.step(np.tile(ACTION, (2, 1)))
        if terminated[0]:
            found.append((info["episode"]["l"][0], info["episode"]["r"][0]))
    assert found == [(len(rewards), sum(rewards)) for _, rewards, _ in map(episode, [1, 3, 5])]


def test_a_mask_resets_only_some_and_each_may_have_its_own_seed():
    batch, actions = cunning.vector_env("trainer", 2, autoreset_mode="Disabled", **OPTIONS), np.tile(ACTION, (2, 1))
    only_second = {"reset_mask": np.array([False, True])}
    with pytest.raises(cunning.Error, match="first reset"):
        batch.reset(options=only_second)
    first, second, third = (episode(seed)[0] for seed in (7, 3, 40))
    assert np.array_equal(batch.reset(seed=[7, 3])[0], [first[0], second[0]])
    batch.step(actions)
    assert np.array_equal(batch.reset(seed=[None, 40], options=only_second)[0], [first[1], third[0]])
    assert np.array_equal(batch.step(actions)[0], [first[2], third[1]])
    while not batch.step(actions)[2].any():
        pass
    with pytest.raises(cunning.Error, match="reset"):
        batch.step(actions)
    for bad in [{"seed": [1]}, {"options": {"reset_mask": [0, 1]}}]:
        with pytest.raises(ValueError, match="2"):
            batch.reset(**bad)


def test_gymnasiums_own_batch_takes_a_win_and_a_draw_in_one_step():
    def brawl(limit):
        return cunning.env("brawler", rules={"tick_limit": limit})

    class Drawn(type(brawl(1))):
        def step(self, action):
            *told, info = super().step(action)
            return *told, {**info, "winner": None}

    batch = SyncVectorEnv([lambda: brawl(1), lambda: Drawn(brawl(1)._inner)])
    batch.reset(seed=1)
    assert batch.step(np.zeros_like(batch.action_space.sample()))[4]["winner"].tolist() == [0, None]
