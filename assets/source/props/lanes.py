"""What stands in and beside the lanes: the targets' mounts, distance boards, lamps and flags."""

import math

from kit import place
from palette import PAPER, PINE, RUST, STEEL, TIMBER
from props.colors import CONCRETE, PLANK, SLATE, ZINC, darker, lighter
from props.model import BULLETS, COAT, EVERYTHING, NOTHING, ROUND, SOFT, Model


def base(model: Model) -> None:
    """A silhouette stands 0.3 m above its origin."""
    metal = model.part("metal")
    metal.slab([(-0.2, 0), (0.2, 0), (0.2, 0.08), (0.1, 0.25), (-0.2, 0.25)], 0, 0.7, SLATE, 0.015)
    model.part("metal", BULLETS, ROUND).tube((-0.2, 0.26, 0), (0.2, 0.26, 0), 0.04, ZINC, 8)
    for x in (-0.36, 0.36):
        model.part("wood").block((x, 0, 0), (0.12, 0.13, 0.6), TIMBER)
    model.hull("metal", (0, 0, 0), (0.8, 0.28, 0.4))


def plinth(model: Model) -> None:
    """A box target sinks into it from 0.8 m."""
    stone = model.part("stone")
    stone.block((0, 0, 0), (0.9, 0.16, 0.9), CONCRETE, 0.025)
    stone.block((0, 0.16, 0), (0.8, 0.5, 0.8), lighter(CONCRETE, 0.3))
    stone.block((0, 0.66, 0), (0.9, 0.14, 0.9), lighter(CONCRETE, 0.3), 0.025)
    stone.block((0, 0.34, 0), (0.81, 0.14, 0.81), PINE)
    model.hull("stone", (0, 0, 0), (0.9, 0.8, 0.9))


def rail(model: Model, length: float) -> None:
    """A track along X, for a silhouette 0.3 m above it."""
    metal = model.part("metal")
    metal.block((0, 0.12, 0), (length - 0.4, 0.15, 0.14), SLATE)
    for k in range(round(length) - 1):
        model.part("wood").block((k + 1 - length / 2, 0, 0), (0.2, 0.13, 0.55), TIMBER)
    for side in (-1, 1):
        metal.block((side * (length / 2 - 0.12), 0, 0), (0.24, 0.28, 0.36), PINE, 0.03)
    model.hull("metal", (0, 0, 0), (length, 0.28, 0.3))


def paper_frame(model: Model) -> None:
    """Holds a paper target 1.05 m above its origin."""
    wood = model.part("wood", EVERYTHING)
    for x in (-0.56, 0.56):
        wood.block((x, 0, 0), (0.09, 2.2, 0.09), TIMBER)
        model.part("wood").slab([(-0.36, 0), (0.36, 0), (0.3, 0.12), (-0.3, 0.12)], x, 0.12, TIMBER)
    for y in (0.97, 2.05):
        wood.block((0, y, 0), (1.04, 0.08, 0.06), PLANK)
    model.part("wood").slab([(-0.18, 2.18), (0.18, 2.18), (0, 2.3)], 0, 1.4, PINE)


def distance_board(model: Model, metres: int) -> None:
    wood = model.part("wood", EVERYTHING)
    for x in (-0.55, 0.55):
        wood.block((x, 0, -0.08), (0.11, 2.2, 0.11), TIMBER)
    wood.block((0, 1.25, 0), (1.7, 1.05, 0.06), PINE)
    model.paint().panel((-0.78, 0.78, 1.32, 2.23), 0.03 + COAT, PAPER)
    model.paint().text(str(metres), (0, 1.775, 0.03 + 2 * COAT), 0.56, darker(STEEL, 0.3))
    model.part("wood").slab([(-0.18, 2.3), (0.18, 2.3), (0, 2.42)], 0, 1.86, RUST)


def lamp(model: Model) -> None:
    """8 m high, with its arm towards +X."""
    metal = model.part("metal", BULLETS, ROUND)
    model.part("stone").block((0, 0, 0), (0.5, 0.5, 0.5), CONCRETE, 0.05)
    metal.lathe(place(), [(0.16, 0.5), (0.15, 1.5), (0.11, 1.6), (0.08, 7.2)], SLATE, 8)
    arm = [(0, 7.1, 0), (0.1, 7.65, 0), (0.5, 7.98, 0), (1.3, 8.05, 0)]
    metal.limb(arm, (0.08, 0.07, 0.06, 0.055), SLATE)
    metal.lathe(place((1.35, 7.7, 0)), [(0.5, 0), (0.4, 0.2), (0.15, 0.32), (0.1, 0.45)], PINE, 10)
    metal.lathe(place((1.35, 7.7, 0)), [(0.1, -0.16), (0.26, -0.08), (0.3, 0.02)], PAPER, 8)
    model.hull("metal", (0, 0, 0), (0.4, 7, 0.4))


def flag(model: Model) -> None:
    """A long pennant that flies towards +X."""
    metal = model.part("metal", BULLETS, ROUND)
    model.part("stone").block((0, 0, 0), (0.5, 0.3, 0.5), CONCRETE, 0.05)
    metal.lathe(place(), [(0.08, 0.3), (0.05, 7), (0.12, 7.08), (0, 7.24)], PAPER, 8)
    model.hull("metal", (0, 0, 0), (0.2, 7, 0.2))
    edges = [
        [
            (k * 0.25, 6.25 - 0.006 * k * k + side * (0.65 - k * 0.05), math.sin(k) * k * 0.028)
            for k in range(13)
        ]
        for side in (1, -1)
    ]
    model.part("earth", NOTHING, SOFT).grid(edges, lambda _: RUST).grid(edges[::-1], lambda _: RUST)
