import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def starter(command, tmp_path, monkeypatch):
    """The folder of `cunning new --project`, with this Python first on the path."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    command("new", "--project", ".", "--language", "python")
    return tmp_path


def test_the_commands_of_the_starters_readme_work(starter, command):
    lines = re.findall(r"\| `cunning (.*?)` \|", (starter / "README.md").read_text())
    # The last is a calibration, which plays thousands of matches.
    check, test, match = (command(*shlex.split(line)) for line in lines[:-1])
    assert "guard.scxml" in check and "1 of 1 passed" in test
    assert "thief wins" in match and "guard wins" in match
    assert (Path((starter / "requirements.txt").read_text().strip()) / "pyproject.toml").is_file()


def test_the_starter_comes_with_its_own_manifest(starter):
    printed = subprocess.run([sys.executable, "game.py", "--manifest"], cwd=starter, check=True, capture_output=True)
    assert json.loads(printed.stdout) == json.loads((starter / "tests/manifest.json").read_text())


def test_the_starter_plays_a_round_while_it_waits_for_the_studio(starter):
    hurried = "import time; time.sleep = lambda _: None; import game; game.play_for_ever(0)"
    with subprocess.Popen([sys.executable, "-c", hurried], cwd=starter, stdout=subprocess.PIPE, text=True) as game:
        try:
            assert re.search(r"cunning studio --attach \d+", game.stdout.readline())
            assert re.fullmatch(r"the (thief|guard) wins\n", game.stdout.readline())
        finally:
            game.kill()
