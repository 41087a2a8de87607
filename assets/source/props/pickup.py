"""An old pickup truck, 4.9 m long, with its nose towards +Z."""

from kit import Point, along
from palette import PAPER, RUST, STEEL, mix
from props.colors import DARK_GLASS, PLANK, RUBBER, ZINC, darker, lighter
from props.model import BULLETS, ROUND, Model

# In metres: half the body's width, and the axles along Z.
HALF, AXLES = 0.92, (-1.45, 1.5)
BODY = mix(RUST, PAPER, 0.08)


def arch(z: float) -> list[Point]:
    """The cut in the body over a wheel, from back to front."""
    return [
        (z - 0.54, 0.42),
        (z - 0.46, 0.74),
        (z - 0.22, 0.92),
        (z + 0.22, 0.92),
        (z + 0.46, 0.74),
        (z + 0.54, 0.42),
    ]


def pickup(model: Model) -> None:
    metal = model.part("metal")
    nose = [
        (-0.5, 0.42),
        *arch(AXLES[1]),
        (2.32, 0.42),
        (2.34, 1.02),
        (2.2, 1.14),
        (1, 1.24),
        (-0.5, 1.24),
    ]
    metal.slab(nose, 0, 2 * HALF, BODY, 0.05)
    metal.block((0, 0.3, 0), (1.3, 0.62, 4.4), RUBBER)
    cab(model)
    bed(model)
    metal.block((0, 0.62, 2.33), (1.06, 0.36, 0.06), RUBBER)
    for y in (0.66, 0.77, 0.88):
        metal.block((0, y, 2.35), (1.02, 0.05, 0.05), ZINC)
    for z in (-2.42, 2.38):
        metal.block((0, 0.38, z), (1.92, 0.17, 0.18), lighter(ZINC, 0.4), 0.04)
    for side in (-1, 1):
        lamp = along((side * 0.69, 0.82, 2.3), (side * 0.69, 0.82, 3))
        model.part("metal", BULLETS, ROUND).lathe(lamp, [(0.14, 0), (0.14, 0.08), (0, 0.12)], PAPER)
        metal.block((side * HALF, 1.02, -0.2), (0.05, 0.04, 0.18), PAPER)
        metal.block((side * 1.02, 1.26, 0.85), (0.18, 0.16, 0.05), STEEL)
        for z in AXLES:
            wheel(model, side, z)
    model.hull("metal", (0, 0, 0), (1.9, 1.24, 4.9))
    model.hull("metal", (0, 1.24, 0.15), (1.7, 0.62, 1.3))


def cab(model: Model) -> None:
    metal = model.part("metal")
    # Half the width, the back and the front, and the height: at the sill and under the roof.
    sill, top = (0.85, -0.45, 0.98, 1.22), (0.74, -0.36, 0.55, 1.8)
    rings = [[(-x, y, a), (x, y, a), (x, y, b), (-x, y, b)] for x, a, b, y in (sill, top)]
    metal.loft(rings, DARK_GLASS)
    for low, high in zip(*rings, strict=True):
        metal.beam(low, high, 0.1, 0.1, PAPER)
    metal.block((0, 1.77, 0.1), (1.62, 0.11, 1.08), PAPER, 0.04)


def bed(model: Model) -> None:
    metal = model.part("metal")
    wall = [(-2.36, 0.46), *arch(AXLES[0]), (-0.53, 0.42), (-0.53, 1.22), (-2.36, 1.22)]
    for side in (-1, 1):
        metal.slab(wall, side * (HALF - 0.07), 0.14, BODY, 0.025)
        metal.block((side * 0.84, 0.9, -2.36), (0.1, 0.2, 0.04), PAPER)
    metal.block((0, 0.55, -2.3), (1.56, 0.64, 0.08), darker(BODY, 0.08))
    model.part("wood planks").block((0, 0.9, -1.4), (1.56, 0.05, 1.76), PLANK)


def wheel(model: Model, side: int, z: float) -> None:
    turned, axle = model.part("metal", BULLETS, 40), along((side * 0.66, 0.4, z), (side, 0.4, z))
    turned.lathe(axle, [(0.4, 0), (0.4, 0.22), (0.34, 0.28)], RUBBER, 14)
    turned.lathe(axle, [(0.23, 0.27), (0.21, 0.3), (0.1, 0.3), (0.06, 0.35)], PAPER, 10)
