"""The shelter over the firing line, and its benches, modelled in place.

The roof is sheeted in front and only slatted behind, where the low sun comes in.
"""

import math

from kit import place
from palette import OLIVE, PAPER, PINE, RUST, STEEL, TIMBER, mix
from props import clutter
from props.colors import BURLAP, CONCRETE, PLANK, PLASTER, darker, lighter
from props.model import BULLETS, COAT, ROUND, Model

# Heights in metres: the slab, under the long beams, and the rafters at a post and on top.
FLOOR, BEAM, PLATE, RIDGE = 0.1, 3.3, 3.72, 4.85
# The middle of the shelter along Z, and from there to a row of posts and to an eave.
MIDDLE, SPAN, EAVE = 3.95, 3.05, 4.0
SLOPE = (RIDGE - PLATE) / SPAN
# Two lanes share a bay, so that no spawn has a post close on both sides.
POSTS = (-12, -4, 4, 12)
FRAME = lighter(TIMBER, 0.06)


def firing_line(model: Model) -> None:
    with model.at((0, 0, MIDDLE)):
        for yaw in (0, 180):
            with model.at(yaw=yaw):
                colonnade(model)
        for x in range(-12, 13, 4):
            with model.at((x, 0, 0)):
                truss(model)
        roof(model)
    model.copies(bench, [place((lane * 4 - 11, FLOOR, 1)) for lane in range(6)])
    model.copies(divider, [place((x, FLOOR, 0.9)) for x in (-8, 0, 8)])
    for lane in range(6):
        lane_number(model, lane)
    belongings(model)


def belongings(model: Model) -> None:
    """What lies on the benches."""
    for x, yaw in ((-10.6, 10), (-6.6, -14), (-3.4, 5), (1.45, -18), (4.6, 12), (9.4, -8)):
        with model.at((x, 1.02, 1.05), yaw):
            clutter.ammo_box(model)
    for x in (-7.3, -2.7, 5.3, 8.7):
        with model.at((x, 1.01, 0.92), x * 2):
            clutter.sandbag(model, BURLAP, 0.5)
    for x in (-11.3, 9):
        with model.at((x, 1.02, 1.15), -x):
            spotting_scope(model)


def colonnade(model: Model) -> None:
    """One row of posts, with the beam that they carry."""
    wood = model.part("wood")
    wood.block((0, BEAM, SPAN), (25.4, 0.26, 0.18), FRAME, 0.015)
    for x in POSTS:
        model.part("stone").block((x, FLOOR, SPAN), (0.38, 0.3, 0.38), CONCRETE, 0.03)
        wood.block((x, FLOOR, SPAN), (0.2, BEAM - FLOOR + 0.02, 0.2), FRAME, 0.015)
        wood.block((x, 0.4, SPAN), (0.215, 0.75, 0.215), PINE, 0.015)
        model.part("metal").block((x, BEAM - 0.1, SPAN), (0.3, 0.3, 0.22), STEEL)
        model.hull("wood", (x, FLOOR, SPAN), (0.24, BEAM, 0.24))
        for side in (-1, 1):
            if abs(x + side) < 12:
                wood.beam((x, 2.55, SPAN), (x + side * 0.85, 3.4, SPAN), 0.1, 0.12, FRAME)
        wood.beam((x, 2.7, SPAN), (x, 3.6, SPAN - 0.9), 0.1, 0.12, FRAME)


def truss(model: Model) -> None:
    wood = model.part("wood")
    wood.block((0, BEAM + 0.24, 0), (0.14, 0.18, 2 * SPAN + 0.5), FRAME)
    wood.block((0, PLATE - 0.02, 0), (0.18, RIDGE - PLATE + 0.08, 0.16), FRAME)
    for side in (-1, 1):
        wood.beam((0, RIDGE, 0), (0, RIDGE - EAVE * SLOPE, side * EAVE), 0.12, 0.18, FRAME)
        wood.beam((0, PLATE, 0), (0, RIDGE - 1.6 * SLOPE, side * 1.6), 0.09, 0.11, FRAME)


def roof(model: Model) -> None:
    wood, metal = model.part("wood"), model.part("metal")
    pitch, run = math.degrees(math.atan(SLOPE)), math.hypot(EAVE, EAVE * SLOPE)
    for yaw in (0, 180):
        with model.at((0, RIDGE + 0.09, 0), yaw, pitch):
            for z in (0.3, 2.1, 3.9):
                wood.block((0, 0, z), (25.6, 0.1, 0.1), PLANK)
    with model.at((0, RIDGE + 0.19, 0), 0, pitch):
        for k in range(32):
            wood.block((k * 0.8 - 12.4, 0, run / 2 + 0.05), (0.24, 0.05, run), PLANK)
    with model.at((0, RIDGE + 0.24, 0), 0, -pitch - 90):
        metal.ribs((-13, 13, 0, run + 0.1), 0, 0.5, RUST, darker(RUST, 0.12))
        with model.at(yaw=180):
            metal.ribs((-13, 13, 0, run + 0.1), 0.07, 0.5, PLASTER, darker(PLASTER, 0.12))
        for x in (-13, 13):
            wood.block((x, 0, -0.06), (0.08, run + 0.12, 0.22), PAPER)
        wood.block((0, run + 0.08, -0.05), (25.9, 0.06, 0.16), PAPER)
    metal.slab(
        [(-0.3, RIDGE + 0.16), (0.3, RIDGE + 0.16), (0, RIDGE + 0.34)], 0, 26.2, darker(RUST)
    )


def lane_number(model: Model, lane: int) -> None:
    x, number = lane * 4 - 10, str(lane + 1)
    with model.at((x, 3.08, MIDDLE - SPAN)):
        model.part("metal").box((0, -0.06, 0), (0.52, 0.44, 0.04), PINE, 0.012)
        for yaw in (0, 180):
            with model.at(yaw=yaw):
                model.part("metal").block((0.17, 0.15, 0), (0.03, 0.09, 0.02), STEEL)
                model.paint().text(number, (0, -0.06, 0.02 + COAT), 0.29, PAPER)
    with model.at((x + 0.6, FLOOR + COAT, 1.1), pitch=-90):
        model.paint().text(number, (0, 0, 0), 0.7, PINE)


def bench(model: Model) -> None:
    """Its top is 0.92 m above the origin."""
    wood = model.part("wood")
    for index, z in enumerate((-0.24, 0, 0.24)):
        color = mix(PLANK, PAPER, 0.06 + 0.08 * (index % 2))
        wood.block((0, 0.86, z), (1.5, 0.06, 0.232), color)
    for side in (-1, 1):
        wood.block((0, 0.75, side * 0.24), (1.3, 0.11, 0.04), PINE)
        wood.block((side * 0.58, 0.25, 0), (0.05, 0.07, 0.56), PINE)
        for z in (-1, 1):
            wood.beam(
                (side * 0.58, -0.02, z * 0.3), (side * 0.58, 0.86, z * 0.23), 0.08, 0.08, PINE
            )
    wood.block((0, 0.32, 0), (1.24, 0.035, 0.42), PLANK)
    with model.at((-0.25, 0.355, 0), 6):
        clutter.ammo_box(model)
    model.hull("wood", (0, 0, 0), (1.5, 0.92, 0.7))


def divider(model: Model) -> None:
    """Low enough to see over, and no deeper than a bench and its elbow room."""
    wood = model.part("wood")
    model.part("wood planks").block((0, 0.14, 0), (0.04, 0.86, 1.04), PLANK)
    wood.block((0, 1, 0), (0.12, 0.06, 1.24), PINE, 0.012)
    for z in (-0.54, 0.54):
        wood.block((0, 0, z), (0.09, 1, 0.09), PINE)
    model.hull("wood", (0, 0, 0), (0.12, 1.06, 1.2))


def spotting_scope(model: Model) -> None:
    metal = model.part("metal", BULLETS, ROUND)
    for yaw in (0, 120, 240):
        with model.at(yaw=yaw):
            metal.tube((0, 0, 0.13), (0, 0.26, 0), 0.012, STEEL, 6)
    barrel = [
        (0.02, -0.2),
        (0.02, -0.12),
        (0.04, -0.08),
        (0.04, 0.08),
        (0.055, 0.12),
        (0.055, 0.22),
    ]
    metal.lathe(place((0, 0.29, 0), pitch=-88), barrel, OLIVE, 8)
