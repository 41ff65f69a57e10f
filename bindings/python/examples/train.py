"""Teaches a small network to fight trainer battles, by policy gradient in NumPy, and rates it against `random`."""

import argparse
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import cunning

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
BATTLES, STEPS, LESSONS, HIDDEN, RATE, DISCOUNT = 256, 256, 8, 32, 0.003, 0.99
# The order and the shield. A single battle never asks for the third list, the pick of a team.
LISTS = [7, 2]


class Policy:
    """One hidden layer gives a chance to each legal choice of each list."""

    def __init__(self, inputs: int, dice: np.random.Generator) -> None:
        self.starts = np.cumsum([0, *LISTS[:-1]])
        self.mean, self.spread = np.zeros(inputs, np.float32), np.ones(inputs, np.float32)
        self.weights = [
            dice.normal(0, inputs**-0.5, (inputs, HIDDEN)),
            np.zeros((HIDDEN, sum(LISTS))),
            np.zeros(sum(LISTS)),
        ]
        self.weights = [layer.astype(np.float32) for layer in self.weights]
        self.squares = [np.zeros_like(layer) for layer in self.weights]

    def forward(self, observations: Floats, masks: Flags) -> tuple[Floats, Floats, Floats]:
        inputs = np.clip((observations - self.mean) / self.spread, -5, 5)
        hidden = np.tanh(inputs @ self.weights[0])
        odds = np.exp(np.clip(hidden @ self.weights[1] + self.weights[2], -20, 20)) * masks[:, : sum(LISTS)]
        return inputs, hidden, odds / np.repeat(np.add.reduceat(odds, self.starts, 1), LISTS, 1)

    def act(self, observations: Floats, masks: Flags, dice: np.random.Generator) -> NDArray[np.int64]:
        chances = self.forward(observations, masks)[2]
        race = chances / (dice.standard_exponential(chances.shape, np.float32) + 1e-9)
        return np.column_stack(
            [*(part.argmax(1) for part in np.split(race, self.starts[1:], 1)), np.zeros(len(race), int)]
        )

    def learn(self, observations: Floats, masks: Flags, actions: NDArray[np.int64], advantages: Floats) -> None:
        inputs, hidden, chances = self.forward(observations, masks)
        push = -chances
        push[np.arange(len(actions))[:, None], actions[:, :-1] + self.starts] += 1
        push *= advantages[:, None] / len(actions)
        slopes = [inputs.T @ (push @ self.weights[1].T * (1 - hidden**2)), hidden.T @ push, push.sum(0)]
        for layer, square, slope in zip(self.weights, self.squares, slopes):
            square += 0.1 * (slope**2 - square)
            layer += RATE * slope / (np.sqrt(square) + 1e-5)


def train(rounds: int) -> Policy:
    dice = np.random.default_rng(1)
    battles = cunning.vector_env("trainer", BATTLES, autoreset_mode="SameStep", brains={"far": "random"})
    observations, info = battles.reset(seed=1_000_000)
    policy = Policy(observations.shape[1], dice)
    for index in range(rounds):
        steps = []
        for _ in range(STEPS):
            seen = observations, info["action_mask"]
            actions = policy.act(*seen, dice)
            observations, rewards, terminated, truncated, info = battles.step(actions)
            steps.append((*seen, actions, rewards, terminated | truncated))
        views, masks, actions, rewards, ends = map(np.stack, zip(*steps))
        # Only steps whose battle ended in time have a known return.
        returns, is_known = rewards.copy(), ends.copy()
        for step in reversed(range(STEPS - 1)):
            returns[step] += DISCOUNT * returns[step + 1] * ~ends[step]
            is_known[step] |= is_known[step + 1]
        if index == 0:
            policy.mean, policy.spread = views.mean((0, 1)), views.std((0, 1)) + 0.1
        for lesson in range(LESSONS):
            some = is_known & (np.arange(BATTLES) % LESSONS == lesson)
            policy.learn(views[some], masks[some], actions[some], returns[some] - returns[some].mean())
        if index % 10 == 9:
            print(f"round {index + 1}: won {(rewards[ends] > 0).mean():.0%} of {ends.sum()} battles", flush=True)
    return policy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    policy = train(parser.parse_args().rounds)

    def brain(_seat: str, seed: int) -> Callable[[Floats, list[Flags]], NDArray[np.int64]]:
        dice = np.random.default_rng(seed)
        return lambda observation, masks: policy.act(observation[None], np.hstack(masks)[None], dice)[0]

    report = cunning.tournament("trainer", ["random"], {"learnt": brain}, seeds=200)
    for row in report["ratings"]:
        print("{brain}: scores {score:.0%}, rated {rating:.0f} ({low:.0f} to {high:.0f})".format(**row))
    best, worst = report["ratings"]
    if best["brain"] != "learnt" or best["low"] <= worst["high"]:
        raise SystemExit("it has not clearly beaten `random`")


if __name__ == "__main__":
    main()
