"""Recordings, shapes, pauses and forks."""

import copy
import hmac
import json
import socket
import threading
import time

import numpy as np
import pytest
from test_runtime import SPECIMENS, Game, every_engine

import cunning
from cunning import Shape

CHART = SPECIMENS[0]


class Studio:
    """Speaks to a game as the studio does, and keeps all that it hears."""

    def __init__(self, runtime, home):
        port, challenge = runtime.attach_studio("Pokes"), "0" * 64
        self.line, self.heard = socket.create_connection(("127.0.0.1", port), timeout=60), bytearray()
        self.line.sendall(f"cunning attach 3\n{challenge}".encode())
        self.news = self.line.makefile("rb")
        signed = f"attach studio {port} {challenge} {self.news.read(128)[:64].decode()}"
        secret = next(home.rglob("secret")).read_text().split()[-1]
        self.line.sendall(hmac.new(secret.encode(), signed.encode(), "sha256").hexdigest().encode())
        self.listener = threading.Thread(target=self.listen)
        self.listener.start()

    def listen(self):
        while more := self.news.read1():
            self.heard += more

    def order(self, order):
        self.line.sendall(json.dumps(order).encode() + b"\n")

    def close(self):
        self.line.shutdown(socket.SHUT_RDWR)
        self.listener.join()
        self.news.close()
        self.line.close()


@pytest.fixture
def attach(tmp_path, monkeypatch):
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    studios = []
    yield lambda runtime: studios.append(Studio(runtime, tmp_path)) or studios[-1]
    for studio in studios:
        studio.close()


def until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@every_engine
def test_the_studio_sees_an_agent_and_sends_an_edit(specimen, attach):
    game = Game(specimen)
    studio = attach(game.runtime)
    studio.order({"reload": [specimen.file, specimen.edited]})
    until(lambda: any(isinstance(it, cunning.Reloaded) for it in game.runtime.step(0.1)))
    assert "new" in game.play()
    game.runtime.mark("the end")
    game.runtime.step(0.1)
    until(lambda: b"the end" in studio.heard)
    assert b"Pokes" in studio.heard and b"bob" in studio.heard


@every_engine
def test_a_recording_is_written_and_verifies_with_no_game(specimen, tmp_path, command):
    game = Game(specimen)
    assert not game.runtime.is_recording and game.runtime.recording() is None
    with pytest.raises(cunning.Error, match="nothing has been recorded"):
        game.runtime.write_recording(tmp_path / "pokes.recording")
    game.runtime.record("Pokes", always=["mood"], memory=1 << 20, most_brains=5)
    assert game.play() == Game(specimen).play()
    game.runtime.write_recording(tmp_path / "pokes.recording")
    assert (tmp_path / "pokes.recording").read_bytes() == game.runtime.recording()
    command("replay", "pokes.recording", "--verify")


def test_a_fault_writes_a_recording_and_a_misspelt_fact_is_named(tmp_path):
    game = Game(CHART)
    with pytest.raises(cunning.Error, match="did you mean `mood`"):
        game.runtime.record("Pokes", always=["mod"])
    game.runtime.record("Pokes", on_fault=tmp_path / "faults")
    game.runtime.reload(CHART.file, '<scxml><state id="A"><transition target="A"/></state></scxml>')
    assert any(isinstance(it, cunning.Faulted) for it in game.runtime.step(0.1))
    assert len(list(tmp_path.glob("faults/*.recording"))) == 1


def test_shapes_are_asked_for_only_while_recording_and_reach_the_studio(attach):
    runtime = Game(CHART).runtime
    runtime.draw("words", lambda: 1 / 0)
    studio = attach(runtime)
    runtime.step(0.1)
    runtime.draw("words", lambda: (Shape.label((1, 2), f"bob is {runtime.doing(1)}", agent=1) for _ in range(2)))
    runtime.step(0.1)
    until(lambda: b"bob is Idle" in studio.heard)
    for shapes, error in [([], TypeError), (lambda: [(1, 2)], TypeError), (lambda: 1 / 0, ZeroDivisionError)]:
        with pytest.raises(error):
            runtime.draw("words", shapes)


def test_a_shape_takes_places_and_colours_in_the_usual_forms():
    assert Shape.point((1, 2), 3, colour=0xFF8000) == Shape.point(np.array([1, 2, 0]), 3, colour=(255, 128, 0))
    assert Shape.line([0, 0], (1, 1)) == Shape.path((n, n) for n in range(2)) != Shape.box((0, 0), (1, 1))
    assert Shape.grid((0, 0), (2, 1), 2, np.eye(2).flat) == Shape.grid((0, 0), (2, 1), 2, [True, 0, None, 1])
    assert Shape.cone((0, 0), (1, 0), 1, 5, agent=1) != Shape.cone((0, 0), (1, 0), 1, 5)
    with pytest.raises(TypeError, match="two or three numbers"):
        Shape.point((1,), 1)
    with pytest.raises(ValueError, match="colour"):
        Shape.point((1, 2), 1, colour="red")
    with pytest.raises(TypeError, match="row after row"):
        Shape.grid((0, 0), (2, 2), 2, [[1, 0], [0, 1]])


def test_the_studio_pauses_steps_and_forks_the_game_and_returns_it(attach):
    game = Game(CHART, parameters={"odds": 1})
    runtime, bodies = game.runtime, game.bodies
    runtime.offer_saves(lambda: copy.deepcopy(bodies), lambda saved: bodies.update(copy.deepcopy(saved)))
    studio = attach(runtime)

    def frame():
        """What has been said, by the end of it."""
        if not runtime.is_paused():
            runtime.tell(1, "poke")
            runtime.step(0.1)
        return bodies[1].said

    until(lambda: len(frame()) > 20)
    studio.order({"pause": True})
    until(runtime.is_paused)
    present = [*frame(), "old"]
    studio.order("step")
    until(lambda: frame() == present)
    assert runtime.is_paused()

    studio.order({"fork": [60, [[CHART.file, CHART.edited]]]})
    studio.order({"pause": False})
    until(lambda: "new" in frame())
    assert 8 <= bodies[1].said.index("new") <= 10
    studio.order({"pause": True})
    studio.order("leaveFork")
    until(lambda: frame() == present)


def test_a_save_that_raises_is_raised_by_the_call_that_asked_for_it(attach):
    runtime = Game(CHART).runtime
    with pytest.raises(TypeError, match="`load` must be a function"):
        runtime.offer_saves(dict, None)
    runtime.offer_saves(lambda: 1 / 0, print)
    attach(runtime)
    with pytest.raises(ZeroDivisionError) as raised:
        runtime.is_paused()
    assert raised.value.__notes__ == ["in `save`"] and not runtime.is_paused()
