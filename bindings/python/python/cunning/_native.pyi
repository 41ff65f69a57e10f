from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar, final, overload

import numpy as np
from numpy.typing import NDArray

from ._reports import Activity, Problem, ReloadReport, Reply, Report
from ._values import Handle, Limits, LotteryTicket, RunningAction, Term, Value, Vector
from ._vocabulary import Vocabulary
from .senses import Cone, Contact, HearingExplanation, Noise, SightExplanation, Target

_Path: TypeAlias = str | PathLike[str]
# A brain's text, or a `Path` to its file.
_Source: TypeAlias = str | PathLike[str]
# A number, an atom, a list, or a tuple of a name and its arguments. A string that stands alone is parsed.
_Term: TypeAlias = float | str | list[Any] | tuple[Any, ...]
# An action's name, and then its arguments.
_Call: TypeAlias = tuple[Any, ...]
# A `question` and its `options`, as `cunning why --json` prints them.
_Decision: TypeAlias = dict[str, Any]
_Floats: TypeAlias = NDArray[np.float32]
_Flags: TypeAlias = NDArray[np.bool_]
_Told: TypeAlias = tuple[_Floats, _Flags, _Flags, _Floats, _Floats, NDArray[np.int64]]
_Facts: TypeAlias = dict[str, Any] | None
# Two or three numbers, in the game's own units.
_Place: TypeAlias = Sequence[float] | NDArray[Any]
# `0xRRGGBB`, or red, green and blue from 0 to 255. `None` leaves it to the studio.
_Colour: TypeAlias = int | tuple[int, int, int] | None
# Whether there is a line of sight from the first place to the second.
_SightTest: TypeAlias = Callable[[Vector, Vector], object]
_A = TypeVar("_A")
_Saved = TypeVar("_Saved")
_A_co = TypeVar("_A_co", covariant=True)

class _Entities(Protocol[_A_co]):
    def __getitem__(self, handle: int, /) -> _A_co: ...

class Error(Exception):
    """Bad input, with its file and line if it has them."""

def games() -> list[dict[str, Any]]:
    """Each game's name, seats, brains and measures."""

@final
class Runtime(Generic[_A]):
    """Hosts the brains of a game, of any engine. The same seed, files and calls give the same run.

    An agent is known by its handle, which is the game's own id for it. A word's function is given `entities[handle]`,
    or with no `entities` the handle. If one raises, the call goes on to its end and then raises that exception.
    No function may use the runtime that is calling it.
    """

    @overload
    def __new__(cls, words: Vocabulary[Handle], entities: None = None, *, seed: int = 1) -> Runtime[Handle]: ...
    @overload
    def __new__(cls, words: Vocabulary[_A], entities: _Entities[_A], *, seed: int = 1) -> Runtime[_A]: ...
    def add_kind(self, name: str, files: Sequence[str], words: Vocabulary[_A]) -> None:
        """Gives other words to the files that are loaded from now on and fit a pattern, such as `captain*.asl`."""
    def load_folder(self, path: _Path) -> None:
        """Loads every brain in a folder and below it, each under its name there. After an error, none is loaded."""
    def load_all(self, files: Mapping[str, _Source]) -> None:
        """Loads every brain among these files, as if they were a folder's. They may name one another."""
    def load(self, name: str, source: _Source, *, joined_with: dict[str, _Source] | None = None) -> None:
        """Loads one brain under a file's name, whose extension says which engine reads it.

        `joined_with` has further files by name: plans then make one agent, and reactions make centres that can link.
        The files that a brain includes or runs are given there too, or loaded before it.
        """
    def reload(self, name: str, source: _Source) -> ReloadReport:
        """Takes up another version of a file. Agents keep what still fits, and those that were stopped start afresh.

        A file with a mistake raises `Error`, and changes nothing.
        """
    def reload_folders(self) -> None:
        """Takes up the files of the loaded folders that are new or have changed. The next step reports on each."""
    def spawn(
        self,
        agent: int,
        name: str,
        /,
        *brains: str,
        parameters: dict[str, Any] | None = None,
        seed: int | None = None,
        limits: Limits | None = None,
    ) -> None:
        """Adds an agent, whose brains start at its first turn. No two share a handle or a name.

        Others send it mail by its name, which with the runtime's seed decides its chances unless it has a `seed`.
        `parameters` are its own values for a chart's variables, a fact that plans state, a lottery's `level` and the
        like. Wrap an id among them in `Handle`.
        """
    def despawn(self, agent: int) -> bool:
        """Cancels its running actions, so its entity must still exist, and takes it out. False if there was none."""
    def step(self, seconds: float) -> list[Report]:
        """Gives each agent its turn, in the order spawned, and returns all that was said since a step last returned."""
    def catch_up(self) -> list[Report]:
        """Starts the agents that are new, and has all take what they have been told, with no time passing."""
    @property
    def activity(self) -> Activity:
        """How the last step ended."""
    def tell(self, agent: int, event: str, /, **data: Value) -> None:
        """Sends an event, for the next step. Each brain that can take it does, and it is an error if none can."""
    def perceive(self, agent: int, percepts: Sequence[Term]) -> None:
        """Replaces the percepts that the game passes in, from the next step."""
    def adopt(self, agent: int, goal: Term) -> None:
        """Gives it a goal, for the next step."""
    def mail(self, agent: int, sender: str, force: str, literal: Term) -> None:
        """Sends it a message as AgentSpeak's `.send` does, with a force such as `tell` or `achieve`."""
    def choose(
        self, agent: int, choice: str, tickets: Sequence[LotteryTicket] | None = None, /, **facts: Value
    ) -> str | None:
        """Asks its lottery, or its cases, for an option now. `None` if all are blocked.

        A lottery draws among `tickets`, if there are any. `facts` take the place of the game's for this one question.
        """
    def reward(self, agent: int, reward: float) -> None:
        """Says how the case in use turned out. An agent keeps to a case until it is told this."""
    def request(self, centre: int, who: str, primitive: Term) -> Reply:
        """Makes a request such as `in(token)` of an agent's tuple centre. One that waits is reported as `Served`."""
    def withdraw(self, centre: int, who: str) -> None:
        """Withdraws the requests of this asker that are waiting."""
    def finish(self, agent: int, action: int, succeeded: bool = True) -> bool:
        """Ends a running action, by its id, without waiting to be asked. False if the agent no longer wants it."""
    def explain(self, agent: int, explains: bool = True) -> None:
        """Whether the steps report its decisions, with their reasons. That changes none of them."""
    @property
    def agents(self) -> list[Handle]:
        """In the order spawned."""
    def brains(self, agent: int) -> list[BrainState]:
        """A copy of each of its brains as it is now, and none if there is no such agent."""
    def doing(self, agent: int) -> str | None:
        """A few words on what its first brain is about, such as its states or its goals."""
    def faults(self) -> dict[int, list[Problem]]:
        """What has stopped each agent that has a brain stopped."""
    def keep_senses(self, find: Callable[[Handle], Senses | None]) -> None:
        """Says how to find an agent's senses. The studio then explains them, and `save` and `restore` take them too."""
    def save(self) -> bytes:
        """Every agent, with its brains, its senses, its running actions and its unread mail. It holds no files."""
    def restore(self, saved: bytes, handles: Mapping[int, int | None] | None = None) -> ReloadReport:
        """Replaces every agent with those of a save. Where a file has been edited since, that is as after a reload.

        `handles` gives the new handle for each that has changed. `None` makes it `null`, and leaves out its agent.
        After an `Error` the agents are as they were.
        """
    def manifest(self) -> str:
        """Its kinds and their words as JSON, for `cunning check --host` and the other commands."""
    def attach_studio(self, game: str, port: int = 0) -> int:
        """Lets `cunning studio --attach PORT` show and rewind every brain, and send edits.

        It begins to `record`, if that has not been asked for. It returns the port; 0 takes any.
        """
    def record(
        self,
        game: str,
        *,
        always: Sequence[str] = (),
        memory: int | None = None,
        most_brains: int | None = None,
        on_fault: _Path | None = None,
    ) -> None:
        """Records all that each brain is told from now on, so that it can be run again with no game.

        The facts in `always` are recorded even if no brain reads them. Past `memory` bytes, 64 MiB by default, the
        oldest are forgotten. At most `most_brains` are recorded at once, 10,000 by default. When a fault stops a brain,
        the recording is written into the folder `on_fault`.
        """
    @property
    def is_recording(self) -> bool:
        """Whether `record` or `attach_studio` has taken effect."""
    def recording(self) -> bytes | None:
        """What `write_recording` would write, or `None` if nothing is being recorded."""
    def write_recording(self, path: _Path) -> None:
        """Writes a file for `cunning replay` and `cunning why`. Its name should end in `.recording`."""
    def draw(self, layer: str, shapes: Callable[[], Iterable[Shape]]) -> None:
        """Has the studio draw these shapes from the next step on, in place of those of the same layer.

        Layers are painted in the order in which they were first drawn. `shapes` is called at once, but only while the
        runtime records. It may use the runtime.
        """
    def is_paused(self) -> bool:
        """Whether the studio wants the game to skip this frame, its `step` included.

        A game that asks before each frame can be paused and stepped, and stops at breakpoints.
        """
    def offer_saves(self, save: Callable[[], _Saved], load: Callable[[_Saved], object]) -> None:
        """Lets the studio fork the game. `is_paused` calls `save` twice a second, and `load` to go back.

        One save may be loaded many times, so both must copy. A save should not refer to the runtime, or neither is freed.
        """
    def mark(self, text: str) -> None:
        """Marks something that happened on the studio's timeline."""

@final
class Profile:
    """How keen a sort of character is. `hearing` is the distance at which it hears a sound of loudness 1.

    The rest are in seconds: `reaction` to know of what it has noticed or heard, `reaction_again` on seeing someone whom
    it remembers, `fade` for full awareness to go, `memory` for a last known place, and `noise_memory` for a noise.
    """

    def __new__(
        cls,
        cones: Sequence[Cone],
        *,
        hearing: float | None = None,
        reaction: float | None = None,
        reaction_again: float | None = None,
        fade: float | None = None,
        memory: float | None = None,
        noise_memory: float | None = None,
    ) -> Profile: ...
    def has_in_view(self, eye: _Place, facing: _Place, place: _Place, is_clear: _SightTest) -> bool:
        """Whether a place is in view from an eye, with no regard to time."""
    def __deepcopy__(self, _memo: object) -> Profile: ...

@final
class Senses:
    """What one character has seen and heard. `saved` is what `save` gave; it can also be copied and pickled."""

    def __new__(cls, saved: bytes | None = None) -> Senses: ...
    def look(
        self,
        profile: Profile,
        seconds: float,
        eye: _Place,
        facing: _Place,
        targets: Iterable[Target],
        is_clear: _SightTest,
    ) -> None:
        """Lets the game time since the last look pass, and looks for these targets. An exception changes nothing."""
    def hear(
        self, profile: Profile, ear: _Place, place: _Place, *, loudness: float = 1.0, source: int | None = None
    ) -> bool:
        """Gives it a sound, and says whether that was heard. `source` is the target whom it gives away."""
    def learn(self, target: Target, age: float = 0.0) -> None:
        """Tells it where a target was so many seconds ago. It knows that at once, unless it knows better."""
    def forget(self, target: int) -> None: ...
    def forget_noise(self) -> None: ...
    def sees(self, target: int) -> bool: ...
    @property
    def contacts(self) -> list[Contact]:
        """Each target that it last looked for, is aware of or remembers, in the order of their ids."""
    @property
    def foe(self) -> Contact | None:
        """The nearest that it sees, or else the one that it knew of last."""
    @property
    def suspect(self) -> Contact | None:
        """The one of which it is most aware."""
    @property
    def noise(self) -> Noise | None:
        """The noise that has its attention."""
    def explain(self, target: int) -> SightExplanation:
        """Whether it sees a target, or why not."""
    def explanations(self) -> list[SightExplanation | HearingExplanation]:
        """The same for each contact, and then what became of the last sound."""
    def save(self) -> bytes: ...

@final
class Shape:
    """Something for the studio to draw. A click on it selects the agent whose handle is `agent`."""

    @staticmethod
    def point(at: _Place, radius: float, *, colour: _Colour = None, agent: int | None = None) -> Shape:
        """A disc or a ball."""
    @staticmethod
    def line(start: _Place, end: _Place, *, colour: _Colour = None, agent: int | None = None) -> Shape:
        """A straight line."""
    @staticmethod
    def path(through: Iterable[_Place], *, colour: _Colour = None, agent: int | None = None) -> Shape:
        """Lines from each place to the next."""
    @staticmethod
    def cone(
        at: _Place, towards: _Place, angle: float, reach: float, *, colour: _Colour = None, agent: int | None = None
    ) -> Shape:
        """A field of view. `towards` is a direction, and `angle` is the whole width in radians."""
    @staticmethod
    def box(start: _Place, end: _Place, *, colour: _Colour = None, agent: int | None = None) -> Shape:
        """A rectangle or a block along the axes, between two opposite corners."""
    @staticmethod
    def label(at: _Place, text: str, *, colour: _Colour = None, agent: int | None = None) -> Shape:
        """A few words."""
    @staticmethod
    def grid(
        start: _Place,
        end: _Place,
        columns: int,
        cells: Iterable[object],
        *,
        colour: _Colour = None,
        agent: int | None = None,
    ) -> Shape:
        """Tiles between two opposite corners, row after row from `start`. Those that are true are filled.

        A row runs along x. The rows follow one another along y, or along z if the corners differ more in that.
        """

@final
class BrainState:
    """One of an agent's brains, as it was when it was asked for. A list that its engine does not have is empty."""

    @property
    def file(self) -> str: ...
    @property
    def engine(self) -> str: ...
    @property
    def doing(self) -> str | None: ...
    @property
    def fault(self) -> Problem | None: ...
    @property
    def running_actions(self) -> list[RunningAction]: ...
    def view(self) -> dict[str, Any] | None:
        """What its panel in the studio draws, in its engine's own form. `None` until it has started."""
    @property
    def states(self) -> list[str]:
        """A chart's active states that have none inside them."""
    def is_in(self, state: str) -> bool:
        """Whether a chart's state is active, at any depth."""
    def variable(self, name: str) -> Value: ...
    @property
    def beliefs(self) -> list[Term]: ...
    @property
    def tuples(self) -> list[Term]:
        """Those of its first centre, oldest first."""
    def to_csv(self) -> str:
        """Its cases, with all that it has learnt."""

@final
class Recall:
    @property
    def id(self) -> int: ...
    @property
    def distance(self) -> float: ...
    @property
    def solution(self) -> str: ...

@final
class Opponent:
    """An adaptive opponent, for one match."""

    @property
    def value(self) -> float:
        """What to set the curve's option to."""
    @property
    def rating(self) -> float: ...
    @property
    def is_at_limit(self) -> bool:
        """Whether the share that was asked for needs more strength than the curve has, or less."""

@final
class Player:
    """A player's rating, on a curve that `cunning calibrate --curve` wrote. `saved` is what `save` gave."""

    def __new__(cls, curve: _Source, saved: _Source | None = None) -> Player: ...
    @property
    def rating(self) -> float: ...
    def opponent(self, wanted: float, count: int = 1) -> Opponent:
        """The one against which, or against `count` of which, they should win the share `wanted`."""
    def record(self, opponent: Opponent, outcome: Literal["win", "draw", "loss"]) -> float:
        """Counts a match, and returns the change in the rating."""
    def save(self) -> str: ...

@final
class CaseBase:
    """Each feature is `(least, most, weight)`, and each case a situation and a solution."""

    def __new__(
        cls,
        features: dict[str, tuple[float, float, float]],
        cases: Sequence[tuple[Sequence[float], str]],
        *,
        seed: int = 1,
        window: int | None = None,
        markers: Literal["optimistic", "classic", "printed"] = "optimistic",
    ) -> CaseBase: ...
    def retrieve(self, situation: Sequence[float] | NDArray[Any]) -> Recall | None:
        """The nearest of the `window` best-marked cases."""
    def revise(self, recall: Recall, reward: float) -> None: ...
    def retain(self, situation: Sequence[float] | NDArray[Any], solution: str, reward: float) -> int | None:
        """Adds a case, and returns its id unless there is no room for it."""
    def explain(self, recall: Recall) -> _Decision: ...
    def to_csv(self) -> str: ...
    def load_csv(self, source: _Source) -> None:
        """Replaces the cases and their markers."""
    def __len__(self) -> int: ...

@final
class Ticket:
    """A request that is waiting."""

@final
class Centres:
    """Tuple centres that can reach one another."""

    def __new__(cls, seed: int = 1, *, explains: bool = False) -> Centres: ...
    def install(self, centre: str, laws: _Source = ...) -> None:
        """Makes a centre, or gives one new reactions."""
    def request(self, agent: str, centre: str, primitive: _Term) -> _Term | Ticket | None:
        """The tuple, a ticket if it must wait, or `None` if a probe fails."""
    def claim(self, ticket: Ticket) -> _Term | Ticket | None: ...
    def advance(self, seconds: float) -> None: ...
    def serve_environment(self, host: Callable[[str, Any, Any], _Term | None]) -> None:
        """Calls `host(resource, key, value)` for each `setEnv`, and with no value for each `getEnv` to read it."""
    def tuples(self, centre: str) -> list[_Term]: ...
    def decisions(self) -> list[_Decision]: ...

# The rest is the package's own.

@final
class CompiledBrain:
    def __new__(
        cls, name: str, source: _Source, words: Sequence[str], strictness: str, facts: _Facts
    ) -> CompiledBrain: ...
    def start(
        self, seed: int, explains: bool, *, name: str = "me", facts: _Facts = None, parameters: _Facts = None
    ) -> Runner: ...

@final
class Runner:
    def step(self, seconds: float, facts: _Facts) -> list[_Call]: ...
    def send(self, event: str, data: _Facts, facts: _Facts) -> list[_Call]: ...
    def choose(self, choice: str, facts: _Facts) -> str | None: ...
    def perceive(self, percepts: Sequence[Term]) -> None: ...
    def adopt(self, goal: Term) -> None: ...
    def set_limits(self, steps_a_turn: int, endless: int) -> None: ...
    def reload(self, to: CompiledBrain) -> ReloadReport: ...
    def save(self) -> bytes: ...
    def restore(self, saved: bytes, handles: Mapping[int, int | None] | None) -> ReloadReport: ...
    def decisions(self) -> list[_Decision]: ...
    def states(self) -> list[str]: ...
    def variable(self, name: str) -> Value: ...
    def beliefs(self) -> list[Term]: ...

def split_node_signature(signature: str) -> tuple[str, str]: ...
def split_signature(signature: str) -> tuple[str, list[str]]: ...

@final
class Episodes:
    def __new__(
        cls,
        game: str,
        brains: Sequence[str | None],
        set: Sequence[str],
        folder: _Path | None,
        rewards_score: bool,
        record: _Path | None,
        threads: int,
    ) -> Episodes: ...
    @property
    def seats(self) -> list[tuple[str, int, list[int]]]: ...
    def reset(self, seeds: Sequence[int | None]) -> _Told: ...
    def step(self, actions: NDArray[np.int64], autoreset_mode: str, stride: int) -> _Told: ...
    def close(self) -> None: ...

@final
class Tactician:
    def __new__(cls, brain: str, seed: int, memory: bytes | None) -> Tactician: ...
    def think(self, seconds: float, frags: int, damage: float, facts: dict[str, float]) -> list[_Call]: ...
    def memory(self) -> bytes | None: ...

def tournament(
    game: str,
    brains: Sequence[str],
    guests: tuple[Sequence[str], Callable[[str, str, int], Callable[[_Floats, list[_Flags]], list[int]]]],
    seeds: tuple[int, int | None],
    files: tuple[Sequence[str], _Path | None],
    results: _Path,
) -> dict[str, Any]: ...
def experiment(
    file: _Path, results: _Path, page: _Path, play: Callable[[bytes], bytes], at_once: int
) -> tuple[str, str, int, list[str], bool]: ...
def play_batch(batch: bytes) -> bytes: ...
