"""Plays the deathmatch's case-based bot against three of ViZDoom's built-in bots, on map02 of cig.wad."""

import argparse
import json
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, stdev
from typing import Any

from scipy.stats import t

from .._native import Error, Tactician
from .match import Result, play_series


def _report(brain: str, series: list[list[Result]]) -> dict[str, Any]:
    """A learner's matches depend on one another, so the 95% interval is over whole series."""
    results, means = (
        [result for one in series for result in one],
        [fmean(result.frags for result in one) for one in series],
    )
    frags = fmean(result.frags for result in results)
    margin = t.ppf(0.975, len(means) - 1) * stdev(means) / math.sqrt(len(means)) if len(means) > 1 else None
    return {
        "brain": brain,
        "frags": frags,
        "interval": None if margin is None else [frags - margin, frags + margin],
        "deaths": fmean(result.deaths for result in results),
        "botFrags": fmean(frags for result in results for frags in result.bots),
        "wins": sum(result.frags > max(result.bots) for result in results),
        "matches": [result._asdict() for result in results],
    }


def _in_words(report: dict[str, Any]) -> str:
    interval = " ({:.1f} to {:.1f})".format(*report["interval"]) if report["interval"] else ""
    words = "{brain}: {frags:.1f} frags{0}, {deaths:.1f} deaths; {botFrags:.1f} for a built-in bot; won {wins} of {1}"
    return words.format(interval, len(report["matches"]), **report)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m cunning.doom", description=__doc__)
    parser.add_argument(
        "brains", nargs="*", default=["cases", "cases-frozen"], help="with options, as in cases:window=10"
    )
    parser.add_argument("--matches", type=int, default=60, help="for each brain")
    parser.add_argument("--series", type=int, default=10, help="matches that a learner plays before it starts afresh")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--seed", type=int, default=1, help="of the first match; each further one adds 1")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    parser.add_argument("--json", action="store_true", help="print a line for each brain, with every match")
    given = parser.parse_args()
    if (
        min(given.matches, given.series, given.jobs or 1) < 1
        or not 0 < given.minutes <= 60
        or not 0 <= given.seed < 2**31
    ):
        parser.error("counts are from 1, minutes above 0 and at most 60, and the seed below 2**31")
    try:
        learns = {brain: Tactician(brain, given.seed, None).memory() is not None for brain in given.brains}
    except Error as error:
        print(error, file=sys.stderr)
        return 1
    seeds = range(given.seed, given.seed + given.matches)
    with ProcessPoolExecutor(given.jobs or None) as pool:
        for brain in given.brains:
            length = given.series if learns[brain] else 1
            series = [seeds[start : start + length] for start in range(0, len(seeds), length)]
            report = _report(brain, list(pool.map(partial(play_series, brain, given.minutes), series)))
            print(json.dumps(report) if given.json else _in_words(report), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
