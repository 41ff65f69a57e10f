import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import cunning

EXPERIMENT = """
game = "deathmatch"
[[study]]
seats = ["{brain}"]
set = ["minutes=1"]
repeats = 8
series = 3
grid = { brain = ["cases", "scripted"] }
"""


def eager(_seat, _seed):
    """Throws a charged move whenever it can, and always shields."""

    def act(_observation, masks):
        return [next(order for order in (2, 0, 4, 5, 6) if masks[0][order]), int(masks[1][1]), 0]

    return act


def test_a_python_brain_enters_a_tournament():
    report = cunning.tournament("trainer", ["random", "champion"], {"eager": eager}, seeds=30)
    assert [row["brain"] for row in report["ratings"]] == ["champion", "eager", "random"]
    assert (report["matches"], report["forfeits"]) == (180, [])


def test_built_in_brains_rate_as_they_do_in_the_command(command):
    printed = command("tournament", "trainer", "random", "rival", "--seeds", "5", "--json")
    assert cunning.tournament("trainer", ["random", "rival"], seeds=5) == json.loads(printed)


@pytest.mark.parametrize("brain", [lambda *_: 1 / 0, lambda *_: lambda *_: 1 / 0])
def test_an_exception_in_a_brain_is_raised_with_its_traceback(brain):
    with pytest.raises(ZeroDivisionError) as raised:
        cunning.tournament("dungeon", ["random"], {"bad": brain}, seeds=2)
    assert raised.traceback[-1].name == "<lambda>"


def illegal(_seat, _seed):
    return lambda *_: 99


def test_an_illegal_choice_forfeits_with_a_warning():
    with pytest.warns(UserWarning, match="below each of"):
        report = cunning.tournament("dungeon", ["random"], {"bad": illegal}, seeds=2)
    assert report["ratings"][0]["score"] == 1 and len(report["forfeits"]) == 4


def test_brains_that_all_forfeit_get_no_ratings():
    with pytest.raises(cunning.Error, match="Nothing was measured"):
        cunning.tournament("dungeon", [], {"bad": illegal, "worse": illegal}, seeds=2)


def matches_in(results):
    with closing(sqlite3.connect(f"file:{results}?mode=ro", uri=True)) as database:
        return sorted(database.execute("SELECT * FROM matches"))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_cluster_loses_a_worker_is_stopped_resumes_and_fills_the_results_as_a_local_run_does(tmp_path, command):
    (tmp_path / "e.toml").write_text(EXPERIMENT)
    local = json.loads(command("experiment", "e.toml", "--results", "local.db", "--json"))
    run = [sys.executable, "-m", "cunning.cluster", "e.toml", "--json"]

    def played():
        try:
            return len(matches_in(tmp_path / "lab.db"))
        except sqlite3.OperationalError:
            return 0

    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(run, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as first:
        try:
            family = psutil.Process(first.pid)
            wait_for(played)
            listening = [
                link.laddr.ip
                for it in family.children(True)
                for link in it.net_connections()
                if link.status == "LISTEN"
            ]
            assert listening and all(address.endswith("127.0.0.1") or address == "::1" for address in listening), (
                listening
            )
            worker = wait_for(lambda: [it for it in family.children(True) if "ray::_play" in " ".join(it.cmdline())])[0]
            os.kill(worker.pid, signal.SIGKILL)
            count = played()
            wait_for(lambda: played() >= count + 12)
        finally:
            first.send_signal(signal.SIGINT)
        assert "run it again to resume" in first.communicate()[1]
    count = played()
    assert count < 48

    second = subprocess.run(run, cwd=tmp_path, check=True, capture_output=True, text=True)
    assert f"{count} matches were already in lab.db" in second.stderr
    assert json.loads(second.stdout) == local and matches_in(tmp_path / "lab.db") == matches_in(tmp_path / "local.db")


def test_the_training_example_beats_random():
    example = Path(__file__).parents[1] / "examples/train.py"
    printed = subprocess.run([sys.executable, example, "--rounds", "35"], check=True, capture_output=True, text=True)
    assert "learnt: scores" in printed.stdout
