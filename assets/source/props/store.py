"""The range's store, which can be walked into. Its origin is the middle of its front wall.

Picture tests shoot at the front wall from x = -2 to 1, so that stretch stays light and plain.
"""

from kit import place
from palette import PAPER, PINE, RUST, STEEL, TIMBER
from props import clutter, joinery
from props.colors import CONCRETE, PLANK, PLASTER, darker
from props.model import BULLETS, EVERYTHING, NOTHING, ROUND, Model
from props.shape import Area

# Half the width, the depth and the walls' height, in metres.
HALF, DEPTH, HEIGHT = 6.5, 5.0, 3.5
DOORWAY: Area = (1.6, 3.0, 0, 2.3)


def store(model: Model) -> None:
    side: list[Area] = [(-1.1, 1.1, 1, 2.4)]
    wall(model, HALF, [(-5.7, -2.8, 0.95, 2.4), (3.8, 5.8, 0.95, 2.4)], [DOORWAY])
    with model.at((0, 0, -DEPTH), 180):
        wall(model, HALF, [(-5.5, -3, 1, 2.4), (2.8, 5.3, 1, 2.4)], [])
    for way in (-1, 1):
        with model.at((way * HALF, 0, -DEPTH / 2), way * 90):
            wall(model, DEPTH / 2 - 0.2, side, [])
        for z in (-0.06, 0.06 - DEPTH):
            model.part("wood").block((way * (HALF - 0.06), 0, z), (0.22, HEIGHT, 0.22), PINE)
    roof(model)
    porch(model)
    furnish(model)


def wall(model: Model, half: float, windows: list[Area], doorways: list[Area]) -> None:
    model.part("stone", EVERYTHING).wall((-half, half, 0, HEIGHT), 0.2, windows + doorways, PLASTER)
    joinery.dado(model, half, 0.5, [area[:2] for area in doorways], darker(CONCRETE, 0.12))
    for area in windows:
        joinery.window(model, area, 3)
    for area in doorways:
        joinery.surround(model, area, 0.12, 0.28, PINE)


def roof(model: Model) -> None:
    """A pitched roof behind a stepped false front, which carries the name."""
    wood, metal = model.part("wood"), model.part("metal")
    gable = [(-DEPTH, HEIGHT), (-0.2, HEIGHT), (-2.6, HEIGHT + 1.1)]
    model.part("wood planks", EVERYTHING).slab(gable, 0, 2 * HALF, PLANK)
    for yaw, run in ((0, 2.62), (180, 3.1)):
        with model.at((0, HEIGHT + 1.2, -2.6), yaw, 24.6):
            wood.block((0, -0.12, run / 2), (2 * HALF + 0.5, 0.1, run), PAPER)
            with model.at(pitch=-90):
                metal.ribs((-6.8, 6.8, -run, 0), 0.02, 0.5, RUST, darker(RUST, 0.12))
    steps = [(HALF, HEIGHT), (HALF, 4.5), (4.2, 4.5), (4.2, 5.5)]
    outline = steps + [(-x, y) for x, y in reversed(steps)]
    model.part("wood planks").prism(outline, -0.1, 0.2, PLASTER)
    wood.block((0, 5.5, -0.1), (8.8, 0.16, 0.44), PINE)
    for x in (-5.45, 5.45):
        wood.block((x, 4.5, -0.1), (2.5, 0.14, 0.4), PINE)
    joinery.sign(model, "HOLDOVER", (-3.7, 3.7, 3.85, 5.25), RUST)
    flue = [(0.14, 0), (0.14, 1.5), (0.28, 1.5), (0, 1.75)]
    model.part("metal", BULLETS, ROUND).lathe(place((5.2, 4.1, -3.4)), flue, STEEL, 8)


def porch(model: Model) -> None:
    wood = model.part("wood")
    wood.block((0, 2.72, 1.3), (2 * HALF, 0.18, 0.12), TIMBER)
    for x in (-6.3, -2.5, 1.3, 3.3, 6.3):
        model.part("wood", EVERYTHING).block((x, 0, 1.3), (0.16, 2.74, 0.16), TIMBER)
        wood.beam((x, 2.85, 1.3), (x, 3.3, 0), 0.08, 0.12, TIMBER)
    for k in range(26):
        color, x = PAPER if k % 2 else PINE, (k - 12.5) * 0.51
        edge = [(0, 3.42), (1.65, 2.87), (1.65, 2.84), (0, 3.39)]
        model.part("earth", NOTHING).slab(edge, x, 0.51, color)
        scallop = [
            (-0.255, 2.86),
            (-0.255, 2.7),
            (-0.12, 2.6),
            (0.12, 2.6),
            (0.255, 2.7),
            (0.255, 2.86),
        ]
        model.part("earth", NOTHING).prism([(x + a, y) for a, y in scallop], 1.66, 0.02, color)


def furnish(model: Model) -> None:
    wood = model.part("wood")
    floor = (2 * HALF - 0.4, 0.05, DEPTH - 0.4)
    model.part("wood planks", EVERYTHING).block((0, 0, -DEPTH / 2), floor, PLANK)
    model.part("wood planks", EVERYTHING).block((-1, 0.05, -2.7), (3.6, 0.92, 0.6), PINE)
    model.part("wood", EVERYTHING).block((-1, 0.97, -2.7), (3.8, 0.07, 0.76), PLANK)
    for x in (-2.3, 0, 2.3):
        wood.block((x, 0.05, -4.58), (0.07, 2.2, 0.42), TIMBER)
    boxes = [place((-2.2, 1.04, -2.7), 20)]
    for row, y in enumerate((0.7, 1.3, 1.9)):
        wood.block((0, y, -4.6), (4.6, 0.05, 0.38), PLANK)
        slots = [k for k in range(8) if (k + row) % 3]
        boxes += [place((k * 0.56 - 1.96, y + 0.05, -4.58)) for k in slots]
    model.copies(clutter.ammo_box, boxes)
    model.hull("wood", (0, 0, -4.58), (4.7, 2.25, 0.44))
    with model.at((0, 0, 0.2 - DEPTH)):
        joinery.sign(model, "AMMO", (-0.9, 0.9, 2.45, 3), PINE)
    for x in (-4.5, -1.5, 1.5, 4.5):
        wood.block((x, HEIGHT - 0.2, -DEPTH / 2), (0.16, 0.2, DEPTH - 0.4), TIMBER)
    for x, poster in ((-1.9, joinery.bullseye), (-1, joinery.notice), (0.2, joinery.bullseye)):
        with model.at((x, 1.7, -0.2), 180, roll=x * 2):
            poster(model)
    stack = [
        place((5.5, 0.05, -4.2), 4),
        place((5.45, 0.48, -4.2), -5),
        place((-5.6, 0.05, -1), 80),
    ]
    model.copies(clutter.ammo_case, stack)
