"""The twin against the Rust game, whose binary is beside the `cunning` command."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pytest

from drawing import layers
from glue import play
from night import Night
from world import World

FOLDER = Path(__file__).parent.parent
CUNNING = Path(os.environ.get("CUNNING_BIN", FOLDER / "../../target/debug/cunning")).resolve()


def run(command: Sequence[str | Path], folder: Path) -> str:
    environment = {**os.environ, "PATH": f"{CUNNING.parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout


def test_the_lab_gets_the_same_nights_from_both(tmp_path: Path) -> None:
    twin = shutil.copytree(FOLDER, tmp_path / "heist")
    described = (twin / "cunning.toml").read_text().replace('["heist",', f"['{sys.executable}', 'twin/main.py',")
    assert sys.executable in described
    (twin / "cunning.toml").write_text(described)
    match: list[str | Path] = [CUNNING, "match", ".", "--seat", "burglar", "--seat", "watch:skill=0.4"]
    match += ["--set", "guard.hearing=7.0", "--matches", "4", "--json"]
    nights = run(match, FOLDER)
    assert nights.count('"seconds"') == 4 and run(match, twin) == nights


@pytest.mark.parametrize("thief", ["brains/thief.scxml", "brains/thief.xml"])
def test_both_play_the_same_night_from_the_folder(thief: str) -> None:
    flags = ["--seed", "5", "--thief", thief]
    said = run(["heist", *flags], FOLDER)
    assert said.startswith("After ") and run([sys.executable, "twin/main.py", *flags], FOLDER) == said


def test_it_draws_every_layer_for_the_studio(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(FOLDER)
    night, drawn = Night.from_folder(seed=3, port=0), set[str]()
    world = World(night.request.rules)

    def goes_on() -> bool:
        drawn.update(name for name, shapes in layers(world).items() if name not in drawn and list(shapes()))
        return len(drawn) < len(layers(world)) and not world.outcome

    play(night, world, goes_on)
    assert len(drawn) == len(layers(world))
