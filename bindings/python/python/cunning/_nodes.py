"""What passes between a game and its own nodes of a behaviour tree."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from ._values import Phase, Value


class NodeStatus(Enum):
    """What a node answers to a tick. A child that has just been halted is `IDLE`."""

    IDLE = auto()
    RUNNING = auto()
    SUCCESS = auto()
    FAILURE = auto()
    SKIPPED = auto()


class TickChild(NamedTuple):
    """Has the tree tick the child at this place, from 0, and then call the node again."""

    child: int


class HaltChild(NamedTuple):
    """Has the tree halt the child at this place, and then call the node again."""

    child: int


NodeOrder: TypeAlias = TickChild | HaltChild | NodeStatus


@dataclass
class NodeCall:
    """One call of the function of a leaf, a decorator or a control."""

    id: int
    phase: Phase
    """It starts when it was not running. A leaf is cancelled when it is halted, and then has no ports."""
    label: str
    """Its `name` in the tree, or else its kind."""
    now: float
    """The game's seconds since the tree started."""
    children: int
    child: int | None
    """The child that it has just ticked or halted. It is `None` at the start of a tick."""
    answer: NodeStatus | None
    """What that child answered."""
    memory: list[float]
    """Four numbers of a control's or a decorator's own, to change. They are saved with the agent."""
    ports: dict[str, Any]
    """The value of each input that has one."""
    outputs: dict[str, Value] = field(default_factory=dict)
    """What is put here is written to the entries of those ports."""
