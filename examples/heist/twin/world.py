"""The rules of one night. The thief wins if he takes every jewel and reaches an exit; a guard's touch ends that."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cunning.senses import Cone, Profile, Senses, Target

from museum import Place, distance, dot, from_place, is_clear, marked, place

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


def is_in_sight(start: Place, end: Place) -> bool:
    """The line-of-sight test that the senses are given."""
    return is_clear(from_place(start), from_place(end))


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
    walk: int = 0
    """The id of the action that set him on that route. A tree starts its next walk before it cancels the last."""
    is_running: bool = False
    senses: Senses = field(default_factory=Senses)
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
    def guards_profile(self) -> Profile:
        """He needs no time to react here, since his chart has a doubt that depends on his skill and on the alarm."""
        sight, degrees = self.guards_sight, min(self.rules["guard.angle"], 360)
        cones = [Cone(sight, degrees), Cone(min(ELBOW_ROOM, sight), 360)]
        return Profile(cones, hearing=self.rules["guard.hearing"], reaction=0, memory=math.inf)

    @property
    def thiefs_profile(self) -> Profile:
        cones = [Cone(self.rules["thief.sight"], 360), Cone(self.rules["thief.hearing"], 360, through_walls=True)]
        return Profile(cones, reaction=0, memory=math.inf)

    @property
    def guards(self) -> dict[int, Person]:
        return {who: person for who, person in enumerate(self.people) if person.role == "guard"}

    def save(self) -> "World":
        return copy.deepcopy(self)

    def load(self, saved: "World") -> None:
        vars(self).update(vars(saved.save()))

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
        for role, foes, profile in ("guard", "thief", self.guards_profile), ("thief", "guard", self.thiefs_profile):
            people = [(who, it, place(it.at), place(it.facing)) for who, it in enumerate(self.people)]
            targets = [Target(who, at, facing) for who, foe, at, facing in people if foe.role == foes]
            for _, person, at, facing in people:
                if person.role == role:
                    person.senses.look(profile, STEP, at, facing, targets, is_in_sight)

    def _make_noise(self, is_a_case: bool) -> None:
        """The captain's panel tells him of a broken case, wherever that is."""
        at = self.people[THIEF].at
        self.noise = (at, self.time)
        for who, person in enumerate(self.people):
            hears = person.role == "guard" and person.senses.hear(self.guards_profile, place(person.at), place(at))
            if hears or (is_a_case and person.role == "captain"):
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
