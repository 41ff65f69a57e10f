"""What a brain can read and do, and what the studio draws."""

from dataclasses import dataclass

from cunning import ActionCall, Phase, Progress, Shape, Vector, Vocabulary
from world import COINS_TO_WIN, CORNER, GUARD, THIEF, World

# In seconds.
FRAME = 0.02
# In metres a second.
WALK, RUN = 3.0, 3.5


@dataclass
class Me:
    """What each word is given: whose brain is asking, and its world."""

    who: int
    world: World


words = Vocabulary[Me]()


@words.fact
def position(me: Me) -> Vector:
    """Where I am. The studio draws me there."""
    return me.world.places[me.who]


@words.fact
def foeDistance(me: Me) -> float:
    """Metres to the other."""
    return me.world.gap()


@words.fact
def coin(me: Me) -> Vector:
    """Where the next coin lies."""
    return me.world.coin()


@words.fact
def hideout(me: Me) -> Vector:
    """The corner that is farthest from the guard."""
    return me.world.hideout()


@words.running_action
def walkTo(me: Me, call: ActionCall, place: Vector) -> Progress:
    """Succeeds on arrival."""
    has_arrived = call.phase != Phase.CANCEL and me.world.move_towards(me.who, place, WALK * FRAME)
    return Progress.SUCCEEDED if has_arrived else Progress.RUNNING


@words.running_action
def chase(me: Me, call: ActionCall) -> Progress:
    """Runs after the thief until it is cancelled."""
    if call.phase != Phase.CANCEL:
        me.world.move_towards(me.who, me.world.places[THIEF], RUN * FRAME)
    return Progress.RUNNING


def shapes(world: World) -> list[Shape]:
    width, depth, _ = CORNER
    return [
        Shape.path([(0, 0), (width, 0), (width, depth), (0, depth), (0, 0)]),
        Shape.point(world.coin(), 0.2, colour=0xF2C14E),
        Shape.label((width / 2, -0.6), f"{world.coins} of {COINS_TO_WIN} coins"),
        Shape.point(world.places[THIEF], 0.35, colour=0x4EA5F2, agent=THIEF),
        Shape.point(world.places[GUARD], 0.35, colour=0xF2664E, agent=GUARD),
    ]
