import io
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cunning.lab import Answer, Request, Seat, serve

MANUAL = (Path(__file__).parents[3] / "docs/own-game.md").read_text()
REQUEST = {"seed": 7, "seats": [{"brain": "wächter", "options": {"skill": 0.4}, "file": "a"}], "files": {"a": "…"}}


@pytest.fixture
def heist(tmp_path):
    """The manual's game. Each of its files is a block that starts with its name."""
    (tmp_path / "heist").mkdir()
    for name, text in re.findall(r"```\w+\n# (heist/\S+)\n(.*?)```", MANUAL, re.DOTALL):
        (tmp_path / name).write_text(text.replace('"python3"', json.dumps(sys.executable)))
    return tmp_path / "heist"


def feed(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()), encoding="ascii"))


def test_the_manuals_game_prints_what_the_manual_says(heist, command):
    shown = re.findall(r"^\$ cunning (.*?)\n(.*?)(?=^\$|^```)", MANUAL, re.DOTALL | re.MULTILINE)
    assert len(shown) >= 3
    for words, printed in shown:
        assert command(*shlex.split(words)).strip() == printed.strip()


def test_each_request_gets_an_answer_on_a_line_of_its_own(monkeypatch, capsys):
    def play(request):
        assert request == Request(7, [Seat("wächter", {"skill": 0.4}, "a")], {}, {"a": "…"})
        print("unfinished", end="")
        return Answer(scores=np.array([3]), winner=np.argmax([3]), measures={"alarms": np.float32(0.5)})

    feed(monkeypatch, (json.dumps(REQUEST, ensure_ascii=False) + "\r\n\n") * 2)
    serve(play)
    lines = capsys.readouterr().out.splitlines()
    assert lines[::2] == ["unfinished"] * 2 and lines[1] == lines[3]
    wanted = {"scores": [3], "winner": 0, "seconds": None, "measures": {"alarms": 0.5}, "failed": None, "error": None}
    assert json.loads(lines[1]) == wanted


def test_a_function_that_returns_no_answer_is_told_so(monkeypatch):
    feed(monkeypatch, json.dumps(REQUEST))
    with pytest.raises(TypeError, match="must return an Answer, not None"):
        serve(lambda _: None)


def test_a_cluster_plays_the_game_as_the_command_does_and_leaves_out_the_same_match(heist, command):
    game = heist / "game.py"
    game.write_text(game.read_text().replace("    dice =", "    assert request.seed != 3, 'no floor'\n    dice ="))
    (heist / "e.toml").write_text("game = '.'\n[[study]]\nseats = ['bold']\nrepeats = 12")
    local = json.loads(command("experiment", "heist/e.toml", "--results", "local.db", "--json"))
    run = [sys.executable, "-m", "cunning.cluster", "heist/e.toml", "--json"]
    ran = subprocess.run(run, cwd=heist.parent, check=True, capture_output=True, text=True)
    assert json.loads(ran.stdout) == local
    assert [(match["seed"], "no floor" in match["result"]) for match in local["forfeits"]] == [("3", True)]
