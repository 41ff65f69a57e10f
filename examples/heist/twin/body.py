"""What one person can know and do. It never gives a foe's true place, but only what was seen or heard of him."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from cunning.senses import Profile

from museum import IS_WALL, MIDDLES, TILES, Place, Routes, distance, from_place, is_clear, marked, place, tile_at
from world import STEP, Bark, Milestone, Person, World, is_in_sight

# Seconds for which the thief steers clear of where a guard was.
MEMORY = 3.0


def landmarks(kind: str) -> tuple[complex, ...]:
    return marked({"door": "+", "exit": "E"}.get(kind, ""))


def nook(near: Place, which: float) -> Place:
    """A place a short walk from `near`. `which` is from 0 to 1."""
    costs = Routes(from_place(near), [0] * len(TILES)).costs
    nooks = sorted(tile for tile, cost in costs.items() if 30 <= cost <= 60)
    index = max(0, int(which * len(nooks)))
    return place(MIDDLES[nooks[index]]) if index < len(nooks) else near


class Sighting(NamedTuple):
    """Someone of the other side, as he was when last seen or heard."""

    at: complex
    facing: complex

    def has_in_view(self, profile: Profile, at: complex) -> bool:
        return profile.has_in_view(place(self.at), place(self.facing), place(at), is_in_sight)


@dataclass
class Body:
    world: World
    who: int

    @property
    def person(self) -> Person:
        return self.world.people[self.who]

    def is_watched(self) -> bool:
        return any(foe.has_in_view(self.world.guards_profile, self.person.at) for foe in self._foes_within(0))

    def waypoint(self, number: float) -> complex:
        return self.person.waypoints[int(number) % len(self.person.waypoints)]

    def prize(self, number: float) -> complex:
        """One of the jewels that are left, or else the safest exit."""
        if jewels := self.world.jewels:
            return jewels[int(number) % len(jewels)]
        costs = self._routes().costs
        return min(marked("E"), key=lambda way_out: costs.get(tile_at(way_out), math.inf))

    def cover(self) -> complex:
        """A place that is safe to reach, far from the foes that he knows of, and out of their sight."""
        routes, foes = self._routes(), self._foes_within(MEMORY)

        def score(tile: int) -> float:
            total = float(routes.costs[tile])
            for foe in foes:
                nearness = max(12 - distance(foe.at, MIDDLES[tile]), 0)
                total += nearness * (30 if nearness > 0 and is_clear(foe.at, MIDDLES[tile]) else 18)
            return total

        return MIDDLES[routes.best(score)]

    def set_out(self, walk: int, to: complex, gait: str) -> None:
        self.person.walk = walk
        self.person.route, self.person.is_running = self._routes().towards(to), gait == "run"

    def bark(self, mood: str) -> None:
        breath = 6.0 if self.person.mood == mood else 1.5
        if self.person.speech is None or self.world.time - self.person.speech[1] > breath:
            self.person.mood = mood
            self.world.news.append(Bark(self.who))

    def say(self, line: str | None) -> None:
        self.person.speech = None if line is None else (line, self.world.time)

    def raise_alarm(self) -> None:
        if not self.world.is_alarm_on:
            self.world.alarms += 1
            self.world.news.append(Milestone("the alarm goes off"))
        self.world.alarm_until = self.world.time + self.world.rules["alarm.seconds"]

    def _routes(self) -> Routes:
        return Routes(self.person.at, self._danger() if self.person.role == "thief" else self._crowding())

    def _crowding(self) -> list[int]:
        """Guards who run take different ways, and so close in from several sides."""
        crowding = [0] * len(TILES)
        for other in self.world.guards.values():
            for at in other.route if other.is_running and other is not self.person else []:
                crowding[tile_at(at)] += 12
        return crowding

    def _danger(self) -> list[int]:
        danger, guard = [0] * len(TILES), self.world.guards_profile
        for foe in self._foes_within(MEMORY):
            for tile, at in enumerate(MIDDLES):
                if IS_WALL[tile]:
                    continue
                nearness = 3 - distance(foe.at, at)
                if nearness > 0 and is_clear(foe.at, at):
                    danger[tile] += int(nearness * 100)
                if foe.has_in_view(guard, at):
                    danger[tile] += 60
        return danger

    def _foes_within(self, seconds: float) -> list[Sighting]:
        known = [contact.last_known for contact in self.person.senses.contacts if contact.last_known]
        times = [(self.world.steps - round(last.age / STEP)) * STEP for last in known]
        return [
            Sighting(from_place(last.place), from_place(last.heading))
            for last, time in zip(known, times, strict=True)
            if self.world.time - time <= seconds
        ]
