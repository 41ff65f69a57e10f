import json
import threading

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import cunning

SHORT = {
    "brawler": {"tick_limit": 150},
    "trainer": {},
    "rts": {"late.limit": 100},
    "deathmatch": {"minutes": 0.1},
    "dungeon": {"limit": 150},
}


def play_out(env, seed):
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    rewards, is_over = [], False
    while not is_over:
        _, reward, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        assert not info["mended"]
        rewards.append(reward)
        is_over = terminated or truncated
    return rewards, truncated, info


def test_every_game_is_tested():
    assert [game["name"] for game in cunning.games()] == list(SHORT)


@pytest.mark.parametrize("game", SHORT)
def test_it_passes_the_tests_of_pettingzoo_and_gymnasium(game):
    parallel_api_test(cunning.parallel_env(game, rules=SHORT[game]), num_cycles=400)
    parallel_seed_test(lambda: cunning.parallel_env(game, rules=SHORT[game]), num_cycles=100)
    check_env(cunning.env(game, rules=SHORT[game]), skip_render_check=True)


@pytest.mark.parametrize("game", SHORT)
def test_masked_actions_are_legal_and_the_episode_is_a_replay_that_verifies(game, tmp_path, command):
    rewards, _, info = play_out(cunning.env(game, rules=SHORT[game], record=tmp_path / "replays"), 7)
    assert rewards == [0] * (len(rewards) - 1) + [{None: 0, 0: 1}.get(info["winner"], -1)]
    assert json.loads(command("replay", f"replays/{game}-7.replay", "--verify", "--json"))["seed"] == 7


def test_a_recording_never_replaces_another(tmp_path):
    (tmp_path / "rts-7.replay").write_text("mine")
    env = cunning.env("rts", rules=SHORT["rts"], record=tmp_path)
    for _ in range(2):
        play_out(env, 7)
    assert (tmp_path / "rts-7.replay").read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} == {"rts-7.replay", "rts-7-2.replay", "rts-7-3.replay"}


def test_a_memory_is_read_carried_between_episodes_and_kept(tmp_path, command):
    def open_with(brain, make=cunning.env, *count):
        brains = {"cobalt": f"{brain}:memory=bot.db"}
        return make("deathmatch", *count, rules={"minutes": 0.3}, brains=brains, folder=tmp_path)

    def uses():
        return sum(case["uses"] for case in json.loads(command("cases", "list", "bot.db", "--json")))

    with pytest.raises(cunning.Error, match="cannot read the case base"):
        open_with("cases-frozen")
    counts = []
    for episodes in (1, 2):
        with open_with("cases") as env:
            for seed in range(episodes):
                play_out(env, seed)
        counts.append(uses())
    # An episode is shorter than a behaviour's run, so each teaches one lesson.
    assert counts == [1, 3]
    open_with("cases-frozen", cunning.vector_env, 2).reset(seed=1)
    with pytest.raises(cunning.Error, match="cannot all teach one memory"):
        open_with("cases", cunning.vector_env, 2).reset(seed=1)
    assert uses() == counts[1]


def test_any_seat_can_be_given_to_a_brain():
    env = cunning.parallel_env("dungeon", brains={"Goblin": "bdi", "Ranger": "random"})
    _, infos = env.reset(seed=1)
    assert env.agents == ["Troll", "Paladin"] and sum(info["must_act"] for info in infos.values()) == 1
    assert len(cunning.parallel_env("deathmatch", rules={"players": 6}).possible_agents) == 6


def test_rewards_can_follow_the_score_and_the_partner_wins_with_the_hero():
    rewards, truncated, info = play_out(cunning.env("brawler", rules={"tick_limit": 900}, reward="score"), 1)
    assert truncated and sum(rewards) == info["scores"][0] > 0
    assert play_out(cunning.env("brawler", "partner", rules=SHORT["brawler"]), 1)[0][-1] == 1


def test_an_episode_ends_when_its_seat_is_out_of_the_game():
    env = cunning.env("dungeon", brains=dict.fromkeys(["Troll", "Ranger", "Paladin"], "random"))
    rewards, truncated, info = play_out(env, 0)
    assert (rewards[-1], truncated, info["winner"], info["scores"][0]) == (-1, False, None, 0)
    with pytest.raises(cunning.Error, match="reset"):
        env.step(0)


def test_an_observation_does_not_show_what_is_hidden(tmp_path):
    def first_view(row):
        (tmp_path / "dungeon.map").write_text(f"G.#{row}")
        return cunning.env("dungeon", folder=tmp_path, brains={"Troll": "random"}).reset(seed=1)[0]

    assert np.array_equal(first_view("T#R#P#."), first_view("P#T#R#."))


def test_an_illegal_choice_is_mended_and_said_to_be():
    env = cunning.env("rts")
    _, info = env.reset(seed=1)
    assert env.step(int(np.argmin(info["action_mask"])))[4]["mended"]


def test_other_threads_run_while_a_batch_steps():
    batch, refusals = cunning.vector_env("deathmatch", 64), []
    batch.reset(seed=1)
    actions = np.zeros((64, 7), np.int64)
    stepper = threading.Thread(target=lambda: [batch.step(actions) for _ in range(100)])
    stepper.start()
    while stepper.is_alive():
        # The batch is in use only inside a step, so finding it in use shows that this thread ran then.
        try:
            _ = batch._episodes.seats
        except RuntimeError as error:
            refusals.append(error)
    assert refusals


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"brains": {"Orc": "random"}}, "no seat `Orc`"),
        ({"brains": {"Troll": "scriptd"}}, "did you mean `scripted`"),
        ({"rules": {"limt": 3}}, "limit"),
        ({"folder": "nowhere"}, "not a folder"),
        ({"reward": "glory"}, "'win' or 'score'"),
        ({"brains": dict.fromkeys(["Goblin", "Troll", "Ranger", "Paladin"], "random")}, "no seat is left"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(cunning.Error, match=cause):
        cunning.parallel_env("dungeon", **options)


def test_a_bad_step_is_refused_and_changes_nothing():
    env, twin = cunning.env("dungeon"), cunning.env("dungeon")
    with pytest.raises(cunning.Error, match="reset"):
        env.step(0)
    env.reset(seed=1)
    twin.reset(seed=1)
    for action, error in [(99, ValueError), (-1, ValueError), ([1, 2], ValueError), (0.5, TypeError)]:
        with pytest.raises(error):
            env.step(action)
    assert np.array_equal(env.step(1)[0], twin.step(1)[0])
