"""The water tower and the watch tower."""

import math
from itertools import pairwise

from kit import place
from palette import INK, PAPER, PINE, RUST, STEEL, TIMBER
from props.colors import CONCRETE, PLANK, PLASTER, darker
from props.model import BULLETS, COAT, EVERYTHING, HULL, Model
from props.shape import SQUARE

# In metres. The range's view `sun-half-hidden` has the sun on the tank's edge, 9 m up.
TANK_RADIUS = 1.6
# The watch tower's floor, and its stairs' steps, in metres.
DECK, RISE, TREAD = 4.2, 0.2, 0.3


def trestle(model: Model, foot: float, top: float, levels: list[float], width: float) -> None:
    """Four legs, `foot` and `top` from the middle, cross-braced between the `levels`."""
    wood = model.part("wood")

    def reach(y: float) -> float:
        return foot + (top - foot) * y / levels[-1]

    for yaw in (0, 90, 180, 270):
        with model.at(yaw=yaw):
            model.part("stone").block((foot, 0, foot), (0.55, 0.3, 0.55), CONCRETE, 0.04)
            rings = [
                [(r + a * width / 2, y, r + b * width / 2) for a, b in SQUARE]
                for r, y in ((foot, 0), (top, levels[-1]))
            ]
            model.part("wood", EVERYTHING).loft(rings, TIMBER)
            for low, high in pairwise(levels):
                a, b = reach(low), reach(high)
                wood.beam((-a, low, a), (a, low, a), 0.12, 0.16, TIMBER)
                wood.beam((-a, low, a), (b, high - 0.1, b), 0.06, 0.13, PLANK)
                wood.beam((a, low, a), (-b, high - 0.1, b), 0.09, 0.13, PLANK)


def water_tower(model: Model) -> None:
    trestle(model, 1.5, 1.05, [2.3, 4.7, 7], 0.24)
    turned, r = model.part("metal", BULLETS, 30), TANK_RADIUS
    model.part("wood").lathe(place(), [(1.95, 7), (1.95, 7.2)], TIMBER, 8)
    for low, high, color in ((7.2, 8.4, PLASTER), (8.4, 9.6, PINE), (9.6, 10.7, PLASTER)):
        turned.lathe(place(), [(r, low), (r, high)], color, 24)
    for y in (7.35, 8.2, 9.72):
        turned.lathe(place(), [(r + 0.035, y), (r + 0.035, y + 0.09)], STEEL, 24)
    turned.lathe(place(), [(1.85, 10.62), (1.85, 10.72), (0.14, 11.7), (0, 12.1)], RUST, 24)
    turned.tube((0, 0, 0), (0, 7, 0), 0.13, STEEL, 14)
    model.hull("metal", (0, 0, 0), (0.24, 7, 0.24))
    for index, letter in enumerate("HOLDOVER"):
        with model.at(yaw=(index - 3.5) * 15):
            model.paint().text(letter, (0, 9, r * math.cos(math.pi / 24) + COAT), 0.44, PAPER)
    wood = model.part("wood")
    with model.at((0, 0, -1.72), pitch=4):
        for x in (-0.25, 0.25):
            wood.block((x, 0, 0), (0.06, 7, 0.08), PLANK)
        for k in range(15):
            wood.block((0, 0.4 + k * 0.45, 0), (0.46, 0.06, 0.05), PLANK)


def watch_tower(model: Model) -> None:
    """Its floor is 4 m square, and the stairs come down towards +Z."""
    wood, solid = model.part("wood"), model.part("wood planks", EVERYTHING)
    trestle(model, 1.75, 1.7, [2.2, 4], 0.28)
    solid.block((0, 4, 0), (4, 0.2, 4), PLANK)
    for yaw in (0, 90, 180, 270):
        with model.at(yaw=yaw):
            model.part("wood", EVERYTHING).block((1.88, DECK, 1.88), (0.18, 2.7, 0.18), TIMBER)
            for side in (-1, 1):
                wood.beam((side * 1.88, 6.3, 1.88), (side * 1.35, 6.85, 1.88), 0.08, 0.1, TIMBER)
            wood.block((0, 6.72, 1.88), (3.6, 0.17, 0.12), TIMBER)
            for x, width in ((0, 3.6),) if yaw else ((-1.4, 0.8), (1.4, 0.8)):
                solid.block((x, DECK, 1.9), (width, 0.93, 0.08), PINE)
                wood.block((x, DECK + 0.93, 1.9), (width, 0.07, 0.2), PAPER)
    eaves = 2.5 * 2**0.5
    model.part("wood").lathe(place(), [(eaves - 0.05, 6.9), (eaves - 0.05, 7.04)], PAPER, 4)
    model.part("metal").lathe(place(), [(eaves + 0.05, 7.04), (0.25, 8.3), (0, 8.7)], RUST, 4)
    with model.at(yaw=-90):
        wood.block((0, 4.4, 1.95), (2.7, 0.52, 0.04), PAPER)
        model.paint().text("CONTROL", (0, 4.66, 1.97 + COAT), 0.3, darker(PINE, 0.3))
    with model.at((0, 0, 2)):
        stairs(model)


def stairs(model: Model) -> None:
    """From the deck at z = 0 down to the ground. Players walk on a smooth ramp."""
    wood, hull, count = model.part("wood"), model.part("wood", HULL), round(DECK / RISE)
    run = count * TREAD
    for k in range(count):
        wood.block((0, DECK - k * RISE - 0.07, (k + 0.5) * TREAD), (1.9, 0.06, TREAD), PLANK)
    ramp = [(0, DECK), (0.15, DECK), (run + 0.15, 0), (run - 0.3, 0), (0, DECK - 0.2)]
    hull.slab(ramp, 0, 1.9, INK)
    for x in (-1, 1):
        wood.slab(
            [(0, DECK), (0.3, DECK), (run + 0.3, 0), (run - 0.4, 0), (0, DECK - 0.27)],
            x,
            0.1,
            TIMBER,
        )
        wood.beam((x, DECK + 1, 0), (x, 1.05, run - 0.05), 0.12, 0.07, PAPER)
        hull.slab([(0, DECK), (run - 0.1, 0), (run - 0.1, 1.05), (0, DECK + 1)], x, 0.1, INK)
        for z in (1.55, 3.1, 4.65, 6.15):
            y = DECK * (1 - z / run)
            foot = 0 if z == 3.1 else max(y - 0.1, 0)
            wood.block((x, foot, z), (0.08, y + 1 - foot, 0.09), TIMBER)
