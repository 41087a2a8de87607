"""The trim of the arena's four sheds and its upper level, modelled in place over the map's solids.

Each half is made as the south one. Nothing here stops a player, so the map alone is the layout.
"""

import math

from palette import PAPER, PINE, RUST, STEEL, TIMBER, Color
from props import joinery, wires
from props.colors import PLANK, SLATE, ZINC, darker
from props.model import BULLETS, COAT, ROUND, Model

# In metres: the sheds' walls, and the deck on them.
EAVES, DECK = 2.8, 3.0
# The yaw, the colour and the letter of each half.
HALVES = ((0, RUST, "S"), (180, PINE, "N"))


def depot(model: Model) -> None:
    for yaw, color, letter in HALVES:
        with model.at(yaw=yaw):
            for number, side in enumerate((-1, 1), 1):
                with model.at((side * 8, 0, 7)):
                    shed(model, side, color, f"{letter}{number}")
                parapet(model, side * 5.45, 8, 6, color)
                parapet(model, side * 10.55, 7.5, 5, TIMBER)
                model.part("wood").block((side * 5.45, DECK, 11), (0.14, 3.6, 0.14), TIMBER)
            wires.bunting(model, (-5.45, 6.5, 11), (5.45, 6.5, 11))
            parapet(model, 10.55, 0, 5, TIMBER)
            bridge(model, color)
            with model.at((-8, 0, 12)):
                stringers(model, color)
            with model.at((8, DECK, 12), pitch=math.degrees(math.atan2(DECK, 7))):
                ramp_markings(model, math.hypot(DECK, 7), color)


def shed(model: Model, side: int, color: Color, name: str) -> None:
    """5 m by 10, about the origin. `side` is the way along X to its outer wall."""
    with model.at((-side * 2.5, 0, 0), -side * 90):
        long_wall(model, color, [(-4.2, -1.6), (1.6, 4.2)])
        for x in (-2.9, 2.9):
            joinery.shutter(model, x, 2.6, 2.2, ZINC)
        model.paint().text(name, (0, 1.6, COAT), 0.8, color)
        joinery.wall_lamp(model, 0, 2.3, color)
    with model.at((side * 2.5, 0, 0), side * 90):
        long_wall(model, color, [(-0.5, 0.5)])
        joinery.door(model, 0, color)
        joinery.wall_lamp(model, 0, 2.35, color)
        for left in (-3.9, 1.5):
            joinery.blind_window(model, (left, left + 2.4, 1.2, 2.2), 3, PAPER)
        model.part("metal", BULLETS, ROUND).tube((4.5, 0, 0.06), (4.5, EAVES, 0.06), 0.05, SLATE, 6)
    for yaw in (0, 180):
        with model.at(yaw=yaw), model.at((0, 0, 5)):
            joinery.dado(model, 2.5, 0.9, [], color)
            for x in (-2.45, 2.45):
                model.part("wood").block((x, 0, -0.05), (0.2, EAVES, 0.2), TIMBER)
    with model.at((0, 0, -5), 180):
        joinery.sign(model, "KEEP CLEAR", (-1.1, 1.1, 1.5, 1.95), color)


def long_wall(model: Model, color: Color, doors: list[tuple[float, float]]) -> None:
    joinery.dado(model, 5, 0.9, doors, color)
    wood = model.part("wood")
    wood.block((0, EAVES - 0.02, 0.2), (10, 0.23, 0.05), TIMBER)
    for k in range(8):
        wood.block((k * 1.2 - 4.2, EAVES - 0.16, 0.1), (0.12, 0.16, 0.2), TIMBER)


def parapet(model: Model, x: float, z: float, length: int, color: Color) -> None:
    """Posts and a cap, on a wall along Z."""
    wood = model.part("wood")
    wood.block((x, DECK + 1.05, z), (0.3, 0.07, length + 0.1), PAPER)
    for k in range(4):
        at = (x, DECK, z + (k / 3 - 0.5) * (length - 0.1))
        wood.block(at, (0.26, 1.05, 0.16), darker(color, 0.15))


def bridge(model: Model, color: Color) -> None:
    """The edge that faces +Z."""
    model.part("metal").block((0, 2.52, 2), (10.6, 0.49, 0.06), STEEL)
    joinery.stripes(model, (-5.2, 5.2, 2.6, 2.92), 2.03, color)
    for side in (-1, 1):
        model.part("metal").beam((side * 5.5, 1.95, 2), (side * 4.7, 2.6, 2), 0.1, 0.1, STEEL)


def stringers(model: Model, color: Color) -> None:
    """For stairs 3 m wide that come down towards +Z."""
    outline = [(0, DECK + 0.04), (0.35, DECK + 0.04), (4.6, 0.22), (4.6, 0), (3.8, 0), (0, 2.55)]
    for x in (-1.52, 1.52):
        model.part("metal").slab(outline, x, 0.08, color)


def ramp_markings(model: Model, length: float, color: Color) -> None:
    """For a slope 3 m wide that runs from the origin along +Z."""
    for x in (-1.42, 1.42):
        model.part("stone").block((x, -0.2, length / 2), (0.2, 0.24, length), PLANK)
    with model.at((0, COAT, 0), pitch=-90):
        for y in (-2, -4, -6):
            for x in (-0.8, 0.8):
                arm = [(0, y), (x, y - 0.6), (x, y - 0.2), (0, y + 0.4)]
                model.paint().face([(a, b, 0) for a, b in arm[:: 1 if x > 0 else -1]], color)
