"""The lab's round robin, open to brains that are written in Python."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._environments import Flags, Floats, _choices
from ._setup import Folder, Rules, changes

Brain: TypeAlias = Callable[[str, int], Callable[[Floats, list[Flags]], Any]]
"""Called with a seat's name and a seed at the start of each match. What it returns is then called with each
observation and a mask for each list of choices, and returns an action."""


def tournament(
    game: str,
    brains: Sequence[str],
    own: Mapping[str, Brain] | None = None,
    *,
    seeds: int | None = None,
    seed: int = 1,
    rules: Rules | None = None,
    folder: Folder | None = None,
) -> dict[str, Any]:
    """Rates built-in `brains` and your `own` against each other, and returns what `cunning tournament --json` prints.

    An exception in one of your own stops the tournament, and is raised here. An illegal choice forfeits that match,
    with a warning; if both sides forfeit on most seeds, nothing has been measured, and `Error` is raised.
    """
    guests = dict(own or {})

    def seat(name: str, seat: str, seed: int) -> Callable[[Floats, list[Flags]], list[int]]:
        act = guests[name](seat, seed)
        return lambda observation, masks: np.ndarray.tolist(_choices(act(observation, masks)))

    # The lab cannot tell when Python code has changed, so no result is kept for another run.
    with TemporaryDirectory() as scratch:
        results, files = Path(scratch, "lab.db"), (changes(rules), folder)
        return _native.tournament(game, [*brains, *guests], (list(guests), seat), (seed, seeds), files, results)
