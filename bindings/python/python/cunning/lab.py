"""Lets the lab play matches of your own game: the lab starts your program, which calls `serve`."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

__all__ = ["Answer", "Request", "Seat", "serve"]


@dataclass(frozen=True)
class Seat:
    """Who takes one seat."""

    brain: str
    """One of the seat's `brains` in `cunning.toml`."""
    options: Mapping[str, float] = field(default_factory=dict)
    """Every option of that brain, defaults included."""
    file: str | None = None
    """If the brain is a file, its name among the request's `files`."""


@dataclass(frozen=True)
class Request:
    """One match that the lab asks for."""

    seed: int
    """Take all of the match's randomness from this, so that it can be played again."""
    seats: Sequence[Seat]
    """In the order of `cunning.toml`."""
    rules: Mapping[str, Any] = field(default_factory=dict)
    """Every value of the rules file by its dotted key, such as `alarm.range`, with the lab's changes."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The text of each file, by name. Use these and not the disk: the lab may send a file that is not there."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """How a match ended."""

    scores: Sequence[float]
    """One for each seat; higher is better."""
    winner: int | None = None
    """A seat's index, or `None` for a draw."""
    seconds: float | None = None
    """How long the match took in game time."""
    measures: Mapping[str, float] = field(default_factory=dict)
    """Figures of the game's own, which an experiment averages."""
    failed: int | None = None
    """The index of a seat whose brain failed, and which so loses the match."""
    error: str | None = None
    """Why it failed."""


def serve(play: Callable[[Request], Answer]) -> None:
    """Answers the requests on standard input until it closes. `play` may print: those lines are the game's log.

    An exception in `play` is not caught. It ends the program, and the lab reports its traceback with the seed.
    """
    # Bytes, since the requests are UTF-8 whatever the locale is.
    for line in sys.stdin.buffer:
        if not line.strip():
            continue
        answer = play(_read(json.loads(line)))
        if not isinstance(answer, Answer):
            raise TypeError(f"the function given to `serve` must return an Answer, not {answer!r}")
        fields = {**vars(answer), "scores": list(answer.scores), "measures": dict(answer.measures)}
        # The first line break ends any line that the game has left unfinished. `float` takes NumPy's numbers.
        sys.stdout.write(f"\n{json.dumps(fields, default=float)}\n")
        sys.stdout.flush()


def _read(request: Mapping[str, Any]) -> Request:
    seats = [Seat(seat["brain"], seat.get("options", {}), seat.get("file")) for seat in request["seats"]]
    return Request(request["seed"], seats, request.get("rules", {}), request.get("files", {}))
