"""Sight, hearing, awareness, memory and reaction time for the characters of a game, in 2D or 3D."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from ._native import Profile, Senses
from ._values import Handle, Vector

__all__ = [
    "Cone",
    "Contact",
    "HearingExplanation",
    "LastKnown",
    "Noise",
    "Profile",
    "Senses",
    "SightExplanation",
    "Target",
    "Visibility",
]

Visibility: TypeAlias = Literal[
    "seen", "reacting", "noticing", "blocked", "hidden", "outOfView", "outOfRange", "absent"
]


class Cone(NamedTuple):
    """One field of view: a wedge in 2D, and a round cone in 3D."""

    range: float
    """How far it reaches, in the game's units."""
    degrees: float
    """Its whole width, from 0 to 360, which is all round."""
    notice: float = 0.0
    """Seconds for which a target in plain view must stay in it to be noticed."""
    through_walls: bool = False
    """Whether it needs no line of sight."""


class Target(NamedTuple):
    """Someone to look for, as they truly are."""

    id: int
    """The game's own number for them, which brains get as a handle."""
    place: Sequence[float] | NDArray[Any]
    """The point that must be in view, as two numbers or three."""
    heading: Sequence[float] | NDArray[Any] = (0.0, 0.0, 0.0)
    """The way that they face or move."""
    exposure: float = 1.0
    """From 0 to 1: how well lit and exposed they are. At a half they take twice as long to notice."""


class LastKnown(NamedTuple):
    """Someone, as they were when last sensed, `age` seconds ago."""

    place: Vector
    heading: Vector
    age: float
    sense: Literal["sight", "hearing", "report"]


class Contact(NamedTuple):
    """What one character has made of one target."""

    id: Handle
    visibility: Visibility
    """Whether it sees them now, or why not."""
    awareness: float
    """From 0 to 1. At 1 a target in view is noticed."""
    glimpse: Vector | None
    """Where it last glimpsed or heard them, while it has any awareness of them."""
    last_known: LastKnown | None
    """The last sighting, sound or report that it has reacted to and still remembers."""


class Noise(NamedTuple):
    """A sound that was heard, `age` seconds ago."""

    place: Vector
    loudness: float
    age: float


class SightExplanation(NamedTuple):
    """Whether a target is seen, or why not. It prints as its sentence."""

    target: Handle
    visibility: Visibility
    seconds: float | None
    """For how long that has been so. `None` for a target of which the character has no record."""
    last_known: LastKnown | None
    """What the character remembers of a target that it does not see."""
    sentence: str

    def __str__(self) -> str:
        return self.sentence


class HearingExplanation(NamedTuple):
    """Whether the last sound, `age` seconds ago, was heard, or why not. It prints as its sentence."""

    place: Vector
    audibility: Literal["heard", "reacting", "masked", "tooFar"]
    age: float
    distance: float | None
    """From the ear, for one that was too far."""
    reach: float | None
    """How far such a one carried."""
    sentence: str

    def __str__(self) -> str:
        return self.sentence
