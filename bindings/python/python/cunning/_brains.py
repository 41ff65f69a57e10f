"""One brain with no runtime: facts are passed in when they change, and actions come back as tuples."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Generic, TypeAlias, TypeVar, final

from ._declarations import Word, of_terms, type_name, typed, word
from ._native import CompiledBrain, Error, Runner, split_signature
from ._reports import ReloadReport
from ._values import Handle, Term, Value

# A brain's text, or a `Path` to its file.
_Source: TypeAlias = str | PathLike[str]
# For each action or event, its parameters: `float`, `bool`, `str`, `tuple` for a vector, or `object` for a handle.
_Declared: TypeAlias = dict[str, dict[str, type]]
# An action's name, and then its arguments.
_Call: TypeAlias = tuple[Any, ...]
# The steps after which one query counts as endless, whatever the budget of a thought.
_ENDLESS_QUERY = 4_000_000


class _Brain:
    def __init__(
        self, name: str, source: _Source, words: list[Word], facts: dict[str, Any] | None, strictness: str = "lenient"
    ) -> None:
        words = [
            word("fact", fact, [], "", gives=_type_of(fact, first)) for fact, first in (facts or {}).items()
        ] + words
        self._compiled = CompiledBrain(name, source, [it.json for it in words], strictness, facts)


def _type_of(fact: str, first: object) -> str:
    kind = next((kind for kind in (bool, str, tuple, Handle) if isinstance(first, kind)), float)
    return type_name(fact, Handle if first is None else kind)


B = TypeVar("B", bound=_Brain)


class _Agent(Generic[B]):
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def decisions(self) -> list[dict[str, Any]]:
        """Takes those made since the last call, if it explains. Each is as `cunning why --json` prints it."""
        return self._runner.decisions()

    def reload(self, edited: B) -> ReloadReport:
        """Takes up another version of its brain, and keeps what still fits. One that is stopped starts afresh."""
        return self._runner.reload(edited._compiled)

    def save(self) -> bytes:
        """Its whole state, with the facts that it was last given."""
        return self._runner.save()

    def restore(self, saved: bytes, handles: Mapping[int, int | None] | None = None) -> ReloadReport:
        """Goes on from a save: exactly, or as after a reload if its brain has been edited since.

        `handles` gives the new handle for each that has changed, or `None` for an entity that is gone.
        """
        return self._runner.restore(saved, handles)


@final
class Chart(_Brain):
    """A statechart. `facts` gives each fact's first value, and so its type."""

    def __init__(
        self,
        source: _Source,
        *,
        facts: dict[str, Any] | None = None,
        actions: _Declared | None = None,
        events: _Declared | None = None,
    ) -> None:
        words = [
            word(role, name, typed(parameters, name), "")
            for role, declared in (("action", actions), ("event", events))
            for name, parameters in (declared or {}).items()
        ]
        super().__init__("chart.scxml", source, words, facts)

    def start(self, seed: int = 1, *, facts: dict[str, Any] | None = None, explains: bool = False) -> "ChartAgent":
        """A new agent. The actions of its first states come with its first step."""
        return ChartAgent(self._compiled.start(seed, explains, facts=facts))


@final
class ChartAgent(_Agent[Chart]):
    def advance(self, seconds: float, /, **facts: Value) -> list[_Call]:
        """Takes in the facts that have changed, lets time pass, and returns the actions."""
        return self._runner.step(seconds, facts)

    def send(self, event: str, data: dict[str, Any] | None = None, /, **facts: Value) -> list[_Call]:
        """Takes in the facts that have changed and then the event, and returns the actions."""
        return self._runner.send(event, data, facts)

    @property
    def states(self) -> list[str]:
        """The active states that have none inside them."""
        return self._runner.states()

    def variable(self, name: str) -> Value:
        return self._runner.variable(name)


@final
class Weights(_Brain):
    """A file of weighted lotteries."""

    def __init__(self, source: _Source, *, facts: dict[str, Any] | None = None) -> None:
        super().__init__("weights.toml", source, [], facts)

    def start(self, seed: int = 1, *, level: float = 0.0, explains: bool = False) -> "Chooser":
        return Chooser(self._compiled.start(seed, explains, parameters={"level": float(level)}))


@final
class Chooser(_Agent[Weights]):
    def choose(self, lottery: str, /, **facts: Value) -> str | None:
        """Draws an option, or keeps to the one that it is committed to. `None` if all are blocked."""
        return self._runner.choose(lottery, facts)

    def advance(self, seconds: float) -> None:
        """Lets game time pass, by which its cooldowns run."""
        self._runner.step(seconds, None)

    def tell(self, event: str) -> None:
        """Ends the commitments that last until this event."""
        self._runner.send(event, None, None)


@final
class Plans(_Brain):
    """An AgentSpeak program. Percepts and actions are signatures, such as `shoot(Who)`."""

    def __init__(self, source: _Source, *, percepts: Sequence[str] = (), actions: Sequence[str] = ()) -> None:
        words = []
        for role, signatures in (("percept", percepts), ("deed", actions)):
            if isinstance(signatures, str):
                raise TypeError(f"`{signatures}` must be in a list")
            for signature in signatures:
                name, names = split_signature(signature)
                if "." in name:
                    raise Error(f"`{signature}` must be a literal with no dot, such as `shoot(Who)`")
                words.append(word(role, name, of_terms(names, len(names) if role == "deed" else 0), ""))
        super().__init__("plans.asl", source, words, None, "closed")

    def start(self, seed: int = 1, *, name: str = "me", explains: bool = False) -> "PlansAgent":
        return PlansAgent(self._compiled.start(seed, explains, name=name))


@final
class PlansAgent(_Agent[Plans]):
    def perceive(self, percepts: Sequence[Term]) -> None:
        """Replaces all that it perceives."""
        self._runner.perceive(percepts)

    def adopt(self, goal: Term) -> None:
        self._runner.adopt(goal)

    def think(self, seconds: float, budget: int = 1000) -> list[_Call]:
        """Lets time pass, reasons for at most `budget` steps, and returns the actions.

        `Error` means that it passed a limit, and is stopped until its next `reload`.
        """
        self._runner.set_limits(budget, _ENDLESS_QUERY)
        return self._runner.step(seconds, None)

    @property
    def beliefs(self) -> list[Any]:
        return self._runner.beliefs()
