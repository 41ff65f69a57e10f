import copy
import math
import pickle
import re
import runpy
from pathlib import Path

import pytest

from cunning import Error, Runtime, Vector, Vocabulary
from cunning.senses import Cone, LastKnown, Noise, Profile, Senses, Target

PROFILE = Profile([Cone(10, 90)], reaction=0)


def look(senses: Senses, metres: float) -> None:
    senses.look(PROFILE, 0.5, (0, 0), (1, 0), [Target(7, (metres, 0), heading=(0, 1))], lambda _, end: end[0] < 8)


def hosting(guards: dict[int, Senses]) -> Runtime[Senses]:
    words = Vocabulary[Senses]()
    words.senses(lambda me: me)
    runtime = Runtime(words, guards)
    runtime.keep_senses(guards.get)
    runtime.load("guard.asl", '+remembers(Who, At) <- .print(Who, " was at ", At).')
    return runtime


def test_the_manuals_program_prints_what_it_says(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    manual = (Path(__file__).parents[3] / "docs/senses.md").read_text()
    (tmp_path / "game.py").write_text(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0])
    runpy.run_path(str(tmp_path / "game.py"))
    assert f"This prints `{capsys.readouterr().out.strip()}`." in manual


def test_what_is_known_and_why_is_data_that_outlasts_a_copy() -> None:
    senses = Senses()
    for metres in 5, 9, 9:
        look(senses, metres)
    assert senses.hear(PROFILE, (0, 0), (0, 3), loudness=0.5) and not senses.hear(PROFILE, (0, 0), (0, 30))
    sight, hearing = senses.explanations()
    assert sight[:4] == (7, "blocked", 0.5, LastKnown((5, 0, 0), (0, 1, 0), 1, "sight"))
    assert str(sight) == "not seen: behind a wall for 0.5 s; last seen at (5, 0, 0) 1.0 s ago"
    assert hearing[:5] == ((0, 30, 0), "tooFar", 0, 30, 10) and senses.noise == Noise((0, 3, 0), 0.5, 0)
    assert [senses.foe, senses.suspect] == senses.contacts * 2 and not senses.sees(7)
    assert senses == copy.deepcopy(senses) == pickle.loads(pickle.dumps(senses)) != Senses()


def test_a_save_takes_the_senses_and_remaps_their_targets() -> None:
    guards = {1: Senses()}
    runtime = hosting(guards)
    runtime.spawn(1, "bob", "guard.asl")
    look(guards[1], 5)
    runtime.step(0.5)

    guards = {2: Senses()}
    loaded = hosting(guards)
    loaded.restore(runtime.save(), {1: 2, 7: 8})
    assert guards[2].sees(8)
    look(guards[2], 9)
    assert [str(report) for report in loaded.step(0.5)] == ["bob: handle(8) was at vec(5,0,0)"]


def test_mistakes_are_named_and_change_nothing() -> None:
    senses = Senses()

    def broken(start: Vector, end: Vector) -> bool:
        raise KeyError("no map")

    with pytest.raises(Error, match=r"`cones\[0\].degrees` must be from 0 to 360"):
        Profile([Cone(10, 400)])
    with pytest.raises(Error, match="the place of target 7 must be finite"):
        look(senses, math.nan)
    with pytest.raises(KeyError, match="no map"):
        senses.look(PROFILE, 0.1, (0, 0), (1, 0), [Target(7, (5, 0))], broken)
    with pytest.raises(Error, match="damaged"):
        Senses(b"\x09")
    assert senses == Senses()

    runtime = hosting({1: "eyes"})  # type: ignore[dict-item]
    runtime.spawn(1, "bob", "guard.asl")
    with pytest.raises(TypeError, match="must give Senses or None"):
        runtime.step(0.1)
