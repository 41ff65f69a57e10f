"""The heist in Python, with the same brains, rules and floor plan. Run it in the folder above this one."""

import argparse
import contextlib
import time

from cunning.lab import Answer, Request, serve

from glue import play
from museum import marked
from night import THIEF, Night
from world import ESCAPED, STEP, World


def play_for_the_lab(request: Request) -> Answer:
    world = World(request.rules)
    play(Night(request), world, lambda: world.outcome is None)
    has_escaped = world.outcome == ESCAPED
    measures = {"alarms": world.alarms, "jewels": len(marked("*")) - len(world.jewels)}
    scores = [int(has_escaped), int(not has_escaped)]
    return Answer(winner=int(not has_escaped), scores=scores, seconds=world.time, measures=measures)


def play_one_night(night: Night, speed: float) -> None:
    world, due, was_over = World(night.request.rules), time.monotonic(), False

    def goes_on() -> bool:
        nonlocal due, was_over
        if world.outcome and not was_over:
            print(f"After {world.time:.1f} s, {world.outcome}.", flush=True)
        was_over = world.outcome is not None
        if night.port is not None:
            now = time.monotonic()
            due = max(now, due + STEP / speed)
            time.sleep(due - now)
        # The studio can still rewind a night that is over, and fork it.
        return night.port is not None or not was_over

    play(night, world, goes_on)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the same seed and files give the same night")
    parser.add_argument("--thief", default=THIEF, metavar="FILE", help="the thief's brain, such as brains/thief.xml")
    parser.add_argument("--studio", type=int, metavar="PORT", help="plays by the clock, for `cunning studio --attach`")
    parser.add_argument("--speed", type=int, default=1, help="how many times faster than the clock it plays for that")
    parser.add_argument("--lab", action="store_true", help="plays the matches that Cunning's lab asks for")
    options = parser.parse_args()
    if options.lab:
        serve(play_for_the_lab)
    else:
        with contextlib.suppress(KeyboardInterrupt):
            play_one_night(Night.from_folder(options.seed, options.studio, options.thief), max(1, options.speed))
