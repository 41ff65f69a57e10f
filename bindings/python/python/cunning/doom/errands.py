"""Chooses which item to go for."""

import math

from .arms import BY_NAME, GUNS, PISTOL
from .level import Level
from .senses import TICS_A_SECOND, View

NEEDS = ("health", "armour", "protection", "arms", "prize", "anything")
RESPAWN = 30 * TICS_A_SECOND
REACH = 32
ARMOURS = {"GreenArmor": 100, "BlueArmor": 200}
# Added to every way, so that a trifle at hand does not always beat a gun a little further.
DETOUR = 400


class Errands:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._back_at = [0] * len(level.sites)

    def pass_by(self, view: View, heading_for: int | None) -> None:
        """What it has stood on is gone for a while, whether it or another took it. Guns stay."""
        for index, site in enumerate(self._level.sites):
            if abs(site.place - view.place) < REACH and (index == heading_for or site.item not in _PICKUPS):
                self._back_at[index] = view.tic + (2 * TICS_A_SECOND if site.item in _PICKUPS else RESPAWN)

    def best(self, view: View, needs: list[str]) -> dict[str, tuple[int, float]]:
        """For each need that can be met, the site that best repays the way, and the way's length."""
        lengths, nearest = self._level.lengths_from(view.place), {}
        for index, (site, length) in sorted(enumerate(zip(self._level.sites, lengths)), key=lambda entry: -entry[1][1]):
            if math.isfinite(length) and self._back_at[index] <= view.tic:
                nearest[site.item] = (index, length)
        worths = {item: _worth(item, view) for item in nearest}
        found = {}
        for need in needs:
            fitting = [item for item, worth in worths.items() if worth > 0 and _meets(item, need)]
            if fitting:
                found[need] = nearest[max(fitting, key=lambda item: worths[item] / (nearest[item][1] + DETOUR))]
        return found


_PICKUPS = {gun.pickup: gun for gun in GUNS}


def _meets(item: str, need: str) -> bool:
    is_arms = item in _PICKUPS or any(item in gun.ammo for gun in GUNS)
    if need in BY_NAME:
        return item == BY_NAME[need].pickup or item in BY_NAME[need].ammo
    return {
        "health": item == "Medikit",
        "armour": item in ARMOURS,
        "protection": not is_arms,
        "arms": is_arms,
        "prize": item in ("BlueArmor", "BFG9000"),
        "anything": True,
    }.get(need, False)


def _worth(item: str, view: View) -> float:
    """In points of health, roughly."""
    if item == "Medikit":
        return min(25, 100 - view.health) * (2 if view.health < 50 else 1)
    if item in ARMOURS:
        return (ARMOURS[item] - view.armour - 20) / 3
    best = max((gun.harm[1] for gun in view.loaded()), default=0)
    if item in _PICKUPS:
        return 0 if _PICKUPS[item] in view.ammo else 10 + 3 * max(0, _PICKUPS[item].harm[1] - best)
    fed = [gun for gun in view.ammo if item in gun.ammo and (gun is not PISTOL or best == 0)]
    size = 1.0 if item.endswith(("Box", "Pack")) else 0.3
    return max((size * gun.harm[1] * (0.5 - view.ammo[gun] / gun.most_ammo) * 2 for gun in fed), default=0)
