"""What a night is played with, from the current folder or from the lab."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cunning.lab import Request, Seat

THIEF, GUARD, BARKS = "brains/thief.scxml", "brains/guard.scxml", "brains/barks.toml"
CAPTAIN, RADIO = "brains/captain.asl", "brains/radio.rsp"


@dataclass
class Night:
    request: Request
    port: int | None = None
    """Where the studio can attach."""

    @staticmethod
    def from_folder(seed: int, port: int | None, thief: str = THIEF) -> "Night":
        groups = tomllib.loads(Path("rules.toml").read_text())
        rules = {f"{group}.{name}": value for group in groups for name, value in groups[group].items()}
        files = {file: Path(file).read_text() for file in (thief, GUARD, BARKS, CAPTAIN, RADIO)}
        return Night(Request(seed, [Seat("burglar", file=thief), Seat("watch", file=GUARD)], rules, files), port)

    def brains(self, role: str) -> tuple[list[str], Mapping[str, float]]:
        """The files of a role's brains, and the values that it starts with."""
        thief, guards = self.request.seats
        return {
            "thief": ([thief.file or THIEF], thief.options),
            "guard": ([guards.file or GUARD, BARKS], guards.options),
            "captain": ([CAPTAIN, BARKS], {}),
            "radio": ([RADIO], {}),
        }[role]
