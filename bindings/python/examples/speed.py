"""Steps a second of a batch on one core, with random legal actions against `random` brains, and against the usual ones."""

import time

import numpy as np
from gymnasium import spaces

import cunning

COUNT, SECONDS = 256, 3


def measure(game: str, brains: dict[str, str]) -> float:
    batch, dice = cunning.vector_env(game, COUNT, autoreset_mode="SameStep", brains=brains), np.random.default_rng(1)
    space = batch.single_action_space
    ends: list[int] = np.cumsum(space.nvec)[:-1].tolist() if isinstance(space, spaces.MultiDiscrete) else []
    (_, info), steps, spent = batch.reset(seed=1), 0, 0.0
    while spent < SECONDS:
        race = dice.random(info["action_mask"].shape) * info["action_mask"]
        actions = np.stack([part.argmax(1) for part in np.split(race, ends, 1)], 1)
        began = time.perf_counter()
        *_, info = batch.step(actions)
        steps, spent = steps + COUNT, spent + time.perf_counter() - began
    return steps / spent


if __name__ == "__main__":
    for game in cunning.games():
        rivals = {seat["name"]: "random" for seat in game["seats"][1 : game["usualSeats"]]}
        print(
            f"{game['name']}: {measure(game['name'], rivals):,.0f} against random, {measure(game['name'], {}):,.0f} against the usual"
        )
