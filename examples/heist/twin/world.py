"""The rules of one night. The thief wins if he takes every jewel and reaches an exit; a guard's touch ends that."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from museum import distance, dot, is_clear, marked

STEP = 1 / 30
THIEF = 0
ESCAPED = "the thief escapes"
# Each has a name, a role and a mark in the floor plan. An index into this is the agent's handle.
CAST = [
    ("thief", "thief", "T"),
    ("ada", "guard", "a"),
    ("bob", "guard", "b"),
    ("cy", "guard", "c"),
    ("dot", "guard", "d"),
    ("radio", "radio", "R"),
    ("captain", "captain", "C"),
]
# The most that anyone turns in a step.
TURN = complex(40 / 41, 9 / 41)
# A guard notices someone who is this near, even behind him.
ELBOW_ROOM = 1.2
# Steps between the noises of running feet.
FOOTFALL = 20


class Sighting(NamedTuple):
    """Someone of the other side, as he was when last seen or heard."""

    at: complex
    facing: complex
    time: float


class Noise(NamedTuple):
    hearer: int
    at: complex


class Bark(NamedTuple):
    speaker: int


class Milestone(NamedTuple):
    text: str


@dataclass
class Person:
    name: str
    role: str
    waypoints: tuple[complex, ...]
    at: complex
    facing: complex = -1j
    gaze: complex = -1j
    """The direction that he is turning to."""
    route: list[complex] = field(default_factory=list)
    """The places that he has yet to pass, with the next one last."""
    is_running: bool = False
    foes: dict[int, Sighting] = field(default_factory=dict)
    mood: str = ""
    speech: tuple[str, float] | None = None
    """What he said last, and when."""

    def look_at(self, place: complex) -> None:
        if 1e-6 < (metres := distance(place, self.at)) < math.inf:
            self.gaze = (place - self.at) * (1 / metres)

    def advance(self, metres: float) -> None:
        """Goes so many metres along his route, and turns a little."""
        while self.route:
            self.look_at(self.route[-1])
            left = distance(self.at, self.route[-1])
            if left > metres:
                self.at += self.gaze * metres
                break
            self.at, metres = self.route.pop(), metres - left
        if dot(self.facing, self.gaze) >= TURN.real:
            self.facing = self.gaze
        else:
            side = -1 if dot(self.facing * 1j, self.gaze) < 0 else 1
            self.facing = self.facing * TURN.real + self.facing * 1j * (TURN.imag * side)


class World:
    """`rules` has the numbers of `rules.toml`, by their dotted keys."""

    def __init__(self, rules: Mapping[str, float]) -> None:
        self.rules = rules
        self.steps = 0
        self.people = [Person(name, role, marked(mark), marked(mark)[-1]) for name, role, mark in CAST]
        self.jewels = list(marked("*"))
        self.cracked = 0.0
        self.alarm_until = 0.0
        self.alarms = 0
        self.noise: tuple[complex, float] | None = None
        self.outcome: str | None = None
        self.is_done = False
        """The night stands still for a step after its outcome, in which that is drawn."""
        self.news: list[Noise | Bark | Milestone] = []

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def is_alarm_on(self) -> bool:
        return self.time < self.alarm_until

    @property
    def guards_sight(self) -> float:
        return self.rules["alarm.sight" if self.is_alarm_on else "guard.sight"]

    @property
    def guards(self) -> dict[int, Person]:
        return {who: person for who, person in enumerate(self.people) if person.role == "guard"}

    def save(self) -> "World":
        return copy.deepcopy(self)

    def load(self, saved: "World") -> None:
        vars(self).update(vars(saved.save()))

    def is_in_view(self, eye: complex, facing: complex, place: complex) -> bool:
        """Whether a guard who stands at `eye` would see someone at `place`."""
        metres = distance(eye, place)
        if metres > self.guards_sight:
            return False
        is_ahead = dot(facing, place - eye) >= metres * math.cos(math.radians(self.rules["guard.angle"]) / 2)
        return (is_ahead or metres < ELBOW_ROOM) and is_clear(eye, place)

    def advance(self) -> list[Noise | Bark | Milestone]:
        """Plays one step, and returns what has happened since the last."""
        if self.outcome:
            self.is_done = True
            return []
        self.steps += 1
        for person in self.people:
            side, gait = "thief" if person.role == "thief" else "guard", "run" if person.is_running else "walk"
            person.advance(STEP * self.rules[f"{side}.{gait}"])
        self._look()
        thief = self.people[THIEF]
        if thief.is_running and thief.route and self.steps % FOOTFALL == 0:
            self._make_noise(is_a_case=False)
        self._crack()
        self.outcome = self._judge()
        if self.outcome:
            self.news.append(Milestone(self.outcome))
        news, self.news = self.news, []
        return news

    def _look(self) -> None:
        thief = self.people[THIEF]
        for who, guard in self.guards.items():
            if self.is_in_view(guard.at, guard.facing, thief.at):
                guard.foes[THIEF] = Sighting(thief.at, thief.facing, self.time)
            metres = distance(thief.at, guard.at)
            is_seen = metres <= self.rules["thief.sight"] and is_clear(guard.at, thief.at)
            if is_seen or metres <= self.rules["thief.hearing"]:
                thief.foes[who] = Sighting(guard.at, guard.facing, self.time)

    def _make_noise(self, is_a_case: bool) -> None:
        """The captain's panel tells him of a broken case, wherever that is."""
        at = self.people[THIEF].at
        self.noise = (at, self.time)
        for who, person in enumerate(self.people):
            is_near = person.role == "guard" and distance(person.at, at) <= self.rules["guard.hearing"]
            if is_near or (is_a_case and person.role == "captain"):
                self.news.append(Noise(who, at))

    def _crack(self) -> None:
        cases = [jewel for jewel in self.jewels if distance(jewel, self.people[THIEF].at) < 0.5]
        self.cracked = self.cracked + STEP if cases else 0.0
        if cases and self.cracked >= self.rules["thief.cracking"]:
            self.jewels.remove(cases[0])
            self._make_noise(is_a_case=True)
            self.news.append(Milestone("a jewel is stolen"))

    def _judge(self) -> str | None:
        thief = self.people[THIEF].at
        if not self.jewels and any(distance(way_out, thief) < 0.5 for way_out in marked("E")):
            return ESCAPED
        for guard in self.guards.values():
            if distance(guard.at, thief) <= self.rules["guard.reach"]:
                return f"{guard.name} catches the thief"
        return "dawn breaks with the thief inside" if self.time >= self.rules["night.seconds"] else None
