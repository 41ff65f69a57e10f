"""Each kind of word, with the engines that can use it, and what becomes of a function that goes wrong."""

import itertools
import json
from typing import Literal

import pytest

import cunning
from cunning import ActionCall, Handle, Phase, Progress


def hosting(words, files, **options):
    """A runtime in which the agent 1 has all these brains."""
    runtime = cunning.Runtime(words)
    for name, text in files.items():
        runtime.load(name, text)
    runtime.spawn(1, "bob", *files, **options)
    return runtime


def lines(runtime, steps=5):
    reports = [report for _ in range(steps) for report in runtime.step(0.1)]
    return [report.text for report in reports if isinstance(report, cunning.Printed | cunning.Logged)]


def on_entry(content):
    return f'<scxml><state id="A"><onentry>{content}</onentry></state></scxml>'


def test_annotations_and_docstrings_declare_a_word():
    words = cunning.Vocabulary()

    @words.function
    def is_far(me: "Unknown", who: "Handle | None", to: cunning.Vector, gait: Literal["walk", "run"]) -> bool:  # noqa: F821
        """Whether it is
        far.

        More."""

    words.feature(0, 100, 2, name="health")(lambda me: 5)
    far, health = json.loads(cunning.Runtime(words).manifest())["kinds"][0]["words"]
    assert [it["kind"] for it in far["parameters"]] == ["handle", "vector", "string"]
    assert (far["gives"], far["about"], far["parameters"][2]["choices"]) == (
        "boolean",
        "Whether it is far.",
        ["walk", "run"],
    )
    assert health["scale"] == {"least": 0, "most": 100, "weight": 2}


def test_a_word_that_cannot_be_declared_says_why():
    words = cunning.Vocabulary()

    def count(me, times: int): ...

    for declare, cause in [
        (lambda: words.fact(lambda me: 1), "pass `name`"),
        (lambda: words.fact(lambda me: 1, name="one"), "`one` needs a type"),
        (lambda: words.fact(lambda me: 1, name="one", gives=dict), "`one` must be a float"),
        (lambda: words.action(lambda me, to: 1, name="go"), "`to` of `go` needs a type"),
        (lambda: words.running_action(lambda me: 1, name="go"), "ActionCall"),
        (lambda: words.action(count), "cannot take an int"),
        (lambda: words.query("near(X)")(lambda me, a, b: []), "fewer arguments"),
        (lambda: cunning.Runtime({}), "must be a Vocabulary"),
    ]:
        with pytest.raises(TypeError, match=cause):
            declare()


@pytest.mark.parametrize(
    "file, text",
    [
        ("a.scxml", on_entry("""<do action="note(foe, home, 'Orc', twice(2))"/>""")),
        ("a.asl", "!g. +!g : foe(F) & home(H) & host.twice(2, N) <- note(F, H, 'Orc', N)."),
    ],
)
def test_values_keep_their_types_from_facts_to_actions(file, text):
    words, notes = cunning.Vocabulary(), []
    words.fact(lambda me: me + 2**60, name="foe", gives=Handle)
    words.fact(lambda me: (1, 2, 3), name="home", gives=tuple)
    words.function(lambda me, n: 2 * n, name="twice", parameters={"n": float}, gives=float)

    @words.action
    def note(me, who: Handle, where: cunning.Vector, what: str, number: float):
        notes.append((me, who, where, what, number))

    lines(hosting(words, {file: text}))
    assert notes == [(1, 2**60 + 1, (1, 2, 3), "Orc", 4)] and isinstance(notes[0][1], Handle)


def test_plans_ask_queries_read_percepts_and_act_on_terms():
    words, seen, said = cunning.Vocabulary(), [(Handle(7), 2.5)], []

    @words.query("near(Radius, Who)")
    def near(me, radius: float):
        yield from (who for who, distance in [("Orc", 1), ("elf", 3), (None, 0)] if distance < radius)

    words.query("long(List)")(lambda me, items: len(items) > 1)
    words.percept("sees(Who, Distance)")(lambda me: seen)
    words.percept("~safe")(lambda me: True)
    words.term_action("say(What)")(lambda me, what: said.append(what) or what != "no")
    plans = """+sees(Who, _) : ~safe <- .findall(X, host.near(2, X), L); host.long(L); say(saw(Who, L, true)); !fail.
        -sees(Who, _) <- say(lost). +!fail <- say(no). -!fail <- say(recovered)."""
    runtime = hosting(words, {"a.asl": plans})
    lines(runtime)
    seen.clear()
    lines(runtime)
    assert said == [("saw", 7, ["Orc", None], True), "no", "recovered", "lost"] and isinstance(said[0][1], Handle)


def test_plans_are_given_percepts_goals_events_and_mail():
    words = cunning.Vocabulary("closed")
    words.belief("at(Place)")
    words.belief("rumour(What)")
    words.goal("guard(Place)")
    words.event("hit", {"by": Handle})
    plans = """+at(P) <- .print(P). +!guard(P) <- .print(P). +hit(By) <- .print(By).
        +rumour(R)[source(S)] <- .print(S, " ", R)."""
    runtime = hosting(words, {"a.asl": plans})
    runtime.perceive(1, [("at", (1, 2, 3))])
    runtime.adopt(1, "guard(gate)")
    runtime.tell(1, "hit", by=7)
    runtime.mail(1, "eve", "tell", ("rumour", "gold"))
    assert sorted(lines(runtime)) == ["eve gold", "gate", "handle(7)", "vec(1,2,3)"]
    for call, error, cause in [
        (lambda: runtime.tell(1, "hit", bye=7), cunning.Error, "did you mean `by`"),
        (lambda: runtime.tell(1, "hit", by="eve"), TypeError, "`by` must be a handle"),
        (lambda: runtime.tell(1, "hitt"), cunning.Error, "did you mean `hit`"),
        (lambda: runtime.reward(1, 1), cunning.Error, "reward"),
        (lambda: runtime.load("b.asl", "+rumor(X) <- .print(X)."), cunning.Error, "rumour"),
    ]:
        with pytest.raises(error, match=cause):
            call()
    runtime.perceive(1, ["at(X)"])
    assert [type(report) for report in runtime.catch_up()] == [cunning.Refused]


WALKERS = {
    "a.scxml": """<scxml><datamodel><data id="post" expr="null"/></datamodel>
      <state id="Walk"><onentry><do action="walk(post)"/></onentry>
      <transition event="walk.done" target="End"><log expr="'there'"/></transition>
      <transition event="walk.failed" target="End"><log expr="'stuck'"/></transition>
      <transition event="halt" target="End"/></state><state id="End"/></scxml>""",
    "a.asl": "post(null). !g. +!g : post(P) <- walk(P); .print(there). -!g <- .print(stuck). +halt <- .drop_intention(g).",
}


class Walker:
    def __init__(self, file):
        self.calls, self.progress, words = [], Progress.RUNNING, cunning.Vocabulary()
        words.running_action(self.walk)
        words.event("halt")
        self.runtime = hosting(words, {file: WALKERS[file]}, parameters={"post": Handle(7)})
        lines(self.runtime, 2)

    def walk(self, me, call: ActionCall, to: Handle):
        self.calls.append((call.phase, to))
        return None if call.phase is Phase.CANCEL else self.progress


@pytest.mark.parametrize("file", WALKERS)
class TestRunningActions:
    @pytest.mark.parametrize("progress, said", [(Progress.SUCCEEDED, "there"), (Progress.FAILED, "stuck")])
    def test_one_runs_until_it_says_that_it_has_ended(self, file, progress, said):
        walker = Walker(file)
        assert walker.calls == [(Phase.START, 7), (Phase.CONTINUE, 7)]
        walker.progress = progress
        assert lines(walker.runtime) == [said] and len(walker.calls) == 3

    @pytest.mark.parametrize("succeeded, said", [(True, "there"), (False, "stuck")])
    def test_the_game_can_finish_one(self, file, succeeded, said):
        runtime = Walker(file).runtime
        [action] = runtime.brains(1)[0].running_actions
        assert action[1:] == ("walk", (7,)) and runtime.finish(1, action.id, succeeded)
        assert lines(runtime) == [said] and not runtime.finish(1, action.id)

    @pytest.mark.parametrize("end", [lambda it: it.tell(1, "halt"), lambda it: it.despawn(1)])
    def test_one_that_is_no_longer_wanted_is_cancelled(self, file, end):
        walker = Walker(file)
        end(walker.runtime)
        assert lines(walker.runtime) == [] and walker.calls[-1] == (Phase.CANCEL, 7)

    def test_one_goes_on_after_a_reload_and_a_restore(self, file):
        walker = Walker(file)
        report = walker.runtime.reload(file, WALKERS[file].replace("there", "here"))
        assert report.kept["action", "walk"] == 1 and not report.dropped and "kept" in str(report)
        walker.runtime.restore(walker.runtime.save(), {7: 8})
        lines(walker.runtime, 1)
        assert walker.calls[-1] == (Phase.CONTINUE, 8)

    def test_one_that_gives_no_progress_fails(self, file):
        walker = Walker(file)
        walker.progress = True
        with pytest.raises(TypeError, match="`walk` must give a Progress"):
            walker.runtime.step(0.1)
        assert lines(walker.runtime) == ["stuck"]


def test_a_lottery_draws_among_tickets_and_names_handles():
    words = cunning.Vocabulary()
    words.fact(lambda me: None, name="foe", gives=Handle)
    words.function(lambda me, who: who == 8, name="isWeak", parameters={"who": Handle}, gives=bool)
    words.choice("target", ["attack"])
    words.naming(lambda me, who: f"orc{who}")
    runtime = hosting(words, {"a.toml": "[target]\nattack = { when = 'isWeak(foe)', base = 1 }"})
    runtime.explain(1)
    tickets = [cunning.LotteryTicket("attack", f"at {who}", {"foe": who}) for who in (7, 8)]
    assert runtime.choose(1, "target", tickets) == "at 8" and "orc7" in str(runtime.step(0)[0].decision)
    assert [runtime.choose(1, "target"), runtime.choose(1, "target", foe=8)] == [None, "attack"]
    with pytest.raises(cunning.Error, match="atack"):
        runtime.reload("a.toml", "[target]\natack = { base = 1 }")


def test_cases_weigh_features_and_keep_what_they_learn_through_a_reload():
    words, sheet = cunning.Vocabulary(), "solution,health,ammo\ncharge,90,0\nhide,20,9\n"
    words.feature(0, 100, 0.01, name="health")(lambda me: 80)
    words.feature(0, 10, name="ammo")(lambda me: 9)
    runtime = hosting(words, {"tactic.csv": sheet})
    assert runtime.choose(1, "tactic") == "hide" == runtime.choose(1, "tactic", ammo=0)
    before = runtime.brains(1)[0].to_csv()
    runtime.reward(1, 1)
    assert runtime.choose(1, "tactic", ammo=0) == "charge"
    learnt = runtime.brains(1)[0].to_csv().splitlines()[2]
    runtime.reload("tactic.csv", sheet + "run,5,5\n")
    assert learnt not in before and learnt in runtime.brains(1)[0].to_csv()


def test_a_request_waits_and_is_served_or_withdrawn():
    words = cunning.Vocabulary()
    words.tuple("fell(Who)")
    words.tuple("token(Who)")
    laws = "reaction(out(fell(Who)), completion, (in(fell(Who)), out(token(Who))))."
    runtime = hosting(words, {"yard.rsp": laws})
    statuses = [
        runtime.request(1, who, call).status
        for who, call in [("imp", "in(token(X))"), ("Elf", "in(token(X))"), ("imp", "rdp(token(X))")]
    ]
    runtime.withdraw(1, "imp")
    runtime.request(1, "orc", ("out", ("fell", Handle(7))))
    [served] = runtime.step(0)
    assert statuses == ["waiting", "waiting", "failed"]
    assert served.reply == cunning.Reply("Elf", "in(token(handle(7)))", "done", ("token", 7))
    runtime.request(1, "orc", ("out", ("fell", Handle(7))))
    runtime.restore(runtime.save(), {7: 8})
    assert runtime.brains(1)[0].tuples == [("token", 8)]
    with pytest.raises(cunning.Error, match="fell"):
        runtime.reload("yard.rsp", laws.replace("fell(Who)), c", "felll(Who)), c"))


@pytest.mark.parametrize(
    "file, endless, mended",
    [
        (
            "a.scxml",
            '<scxml><state id="A"><transition target="A"/></state></scxml>',
            on_entry("<log expr=\"'well'\"/>"),
        ),
        ("a.asl", "p :- p. !g. +!g <- ?p.", "!g. +!g <- .print(well)."),
    ],
)
def test_a_fault_stops_one_agent_until_a_reload(file, endless, mended):
    runtime = hosting(cunning.Vocabulary(), {file: endless}, limits=cunning.Limits(endless=50))
    runtime.load("b.asl", "!g. +!g <- .wait(250); .print(on).")
    runtime.spawn(2, "eve", "b.asl")
    [fault] = [it for it in runtime.step(0) if isinstance(it, cunning.Faulted)]
    assert (fault.agent, fault.problem.file, fault.problem.line) == (1, file, 1)
    assert runtime.faults() == {1: [fault.problem]} and runtime.activity.next_alarm == 0.25
    assert lines(runtime) == ["on"] and runtime.reload(file, mended).restarted == {("brain", file): 1}
    assert lines(runtime) == ["well"] and runtime.faults() == {}


def test_a_limit_spreads_reasoning_over_steps():
    plans = {"a.asl": "!g(20). +!g(0) <- .print(done). +!g(N) <- !g(N - 1)."}
    assert lines(hosting(cunning.Vocabulary(), plans), 1) == ["done"]
    slow = hosting(cunning.Vocabulary(), plans, limits=cunning.Limits(steps_a_turn=5))
    assert lines(slow, 1) == [] and slow.activity.is_busy and lines(slow, 50) == ["done"]


def crowd(act, count):
    words = cunning.Vocabulary()
    words.action(act, name="act")
    runtime = hosting(words, {"a.scxml": on_entry('<do action="act()"/><log expr="1"/>')})
    for agent in range(2, count + 1):
        runtime.spawn(agent, f"agent{agent}", "a.scxml")
    return runtime


def test_exceptions_are_raised_after_the_step_and_no_report_is_lost():
    runtime = crowd(lambda me: {}[me], 10)
    with pytest.raises(KeyError) as caught:
        runtime.step(0)
    first, second, *_, last = caught.value.__notes__
    assert (first, second, last) == (
        "in `act`, for the agent 1, at a.scxml:1",
        "also in `act`, for the agent 2, at a.scxml:1: KeyError: 2",
        "and 2 more",
    )
    assert caught.traceback[-1].name == "<lambda>" and len(lines(runtime)) == 10


def test_an_interrupt_comes_before_other_exceptions():
    def act(me):
        raise KeyboardInterrupt if me == 10 else ValueError

    with pytest.raises(KeyboardInterrupt):
        crowd(act, 10).step(0)


@pytest.mark.parametrize("call", [lambda it: it.step(0), lambda it: it.tell(1, "x"), lambda it: it.agents])
def test_a_function_cannot_use_the_runtime_that_calls_it(call):
    runtime = crowd(lambda me: call(runtime), 1)
    with pytest.raises(RuntimeError, match="in the middle of a call"):
        runtime.step(0)
    assert lines(runtime) == ["1"]


@pytest.mark.parametrize(
    "answers, cause",
    [
        (None, "an iterable"),
        ("ab", "an iterable"),
        ([(1, 2, 3)], "tuples of 2"),
        ([(1, {})], "terms"),
        (itertools.repeat((1, 2)), "more than"),
        ([(1, ["a" * 32_000_000, 2])], "1000000 parts"),
    ],
)
def test_answers_that_do_not_fit_name_their_word(answers, cause):
    words = cunning.Vocabulary()
    words.percept("sees(Who, Distance)")(lambda me: answers)
    with pytest.raises((TypeError, ValueError), match=f"`sees` .*{cause}"):
        hosting(words, {"a.asl": "+sees(A, B) <- .print(A, B)."}).step(0)
