"""The floor plan, lines of sight, and routes. A place is a complex number, with y as its imaginary part."""

import heapq
import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

# A place, as brains and shapes have it.
Place = tuple[float, float, float]

ROWS = (Path(__file__).parent.parent / "museum.txt").read_text().splitlines()[::-1]
WIDTH, HEIGHT, MARKS = len(ROWS[0]), len(ROWS), "".join(ROWS)
TILES = range(len(MARKS))
MIDDLES = [complex(tile % WIDTH + 0.5, tile // WIDTH + 0.5) for tile in TILES]
IS_WALL = [mark == "#" for mark in MARKS]


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def distance(a: complex, b: complex) -> float:
    """`abs` may round otherwise than the Rust game does."""
    return math.sqrt(dot(a - b, a - b))


def place(at: complex) -> Place:
    return (at.real, at.imag, 0.0)


def from_place(place: Place) -> complex:
    return complex(place[0], place[1])


def tile_at(at: complex) -> int:
    return min(max(int(at.imag), 0), HEIGHT - 1) * WIDTH + min(max(int(at.real), 0), WIDTH - 1)


@cache
def marked(mark: str) -> tuple[complex, ...]:
    return tuple(MIDDLES[tile] for tile in TILES if MARKS[tile] == mark)


def is_clear(start: complex, end: complex) -> bool:
    samples = int(distance(start, end) * 4) + 1
    return not any(IS_WALL[tile_at(start + (end - start) * (n / samples))] for n in range(1, samples))


@cache
def neighbours(tile: int) -> list[tuple[int, int]]:
    """Each with the cost of the step. Nobody cuts a wall's corner."""

    def is_floor(right: int, up: int) -> bool:
        x, y = tile % WIDTH + right, tile // WIDTH + up
        return 0 <= x < WIDTH and 0 <= y < HEIGHT and not IS_WALL[y * WIDTH + x]

    return [
        (tile + up * WIDTH + right, 14 if right and up else 10)
        for right, up in [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
        if is_floor(right, 0) and is_floor(0, up) and is_floor(right, up)
    ]


class Routes:
    """The cheapest way from one place to each tile. `extra` is what it costs to enter each, beside the step."""

    def __init__(self, start: complex, extra: Sequence[int]) -> None:
        self.costs = {tile_at(start): 0}
        self.previous: dict[int, int] = {}
        open_tiles = [(0, tile_at(start))]
        while open_tiles:
            cost, tile = heapq.heappop(open_tiles)
            if self.costs[tile] != cost:
                continue
            for other, step in neighbours(tile):
                total = cost + step + extra[other]
                if total < self.costs.get(other, math.inf):
                    self.costs[other], self.previous[other] = total, tile
                    heapq.heappush(open_tiles, (total, other))

    def best(self, score: Callable[[int], float]) -> int:
        """The first of the tiles that can be reached and score least."""
        return min(sorted(self.costs), key=score)

    def towards(self, goal: complex) -> list[complex]:
        """The places to pass, with the next one last. It ends as near to `goal` as can be reached."""
        is_within = tile_at(goal) in self.costs
        back = [tile_at(goal) if is_within else self.best(lambda tile: distance(MIDDLES[tile], goal))]
        while self.previous.get(back[-1]) in self.previous:
            back.append(self.previous[back[-1]])
        return [MIDDLES[tile] for tile in back]
