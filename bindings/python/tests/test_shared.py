"""What every binding is held to. See bindings/shared/README.md."""

import subprocess
import sys
from pathlib import Path

import cunning
from cunning import Handle, NodeStatus, Phase, Progress, TickChild, Vector

SHARED = Path(__file__).parents[2] / "shared"
FOLDER = SHARED / "scenario"
LOG = (FOLDER / "log.txt").read_text(encoding="utf-8").splitlines()
HALFWAY, FINAL = ((FOLDER / name).read_bytes() for name in ("halfway.saved", "final.saved"))
CAPTAIN, COOK, YARD, FOE = 3, 4, 5, Handle(10)


class Scenario:
    def __init__(self):
        self.tick, self.lines = 0, []
        self.runtime = cunning.Runtime(self.words(), seed=7)
        self.runtime.load_folder(FOLDER / "brains")

    def log(self, line):
        self.lines.append(f"{self.tick} {line}")

    def words(self):
        words = cunning.Vocabulary()
        words.fact(lambda me: 100 - (self.tick * 3 + me) % 100, name="health", gives=float)
        words.fact(lambda me: FOE, name="foe", gives=Handle)
        words.fact(lambda me: (me, 2, 0.5), name="home", gives=Vector)

        @words.fact
        def mood(me) -> str:
            return "wary" if self.tick % 10 > 4 else "blasé"

        words.feature(0, 10, name="hunger")(lambda me: self.tick % 10)
        words.function(lambda me, who: who + self.tick % 3, name="distanceTo", parameters={"who": Handle}, gives=float)
        words.query("near(Radius, Who)")(lambda me, radius: (Handle(FOE + index) for index in range(int(radius))))
        words.percept("sees(Who, Mood)")(lambda me: [(FOE, "wary")] if mood(me) == "wary" else [])

        @words.action
        def say(me, what: str, amount: float):
            self.log(f"{me} say {what} {int(amount)}")

        def walk(me, call, place: Vector, steps: float):
            if call.phase != Phase.CONTINUE:
                self.log(f"{me} walk {int(place[0])}" if call.phase == Phase.START else f"{me} stop")
            return Progress.SUCCEEDED if call.phase == Phase.CONTINUE and self.tick % steps == 0 else Progress.RUNNING

        words.running_action(walk, name="walkTo")

        @words.leaf("Spot(within: number = 2, out who: handle)")
        def spot(me, call):
            call.outputs["who"] = Handle(FOE + call.ports["within"])
            return Progress.SUCCEEDED

        @words.control("Cycle()")
        def cycle(me, call):
            if call.child is None:
                return TickChild(int(call.memory[0]) % call.children)
            call.memory[0] += call.answer != NodeStatus.RUNNING
            return call.answer

        words.event("noise", {"who": Handle, "loudness": float})
        words.goal("guard(Who)")
        words.tuple("job(Who)")
        words.tuple("claimed(Who, Luck)")
        words.choice("tactic", ["charge", "snipe", "hide"])
        words.choice("meal")
        words.term_action("note(Anything)")(lambda me, term: self.log(f"{me} note {term[0]} {term[2][-1]}"))
        return words

    def play(self, first, last):
        runtime = self.runtime
        for tick in range(first, last + 1):
            self.tick = tick
            if tick % 7 == 0:
                for agent in (1, 2, 3):
                    runtime.tell(agent, "noise", who=FOE, loudness=tick)
            if tick % 20 == 1:
                runtime.adopt(CAPTAIN, ("guard", FOE))
            if tick % 5 == 0:
                for choice in ("tactic", "meal"):
                    self.log(f"{choice} {runtime.choose(COOK, choice)}")
                runtime.reward(COOK, tick % 3 - 1)
            if tick % 12 == 0:
                reply = runtime.request(YARD, "porter", "in(claimed(Who, Luck))")
                self.log("waiting" if reply.status == "waiting" else reply.call)
            if tick == 45:
                text = (FOLDER / "brains/guard.scxml").read_text()
                self.log(runtime.reload("guard.scxml", text.replace("'calm'", "'idle'")))
            for report in runtime.step(0.1):
                self.log(report)
        return runtime.save()


def test_every_engine_decides_and_saves_as_it_does_in_rust():
    scenario = Scenario()
    scenario.runtime.spawn(1, "guard", "guard.scxml", parameters={"nerve": 0.9})
    scenario.runtime.spawn(2, "scout", "scout.xml")
    scenario.runtime.spawn(CAPTAIN, "captain", "captain.asl")
    scenario.runtime.spawn(COOK, "cook", "moods.toml", "meal.csv", parameters={"level": 1})
    scenario.runtime.spawn(YARD, "yard", "yard.rsp")
    saves = [scenario.play(1, 30), scenario.play(31, 60)]
    assert scenario.lines == LOG and saves == [HALFWAY, FINAL]


def test_agents_that_rust_saved_go_on_here():
    scenario = Scenario()
    scenario.runtime.restore(HALFWAY)
    assert scenario.play(31, 60) == FINAL
    assert scenario.lines == [line for line in LOG if int(line.split()[0]) > 30]


def test_the_first_page_prints_what_it_says(tmp_path):
    subprocess.run(["node", SHARED / "from-page.mjs", SHARED / "../../docs/python.md", tmp_path], check=True)
    printed = subprocess.check_output([sys.executable, "guard.py"], cwd=tmp_path, text=True)
    assert printed == (tmp_path / "expected.txt").read_text()
