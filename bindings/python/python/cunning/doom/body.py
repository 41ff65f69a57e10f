"""Answers the deathmatch's words from a view of Doom, and carries out the brain's orders there."""

import cmath
import math
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .._native import Tactician
from .arms import BY_NAME, PISTOL, RANGES, Gun
from .errands import NEEDS, Errands
from .level import PLAYER_RADIUS, Level, Site
from .senses import TICS_A_SECOND, Foe, Recollection, View

TICS_A_STEP = 2
THINK_EVERY = 8
FAR = 10_000.0
# What `fragsNeeded` counts down from, as in the deathmatch. A match here has no limit.
FRAG_LIMIT = 25
# Degrees a tic (420 a second), and the share of the gap to its aim that it closes in each.
FASTEST_TURN, AIM_RATE = 12.0, 0.22
# The hand's error in degrees, drawn anew this often.
WOBBLE, WOBBLE_TICS = 1.0, 14
ROCKET_BLAST = 160


class Controls(NamedTuple):
    forward: int = 0
    left: int = 0
    runs: bool = True
    turn: float = 0
    """Degrees a tic, anticlockwise."""
    tilt: float = 0
    fires: bool = False
    slot: int | None = None


@dataclass
class Order:
    goal: str = "roam"
    """`roam`, `fetch`, `flee` or `engage`."""
    need: str = ""
    range: float = 0
    target: str | None = None
    weapon: str | None = None
    pace: float = 1

    def take(self, action: str, argument: Any = None) -> None:
        """With no hearing and no second fire, `alert` and `lobFrom` have nothing to do."""
        match action:
            case "roam" | "investigate":
                self.goal = "roam"
            case "flee":
                self.goal = action
            case "fetch":
                self.goal, self.need = action, argument
            case "engage":
                self.goal, self.range = action, argument
            case "pace":
                self.pace = argument
            case "shoot" | "holdFire":
                self.target = argument
            case "wield" | "keepWeapon":
                self.weapon = argument


def _gap(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _bearing(way: complex) -> float:
    return math.degrees(cmath.phase(way))


class Body:
    def __init__(self, level: Level, brain: Tactician, seed: int, length: int) -> None:
        self._level, self._brain, self._length, self._dice = level, brain, length, Random(seed)
        self._memory, self._errands = Recollection(self._dice), Errands(level)
        self._order = Order()
        self._site: int | None = None
        self._haunt = 0
        self._thinks_at = self._wobbles_at = self._strafes_until = self._dodges_until = 0
        self._wobble, self._strafe, self._dodge = 0.0, 1, 0j
        self._stood: tuple[int, complex] = (0, 0j)

    def act(self, view: View) -> Controls:
        self._memory.take_in(view)
        if view.tic >= self._thinks_at or not view.is_alive:
            self._think(view)
        if not view.is_alive:
            return Controls()
        self._errands.pass_by(view, self._site)
        foe = self._target(view)
        way = self._unstuck(view, self._way(view, foe))
        turn, tilt, fires = self._aim(view, foe, way)
        # The eight ways that four keys give.
        own = way / cmath.rect(1, math.radians(view.heading + turn)) / (abs(way) or 1)
        forward, left = (int(math.copysign(1, part)) if abs(part) > 0.38 else 0 for part in (own.real, own.imag))
        return Controls(
            forward, left, self._order.pace > 0.7 or foe is not None, turn, tilt, fires, self._slot(view, foe)
        )

    def _think(self, view: View) -> None:
        self._thinks_at = view.tic + THINK_EVERY
        found = self._errands.best(view, [*NEEDS, *BY_NAME])
        facts = self._facts(view) | {f"wayTo:{need}": found.get(need, (0, FAR))[1] for need in (*NEEDS, *BY_NAME)}
        self._order = Order()
        for action in self._brain.think(view.tic / TICS_A_SECOND, view.frags, view.damage_dealt, facts):
            self._order.take(*action)
        self._site = found[self._order.need][0] if self._order.goal == "fetch" and self._order.need in found else None

    def _facts(self, view: View) -> dict[str, float]:
        memory, loaded = self._memory, view.loaded()
        shares = {gun.slot: min(1, ammo / gun.most_ammo) for gun, ammo in view.ammo.items()}
        facts: dict[str, float] = {
            "alive": view.is_alive,
            "health": view.health,
            "armour": view.armour,
            "weapons": len(view.ammo),
            "armed": any(gun is not PISTOL for gun in loaded),
            "ammo": shares.get(view.slot, 0),
            "allAmmo": sum(shares.values()) / max(1, len(shares)),
            "fragsNeeded": FRAG_LIMIT - view.frags,
            "lead": view.frags - view.best_rival,
            "deaths": view.deaths,
            "secondsLeft": (self._length - view.tic) / TICS_A_SECOND,
            "diedRecently": view.tic - memory.died_at < 5 * TICS_A_SECOND,
            "underFire": view.tic - memory.hurt_at < 2 * TICS_A_SECOND,
            "enemyVisible": bool(memory.visible()),
            "enemiesVisible": len(memory.visible()),
            "enemyKnown": bool(memory.known()),
            "enemyDistance": min((abs(foe.last.place - view.place) for foe in memory.known()), default=FAR),
            "seesProjectile": view.tic - memory.projectile_at < TICS_A_SECOND / 2,
            # Doom does not tell these: its enemies have no names, and its sound is only audio.
            **dict.fromkeys(["invulnerable", "enemiesInvulnerable", "doubleDamage", "leaderVisible"], 0),
            "noiseDistance": FAR,
        }
        for name, gun in BY_NAME.items():
            facts[f"holds:{name}"], facts[f"wields:{name}"] = gun in loaded, gun.slot == view.slot
        return facts

    def _target(self, view: View) -> Foe | None:
        """Enemies cannot be told apart, so any choice but the furthest falls on the nearest."""
        choose = max if self._order.target == "furthest" else min
        return choose(
            self._memory.visible() or self._memory.known(),
            key=lambda foe: abs(foe.last.place - view.place),
            default=None,
        )

    def _way(self, view: View, foe: Foe | None) -> complex:
        order, level = self._order, self._level
        if foe and order.goal == "engage" and foe in self._memory.visible():
            return self._circle(view, foe.last.place - view.place)
        if foe and order.goal == "engage":
            if abs(foe.last.place - view.place) < 64:
                self._memory.forget(foe)
            return self._follow(view, foe.last.place)
        if self._site is not None:
            return self._follow(view, level.sites[self._site])
        is_bad = foe and order.goal == "flee" and self._nearer(view, foe, self._haunt)
        if (
            is_bad
            or abs(level.sites[self._haunt].place - view.place) < 96
            or math.isinf(level.lengths_from(view.place)[self._haunt])
        ):
            haunts = self._dice.sample(range(len(level.sites)), min(8, len(level.sites)))
            self._haunt = next(
                (haunt for haunt in haunts if not (foe and is_bad and self._nearer(view, foe, haunt))), haunts[0]
            )
        return self._follow(view, level.sites[self._haunt])

    def _nearer(self, view: View, foe: Foe, site: int) -> bool:
        return self._level.lengths_from(foe.last.place)[site] < self._level.lengths_from(view.place)[site]

    def _follow(self, view: View, goal: Site | complex) -> complex:
        ahead = list(islice(self._level.way(view.place, goal), 10))
        if len(ahead) < 2:
            return (goal.place if isinstance(goal, Site) else goal) - view.place
        aim = next((place for place in ahead[:1:-2] if self._level.is_clear(view.place, place)), ahead[1])
        # Leaning against its own slide keeps it off the corners.
        return (aim - view.place) / (abs(aim - view.place) or 1) * 24 - view.velocity

    def _circle(self, view: View, to_foe: complex) -> complex:
        toward = to_foe / (abs(to_foe) or 1)
        closing = toward * max(-1, min(1.5, (abs(to_foe) - self._order.range) / 150))
        if view.tic >= self._strafes_until or not self._level.is_clear(
            view.place, view.place + toward * 64j * self._strafe
        ):
            self._strafe, self._strafes_until = -self._strafe, view.tic + self._dice.randrange(20, 50)
        return closing + toward * 1j * self._strafe

    def _unstuck(self, view: View, way: complex) -> complex:
        since, place = self._stood
        if abs(view.place - place) > 2 * PLAYER_RADIUS:
            self._stood = (view.tic, view.place)
        elif view.tic - since > TICS_A_SECOND:
            self._stood, self._dodges_until = (view.tic, view.place), view.tic + 10
            self._dodge = cmath.rect(1, self._dice.uniform(0, math.tau))
        return self._dodge if view.tic < self._dodges_until else way

    def _aim(self, view: View, foe: Foe | None, way: complex) -> tuple[float, float, bool]:
        def limited(degrees: float) -> float:
            return max(-FASTEST_TURN, min(FASTEST_TURN, degrees))

        if not foe or not self._order.target:
            # Hit by someone whom it cannot see, it looks round.
            is_startled = not foe and view.tic - self._memory.hurt_at < 24
            gap = 180.0 if is_startled else _gap(_bearing(way + view.velocity) - view.heading)
            return limited(gap * AIM_RATE), limited(-view.pitch * AIM_RATE), False
        if view.tic >= self._wobbles_at:
            self._wobble, self._wobbles_at = self._dice.gauss() * WOBBLE, view.tic + WOBBLE_TICS
        gun = next((gun for gun in view.ammo if gun.slot == view.slot), PISTOL)
        distance, age = abs(foe.last.place - view.place), min(view.tic - foe.seen_at, 12)
        flight = min(distance / gun.speed, 14) if gun.speed else 0
        to_foe = foe.last.place + foe.last.velocity * (age + flight) - view.place
        gap = _gap(_bearing(to_foe) + self._wobble - view.heading)
        pursuit = _gap(_bearing(to_foe + foe.last.velocity - view.velocity) - _bearing(to_foe))
        rise = math.degrees(math.atan2(foe.last.height - view.height, max(distance, 64)))
        is_on = abs(gap) < math.degrees(math.atan2(2 * PLAYER_RADIUS, distance)) + 2
        is_safe = (
            gun.pickup != "RocketLauncher"
            or self._level.is_clear(view.place, view.place + to_foe / (abs(to_foe) or 1) * 64)
            and distance > ROCKET_BLAST
        )
        return (
            limited(pursuit + gap * AIM_RATE),
            limited((rise - view.pitch) * AIM_RATE),
            is_on and is_safe and foe in self._memory.visible(),
        )

    def _slot(self, view: View, foe: Foe | None) -> int | None:
        loaded, wish = view.loaded(), self._order.weapon
        distance = abs(foe.last.place - view.place) if foe else RANGES[1]

        def merit(gun: Gun) -> float:
            taste = {"ammo": 0.5 + view.ammo[gun] / gun.most_ammo, "accuracy": 1 if gun.speed else 2}.get(wish or "", 1)
            # Changing takes most of a second, so the gun in hand must be clearly worse.
            return float(np.interp(distance, RANGES, gun.harm)) * taste * (1.8 if foe and gun.slot == view.slot else 1)

        if not loaded or wish is None and any(gun.slot == view.slot for gun in loaded):
            return None
        best = BY_NAME[wish] if wish in BY_NAME and BY_NAME[wish] in loaded else max(loaded, key=merit)
        return None if best.slot == view.slot else best.slot
