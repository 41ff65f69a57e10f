"""The values that pass between a game and its brains."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias


class Handle(int):
    """The game's own id for an entity. It is an `int` that a brain does not take for a number."""

    __slots__ = ()


Vector: TypeAlias = tuple[float, float, float]
# What an expression can hold. `None` is the handle `null`.
Value: TypeAlias = float | bool | str | Vector | Handle | None
# A value, a list, or a tuple of a name and its arguments. A string is an atom, but one that stands alone is parsed.
Term: TypeAlias = Value | list[Any] | tuple[Any, ...]


class Phase(Enum):
    """Why the function of a running action is called."""

    START = auto()
    CONTINUE = auto()
    CANCEL = auto()


class Progress(Enum):
    """How a running action stands. At its end a chart gets `NAME.done` or `NAME.failed`; a plan goes on or fails."""

    RUNNING = auto()
    SUCCEEDED = auto()
    FAILED = auto()


class ActionCall(NamedTuple):
    """One call of a running action's function. The id is the same from its start to its end, and is the agent's own."""

    id: int
    phase: Phase


class RunningAction(NamedTuple):
    """An action that has started and not ended."""

    id: int
    name: str
    arguments: tuple[Value, ...]


@dataclass(frozen=True)
class LotteryTicket:
    """One entry in a draw. Several can share an option of the file, such as one `foe` for each target."""

    option: str
    """The file's option that weighs it."""
    name: str
    """What is returned if it wins."""
    facts: dict[str, Any] = field(default_factory=dict)
    """These take the place of the game's facts while it is weighed."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much each of an agent's brains may do. They count steps and not time, so that a run repeats."""

    steps_a_turn: int = 1000
    """The reasoning of one step, after which an agent that is not done goes on at its next."""
    endless: int | None = None
    """The work that one event or query may lead to before it counts as endless. `None` leaves it to the engine."""
    memory: int | None = None
    """Roughly the bytes of beliefs or tuples that it may hold. `None` leaves it to the engine."""
