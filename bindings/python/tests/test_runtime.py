"""What a runtime does alike for every engine."""

import gc
import json
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field

import pytest

import cunning


@dataclass
class Body:
    mood: float = 1.0
    said: list = field(default_factory=list)


def last_said(runtime, bodies, agent, turn=0):
    runtime.tell(agent, "poke")
    for _ in range(2):
        runtime.step(0.1)
    return bodies[agent].said.pop()


def chosen(runtime, bodies, agent, turn=0):
    return runtime.choose(agent, "mind")


def learnt(runtime, bodies, agent, turn=0):
    option = runtime.choose(agent, "mind")
    runtime.reward(agent, -turn)
    return option


def taken(runtime, bodies, agent, turn=0):
    runtime.request(agent, "game", "out(poke)")
    return runtime.request(agent, "game", "inp(said(X))").result[1]


@dataclass
class Specimen:
    """A brain that answers each poke with `old` or `other`, by chance or by what it has learnt."""

    file: str
    text: str
    poke: Callable
    mistake: str
    parameter: str

    @property
    def edited(self):
        return self.text.replace("old", "new")


CHART = """<scxml><datamodel><data id="odds" expr="0.5"/></datamodel><state id="Idle">
<transition event="poke" cond="chance(odds * mood)"><do action="say('old')"/></transition>
<transition event="poke"><do action="say('other')"/></transition></state></scxml>"""
PLANS = """odds(0.5).
+poke : odds(Odds) & mood(Mood) & .random(X) & X < Odds * Mood <- say(old).
+poke <- say(other)."""
WEIGHTS = "[mind]\nold = { base = 'mood * (1 + 1000 * level)' }\nother = { base = 1 }"
CASES = "solution,mood\nold,1\nother,1\nother,1\nold,1\n"
LAWS = """reaction(out(poke), (completion, from_agent), (in(poke), rdp(odds(1)), out(said(old)))).
reaction(out(poke), (completion, from_agent), (in(poke), out(face(old)), out(face(other)), urdp(face(X)), out(said(X))))."""
SPECIMENS = [
    Specimen("mind.scxml", CHART, last_said, CHART.replace("mood", "mod"), "odds"),
    Specimen("mind.asl", PLANS, last_said, PLANS.replace("say(old)", "sai(old)"), "odds"),
    Specimen("mind.toml", WEIGHTS, chosen, WEIGHTS.replace("mood", "mod"), "level"),
    Specimen("mind.csv", CASES, learnt, CASES.replace("old,1", "old,x", 1), "window"),
    Specimen("mind.rsp", LAWS, taken, LAWS.replace("urdp(face(X))", "urdp(face(X)"), "odds"),
]
every_engine = pytest.mark.parametrize("specimen", SPECIMENS, ids=lambda specimen: specimen.file)


def vocabulary():
    words = cunning.Vocabulary[Body]()
    words.fact(lambda me: me.mood, name="mood", gives=float, about="How it feels.")
    words.action(lambda me, what: me.said.append(what), name="say", parameters={"what": str})
    words.event("poke")
    return words


class Game:
    def __init__(self, specimen, seed=1, folder=None, **options):
        self.specimen, self.bodies = specimen, {1: Body(), 9: Body()}
        self.runtime = cunning.Runtime(vocabulary(), self.bodies, seed=seed)
        if folder:
            (folder / specimen.file).write_text(specimen.text)
            self.runtime.load_folder(folder)
        else:
            self.runtime.load(specimen.file, specimen.text)
        self.runtime.spawn(1, "bob", specimen.file, **options)

    def play(self, agent=1):
        return [self.specimen.poke(self.runtime, self.bodies, agent, turn) for turn in range(30)]


@every_engine
def test_a_seed_decides_a_run(specimen):
    runs = [Game(specimen, seed).play() for seed in range(6)]
    assert runs[1] == Game(specimen).play() and {said for run in runs for said in run} == {"old", "other"}
    assert any(run != runs[0] for run in runs)


@every_engine
def test_a_restored_agent_goes_on_exactly_under_its_new_handle(specimen):
    game, later = Game(specimen), Game(specimen, seed=2)
    game.play()
    saved = game.runtime.save()
    later.runtime.restore(saved, {1: 9})
    assert later.runtime.agents == [9] and later.play(9) == game.play()
    for damaged in (b"", saved[:-9]):
        with pytest.raises(cunning.Error, match="save"):
            later.runtime.restore(damaged)
    assert later.play(9) == game.play()
    later.runtime.restore(saved, {1: None})
    assert later.runtime.agents == []


@every_engine
def test_a_reload_takes_up_an_edit_and_refuses_a_mistake(specimen):
    game, twin = Game(specimen), Game(specimen)
    game.runtime.reload(specimen.file, specimen.text)
    with pytest.raises(cunning.Error, match=rf"{specimen.file}:\d"):
        game.runtime.reload(specimen.file, specimen.mistake)
    assert game.play() == twin.play()
    assert isinstance(game.runtime.reload(specimen.file, specimen.edited), cunning.ReloadReport)
    assert "new" in game.play()


@every_engine
def test_a_folder_is_loaded_and_its_edits_are_reported(specimen, tmp_path):
    game = Game(specimen, folder=tmp_path)
    game.runtime.step(0)
    (tmp_path / specimen.file).write_text(specimen.mistake)
    game.runtime.reload_folders()
    refusal = game.runtime.step(0)[0]
    assert isinstance(refusal, cunning.ProblemFound) and refusal.agent is None
    assert refusal.problem.file == specimen.file and refusal.problem.line and not refusal.problem.is_warning
    (tmp_path / specimen.file).write_text(specimen.edited)
    game.runtime.reload_folders()
    assert [it.about for it in game.runtime.step(0) if isinstance(it, cunning.Reloaded)] == [specimen.file]
    assert "new" in game.play()


@every_engine
def test_explaining_reports_decisions_and_changes_none(specimen):
    game, reports = Game(specimen), []
    runtime = game.runtime

    class Listening:
        def __getattr__(self, name):
            return getattr(runtime, name)

        def step(self, seconds):
            reports.extend(runtime.step(seconds))

    game.runtime = Listening()
    runtime.explain(1)
    assert game.play() == Game(specimen).play()
    decided = [it for it in reports + runtime.step(0) if isinstance(it, cunning.Decided)]
    assert decided and all(it.agent == 1 and it.decision["question"] in str(it) for it in decided)
    runtime.explain(1, False)
    reports.clear()
    game.play()
    assert not any(isinstance(it, cunning.Decided) for it in reports + runtime.step(0))


@every_engine
def test_an_agent_has_its_own_parameters_and_seed(specimen):
    runs = [Game(specimen, seed, parameters={specimen.parameter: 1}).play() for seed in range(4)]
    assert runs != [Game(specimen, seed).play() for seed in range(4)]
    with pytest.raises(cunning.Error, match=f"did you mean `{specimen.parameter}`"):
        Game(specimen, parameters={specimen.parameter + "s": 1})
    games = [Game(specimen, seed) for seed in range(4)]
    for game in games:
        game.runtime.spawn(9, "eve", specimen.file, seed=5)
    assert len({tuple(game.play(9)) for game in games}) == 1


@every_engine
def test_the_command_checks_a_file_against_the_manifest(specimen, command, tmp_path):
    manifest = Game(specimen, folder=tmp_path).runtime.manifest()
    (tmp_path / "game.json").write_text(manifest)
    assert json.loads(manifest)["kinds"][0]["words"][0]["about"] == "How it feels."
    command("check", "--host", "game.json", specimen.file)


@every_engine
def test_an_agent_can_be_read_and_despawned(specimen):
    game = Game(specimen)
    assert game.runtime.brains(1)[0].view() is None
    game.play()
    [brain] = game.runtime.brains(1)
    assert brain.file == specimen.file and brain.view() and brain.fault is None
    assert brain.doing == game.runtime.doing(1)
    assert game.runtime.despawn(1) and not game.runtime.despawn(1) and game.runtime.brains(1) == []
    with pytest.raises(cunning.Error, match="no agent"):
        game.play()


@pytest.mark.parametrize("specimen", SPECIMENS[:4], ids=lambda specimen: specimen.file)
def test_a_wrong_type_names_its_word_and_the_runtime_goes_on(specimen):
    game = Game(specimen)
    game.bodies[1].mood = "grim"
    with pytest.raises(TypeError, match="`mood` must give a number, not 'grim'"):
        game.play()
    game.bodies[1].mood = 1
    assert "old" in game.play()


def test_one_agent_has_a_brain_of_every_engine():
    bodies = {1: Body()}
    runtime = cunning.Runtime(vocabulary(), bodies)
    for specimen in SPECIMENS:
        runtime.load(specimen.file, specimen.text)
    runtime.spawn(1, "bob", *(it.file for it in SPECIMENS), parameters={"odds": 1})
    runtime.tell(1, "poke")
    runtime.step(0)
    assert bodies[1].said == ["old", "old"] and taken(runtime, bodies, 1) == "old"
    chart, plans, _, cases, centre = runtime.brains(1)
    assert len({brain.engine for brain in runtime.brains(1)}) == 5
    assert chart.states == ["Idle"] and chart.is_in("Idle") and chart.variable("odds") == 1 and chart.beliefs == []
    assert ("odds", 1) in plans.beliefs and centre.tuples == [("odds", 1)] and "other" in cases.to_csv()


def test_agents_of_different_engines_send_one_another_mail():
    bodies = {1: Body(), 2: Body()}
    runtime = cunning.Runtime(vocabulary(), bodies)
    runtime.load("mind.scxml", CHART)
    runtime.load("boss.asl", "!g. +!g <- .send(bob, tell, poke).")
    runtime.spawn(1, "bob", "mind.scxml", parameters={"odds": 1})
    runtime.spawn(2, "eve", "boss.asl")
    runtime.explain(1)
    entered = [it.element["name"] for it in runtime.step(0) if isinstance(it, cunning.Entered)]
    runtime.restore(runtime.save())
    runtime.step(0)
    assert bodies[1].said == ["old"] and entered == [runtime.doing(1)] == ["Idle"]


def test_a_kind_has_words_of_its_own():
    words = vocabulary()
    loud = words.copy()
    loud.action(lambda me: me.said.append("HALT"), name="shout")
    bodies = {1: Body()}
    runtime = cunning.Runtime(words, bodies)
    runtime.add_kind("captain", ["captain*.asl"], loud)
    with pytest.raises(cunning.Error, match="shout"):
        runtime.load("guard.asl", "+poke <- shout.")
    runtime.load("captain.asl", "+poke <- !shout.", joined_with={"more.asl": "+!shout <- shout."})
    runtime.spawn(1, "bob", "captain.asl")
    assert last_said(runtime, bodies, 1) == "HALT"


@pytest.mark.parametrize("through", ["function", "entity"])
def test_a_runtime_that_its_game_refers_to_is_freed(through):
    def make():
        words, bodies = vocabulary(), {1: Body()}
        if through == "function":
            words.fact(lambda me: len(runtime.agents), name="crowd", gives=float)
        runtime = cunning.Runtime(words, bodies)
        if through == "entity":
            bodies[1].said.append(runtime)
        return weakref.ref(runtime)

    reference = make()
    gc.collect()
    assert reference() is None
    # A weak reference is cleared even if the cycle then cannot be broken.
    assert not any(isinstance(it, cunning.Runtime) for it in gc.get_objects())
