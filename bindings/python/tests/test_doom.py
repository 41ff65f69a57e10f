import json
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

import cunning
from cunning._native import Tactician
from cunning.doom.arms import PISTOL
from cunning.doom.level import Level, Sector, Site
from cunning.doom.senses import REACTION, Recollection, Sighting, View

ALONE = View(0, True, 0j, 0, 0j, 0, 0, 100, 0, 2, {PISTOL: 50}, 0, 0, 0, 0, [], [], False)


def room(west, east, floor):
    corners = [complex(west, 0), complex(east, 0), complex(east, 200), complex(west, 200)]
    sides = zip(corners, corners[1:] + corners[:1])
    return Sector(floor, 200, [(a, b, a.imag == b.imag or a.real in (0, 400)) for a, b in sides])


def test_a_short_match_is_played_and_repeats():
    run = [sys.executable, "-m", "cunning.doom", "cases", "cases", "--matches", "1", "--minutes", "1.5", "--json"]
    first, second = map(json.loads, subprocess.run(run, check=True, capture_output=True).stdout.splitlines())
    assert first == second and first["frags"] > 0 and len(first["matches"][0]["bots"]) == 3


def test_an_enemy_is_noticed_only_after_the_reaction_time_and_seen_where_he_was():
    memory, seen = Recollection(Random(1)), []
    for tic in range(0, 20, 2):
        memory.take_in(replace(ALONE, tic=tic, enemies=[Sighting(1, complex(100, 10 * tic), 0, 10j)]))
        seen.append(bool(memory.visible()))
    assert seen.index(True) * 2 == REACTION and memory.visible()[0].last.place == pytest.approx(100 + 140j, abs=8)


def test_a_ledge_can_be_left_but_not_climbed():
    level = Level([room(0, 200, 0), room(200, 400, 64)], [Site("Clip", 50 + 100j), Site("Clip", 350 + 100j)], [])
    assert level.lengths_from(50 + 100j)[1] == float("inf")
    assert list(level.way(350 + 100j, level.sites[0]))[-1] == pytest.approx(50 + 100j, abs=12)


def test_a_body_must_answer_what_the_brain_asks():
    with pytest.raises(cunning.Error, match="did not give the fact"):
        Tactician("cases", 1, None).think(0, 0, 0, {"alive": 1, "health": 100, "deaths": 0})
