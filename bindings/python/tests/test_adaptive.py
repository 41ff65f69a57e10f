import re
import runpy
from pathlib import Path

import pytest

from cunning import Error, Player

MANUAL = (Path(__file__).parents[3] / "docs/adaptive.md").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_manuals_program_remembers_its_player_between_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("watch-curve.toml").write_text(block("toml"))
    Path("game.py").write_text(block("python"))
    runpy.run_path("game.py")
    runpy.run_path("game.py")
    assert capsys.readouterr().out.splitlines() == [
        "The guards have skill 0.12.",
        "Your rating is 1258 (+96).",
        "The guards have skill 0.25.",
        "Your rating is 1334 (+75).",
    ]


def test_more_opponents_are_each_weaker_and_mistakes_are_named():
    player = Player(block("toml"))
    alone, among_three = player.opponent(0.5), player.opponent(0.5, count=3)
    assert (alone.rating, alone.is_at_limit) == (player.rating, False)
    assert (among_three.value, among_three.is_at_limit) == (0, True)
    with pytest.raises(Error, match="between 0 and 1"):
        player.opponent(60)
    with pytest.raises(Error, match="not `won`"):
        player.record(alone, "won")
    with pytest.raises(Error, match="format 2"):
        Player(block("toml"), player.save().replace("format = 1", "format = 2"))
