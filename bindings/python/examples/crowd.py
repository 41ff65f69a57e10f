"""Times the crowd of bindings/shared/README.md."""

import statistics
import time
from pathlib import Path

import cunning

GUARDS, FRAMES = 10_000, 200


def one_round() -> tuple[float, int]:
    frame = count = 0

    def act(me: cunning.Handle) -> None:
        nonlocal count
        count += 1

    words = cunning.Vocabulary[cunning.Handle]()
    words.fact(lambda me: (frame + 7 * me) % 40, name="distance", gives=float)
    for name in ("patrol", "chase"):
        words.action(act, name=name)
    runtime = cunning.Runtime(words)
    runtime.load_folder(Path(__file__).parents[2] / "shared/crowd")
    for guard in range(GUARDS):
        runtime.spawn(guard, f"guard{guard}", "guard.scxml")
    runtime.step(1 / 60)
    start = time.perf_counter_ns()
    while frame < FRAMES:
        frame += 1
        runtime.step(1 / 60)
    return (time.perf_counter_ns() - start) / (GUARDS * FRAMES), count


times, counts = zip(*(one_round() for _ in range(5)), strict=True)
print(f"Python, callbacks\t{statistics.median(times):.1f}\t{counts[0]}")
