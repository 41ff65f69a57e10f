"""The games as PettingZoo and Gymnasium environments."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeAlias, Unpack

import gymnasium
import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._native import Episodes, Error
from ._setup import Options, changes, game_info, seats_in_play

Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]
# Seeds stay small enough for the studio's address bar.
SEEDS = 2**32


class _Winner(int):
    """Gymnasium would batch a plain `int` in an array that has no room for the `None` of a draw."""


def _winner(seat: int) -> int | None:
    return None if seat < 0 else _Winner(seat)


def _open(game: str, seat: str | None, options: Options, threads: int = 1) -> Episodes:
    """With no `seat`, all that have no brain are played from outside."""
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"unknown options {sorted(unknown)}; there are {list(Options.__annotations__)}")
    given, rules, reward = dict(options.get("brains", {})), options.get("rules"), options.get("reward", "win")
    if reward not in ("win", "score"):
        raise Error(f"the reward is 'win' or 'score', not {reward!r}")
    defaults = seats_in_play(game, [*given, *([seat] if seat else [])], rules)
    brains = [given.get(name, None if seat in (None, name) else usual) for name, usual in defaults.items()]
    if None not in brains:
        raise Error("no seat is left for you: each has been given a brain")
    return Episodes(
        game, brains, changes(rules), options.get("folder"), reward == "score", options.get("record"), threads
    )


def _first_free(game: str, options: Options) -> str:
    names: list[str] = [seat["name"] for seat in game_info(game)["seats"]]
    return next((name for name in names if name not in options.get("brains", {})), names[0])


def _spaces(length: int, lists: list[int]) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    largest = np.finfo(np.float32).max
    actions = spaces.Discrete(lists[0]) if len(lists) == 1 else spaces.MultiDiscrete(lists)
    return spaces.Box(-largest, largest, (length,), np.float32), actions


def _cut(flat: NDArray[Any], lengths: list[int]) -> list[NDArray[Any]]:
    return [flat[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def _choices(action: Any) -> NDArray[np.int64]:
    choices = np.asarray(action)
    if choices.dtype.kind not in "iub":
        raise TypeError(f"an action is made of whole numbers, not {choices.dtype}")
    return np.ascontiguousarray(choices, np.int64).ravel()


def _endings(outcomes: NDArray[np.int64], ended: Flags) -> Info:
    """As Gymnasium batches an `info`: each key has a mask of the environments that gave it."""
    rows = outcomes.reshape(np.count_nonzero(ended), -1)
    winners, scores = np.full(len(ended), None, object), np.zeros((len(ended), rows.shape[1] - 1), np.int64)
    winners[ended], scores[ended] = [_winner(seat) for seat in rows[:, 0]], rows[:, 1:]
    return {"winner": winners, "_winner": ended, "scores": scores, "_scores": ended}


class ParallelEnv(pettingzoo.ParallelEnv[str, Floats, Any]):
    """A step lasts until one of the outside seats must act again."""

    def __init__(self, game: str, episodes: Episodes) -> None:
        self.metadata = {"name": f"cunning_{game}_v1", "render_modes": []}
        self.render_mode = None
        self._episodes, self._seats = episodes, episodes.seats
        self.possible_agents = [name for name, _, _ in self._seats]
        self.agents = []
        both = {name: _spaces(length, lists) for name, length, lists in self._seats}
        self.observation_spaces = {name: pair[0] for name, pair in both.items()}
        self.action_spaces = {name: pair[1] for name, pair in both.items()}
        self._dice, _ = np_random()
        self._asked: set[str] = set()

    def observation_space(self, agent: str) -> spaces.Space[Floats]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, Floats], dict[str, Info]]:
        if seed is not None:
            self._dice, _ = np_random(seed)
        observations, masks, flags, *_ = self._episodes.reset(
            [int(self._dice.integers(SEEDS)) if seed is None else seed]
        )
        self.agents = list(self.possible_agents)
        return self._by_seat(observations, masks, flags)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        if missing := self._asked - set(actions):
            raise Error(f"there is no action for {', '.join(sorted(missing))}")
        chosen = []
        for name, _, lists in self._seats:
            chosen.append(_choices(actions.get(name, [0] * len(lists))))
            if len(chosen[-1]) != len(lists):
                raise ValueError(f"{name}'s action has {len(lists)} choices, not {len(chosen[-1])}")
        observations, masks, flags, rewards, _, outcome = self._episodes.step(np.concatenate(chosen), "Disabled", 0)
        (seen, infos), names = self._by_seat(observations, masks, flags), self.possible_agents
        terminated, truncated = flags[-2:].tolist()
        if terminated or truncated:
            self.agents = []
            for info in infos.values():
                info.update(winner=_winner(outcome[0]), scores=outcome[1:].tolist())
        return (
            seen,
            dict(zip(names, rewards.tolist())),
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            infos,
        )

    def close(self) -> None:
        self._episodes.close()

    def _by_seat(self, observations: Floats, masks: Flags, flags: Flags) -> tuple[dict[str, Floats], dict[str, Info]]:
        each = iter(_cut(masks.view(np.int8), [length for _, _, lists in self._seats for length in lists]))
        infos = {}
        for (name, _, lists), (must_act, mended) in zip(self._seats, flags.reshape(-1, 2).tolist()):
            mask = next(each) if len(lists) == 1 else tuple(next(each) for _ in lists)
            infos[name] = {"action_mask": mask, "must_act": must_act, "mended": mended}
        self._asked = {name for name, info in infos.items() if info["must_act"]}
        return dict(zip(self.possible_agents, _cut(observations, [length for _, length, _ in self._seats]))), infos


class Env(gymnasium.Env[Floats, Any]):
    """One seat of a game."""

    def __init__(self, inner: ParallelEnv) -> None:
        self._inner, (self._seat,) = inner, inner.possible_agents
        self.observation_space = inner.observation_space(self._seat)
        self.action_space = inner.action_space(self._seat)
        self._info: Info = {}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        observations, infos = self._inner.reset(int(self.np_random.integers(SEEDS)) if seed is None else seed)
        self._info = infos[self._seat]
        return observations[self._seat], self._info

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, Info]:
        observations, rewards, terminated, truncated, infos = self._inner.step({self._seat: action})
        seat, self._info = self._seat, infos[self._seat]
        return observations[seat], rewards[seat], terminated[seat], truncated[seat], self._info

    def close(self) -> None:
        self._inner.close()

    def action_masks(self) -> Flags:
        """Every list's mask, end to end."""
        return np.hstack(self._info["action_mask"]).astype(np.bool_)


class VectorEnv(gymnasium.vector.VectorEnv[Floats, NDArray[np.int64], NDArray[Any]]):
    """One seat in many matches."""

    def __init__(self, episodes: Episodes, count: int, autoreset_mode: AutoresetMode) -> None:
        self.metadata = {"autoreset_mode": autoreset_mode}
        self._episodes, self.num_envs, ((_, length, lists),) = episodes, count, episodes.seats
        self.single_observation_space, self.single_action_space = _spaces(length, lists)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._mode, self._stride = autoreset_mode, count

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"`reset_mask` must be {self.num_envs} booleans")
        seeds = [each if is_reset else None for each, is_reset in zip(self._seeds(seed), mask)]
        observations, masks, *_ = self._episodes.reset(seeds)
        return observations.reshape(self.num_envs, -1), {"action_mask": masks.reshape(self.num_envs, -1)}

    def step(self, actions: NDArray[np.int64]) -> tuple[Floats, Floats, Flags, Flags, Info]:
        flat, masks, flags, rewards, finals, outcomes = self._episodes.step(
            _choices(actions), self._mode.value, self._stride
        )
        observations, (_, mended, terminated, truncated) = flat.reshape(self.num_envs, -1), flags.reshape(-1, 4).T
        info: Info = {"action_mask": masks.reshape(self.num_envs, -1), "mended": mended}
        if outcomes.size:
            ended = terminated | truncated
            if self._mode == AutoresetMode.SAME_STEP:
                info.update(final_obs=np.zeros_like(observations), _final_obs=ended)
                info["final_obs"][ended] = finals.reshape(-1, observations.shape[1])
                info.update(final_info=_endings(outcomes, ended), _final_info=ended)
            else:
                info.update(_endings(outcomes, ended))
        return observations, rewards, terminated, truncated, info

    def _seeds(self, given: int | Sequence[int | None] | None) -> Sequence[int]:
        if given is None or isinstance(given, int | np.integer):
            super().reset(seed=None if given is None else int(given))
            first, self._stride = int(self.np_random.integers(SEEDS) if given is None else given), self.num_envs
            return range(first, first + self.num_envs)
        if len(given) != self.num_envs:
            raise ValueError(f"there are {len(given)} seeds for {self.num_envs} environments")
        super().reset(seed=next((int(seed) for seed in given if seed is not None), None))
        # Going on by the count could lead one environment to another's seed.
        self._stride = SEEDS
        return [int(self.np_random.integers(SEEDS) if seed is None else seed) for seed in given]

    def close_extras(self, **kwargs: Any) -> None:
        self._episodes.close()


def parallel_env(game: str, **options: Unpack[Options]) -> ParallelEnv:
    """A PettingZoo environment, whose agents are the seats that have not been given to `brains`."""
    return ParallelEnv(game, _open(game, None, options))


def env(game: str, seat: str | None = None, **options: Unpack[Options]) -> Env:
    """A Gymnasium environment for one seat, by default the first that is free. The rest have their usual brains."""
    return Env(ParallelEnv(game, _open(game, seat or _first_free(game, options), options)))


def vector_env(
    game: str,
    count: int,
    seat: str | None = None,
    *,
    threads: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Unpack[Options],
) -> VectorEnv:
    """So many of `env`, stepped together without Python's lock. 0 threads means one for each core."""
    return VectorEnv(
        _open(game, seat or _first_free(game, options), options, threads), count, AutoresetMode(autoreset_mode)
    )
