"""Things that stand about: crates, barrels, tyres, sandbags and the like."""

import math
import random

from kit import place
from palette import OLIVE, PAPER, PINE, RUST, SAND, STEEL, TIMBER, Color, mix
from props.colors import BURLAP, CONCRETE, PLANK, RUBBER, darker, lighter
from props.model import BULLETS, COAT, EVERYTHING, ROUND, SOFT, Model


def crate(model: Model) -> None:
    """A cube of one metre, to be scaled."""
    wood, frame = model.part("wood"), lighter(PLANK, 0.12)
    model.part("wood planks").block((0, 0.02, 0), (0.92, 0.95, 0.92), mix(PLANK, TIMBER, 0.35))
    for yaw in (0, 90, 180, 270):
        with model.at(yaw=yaw):
            wood.block((0.435, 0, 0.435), (0.13, 1, 0.13), frame)
            for y in (0, 0.87):
                wood.block((0, y, 0.435), (0.74, 0.13, 0.13), frame)
            wood.beam((-0.39, 0.11, 0.465), (0.39, 0.89, 0.465), 0.04, 0.12, frame)
    model.hull("wood", (0, 0, 0), (1, 1, 1))


def ammo_box(model: Model) -> None:
    metal = model.part("metal")
    metal.block((0, 0, 0), (0.34, 0.18, 0.17), OLIVE)
    metal.block((0, 0.17, 0), (0.36, 0.045, 0.19), darker(OLIVE, 0.12))
    metal.block((0, 0.215, 0), (0.14, 0.018, 0.03), STEEL)
    metal.block((0.178, 0.1, 0), (0.02, 0.1, 0.07), STEEL)
    model.paint().panel((-0.11, 0.11, 0.07, 0.115), 0.085 + COAT, SAND)


def ammo_case(model: Model) -> None:
    wood = model.part("wood")
    wood.block((0, 0.04, 0), (1.1, 0.3, 0.5), OLIVE)
    wood.block((0, 0.34, 0), (1.14, 0.08, 0.54), lighter(OLIVE, 0.08), 0.015)
    for x in (-0.4, 0.4):
        wood.block((x, 0, 0), (0.08, 0.43, 0.56), darker(OLIVE, 0.25))
    model.paint().text("7.62", (0, 0.19, 0.25 + COAT), 0.13, SAND)
    model.hull("wood", (0, 0, 0), (1.14, 0.43, 0.56))


def barrel(model: Model, color: Color) -> None:
    metal = model.part("metal", BULLETS, 40)
    metal.lathe(place(), [(0.3, 0), (0.3, 0.3)], color)
    metal.lathe(place(), [(0.3, 0.3), (0.3, 0.6)], mix(PAPER, color, 0.15))
    top = [(0.3, 0.6), (0.3, 0.87), (0.32, 0.87), (0.32, 0.92), (0.27, 0.92), (0.27, 0.88)]
    metal.lathe(place(), top, color)
    for y in (0.28, 0.58):
        metal.lathe(place(), [(0.32, y), (0.32, y + 0.04)], color)
    model.hull("metal", (0, 0, 0), (0.56, 0.92, 0.56))


def barrels(model: Model) -> None:
    for x, z, color in ((-0.35, -0.15, PINE), (0.33, -0.25, RUST), (0.08, 0.4, PINE)):
        with model.at((x, 0, z)):
            barrel(model, color)


def tyres(model: Model) -> None:
    rubber = model.part("earth", BULLETS, ROUND)
    profile = [(0.22, 0), (0.36, 0), (0.43, 0.06), (0.43, 0.19), (0.36, 0.25), (0.24, 0.24)]
    for index, (x, z) in enumerate(((0, 0), (0.05, -0.03), (-0.03, 0.03), (0.04, 0.04))):
        color = lighter(CONCRETE, 0.3) if index == 2 else RUBBER
        rubber.lathe(place((x, index * 0.245, z)), [*profile, (0.22, 0.04)], color, 10)
    model.hull("earth", (0, 0, 0), (0.76, 0.98, 0.76))


def pallets(model: Model) -> None:
    wood = model.part("wood")
    for index, yaw in enumerate((0, 7, -5)):
        with model.at((0, index * 0.15, 0), yaw):
            for x in (-0.53, 0, 0.53):
                wood.block((x, 0, 0), (0.1, 0.115, 0.98), TIMBER)
            for k in range(4):
                wood.block((0, 0.115, k * 0.27 - 0.405), (1.2, 0.035, 0.2), PLANK)
    model.hull("wood", (0, 0, 0), (1.2, 0.45, 1))


def sandbag(model: Model, color: Color = BURLAP, length: float = 0.62) -> None:
    """A pillow along X, 0.2 m high, pinched to a seam at each end."""
    angles = [math.tau * k / 6 for k in range(6)]
    rings = [
        [(x * length, 0.1 + high * math.sin(a), wide * math.cos(a)) for a in angles]
        for x, wide, high in (
            (-0.52, 0.16, 0.03),
            (-0.35, 0.22, 0.122),
            (0.35, 0.22, 0.122),
            (0.52, 0.16, 0.03),
        )
    ]
    model.part("earth", BULLETS, SOFT).loft(rings, color)


def sandbags(model: Model) -> None:
    """A wall 3 m long and 0.95 m high."""
    dice = random.Random(2)
    for row in range(5):
        lengths = [0.3, 0.6, 0.6, 0.6, 0.6, 0.3] if row % 2 else [0.6] * 5
        for index, length in enumerate(lengths):
            x = sum(lengths[:index]) + length / 2 - 1.5
            with model.at((x, row * 0.185, dice.uniform(-0.03, 0.03)), dice.uniform(-6, 6)):
                sandbag(model, mix(BURLAP, dice.choice((OLIVE, PAPER)), dice.random() / 5), length)
    model.part("earth").block((0, 0, 0), (2.8, 0.84, 0.16), darker(BURLAP, 0.3))
    model.hull("earth", (0, 0, 0), (3, 0.95, 0.46))


def rocks(model: Model) -> None:
    dice, stone = random.Random(8), model.part("stone", EVERYTHING)
    for x, z, size in ((0, 0, 0.8), (0.85, 0.35, 0.45), (-0.6, 0.6, 0.28)):
        color = darker(CONCRETE, dice.uniform(0.05, 0.2))
        stone.lump((x, size * 0.25, z), (size, size * 0.75, size * 0.85), color, dice)


def picnic_table(model: Model) -> None:
    wood = model.part("wood")
    for z in (-0.26, 0, 0.26):
        wood.block((0, 0.72, z), (2, 0.05, 0.24), PLANK)
    for side in (-1, 1):
        wood.block((0, 0.42, side * 0.68), (2, 0.05, 0.26), PLANK)
        wood.block((side * 0.76, 0.32, 0), (0.05, 0.1, 1.56), PINE)
        for z in (-1, 1):
            wood.beam((side * 0.7, -0.03, z * 0.62), (side * 0.7, 0.71, z * 0.22), 0.06, 0.1, PINE)
    model.hull("wood", (0, 0, 0), (2, 0.47, 1.62))
    model.hull("wood", (0, 0.47, 0), (2, 0.3, 0.76))
    wood.tube((0, 0, 0), (0, 2.75, 0), 0.03, PAPER, 6)
    for index in range(8):
        gore = [(0, 2.7, 0), (-0.58, 2.2, 1.4), (0.58, 2.2, 1.4)]
        with model.at(yaw=index * 45):
            wood.cloth(gore, RUST if index % 2 else PAPER)
