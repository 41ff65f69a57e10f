"""Tells bots' controls from people's, and prints how well: 0.5 is guessing, and 1 is never wrong.

    CUNNING_DATA=/the/public/data python games/deathmatch/judge.py scripted:skill=3 cases

It needs scikit-learn, and the `cunning` command on the path or in CUNNING_BIN. docs/deathmatch-bots.md has the method.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier  # type: ignore[import-untyped]
from sklearn.metrics import roc_auc_score  # type: ignore[import-untyped]

Array = NDArray[np.float64]
# A track is one player's controls. It has a row for each of Doom's ticks: the turn in steps, the signs of the forward
# and rightward movement, and the trigger. A demo is the tracks of one match.
Demo = list[Array]

RATE = 35
BOT_RATE = 60
WINDOW = 5 * RATE
STEP_DEGREES = 360 / 256
MAPS = ["foundry.map", "cistern.map", "spire.map"]
SEATS = 4
MINUTES = 2


def read_people(folder: Path) -> dict[str, Demo]:
    demos: dict[str, Demo] = {}
    for file in sorted(folder.glob("*.csv")):
        _, turn, forward, strafe, fire = np.loadtxt(file, delimiter=",", skiprows=1).T
        track = np.column_stack([np.round(turn / STEP_DEGREES), np.sign(forward), np.sign(strafe), fire])
        demos.setdefault(file.stem.rsplit("-", 1)[0], []).append(track)
    return demos


def cunning(*arguments: str) -> str:
    command = [os.environ.get("CUNNING_BIN", "cunning"), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_replay(file: Path, interpolate: bool) -> Demo:
    """Each seat's controls, as Doom would have recorded them."""
    ticks = [json.loads(line) for line in cunning("replay", str(file), "--actions").splitlines()]
    times = np.arange(0, len(ticks) - 1, BOT_RATE / RATE)
    latest = times.astype(int)
    demo = []
    for seat in zip(*ticks):
        rows = [(it["yaw"], it["forward"], -it["left"], it["trigger"] != "released") for it in seat]
        controls = np.array(rows, dtype=float)
        heading = np.unwrap(controls[:, 0], period=65536) * 360 / 65536
        heading = np.interp(times, np.arange(len(ticks)), heading) if interpolate else heading[latest]
        turn = np.diff(np.round(heading / STEP_DEGREES))
        demo.append(np.column_stack([turn, np.sign(controls[latest[1:], 1:])]))
    return demo


def play(brain: str, count: int, options: argparse.Namespace) -> list[Demo]:
    """Matches with the brain in every seat, on each shipped map in turn."""
    demos = []
    for index, level in enumerate(MAPS):
        kept, seed = len(range(index, count, len(MAPS))), options.seed + 1000 * index
        # With one match alone, the replay's name would have no seed in it.
        matches = max(options.practice + kept, 2)
        with tempfile.TemporaryDirectory() as folder:
            arguments = ["--shipped", f"--seed={seed}", f"--matches={matches}", f"--record={folder}/m.replay"]
            arguments += [f"--set={change}" for change in [f"map={level}", f"minutes={MINUTES}", *options.set]]
            cunning("match", "deathmatch", *arguments, *[f"--seat={brain}"] * SEATS)
            for number in range(seed + matches - kept, seed + matches):
                demos.append(read_replay(Path(folder, f"m-{number}.replay"), options.interpolate))
    return demos


def runs(values: Array) -> tuple[Array, Array]:
    """The value and the length of each run of equal values."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    return values[starts], np.diff(np.append(starts, len(values))).astype(float)


def correlation(a: Array, b: Array) -> float:
    spread = a.std() * b.std()
    return float(np.mean((a - a.mean()) * (b - b.mean())) / spread) if spread > 0 else 0.0


def features(window: Array) -> dict[str, float]:
    turn, forward, strafe, fire = window.T
    speed, keys = np.abs(turn), 3 * forward + strafe
    moving = speed[speed > 0] if speed.any() else speed
    signs = np.sign(turn[turn != 0])
    found = {
        "turn still": np.mean(speed == 0),
        "turn single steps": np.mean(moving == 1),
        "turn mean": speed.mean(),
        "turn median": np.median(moving),
        "turn 90th percentile": np.percentile(moving, 90),
        "turn fastest": speed.max(),
        "turn roughness": np.abs(np.diff(turn)).sum() / max(speed.sum(), 1),
        "turn sharpest change": np.abs(np.diff(turn)).max(),
        "turn reversals": np.sum(signs[1:] != signs[:-1]),
        "keys forward": np.mean(forward > 0),
        "keys back": np.mean(forward < 0),
        "keys sideways": np.mean(strafe != 0),
        "keys diagonal": np.mean(forward * strafe != 0),
        "keys none": np.mean(keys == 0),
        "keys changed together": np.sum(np.diff(forward) * np.diff(strafe) != 0),
        "keys reversed at once": np.sum(np.abs(np.diff(forward)) == 2) + np.sum(np.abs(np.diff(strafe)) == 2),
        "trigger held": fire.mean(),
        "turn with strafe": correlation(turn, strafe),
        "speed with trigger": correlation(speed, fire),
        "strafing with trigger": correlation(np.abs(strafe), fire),
        "forward with trigger": correlation(forward, fire),
    }
    for lag in (1, 2, 4, 8, 16):
        found[f"turn after {lag}"] = correlation(turn[lag:], turn[:-lag])
    for name, values in {"turn": np.sign(turn), "forward": forward, "strafe": strafe, "trigger": fire}.items():
        value, length = runs(values)
        found[f"{name} runs"] = len(length)
        found[f"{name} short runs"] = np.mean(length <= 2)
        for state, lengths in {"on": length[value != 0], "off": length[value == 0]}.items():
            found[f"{name} {state} median"] = np.median(lengths) if len(lengths) else 0
            found[f"{name} {state} longest"] = lengths.max(initial=0)
    found["keys median run"] = np.median(runs(keys)[1])
    return {name: float(np.asarray(value)) for name, value in found.items()}


def describe(tracks: Demo) -> Array:
    """A row of features for each window. Windows do not overlap."""
    windows = [track[at : at + WINDOW] for track in tracks for at in range(0, len(track) - WINDOW + 1, WINDOW)]
    return np.array([list(features(window).values()) for window in windows])


def areas(people: list[Array], others: list[Array]) -> list[float]:
    """For each pair of demos, the area under the curve of a classifier that learnt from all the other pairs."""

    def labelled(pairs: list[int]) -> tuple[Array, list[int]]:
        sides = [np.vstack([side[pair] for pair in pairs]) for side in (people, others)]
        return np.vstack(sides), [0] * len(sides[0]) + [1] * len(sides[1])

    found = []
    for unseen in range(len(people)):
        forest = RandomForestClassifier(100, min_samples_leaf=2, class_weight="balanced", random_state=0)
        forest.fit(*labelled([pair for pair in range(len(people)) if pair != unseen]))
        rows, labels = labelled([unseen])
        found.append(float(roc_auc_score(labels, forest.predict_proba(rows)[:, 1])))
    return found


def control(people: list[Demo], seed: int) -> list[float]:
    """People against people: each demo's players are dealt into two sides, five times over."""
    random, tracks = np.random.default_rng(seed), [[describe([track]) for track in demo] for demo in people]
    found = []
    for _ in range(5):
        dealt = [[demo[index] for index in random.permutation(len(demo))] for demo in tracks]
        found.append(areas([np.vstack(demo[::2]) for demo in dealt], [np.vstack(demo[1::2]) for demo in dealt]))
    return [float(area) for area in np.mean(found, axis=0)]


def print_areas(name: str, found: list[float]) -> None:
    print(f"{name:24} {np.mean(found):.2f}   by demo: {' '.join(f'{area:.2f}' for area in found)}", flush=True)


def print_features(people: Array, bots: Array) -> None:
    labels = [0] * len(people) + [1] * len(bots)
    print(f"    {'feature':24} people    bots  area alone")
    for name, theirs, ours in zip(features(np.zeros((WINDOW, 4))), people.T, bots.T):
        area = roc_auc_score(labels, np.append(theirs, ours))
        print(f"    {name:24} {theirs.mean():6.2f}  {ours.mean():6.2f}  {max(area, 1 - area):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("brains", nargs="+", metavar="BRAIN", help="as `cunning match --seat` takes it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a value of the rules")
    parser.add_argument("--practice", type=int, default=0, metavar="N", help="matches for a learner to play first")
    parser.add_argument("--interpolate", action="store_true", help="take a bot's heading between its ticks")
    parser.add_argument("--features", action="store_true", help="also print each feature's means")
    options = parser.parse_args()

    demos = list(read_people(Path(os.environ.get("CUNNING_DATA", ""), "human")).values())
    if len(demos) < 2:
        parser.error("CUNNING_DATA must name a folder whose human/ holds the tracks of at least two demos")
    people = [describe(demo) for demo in demos]
    print_areas("people against people", control(demos, options.seed))
    for brain in options.brains:
        bots = [describe(demo) for demo in play(brain, len(people), options)]
        print_areas(brain, areas(people, bots))
        if options.features:
            print_features(np.vstack(people), np.vstack(bots))


if __name__ == "__main__":
    main()
