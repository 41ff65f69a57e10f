"""Runs ViZDoom: a one-player host, which opens no socket, with three of its built-in bots."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import vizdoom
from vizdoom import Button, GameVariable

from .._native import Tactician
from .arms import GUNS
from .body import TICS_A_STEP, Body, Controls
from .level import Level, Sector, Site
from .senses import TICS_A_SECOND, Sighting, View

BOTS = 3
RULES = "-host 1 -deathmatch +sv_forcerespawn 1 +sv_noautoaim 1 +sv_respawnprotect 1 +sv_spawnfarthest 1 +sv_noexit 1 +freelook 1 +name Cunning"
MOVES = "MOVE_FORWARD MOVE_BACKWARD MOVE_LEFT MOVE_RIGHT SPEED ATTACK TURN_LEFT_RIGHT_DELTA LOOK_UP_DOWN_DELTA"
BUTTONS = [*MOVES.split(), *(f"SELECT_WEAPON{gun.slot}" for gun in GUNS)]
OWN = "POSITION_X POSITION_Y POSITION_Z VELOCITY_X VELOCITY_Y ANGLE PITCH HEALTH ARMOR SELECTED_WEAPON FRAGCOUNT DEATHCOUNT DAMAGECOUNT"
VARIABLES = [*OWN.split(), *(f"{kind}{gun.slot}" for gun in GUNS for kind in ("WEAPON", "AMMO"))]
PROJECTILES = ("Rocket", "PlasmaBall", "BFGBall")


class Result(NamedTuple):
    seed: int
    frags: int
    deaths: int
    bots: list[int]


@contextmanager
def _engine(seed: int, sees_all: bool) -> Iterator[Any]:
    # The engine writes its settings wherever it runs.
    with TemporaryDirectory() as scratch, chdir(scratch):
        game = vizdoom.DoomGame()
        game.set_doom_scenario_path(str(Path(vizdoom.scenarios_path, "cig.wad")))
        game.set_doom_map("map02")
        game.add_game_args(RULES)
        game.set_mode(vizdoom.Mode.PLAYER)
        game.set_window_visible(False)
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
        game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
        game.set_render_weapon(False)
        game.set_labels_buffer_enabled(True)
        game.set_objects_info_enabled(sees_all)
        game.set_sectors_info_enabled(sees_all)
        game.set_available_buttons([getattr(Button, name) for name in BUTTONS])
        game.set_available_game_variables([getattr(GameVariable, name) for name in VARIABLES])
        game.set_seed(seed)
        game.init()
        try:
            yield game
        finally:
            game.close()


@cache
def survey() -> Level:
    """Reads the map from an engine of its own, with nobody in it. A match's engine is never asked for what is out of sight."""
    with _engine(0, sees_all=True) as game:
        state = game.get_state()
    sectors = [
        Sector(
            it.floor_height,
            it.ceiling_height,
            [(complex(line.x1, line.y1), complex(line.x2, line.y2), line.is_blocking) for line in it.lines],
        )
        for it in state.sectors
    ]
    things = [(it.category, Site(it.name, complex(it.position_x, it.position_y))) for it in state.objects]
    sites = [site for category, site in things if category in ("Weapon", "Ammo", "Health", "Armor")]
    return Level(sectors, sites, [site.place for _, site in things if site.item == "ExplosiveBarrel"])


def _view(game: Any, tic: int) -> View:
    state = game.get_state()
    own = dict(zip(VARIABLES, state.game_variables.tolist()))
    place = complex(own["POSITION_X"], own["POSITION_Y"])
    players = [
        Sighting(
            it.object_id,
            complex(it.object_position_x, it.object_position_y),
            it.object_position_z,
            complex(it.object_velocity_x, it.object_velocity_y),
        )
        for it in state.labels
        if it.object_name == "DoomPlayer"
    ]
    return View(
        tic=tic,
        is_alive=not game.is_player_dead(),
        place=place,
        height=own["POSITION_Z"],
        velocity=complex(own["VELOCITY_X"], own["VELOCITY_Y"]),
        heading=own["ANGLE"],
        pitch=-own["PITCH"],
        health=max(0, own["HEALTH"]),
        armour=own["ARMOR"],
        slot=int(own["SELECTED_WEAPON"]),
        ammo={gun: int(own[f"AMMO{gun.slot}"]) for gun in GUNS if own[f"WEAPON{gun.slot}"] > 0},
        frags=int(own["FRAGCOUNT"]),
        best_rival=max(game.get_server_state().players_frags[1 : 1 + BOTS]),
        deaths=int(own["DEATHCOUNT"]),
        damage_dealt=own["DAMAGECOUNT"],
        # The bot's own figure is labelled too.
        enemies=[player for player in players if abs(player.place - place) > 1],
        corpses=[it.object_id for it in state.labels if it.object_name == "DeadDoomPlayer"],
        sees_projectile=any(it.object_name in PROJECTILES for it in state.labels),
    )


def _buttons(controls: Controls) -> list[float]:
    forward, left, runs, turn, tilt, fires, slot = controls
    return [forward > 0, forward < 0, left > 0, left < 0, runs, fires, -turn, tilt, *(gun.slot == slot for gun in GUNS)]


def play(brain: str, seed: int, minutes: float, memory: bytes | None = None) -> tuple[Result, bytes | None]:
    """One match, and what the brain knows after it."""
    tactician, length = Tactician(brain, seed, memory), round(minutes * 60 * TICS_A_SECOND)
    body = Body(survey(), tactician, seed, length)
    with _engine(seed, sees_all=False) as game:
        for _ in range(BOTS):
            game.send_game_command("addbot")
        while (view := _view(game, game.get_episode_time())).tic < length:
            controls = body.act(view)
            if view.is_alive:
                game.make_action(_buttons(controls), TICS_A_STEP)
            else:
                game.respawn_player()
        bots = list(game.get_server_state().players_frags[1 : 1 + BOTS])
    return Result(seed, view.frags, view.deaths, bots), tactician.memory()


def play_series(brain: str, minutes: float, seeds: range) -> list[Result]:
    results, memory = [], None
    for seed in seeds:
        result, memory = play(brain, seed, minutes, memory)
        results.append(result)
    return results
