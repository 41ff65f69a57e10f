"""The rules of the game."""

import math
import random
from dataclasses import dataclass, field

Place = tuple[float, float, float]

# In metres.
CORNER: Place = (20, 12, 0)
REACH = 0.5
COINS_TO_WIN = 3

# Each is also a seat's place in `cunning.toml`, and an agent's handle.
THIEF, GUARD = 0, 1


@dataclass
class World:
    seed: int
    places: list[Place] = field(default_factory=lambda: [(0, 0, 0), CORNER])
    coins: int = 0

    def coin(self) -> Place:
        """Where the next one lies."""
        dice = random.Random(self.seed * 100 + self.coins)
        return (dice.uniform(0, CORNER[0]), dice.uniform(0, CORNER[1]), 0)

    def hideout(self) -> Place:
        """The corner that is farthest from the guard."""
        x, y, _ = self.places[GUARD]
        return (CORNER[0] if x < CORNER[0] / 2 else 0, CORNER[1] if y < CORNER[1] / 2 else 0, 0)

    def gap(self) -> float:
        return math.dist(self.places[THIEF], self.places[GUARD])

    def move_towards(self, who: int, goal: Place, metres: float) -> bool:
        """Moves someone by at most so many metres, and says whether he has arrived."""
        (x, y, _), left = self.places[who], math.dist(self.places[who], goal)
        share = metres / left if left > metres else 1
        self.places[who] = (x + (goal[0] - x) * share, y + (goal[1] - y) * share, 0)
        return left <= metres

    def settle(self) -> int | None:
        """Ends a frame, and gives the winner if there is one."""
        if math.dist(self.places[THIEF], self.coin()) < REACH:
            self.coins += 1
        if self.gap() < REACH:
            return GUARD
        return THIEF if self.coins >= COINS_TO_WIN else None
