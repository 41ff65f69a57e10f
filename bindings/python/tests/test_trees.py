import pytest

import cunning
from cunning import NodeStatus, Phase, Progress, TickChild

TREE = """<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
  <Cooldown seconds="0.25"><FindCover place="{cover}"/></Cooldown>
  <walk name="Hide" place="{cover}"/>
</Sequence></BehaviorTree></root>"""


def game(calls):
    words = cunning.Vocabulary()

    @words.leaf("FindCover(within: number = 10, out place: vector)")
    def find_cover(me, call):
        call.outputs["place"] = (call.ports["within"], 0, 0)
        return Progress.SUCCEEDED

    @words.decorator("Cooldown(seconds: number)")
    def cooldown(me, call):
        if call.answer is None:
            return TickChild(0) if call.now >= call.memory[0] else NodeStatus.FAILURE
        call.memory[0] = call.now + call.ports["seconds"]
        return call.answer

    @words.running_action
    def walk(me, call, place: cunning.Vector):
        calls.append((call.phase, place[0]))
        return Progress.RUNNING if call.phase is Phase.START else Progress.SUCCEEDED

    words.event("bell")
    return words


def test_a_tree_uses_nodes_of_the_games_own_and_their_memory_is_saved():
    calls = []
    runtime = cunning.Runtime(game(calls))
    runtime.load("a.xml", TREE)
    runtime.spawn(1, "bob", "a.xml")
    runtime.step(0.1)
    [brain] = runtime.brains(1)
    assert (brain.engine, brain.doing, brain.variable("cover")) == ("tree", "Hide", (10, 0, 0))
    runtime.restore(runtime.save())
    for _ in range(3):
        runtime.step(0.1)
    assert calls == [(Phase.START, 10), (Phase.CONTINUE, 10), (Phase.START, 10)]


def test_a_chart_runs_a_tree_of_its_folder(tmp_path):
    calls = []
    (tmp_path / "hide.xml").write_text(TREE)
    chart = '<scxml><state id="A"><invoke src="hide.xml"/><transition event="bell" target="B"/></state><state id="B"/></scxml>'
    (tmp_path / "guard.scxml").write_text(chart)
    runtime = cunning.Runtime(game(calls))
    runtime.load_folder(tmp_path)
    runtime.spawn(1, "bob", "guard.scxml")
    runtime.step(0.1)
    runtime.tell(1, "bell")
    runtime.step(0.1)
    assert calls == [(Phase.START, 10), (Phase.CANCEL, 10)]


def test_a_node_that_gives_or_writes_the_wrong_thing_raises():
    for body, error in [(lambda me, call: 3, TypeError), (lambda me, call: call.outputs.update(x=1), ValueError)]:
        words = game([])
        words.leaf("FindCover(out place: vector)")(body)
        runtime = cunning.Runtime(words)
        runtime.load("a.xml", TREE)
        runtime.spawn(1, "bob", "a.xml")
        with pytest.raises(error, match="FindCover"):
            runtime.step(0.1)
