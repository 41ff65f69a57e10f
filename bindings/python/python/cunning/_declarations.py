"""Reads what a word takes and gives from its function's annotations, and spells that as a manifest does."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from ._values import Handle, Term

_TYPES: list[tuple[object, str]] = [
    (float, "number"),
    (int, "number"),
    (bool, "boolean"),
    (str, "string"),
    (tuple, "vector"),
    (Handle, "handle"),
    (Handle | None, "handle"),
    (object, "handle"),
]
MISSING: Any = inspect.Parameter.empty


class Word(NamedTuple):
    """One declaration, as the native module reads it."""

    json: str
    function: Callable[..., object] | None
    inputs: Sequence[str]


def word(
    role: str,
    name: str,
    parameters: list[dict[str, Any]],
    about: str,
    function: Callable[..., object] | None = None,
    inputs: Sequence[str] = (),
    **rest: object,
) -> Word:
    """With nothing said about it, the first paragraph of its function's docstring is."""
    if not about and inspect.isroutine(function):
        about = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
    return Word(
        json.dumps({"role": role, "name": name, "parameters": parameters, "about": about, **rest}), function, inputs
    )


def _choices(annotation: object) -> list[str]:
    listed = get_args(annotation) if get_origin(annotation) is Literal else annotation
    return list(listed) if isinstance(listed, list | tuple) and all(isinstance(it, str) for it in listed) else []


def type_name(name: str, annotation: object) -> str:
    if annotation is MISSING:
        raise TypeError(f"`{name}` needs a type: annotate it, or pass `parameters` or `gives`")
    if _choices(annotation):
        return "string"
    plain = tuple if get_origin(annotation) is tuple else annotation
    for known, spelling in _TYPES:
        if plain == known:
            return spelling
    raise TypeError(f"`{name}` must be a float, bool, str, tuple for a vector, or Handle, not {annotation!r}")


def typed(parameters: Mapping[str, object], owner: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "kind": type_name(f"{name}` of `{owner}", annotation), "choices": _choices(annotation)}
        for name, annotation in parameters.items()
    ]


def of_terms(names: Sequence[str], inputs: int) -> list[dict[str, Any]]:
    return [{"name": name, "kind": "in" if index < inputs else "out"} for index, name in enumerate(names)]


def input_types(function: Callable[..., object], owner: str) -> list[str]:
    """Of a query. One that is not annotated takes any term."""
    given = parameters_of(function, owner, leading=1).items()
    return ["term" if kind in (MISSING, Term, Any) else type_name(f"{name}` of `{owner}", kind) for name, kind in given]


def name_of(function: Callable[..., object]) -> str:
    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise TypeError(f"{function!r} has no name of its own, so pass `name`")
    return name


def parameters_of(function: Callable[..., object], owner: str, leading: int) -> dict[str, object]:
    """Those that a brain passes, after the agent and whatever else leads."""
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    every = [it for it in inspect.signature(function).parameters.values() if it.kind in positional]
    if len(every) < leading:
        raise TypeError(f"`{owner}` must take the agent{' and an ActionCall' if leading > 1 else ''} first")
    found = {it.name: _resolved(function, it.annotation) for it in every[leading:]}
    if int in found.values():
        raise TypeError(f"`{owner}` cannot take an int: a brain's numbers are floats, and an id is a Handle")
    return found


def result_of(function: Callable[..., object]) -> object:
    return _resolved(function, inspect.signature(function).return_annotation)


def _resolved(function: Callable[..., object], annotation: object) -> object:
    """One at a time, since the agent's own annotation may name a class that only a type checker can see."""
    if not isinstance(annotation, str):
        return annotation
    scope = getattr(inspect.unwrap(function), "__globals__", {})
    return get_type_hints(SimpleNamespace(__annotations__={"it": annotation}), scope)["it"]
