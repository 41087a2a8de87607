"""The range's verges, terrace, notice board and road, modelled in place."""

import math
from itertools import pairwise

from kit import place
from palette import PAPER, PINE, RUST, SAND, TIMBER, mix
from props import joinery, wires
from props.colors import EARTH, PLANK
from props.model import COAT, NOTHING, SOFT, Model
from props.turf import ruts, verge


def grounds(model: Model) -> None:
    for side in (-1, 1):
        verge(model, [(side * 13.05, -k) for k in range(106)], (-side, 0), 0.4)
        verge(model, [(side * 22.05, 8 + k) for k in range(19)], (-side, 0), 0.9, 0.036)
    verge(model, [(22 - k, 7.95) for k in range(4)], (0, 1), 0.7)
    verge(model, [(-22 + k, 7.95) for k in range(9)], (0, 1), 0.7)
    verge(model, [(22 - k, 26.05) for k in range(12)], (0, -1), 2.6)
    verge(model, [(-22 + k, 26.05) for k in range(10)], (0, -1), 3.4)
    with model.at((-19, 0, 12)):
        terrace(model)
    with model.at((14.3, 0, 11.5), -115):
        notice_board(model)
    road(model)
    ruts(model, [(7.6, 27), (7, 21), (9, 18), (13, 19)], 0.02)
    ruts(model, [(7.6, 27), (7, 18), (9, 9), (-2, 10), (-15, 17)], 0.02 + COAT)
    for start, end in (
        ((-12, 3.5), (-12.6, 4.5)),
        ((-4, 3.5), (-10.6, 5.5)),
        ((4, 3.5), (-2.4, 5.5)),
    ):
        wires.bunting(model, (*start, 7.1), (*end, 20.5))


def terrace(model: Model) -> None:
    """Boards that hold in the map's earth terrace and its ramp."""
    boards, wood = model.part("wood planks"), model.part("wood")
    boards.block((0, 0, -3), (4, 0.87, 0.04), PLANK)
    for x in (-2, 2):
        boards.slab([(-3, 0), (5.05, 0), (3, 0.87), (-3, 0.87)], x, 0.04, PLANK)
        for z in (-3, -1, 1, 3):
            wood.block((x, 0, z), (0.18, 0.95, 0.18), TIMBER, 0.02)


def notice_board(model: Model) -> None:
    wood = model.part("wood")
    for x in (-1.1, 1.1):
        wood.block((x, 0, 0), (0.14, 2.45, 0.14), TIMBER)
    model.part("wood planks").block((0, 0.9, 0), (2.1, 1.5, 0.06), PLANK)
    wood.slab([(-0.35, 2.42), (0.35, 2.42), (0, 2.66)], 0, 2.7, RUST)
    with model.at((0, 0, 0.01)):
        joinery.sign(model, "RANGE RULES", (-0.95, 0.95, 2.02, 2.34), PINE)
    for x, y, roll, poster in (
        (-0.65, 1.5, 3, joinery.notice),
        (-0.02, 1.42, -2, joinery.notice),
        (0.64, 1.5, -5, joinery.bullseye),
    ):
        with model.at((x, y, 0.03), roll=roll):
            poster(model)
    model.hull("wood", (0, 0, 0), (2.34, 2.45, 0.16))


def road(model: Model) -> None:
    """From the gate to the hills, with a line of poles."""

    def middle(z: float) -> float:
        return 7.6 + 14 * (1 - math.cos((z - 26) / 38))

    track = [26.0 + 4 * k for k in range(36)]
    rows = [[(middle(z) + x, 0.022, z) for x in (-2.6, 2.6)] for z in track]
    model.part("earth soil", NOTHING, SOFT).grid(rows, lambda _: mix(SAND, EARTH, 0.2))
    feet = [(middle(z) + 4.5, 0, z) for z in range(30, 140, 22)]
    model.copies(pole, [place(foot) for foot in feet], distant=True)
    for (a, _, p), (b, _, q) in pairwise(feet):
        for side in (-0.85, 0.85):
            wires.cable(model, (a + side, 7.6, p), (b + side, 7.6, q), 0.02)


def pole(model: Model) -> None:
    wood = model.part("wood")
    wood.block((0, 0, 0), (0.24, 8, 0.24), TIMBER)
    wood.block((0, 7.25, 0), (2.1, 0.15, 0.12), TIMBER)
    for x in (-0.85, 0.85):
        wood.block((x, 7.4, 0), (0.1, 0.2, 0.1), PAPER)
