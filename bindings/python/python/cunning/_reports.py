"""What a runtime has to say. The native module fills these fields by position."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ._values import Handle, Term


@dataclass(frozen=True)
class Problem:
    """An error or a warning. It prints with the line at fault."""

    message: str
    file: str | None
    line: int | None
    column: int | None
    help: str | None
    is_warning: bool
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class ReloadReport:
    """What became of the agents' state. Each item, such as `("state", "Flee")`, has its number of agents."""

    kept: dict[tuple[str, str], int]
    restarted: dict[tuple[str, str], int]
    dropped: dict[tuple[str, str], int]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Reply:
    """What became of a request to a tuple centre."""

    who: str
    call: str
    """The request as Prolog spells it, with any match filled in."""
    status: Literal["done", "failed", "waiting"]
    result: Term
    """Once it is done, the tuple that it read, took or added, or the list of them."""


class Activity(NamedTuple):
    """How a step ended, for all the brains together."""

    is_busy: bool
    """Whether any has work in hand, or mail to read."""
    next_alarm: float | None
    """The seconds until one has work again by itself, if any can tell."""
    steps: int
    """The steps of reasoning that they took."""


@dataclass(frozen=True)
class Report:
    """Something that an agent has said, or that became of a file. It prints as a line for a log."""

    agent: Handle | None
    """`None` for a file."""
    about: str
    """The agent's name, or the file's."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Printed(Report):
    """A line from `.print`."""

    text: str


@dataclass(frozen=True)
class Logged(Report):
    """A line from `<log>`, with where that is written."""

    text: str
    file: str
    line: int


@dataclass(frozen=True)
class ProblemFound(Report):
    """A warning, or an error after which everything goes on, such as an edit that does not compile."""

    problem: Problem


@dataclass(frozen=True)
class Refused(Report):
    """An input made no sense, and changed nothing."""

    problem: Problem


@dataclass(frozen=True)
class Faulted(Report):
    """One of the agent's brains is stopped until its next reload."""

    problem: Problem


@dataclass(frozen=True)
class Reloaded(Report):
    """An edit from a folder or from the studio was taken up."""

    report: ReloadReport


@dataclass(frozen=True)
class Served(Report):
    """A request that was waiting is done."""

    reply: Reply


@dataclass(frozen=True)
class Decided(Report):
    """A decision of an agent that explains: a `question` and its `options`, as `cunning why --json` prints them."""

    decision: dict[str, Any]


@dataclass(frozen=True)
class Entered(Report):
    """What an agent that explains began with no choice of its own: its `kind`, `id`, `name` and `source`."""

    element: dict[str, Any]
