"""What brain files may use of a game, with the Python functions behind it."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeAlias, TypeVar

from ._declarations import (
    MISSING,
    Word,
    input_types,
    name_of,
    of_terms,
    parameters_of,
    result_of,
    type_name,
    typed,
    word,
)
from ._native import Senses, split_node_signature, split_signature
from ._nodes import NodeCall, NodeOrder
from ._values import ActionCall, Handle, Progress

A = TypeVar("A")
P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., object])
# The type of each parameter by its name, as an annotation would give it. A list of strings allows only those.
_Parameters: TypeAlias = Mapping[str, object]
_Node: TypeAlias = Callable[[A, NodeCall], R]


class Vocabulary(Generic[A]):
    """The words of every engine. Each function is given the agent, an `A`, and then the brain's arguments.

    A word takes its name, its types and its description from its function, so most methods serve as decorators.
    Their keywords override those. A word replaces an earlier one of the same name and kind. A runtime copies the
    words that there are when it is given them.

    `strictness` is for a belief, a lottery or a tuple that neither the file nor the game declares. That is a warning
    if it is "lenient", and an error if it is "closed". With "misspellings" it is an error if it is near a known name.
    """

    def __init__(self, strictness: Literal["lenient", "misspellings", "closed"] = "misspellings") -> None:
        self.strictness = strictness
        self._words: list[Word] = []
        self._namer: Callable[[A, Handle], str] | None = None
        self._senses: Callable[[A], Senses | None] | None = None

    def copy(self) -> "Vocabulary[A]":
        """One with the same words, to which a kind of brain can add its own."""
        copied = Vocabulary[A](self.strictness)
        copied._words, copied._namer, copied._senses = list(self._words), self._namer, self._senses
        return copied

    def fact(
        self, read: Callable[[A], R], /, *, name: str = "", gives: object = MISSING, about: str = ""
    ) -> Callable[[A], R]:
        """A value that is read by name. Plans believe it as `name(Value)`, and cases can have it as a feature."""
        name = name or name_of(read)
        kind = type_name(name, result_of(read) if gives is MISSING else gives)
        self._words.append(word("fact", name, [], about, read, gives=kind))
        return read

    def feature(
        self, least: float, most: float, weight: float = 1.0, *, name: str = "", about: str = ""
    ) -> Callable[[Callable[[A], float]], Callable[[A], float]]:
        """A fact with its usual range, and the weight of a difference of 1 in the distance between two cases."""

        def declare(read: Callable[[A], float]) -> Callable[[A], float]:
            scale = {"least": least, "most": most, "weight": weight}
            self._words.append(word("fact", name or name_of(read), [], about, read, gives="number", scale=scale))
            return read

        return declare

    def function(
        self,
        call: Callable[Concatenate[A, P], R],
        /,
        *,
        name: str = "",
        parameters: _Parameters | None = None,
        gives: object = MISSING,
        about: str = "",
    ) -> Callable[Concatenate[A, P], R]:
        """Plans call it as `host.name(…, Result)`. Explanations call it again, so it must have no effect."""
        name = name or name_of(call)
        kind = type_name(name, result_of(call) if gives is MISSING else gives)
        self._declare_call("function", call, name, parameters, about, leading=1, gives=kind)
        return call

    def action(
        self,
        act: Callable[Concatenate[A, P], R],
        /,
        *,
        name: str = "",
        parameters: _Parameters | None = None,
        about: str = "",
    ) -> Callable[Concatenate[A, P], R]:
        """Something that a brain can do at once. What it returns is ignored."""
        self._declare_call("action", act, name or name_of(act), parameters, about, leading=1)
        return act

    def running_action(
        self,
        run: Callable[Concatenate[A, ActionCall, P], Progress],
        /,
        *,
        name: str = "",
        parameters: _Parameters | None = None,
        about: str = "",
    ) -> Callable[Concatenate[A, ActionCall, P], Progress]:
        """Something that takes time or can fail.

        It is called when it starts, at each later step until it has ended, and once if it is cancelled, when what it
        returns is ignored.
        """
        self._declare_call("action", run, name or name_of(run), parameters, about, leading=2, runs=True)
        return run

    def leaf(self, signature: str, *, about: str = "") -> Callable[[_Node[A, Progress]], _Node[A, Progress]]:
        """An action for trees alone, whose ports may have defaults and be written to.

        A signature is such as `FindCover(within: number = 10, out place: vector)`. It is called as a running action is.
        """
        return self._declare_node("leaf", signature, about)

    def decorator(self, signature: str, *, about: str = "") -> Callable[[_Node[A, NodeOrder]], _Node[A, NodeOrder]]:
        """A tree's node with one child. It is called as a control is."""
        return self._declare_node("decorator", signature, about)

    def control(self, signature: str, *, about: str = "") -> Callable[[_Node[A, NodeOrder]], _Node[A, NodeOrder]]:
        """A tree's node with children.

        It is called when it is ticked, and again after each child that it ticks or halts, until it gives a status.
        """
        return self._declare_node("control", signature, about)

    def term_action(self, signature: str, *, about: str = "") -> Callable[[F], F]:
        """An action of plans alone, such as `say(What)`, that takes any terms. It fails if it returns `False`."""
        name, names = split_signature(signature)

        def declare(act: F) -> F:
            self._words.append(word("deed", name, of_terms(names, len(names)), about, act))
            return act

        return declare

    def query(self, signature: str, *, about: str = "") -> Callable[[F], F]:
        """A question with any number of answers, such as `near(Radius, Who)`, which plans call as `host.near(…)`.

        Its function takes the inputs, which come first. It returns or yields each answer: the value of the one output,
        or a tuple if there are several. With no output, it returns whether it holds.
        """
        name, names = split_signature(signature)

        def declare(answers: F) -> F:
            inputs = input_types(answers, name)
            if len(inputs) > len(names):
                raise TypeError(f"`{signature}` has fewer arguments than its function")
            self._words.append(word("query", name, of_terms(names, len(inputs)), about, answers, inputs))
            return answers

        return declare

    def percept(self, signature: str, *, about: str = "") -> Callable[[Callable[[A], R]], Callable[[A], R]]:
        """A belief such as `sees(Who, Distance)`, which plans read at each step. It answers as a query does."""
        name, names = split_signature(signature)

        def declare(read: Callable[[A], R]) -> Callable[[A], R]:
            self._words.append(word("percept", name, of_terms(names, 0), about, read))
            return read

        return declare

    def senses(self, find: Callable[[A], Senses | None], /) -> Callable[[A], Senses | None]:
        """Declares `seesFoe`, `foe`, `awareness`, `sees(Who, Place)` and the rest, which read an agent's senses.

        An agent for which `find` gives `None` knows of nothing. A word of your own replaces one of these.
        """
        self._senses = find
        return find

    def event(self, name: str, data: _Parameters | None = None, *, about: str = "") -> None:
        """An event that the game or an agent sends. Once one is declared, waiting for any other is an error."""
        self._words.append(word("event", name, typed(data or {}, name), about))

    def belief(self, signature: str, *, about: str = "") -> None:
        """A belief that another agent tells, or that the game passes to `perceive`."""
        self._declare_literal("percept", signature, about)

    def goal(self, signature: str, *, about: str = "") -> None:
        """A goal that the game or another agent gives, such as `guard(Place)`."""
        self._declare_literal("goal", signature, about)

    def tuple(self, signature: str, *, about: str = "") -> None:
        """A tuple that the game or an agent writes to a centre, or reads from one."""
        self._declare_literal("tuple", signature, about)

    def choice(self, name: str, options: Sequence[str] = (), *, about: str = "") -> None:
        """A lottery or a base of cases that the game asks, with the options that it knows. With none, any will do."""
        self._words.append(word("choice", name, typed({"option": options or str}, name), about))

    def naming(self, name: Callable[[A, Handle], str], /) -> Callable[[A, Handle], str]:
        """Says how explanations name a handle. Without it they show an agent's name, or else the number."""
        self._namer = name
        return name

    def _declare_call(
        self,
        role: str,
        function: Callable[..., object],
        name: str,
        parameters: _Parameters | None,
        about: str,
        leading: int,
        **rest: Any,
    ) -> None:
        parameters = parameters_of(function, name, leading) if parameters is None else parameters
        self._words.append(word(role, name, typed(parameters, name), about, function, **rest))

    def _declare_node(self, role: str, signature: str, about: str) -> Callable[[F], F]:
        name, ports = split_node_signature(signature)

        def declare(function: F) -> F:
            self._words.append(word(role, name, json.loads(ports), about, function, runs=role == "leaf"))
            return function

        return declare

    def _declare_literal(self, role: str, signature: str, about: str) -> None:
        name, names = split_signature(signature)
        self._words.append(word(role, name, of_terms(names, 0), about))
