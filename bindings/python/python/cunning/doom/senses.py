"""All that the bot is told, and what it makes of that, as late and as roughly as a person would."""

from collections import deque
from dataclasses import dataclass
from random import Random

from .arms import GUNS, Gun

TICS_A_SECOND = 35
# All that it sees of others is this many tics old (114 ms), and it reacts to a new enemy after this many (286 ms).
LAG, REACTION = 4, 10
# The error in where it sees someone, as a share of the distance.
BLUR = 0.01
REMEMBERED = 5 * TICS_A_SECOND
# One who has been out of sight for longer than this must be noticed afresh.
GLIMPSE = 10


@dataclass(frozen=True)
class Sighting:
    """An enemy that is drawn on the screen."""

    id: int
    place: complex
    height: float
    velocity: complex


@dataclass(frozen=True)
class View:
    """The screen, the bot's own state, and the scoreboard."""

    tic: int
    is_alive: bool
    place: complex
    height: float
    velocity: complex
    heading: float
    """In degrees, anticlockwise from east."""
    pitch: float
    """In degrees, upward."""
    health: float
    armour: float
    slot: int
    ammo: dict[Gun, int]
    """For each gun that it holds."""
    frags: int
    best_rival: int
    deaths: int
    damage_dealt: float
    enemies: list[Sighting]
    corpses: list[int]
    sees_projectile: bool

    def loaded(self) -> list[Gun]:
        return [gun for gun in GUNS if self.ammo.get(gun, 0) >= gun.each_shot]


@dataclass
class Foe:
    last: Sighting
    seen_at: int
    noticed_at: int


class Recollection:
    def __init__(self, dice: Random) -> None:
        self._dice = dice
        self._coming: deque[View] = deque()
        self._foes: dict[int, Foe] = {}
        self._tic = self._latest = 0
        self.hurt_at = self.died_at = self.projectile_at = -REMEMBERED
        self._toughness = 0.0

    def take_in(self, view: View) -> None:
        self._tic = view.tic
        if not view.is_alive:
            self.died_at, self._toughness = view.tic, 0
            self._foes.clear()
            self._coming.clear()
            return
        self._coming.append(view)
        while self._coming[0].tic <= view.tic - LAG:
            self._see(self._coming.popleft())
        self._foes = {key: foe for key, foe in self._foes.items() if view.tic - foe.seen_at < REMEMBERED}

    def _see(self, past: View) -> None:
        self._latest = past.tic
        if past.health < self._toughness:
            self.hurt_at = past.tic
        self._toughness = past.health
        if past.sees_projectile:
            self.projectile_at = past.tic
        for corpse in past.corpses:
            self._foes.pop(corpse, None)
        for seen in past.enemies:
            error = complex(self._dice.gauss(), self._dice.gauss()) * BLUR * abs(seen.place - past.place)
            before = self._foes.get(seen.id)
            noticed_at = before.noticed_at if before and past.tic - before.seen_at <= GLIMPSE else past.tic + REACTION
            self._foes[seen.id] = Foe(
                Sighting(seen.id, seen.place + error, seen.height, seen.velocity), past.tic, noticed_at
            )

    def known(self) -> list[Foe]:
        return [foe for foe in self._foes.values() if foe.noticed_at <= self._tic]

    def visible(self) -> list[Foe]:
        return [foe for foe in self.known() if foe.seen_at == self._latest]

    def forget(self, foe: Foe) -> None:
        del self._foes[foe.last.id]
