"""The game has no window, so these layers are all its graphics."""

import cmath
import math
from collections.abc import Callable, Iterator
from functools import partial

from cunning import Shape

from museum import HEIGHT, IS_WALL, WIDTH, marked, place, tile_at
from world import STEP, THIEF, World

AMBER, RED, GREEN, BLUE, PINK, GREY = 0xFFD166, 0xFF5A5A, 0x6FDC9A, 0x6CC7FF, 0xFF8AE2, 0x8D83A3
COLOURS = {"thief": GREEN, "guard": AMBER, "captain": BLUE, "radio": BLUE}
# A guard's sight is drawn as this many thin cones, so that walls cast shadows in it.
RAYS = 24


def square(at: complex, half: float, colour: int) -> Shape:
    return Shape.box(place(at - half * (1 + 1j)), place(at + half * (1 + 1j)), colour=colour)


def indoors(at: complex) -> complex:
    """The studio widens its view to take in whatever is drawn."""
    return complex(min(max(at.real, 0), WIDTH), min(max(at.imag, 0), HEIGHT))


def sight(world: World) -> Iterator[Shape]:
    angle = math.radians(world.rules["guard.angle"])
    along = [tenths / 10 for tenths in range(1, math.ceil(world.guards_sight * 10))]
    for who, guard in world.guards.items():
        colour = RED if guard.senses.sees(THIEF) else AMBER
        for ray in range(RAYS):
            towards = guard.facing * cmath.rect(1, (ray + 0.5) * angle / RAYS - angle / 2)
            reach = next((it for it in along if IS_WALL[tile_at(guard.at + towards * it)]), world.guards_sight)
            yield Shape.cone(place(guard.at), place(towards), angle / RAYS, reach, colour=colour, agent=who)


def walls(world: World) -> Iterator[Shape]:
    yield Shape.grid((0, 0), (WIDTH, HEIGHT), WIDTH, IS_WALL)
    for way_out in marked("E"):
        yield square(way_out, 0.5, GREEN)
        yield Shape.label(place(way_out + 1j), "exit", colour=GREEN)


def routes(world: World) -> Iterator[Shape]:
    for who, person in enumerate(world.people):
        if person.route:
            colour = GREY if person.role == "guard" and not person.is_running else COLOURS[person.role]
            yield Shape.path(map(place, [*person.route, person.at]), colour=colour, agent=who)


def loot(world: World) -> Iterator[Shape]:
    yield from (square(case, 0.42, GREY) for case in marked("*"))
    yield from (Shape.point(place(jewel), 0.25, colour=PINK) for jewel in world.jewels)


def people(world: World) -> Iterator[Shape]:
    for who, person in enumerate(world.people):
        yield Shape.point(place(person.at), 0.38, colour=COLOURS[person.role], agent=who)
    thief = world.people[THIEF]
    for carried in range(len(marked("*")) - len(world.jewels)):
        yield Shape.point(place(thief.at + thief.facing * complex(-0.55, (carried - 1) * 0.3)), 0.14, colour=PINK)
    if world.noise and (age := world.time - world.noise[1]) < 0.4:
        radius = world.rules["guard.hearing"] * (age + STEP) / 0.4
        ring = [indoors(world.noise[0] + cmath.rect(radius, step * math.tau / 32)) for step in range(33)]
        yield Shape.path(map(place, ring), colour=GREY)


def words(world: World) -> Iterator[Shape]:
    for who, person in enumerate(world.people):
        if person.speech and world.time - person.speech[1] < 2:
            yield Shape.label(place(person.at + 1.1j), person.speech[0], agent=who)
    if 0 < world.cracked < world.rules["thief.cracking"]:
        share = world.cracked / world.rules["thief.cracking"]
        yield Shape.label(place(world.people[THIEF].at + 1.1j), f"{share:.0%}", colour=PINK)
    if world.outcome:
        yield Shape.label((WIDTH / 2, HEIGHT - 0.5), world.outcome.upper(), colour=AMBER)
    elif world.is_alarm_on:
        yield Shape.label((WIDTH / 2, HEIGHT - 0.5), "ALARM", colour=RED)


def layers(world: World) -> dict[str, Callable[[], Iterator[Shape]]]:
    """The lowest first."""
    return {layer.__name__: partial(layer, world) for layer in (sight, walls, routes, loot, people, words)}
