"""What environments and tournaments are told about a game, in the form that the native half takes."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from ._native import Error, games

Folder: TypeAlias = str | PathLike[str]
Rules: TypeAlias = Mapping[str, float | bool | str]


class Options(TypedDict, total=False):
    """What every kind of environment takes."""

    brains: Mapping[str, str]
    """Built-in brains or files of `folder`, by seat."""
    rules: Rules
    """Rule values, by key."""
    folder: Folder
    """Its files take the place of the shipped ones."""
    reward: Literal["win", "score"]
    """1, 0 or -1 at the end; or the change in the seat's score at each step."""
    record: Folder
    """Each finished episode is written there, as GAME-SEED.replay, with a number added if that is taken."""


def changes(rules: Rules | None) -> list[str]:
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in (rules or {}).items()]


def game_info(name: str) -> dict[str, Any]:
    known = {game["name"]: game for game in games()}
    if name not in known:
        raise Error(f"there is no game `{name}`; there are {', '.join(known)}")
    return known[name]


def seats_in_play(game: str, named: list[str], rules: Rules | None) -> dict[str, str]:
    """The default brain of each seat, as far as the usual number or the last that is named."""
    info = game_info(game)
    defaults = {seat["name"]: seat["defaultBrain"] for seat in info["seats"]}
    for name in named:
        if name not in defaults:
            raise Error(f"{game} has no seat `{name}`; it has {', '.join(defaults)}")
    usual = int((rules or {}).get("players", info["usualSeats"]))
    count = max([usual, *(list(defaults).index(name) + 1 for name in named)])
    return dict(list(defaults.items())[:count])
