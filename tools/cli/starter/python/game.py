"""The game loop, and the matches that Cunning's lab asks for."""

import argparse
import copy
import sys
import time
from pathlib import Path

from cunning import Error, Runtime
from cunning.lab import Answer, Request, serve
from words import FRAME, Me, shapes, words
from world import COINS_TO_WIN, GUARD, THIEF, World

# By seat.
NAMES = ["thief", "guard"]
FILES = ["brains/thief.asl", "brains/guard.scxml"]
# A match of the lab that lasts longer is a draw.
MOST_FRAMES = 6000


def runtime_for(world: World) -> Runtime[Me]:
    return Runtime(words, {seat: Me(seat, world) for seat in (THIEF, GUARD)}, seed=world.seed)


def frame(runtime: Runtime[Me], world: World) -> int | None:
    """One frame. It gives the winner if there is one."""
    runtime.draw("yard", lambda: shapes(world))
    for report in runtime.step(FRAME):
        print(report, file=sys.stderr)
    return world.settle()


def play_for_ever(port: int) -> None:
    world = World(seed=1)
    runtime = runtime_for(world)

    def become(other: World) -> None:
        vars(world).update(vars(copy.deepcopy(other)))

    for seat in (THIEF, GUARD):
        runtime.load(FILES[seat], Path(FILES[seat]).read_text(encoding="utf-8"))
        runtime.spawn(seat, NAMES[seat], FILES[seat])
    # An edit that reads one of these can then be tried on the past.
    runtime.record("The yard", always=["foeDistance", "coin", "hideout"])
    # With these the studio can go back, and play a moment again with your edit.
    runtime.offer_saves(lambda: copy.deepcopy(world), become)
    try:
        port = runtime.attach_studio("The yard", port)
    except (Error, OSError, OverflowError) as error:
        sys.exit(f"cannot listen on port {port}: {error}; choose another with --port")
    print(f"To watch, run `cunning studio --attach {port}` in this folder. Ctrl+C stops the game.", flush=True)
    while True:
        if not runtime.is_paused() and (winner := frame(runtime, world)) is not None:
            news = f"the {NAMES[winner]} wins"
            print(news, flush=True)
            runtime.mark(news)
            become(World(seed=world.seed + 1))
        time.sleep(FRAME)


def play_match(request: Request) -> Answer:
    world = World(request.seed)
    runtime = runtime_for(world)
    for seat, taken in enumerate(request.seats):
        # The lab sends each file's text, since it may be trying one that is not on the disk.
        file = taken.file or FILES[seat]
        try:
            runtime.load(file, request.files[file])
            runtime.spawn(seat, NAMES[seat], file, parameters=dict(taken.options))
        except Error as error:
            return Answer(scores=[0, 0], failed=seat, error=str(error))
    frames, winner = 0, None
    while winner is None and frames < MOST_FRAMES:
        frames, winner = frames + 1, frame(runtime, world)
    return Answer(winner=winner, scores=[world.coins, COINS_TO_WIN - world.coins], seconds=frames * FRAME)


def main() -> None:
    parser = argparse.ArgumentParser(description="A thief, a guard and three coins.")
    parser.add_argument("--port", type=int, default=4748, help="where the studio attaches")
    parser.add_argument("--lab", action="store_true", help="play the matches that the lab asks for")
    parser.add_argument("--manifest", action="store_true", help="print what brains can read and do")
    arguments = parser.parse_args()
    if arguments.lab:
        serve(play_match)
    elif arguments.manifest:
        print(runtime_for(World(seed=0)).manifest(), end="")
    else:
        play_for_ever(arguments.port)


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass
