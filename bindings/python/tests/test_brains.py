"""A brain that runs with no runtime can be reloaded, saved and restored."""

import pytest

import cunning

CHART = """<scxml><datamodel><data id="target" expr="foe"/></datamodel><state id="A">
<transition event="poke" cond="chance(odds)"><do action="say('old', target, foe)"/></transition></state></scxml>"""
PLANS = "!g. +!g <- .random(X); say(old, X); !g."
WEIGHTS = "[mind]\nold = { base = 'odds' }\nother = { base = 1 }"


def chart(text=CHART):
    return cunning.Chart(text, facts={"odds": 0, "foe": None}, actions={"say": {"what": str, "a": object, "b": object}})


# Each has its text, how to compile it, how to give it a fact, and how to make it answer.
every_engine = pytest.mark.parametrize(
    "text, build, prepare, poke",
    [
        (CHART, chart, lambda it: it.advance(0, odds=0.5), lambda it: it.send("poke")),
        (
            PLANS,
            lambda text: cunning.Plans(text, actions=["say(A, B)"]),
            lambda it: it.think(0),
            lambda it: it.think(0),
        ),
        (
            WEIGHTS,
            lambda text: cunning.Weights(text, facts={"odds": 0}),
            lambda it: it.choose("mind", odds=1),
            lambda it: it.choose("mind"),
        ),
    ],
    ids=["chart", "plans", "weights"],
)


@every_engine
def test_a_restored_agent_goes_on_exactly_with_its_facts(text, build, prepare, poke):
    agent, later = build(text).start(1), build(text).start(2)
    prepare(agent)
    later.restore(agent.save())
    for damaged in (b"", agent.save()[:-3], cunning.Runtime(cunning.Vocabulary()).save()):
        with pytest.raises(cunning.Error, match="save"):
            later.restore(damaged)
    run = [poke(agent) for _ in range(30)]
    assert run == [poke(later) for _ in range(30)] and "old" in str(run)


@every_engine
def test_a_reload_takes_up_an_edit_and_keeps_the_facts(text, build, prepare, poke):
    agent = build(text).start()
    prepare(agent)
    assert not agent.reload(build(text.replace("old", "new"))).dropped
    assert "new" in str([poke(agent) for _ in range(30)])


def test_a_restore_remaps_the_handles_in_variables_and_facts():
    guard = chart().start(facts={"foe": 7, "odds": 1})
    guard.advance(0, foe=3)
    guard.restore(guard.save(), {7: 8, 3: None})
    assert guard.send("poke") == [("say", "old", 8, None)]
    with pytest.raises(cunning.Error, match="engine"):
        cunning.Weights(WEIGHTS, facts={"odds": 0}).start().restore(guard.save())


def test_a_reload_restarts_a_chart_that_was_stopped():
    endless = '<scxml><state id="A"><transition cond="odds > 0" target="A"/></state></scxml>'
    guard = chart(endless).start()
    with pytest.raises(cunning.Error, match="did not settle"):
        guard.advance(0, odds=1)
    assert guard.advance(0) == [] and guard.reload(chart()).restarted and guard.send("poke")


def test_plans_that_pass_a_limit_are_stopped_until_a_reload():
    text = "p :- p. !a. !b. +!a <- ?p. +!b <- .wait(100); say."
    agent = cunning.Plans(text, actions=["say"]).start()
    with pytest.raises(cunning.Error, match="plans.asl:1"):
        agent.think(0)
    assert [agent.think(1) for _ in range(3)] == [[], [], []]
    agent.reload(cunning.Plans(text.replace("p :- p", "p"), actions=["say"]))
    assert [agent.think(1) for _ in range(2)] == [[], [("say",)]]


def test_plans_take_negated_percepts_and_warn_of_a_goal_with_no_plan():
    agent = cunning.Plans("+~safe(X) <- say(X).", percepts=["~safe(X)"], actions=["say(X)"]).start()
    agent.perceive(["~safe(yard)"])
    with pytest.warns(UserWarning, match="no plan") as warnings:
        agent.adopt("rest")
    assert agent.think(0) == [("say", "yard")] and warnings[0].filename == __file__


def test_a_save_holds_the_actions_that_have_yet_to_be_returned():
    greeter = chart("""<scxml><state id="A"><onentry><do action="say('hi', foe, null)"/></onentry></state></scxml>""")
    later = greeter.start()
    later.restore(greeter.start(facts={"foe": 7}).save(), {7: 8})
    assert later.advance(0) == [("say", "hi", 8, None)]
