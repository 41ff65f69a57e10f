"""Doom's weapons, and which of the deathmatch's each stands for."""

from typing import NamedTuple


class Gun(NamedTuple):
    slot: int
    pickup: str
    names: tuple[str, ...]
    """In the deathmatch's vocabulary."""
    ammo: tuple[str, ...]
    most_ammo: int
    each_shot: int
    speed: float
    """Of its shots, in units a tic; 0 for those that hit at once."""
    harm: tuple[float, float, float]
    """Roughly, a second, against a moving enemy at each of RANGES."""


RANGES = (100.0, 400.0, 1000.0)
CELLS = ("Cell", "CellPack")
PISTOL = Gun(2, "Pistol", ("assault_rifle",), ("Clip", "ClipBox"), 200, 1, 0, (25, 18, 8))
GUNS = (
    PISTOL,
    Gun(3, "SuperShotgun", ("flak_cannon",), ("Shell", "ShellBox"), 50, 2, 0, (150, 45, 10)),
    Gun(4, "Chaingun", ("minigun",), ("Clip", "ClipBox"), 200, 1, 0, (85, 55, 22)),
    Gun(5, "RocketLauncher", ("rocket_launcher",), ("RocketAmmo", "RocketBox"), 50, 1, 20, (0, 50, 10)),
    Gun(6, "PlasmaRifle", ("shock_rifle", "link_gun"), CELLS, 300, 1, 25, (220, 90, 18)),
    Gun(7, "BFG9000", ("lightning_gun",), CELLS, 300, 40, 25, (120, 70, 12)),
)
BY_NAME = {name: gun for gun in GUNS for name in gun.names}
