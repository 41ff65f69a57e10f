from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
# A brain's text, or a `Path` to its file.
_Source: TypeAlias = str | PathLike[str]
# A number, a boolean, a string, a vector, or a handle, which is an id or `None`.
_Value: TypeAlias = float | bool | str | tuple[float, float, float] | None
# For each action or event, its parameters: `float`, `bool`, `str`, `tuple` for a vector, or `object` for a handle.
_Declared: TypeAlias = dict[str, dict[str, type]]
# A number, an atom, a list, or a tuple of a name and its arguments. A string that stands alone is parsed.
_Term: TypeAlias = float | str | list[Any] | tuple[Any, ...]
# An action's name, and then its arguments.
_Call: TypeAlias = tuple[Any, ...]
# A `question` and its `options`, as `cunning why --json` prints them.
_Decision: TypeAlias = dict[str, Any]
_Floats: TypeAlias = NDArray[np.float32]
_Flags: TypeAlias = NDArray[np.bool_]
_Told: TypeAlias = tuple[_Floats, _Flags, _Flags, _Floats, _Floats]

class Error(Exception):
    """Bad input, with its file and line if it has them."""

def games() -> list[dict[str, Any]]:
    """Each game's name, seats, brains and measures."""

@final
class Chart:
    """A statechart. `facts` gives each fact's first value, and so its type."""

    def __new__(
        cls,
        source: _Source,
        *,
        facts: dict[str, Any] | None = None,
        actions: _Declared | None = None,
        events: _Declared | None = None,
    ) -> Chart: ...
    def start(self, seed: int = 1, *, facts: dict[str, Any] | None = None, explains: bool = False) -> ChartAgent:
        """A new agent. The actions of its first states come with its first step."""

@final
class ChartAgent:
    def advance(self, seconds: float, /, **facts: _Value) -> list[_Call]:
        """Takes in the facts that have changed, lets time pass, and returns the actions."""
    def send(self, event: str, data: dict[str, Any] | None = None, /, **facts: _Value) -> list[_Call]: ...
    @property
    def states(self) -> list[str]:
        """The active states that have none inside them."""
    def variable(self, name: str) -> _Value: ...
    def decisions(self) -> list[_Decision]:
        """Takes those made since the last call, if it explains."""

@final
class Weights:
    """A file of weighted lotteries."""

    def __new__(cls, source: _Source, *, facts: dict[str, Any] | None = None) -> Weights: ...
    def start(self, seed: int = 1, *, level: float = 0.0, explains: bool = False) -> Chooser: ...

@final
class Chooser:
    def choose(self, lottery: str, /, **facts: _Value) -> str | None:
        """Draws an option, or keeps to the one that it is committed to. `None` if all are blocked."""
    def tell(self, event: str) -> None:
        """Ends the commitments that last until this event."""
    def decisions(self) -> list[_Decision]: ...

@final
class Plans:
    """An AgentSpeak program. Percepts and actions are signatures, such as `shoot(Who)`."""

    def __new__(cls, source: _Source, *, percepts: Sequence[str] = ..., actions: Sequence[str] = ...) -> Plans: ...
    def start(self, seed: int = 1, *, name: str = "me", explains: bool = False) -> PlansAgent: ...

@final
class PlansAgent:
    def perceive(self, percepts: Sequence[_Term]) -> None:
        """Replaces all that it perceives."""
    def adopt(self, goal: _Term) -> None: ...
    def think(self, seconds: float, budget: int = 1000) -> list[_Call]:
        """Lets time pass, reasons for at most `budget` steps, and returns the actions."""
    @property
    def beliefs(self) -> list[_Term]: ...
    def decisions(self) -> list[_Decision]: ...

@final
class Recall:
    @property
    def id(self) -> int: ...
    @property
    def distance(self) -> float: ...
    @property
    def solution(self) -> str: ...

@final
class CaseBase:
    """Each feature is `(least, most, weight)`, and each case a situation and a solution."""

    def __new__(
        cls,
        features: dict[str, tuple[float, float, float]],
        cases: Sequence[tuple[Sequence[float], str]],
        *,
        seed: int = 1,
        window: int | None = None,
        markers: Literal["optimistic", "classic", "printed"] = "optimistic",
    ) -> CaseBase: ...
    def retrieve(self, situation: Sequence[float] | NDArray[Any]) -> Recall | None:
        """The nearest of the `window` best-marked cases."""
    def revise(self, recall: Recall, reward: float) -> None: ...
    def retain(self, situation: Sequence[float] | NDArray[Any], solution: str, reward: float) -> int | None:
        """Adds a case, and returns its id unless there is no room for it."""
    def explain(self, recall: Recall) -> _Decision: ...
    def to_csv(self) -> str: ...
    def load_csv(self, source: _Source) -> None:
        """Replaces the cases and their markers."""
    def __len__(self) -> int: ...

@final
class Ticket:
    """A request that is waiting."""

@final
class Centres:
    """Tuple centres that can reach one another."""

    def __new__(cls, seed: int = 1, *, explains: bool = False) -> Centres: ...
    def install(self, centre: str, laws: _Source = ...) -> None:
        """Makes a centre, or gives one new reactions."""
    def request(self, agent: str, centre: str, primitive: _Term) -> _Term | Ticket | None:
        """The tuple, a ticket if it must wait, or `None` if a probe fails."""
    def claim(self, ticket: Ticket) -> _Term | Ticket | None: ...
    def advance(self, seconds: float) -> None: ...
    def tuples(self, centre: str) -> list[_Term]: ...
    def decisions(self) -> list[_Decision]: ...

# The rest is the package's own.

@final
class Episodes:
    def __new__(
        cls,
        game: str,
        brains: Sequence[str | None],
        set: Sequence[str],
        folder: _Path | None,
        rewards_score: bool,
        record: _Path | None,
        threads: int,
    ) -> Episodes: ...
    @property
    def seats(self) -> list[tuple[str, int, list[int]]]: ...
    def reset(self, seeds: Sequence[int]) -> _Told: ...
    def step(self, actions: NDArray[np.int64], restarts: bool) -> _Told: ...
    def outcome(self) -> dict[str, Any]: ...
    def close(self) -> None: ...

@final
class Tactician:
    def __new__(cls, brain: str, seed: int, memory: bytes | None) -> Tactician: ...
    def think(self, seconds: float, frags: int, damage: float, facts: dict[str, float]) -> list[_Call]: ...
    def memory(self) -> bytes | None: ...

def tournament(
    game: str,
    brains: Sequence[str],
    guests: tuple[Sequence[str], Callable[[str, str, int], Callable[[_Floats, list[_Flags]], list[int]]]],
    seeds: tuple[int, int | None],
    files: tuple[Sequence[str], _Path | None],
    results: _Path,
) -> dict[str, Any]: ...
def experiment(
    file: _Path, results: _Path, page: _Path, play: Callable[[bytes], bytes], at_once: int
) -> tuple[str, str, int, list[str], bool]: ...
def play_batch(batch: bytes) -> bytes: ...
