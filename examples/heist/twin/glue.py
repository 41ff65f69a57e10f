"""All that joins the game to Cunning: the words that brains may use, the agents, and the loop."""

import sys
from collections.abc import Callable

from cunning import ActionCall, Phase, Progress, Runtime, Vector, Vocabulary

from body import Body, landmarks, nook
from drawing import layers
from museum import from_place, place
from night import Night
from world import STEP, Bark, Noise, World

words = Vocabulary[Body]()
words.senses(lambda me: me.person.senses)
words.fact(lambda me: place(me.person.at), name="position", gives=Vector)
words.fact(Body.is_watched, name="isWatched")
words.fact(lambda me: place(me.cover()), name="cover", gives=Vector)
words.fact(lambda me: me.person.mood, name="mood", gives=str)
words.fact(lambda me: me.world.is_alarm_on, name="alarm", gives=bool)
words.fact(lambda me: len(me.world.jewels), name="jewels", gives=float)
words.function(lambda me, n: place(me.waypoint(n)), name="waypoint", parameters={"n": float}, gives=Vector)
words.function(lambda me, n: place(me.prize(n)), name="prize", parameters={"n": float}, gives=Vector)
words.function(lambda _, at, n: nook(at, n), name="nook", parameters={"near": Vector, "which": float}, gives=Vector)
words.query("landmark(Kind, Place)")(lambda _, kind: map(place, landmarks(kind)))
words.action(lambda me, at: me.person.look_at(from_place(at)), name="face", parameters={"place": Vector})
words.action(Body.bark)
words.action(Body.raise_alarm, name="raiseAlarm")
words.event("noise", {"at": Vector})
words.event("order", {"at": Vector})
words.choice("bark")


@words.running_action
def goTo(me: Body, call: ActionCall, place: Vector, gait: str) -> Progress:
    if call.phase is Phase.START:
        me.set_out(call.id, from_place(place), gait)
    elif call.phase is Phase.CANCEL and call.id == me.person.walk:
        me.person.route.clear()
    return Progress.RUNNING if me.person.route else Progress.SUCCEEDED


def play(night: Night, world: World, goes_on: Callable[[], bool]) -> None:
    """Plays one night, for as long as `goes_on` says so before each step."""
    bodies = {who: Body(world, who) for who in range(len(world.people))}
    runtime = Runtime(words, bodies, seed=night.request.seed)
    runtime.keep_senses(lambda who: world.people[who].senses)
    runtime.load_all(night.request.files)
    for who, person in enumerate(world.people):
        files, options = night.brains(person.role)
        runtime.spawn(who, person.name, *files, parameters=dict(options))
    if night.port is not None:
        runtime.record("Heist", always=["alarm"])
        runtime.offer_saves(world.save, world.load)
        print(f"Watch with: cunning studio --attach {runtime.attach_studio('Heist', night.port)}", flush=True)
    while goes_on():
        for name, shapes in layers(world).items():
            runtime.draw(name, shapes)
        if runtime.is_paused() or world.is_done:
            continue
        sys.stderr.writelines(f"{report}\n" for report in runtime.step(STEP))
        for news in world.advance():
            if isinstance(news, Noise):
                runtime.tell(news.hearer, "noise", at=place(news.at))
            elif isinstance(news, Bark):
                bodies[news.speaker].say(runtime.choose(news.speaker, "bark"))
            else:
                runtime.mark(news.text)
