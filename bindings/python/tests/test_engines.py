import re
from pathlib import Path

import pytest

import cunning

CHART = """<scxml><datamodel><data id="hits" expr="0"/></datamodel>
  <state id="Patrol">
    <transition event="hit" cond="_event.data.damage > 5"><assign location="hits" expr="hits + 1"/></transition>
    <transition cond="health &lt; 30 &amp;&amp; foe != null" target="Flee"/>
  </state>
  <state id="Flee"><onentry><do action="run(home, 'help', foe)"/></onentry></state>
</scxml>"""
WORDS = {
    "facts": {"health": 100, "foe": None, "home": (1, 2, 3)},
    "actions": {"run": {"to": tuple, "cry": str, "from": object}},
    "events": {"hit": {"damage": float}},
}


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(?!# guard.py)(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 3
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102


def test_a_chart_reads_facts_hears_events_acts_and_explains(tmp_path):
    (tmp_path / "guard.scxml").write_bytes(b"\xef\xbb\xbf" + CHART.replace("\n", "\r\n").encode())
    guard = cunning.Chart(tmp_path / "guard.scxml", **WORDS).start(explains=True)
    assert guard.send("hit", {"damage": 9}, health=10) == [] and guard.variable("hits") == 1
    assert guard.decisions()[-1]["options"][0]["condition"] == "foe != null"
    assert guard.advance(0.1, foe=7) == [("run", (1, 2, 3), "help", 7)] and guard.states == ["Flee"]


def test_mistakes_with_a_chart_name_their_cause():
    with pytest.raises(cunning.Error, match="chart.scxml:4"):
        cunning.Chart(CHART.replace("health", "helth"), **WORDS)
    guard = cunning.Chart(CHART, **WORDS).start()
    for call, error, cause in [
        (lambda: guard.advance(0, health=1, foe=1, helth=1), cunning.Error, "did you mean `health`"),
        (lambda: guard.advance(0, health="low"), TypeError, "must be a number"),
        (lambda: guard.advance(-1), ValueError, "seconds"),
        (lambda: guard.send("hit", {"damge": 1}), cunning.Error, "did you mean `damage`"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert guard.advance(0) == []


def test_a_lottery_follows_its_weights_and_its_seed():
    weights = cunning.Weights("[tactic]\njab = { base = 'health' }\nduck = { base = 25 }", facts={"health": 75})

    def draws(seed):
        boxer = weights.start(seed)
        return [boxer.choose("tactic") for _ in range(2000)]

    assert draws(1) == draws(1) != draws(2) and 1420 < draws(1).count("jab") < 1580
    boxer = weights.start(explains=True)
    assert boxer.choose("tactic", health=0) == "duck" == boxer.decisions()[0]["options"][1]["label"]


def test_an_agent_takes_terms_as_python_values_and_text_stays_text():
    plans = cunning.Plans("+heard(What) <- .wait(100); echo(What).", percepts=["heard(What)"], actions=["echo(What)"])
    parrot, said = plans.start(), ["a, B)", 1.5, ("at", 2, [])]
    parrot.perceive([("heard", said)])
    assert [parrot.think(0), parrot.think(0.1)] == [[], [("echo", said)]] and parrot.beliefs == [("heard", said)]
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="levels"):
        parrot.perceive([("heard", endless)])
    with pytest.raises(cunning.Error, match="no dot"):
        cunning.Plans("", actions=["a.b(X)"])


def test_a_case_base_learns_and_keeps_that_in_csv():
    def fresh():
        return cunning.CaseBase({"health": (0, 100, 1)}, [([90], "charge"), ([60], "snipe"), ([20], "hide")], window=2)

    base, restored = fresh(), fresh()
    for _ in range(20):
        recall = base.retrieve([85])
        base.revise(recall, -1 if recall.solution == "charge" else 1)
    restored.load_csv(base.to_csv())
    assert base.retrieve([85]).solution == restored.retrieve([85]).solution == "snipe"
    assert "snipe" in base.explain(base.retrieve([85]))["options"][0]["label"]
    for situation in ([1, 2], [float("nan")]):
        with pytest.raises(cunning.Error):
            base.retrieve(situation)


def test_a_centre_serves_a_waiting_request():
    centres = cunning.Centres()
    centres.install("yard", "reaction(out(fell(Who)), completion, (in(fell(Who)), out(token(Who)))).")
    ticket = centres.request("elf", "yard", "in(token(X))")
    assert isinstance(ticket, cunning.Ticket) and centres.request("elf", "yard", "rdp(token(X))") is None
    centres.request("orc", "yard", ("out", ("fell", "It's X)")))
    assert centres.claim(ticket) == ("token", "It's X)") and centres.tuples("yard") == []


def test_a_centre_reads_and_sets_its_environment():
    centres, world = cunning.Centres(), {"wind": 9}
    centres.install(
        "mill",
        """reaction(out(look), post, vane ? getEnv(wind, _)).
           reaction(getEnv(wind, W), (from_env, post), sails ? setEnv(cloth, W)).""",
    )
    centres.request("miller", "mill", "out(look)")
    centres.serve_environment(lambda _, key, value: world.setdefault(key, value))
    assert world == {"wind": 9, "cloth": 9}


def test_a_choosers_cooldown_runs_by_the_time_that_it_is_given():
    chooser = cunning.Weights("[act]\npick = 'best'\nthrow.cooldown.seconds = 2\nwait.base = 0.5").start()
    choices = []
    for _ in range(3):
        choices.append(chooser.choose("act"))
        chooser.advance(1)
    assert choices == ["throw", "wait", "throw"]
