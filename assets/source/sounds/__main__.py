"""Writes every sound to `assets/sounds`, as NAME-1.wav, NAME-2.wav and so on.

Each file is seeded by its own name, so changing one recipe leaves the other files as they are.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from . import cues, drill, impacts, launchers, long_guns, master, movers, steps, tune, weapon, wind
from .dsp import Rng, Signal

Recipe = Callable[[Rng], Signal]

FOLDER = Path(__file__).resolve().parents[2] / "sounds"
# Name: recipe, number of variants, and greatest length in seconds.
EFFECTS: dict[str, tuple[Recipe, int, float]] = {
    "shot": (weapon.shot, 4, 0.62),
    "shot_far": (weapon.shot_far, 3, 0.95),
    "shot_heron": (long_guns.heron, 3, 1.1),
    "shot_heron_far": (long_guns.heron_far, 2, 1.3),
    "shot_shrike": (long_guns.shrike, 3, 0.9),
    "shot_shrike_far": (long_guns.shrike_far, 2, 1.1),
    "shot_condor": (launchers.condor, 1, 0.85),
    "shot_condor_far": (launchers.condor_far, 1, 0.75),
    "shot_puffin": (launchers.puffin, 1, 0.4),
    "shot_puffin_far": (launchers.puffin_far, 1, 0.45),
    "blast": (launchers.explosion, 2, 1.25),
    "blast_far": (launchers.explosion_far, 1, 1.2),
    "bounce": (launchers.bounce, 2, 0.2),
    "draw": (weapon.draw, 2, 0.42),
    "dry_fire": (weapon.dry_fire, 2, 0.15),
    "selector": (weapon.selector, 2, 0.12),
    "magazine_out": (weapon.magazine_out, 1, 0.4),
    "magazine_in": (weapon.magazine_in, 1, 0.35),
    "bolt": (weapon.bolt, 1, 0.45),
    "case": (weapon.case, 3, 0.5),
    "impact_stone": (impacts.stone, 3, 0.32),
    "impact_wood": (impacts.wood, 3, 0.24),
    "impact_metal": (impacts.metal, 3, 0.36),
    "impact_earth": (impacts.earth, 3, 0.3),
    "impact_glass": (impacts.glass, 3, 0.42),
    "impact_body": (impacts.body, 3, 0.18),
    "impact_paper": (impacts.paper, 3, 0.14),
    "target_ring": (impacts.target_ring, 3, 1.1),
    "hit": (cues.hit, 2, 0.1),
    "hit_head": (cues.hit_head, 1, 0.28),
    "kill": (cues.kill, 1, 0.6),
    "hurt": (cues.hurt, 2, 0.28),
    "step_stone": (steps.stone, 4, 0.22),
    "step_wood": (steps.wood, 4, 0.24),
    "step_metal": (steps.metal, 4, 0.3),
    "step_earth": (steps.earth, 4, 0.25),
    "land": (steps.land, 2, 0.3),
    "mover_start": (movers.start, 1, 0.7),
    "mover_stop": (movers.stop, 1, 0.32),
    "radio_switch": (cues.radio_switch, 1, 0.28),
    "beep": (drill.beep, 1, 0.16),
    "go": (drill.go, 1, 0.55),
    "foul": (drill.foul, 1, 0.5),
    "finish": (drill.finish, 1, 0.9),
}
LOOPS: dict[str, Recipe] = {"wind": wind.wind, "tune": tune.tune}


def seeded(name: str) -> Rng:
    return np.random.default_rng(list(name.encode()))


FOLDER.mkdir(exist_ok=True)
for name, (recipe, variants, longest_s) in EFFECTS.items():
    for stem in (f"{name}-{variant + 1}" for variant in range(variants)):
        master.write(FOLDER / f"{stem}.wav", master.effect(recipe(seeded(stem)), longest_s))
for name, recipe in LOOPS.items():
    master.write(FOLDER / f"{name}-1.wav", master.loop(recipe(seeded(name))))
