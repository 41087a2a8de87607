"""What is on the arena's outer wall and its ground, modelled in place. It stops no player."""

from palette import PAPER, STEEL, TIMBER, Color, mix
from props import joinery, plants
from props.colors import CONCRETE, SLATE, ZINC, darker
from props.depot import HALVES
from props.model import BULLETS, COAT, ROUND, Model
from props.turf import ruts, verge

# In metres: from the middle to the walls' faces, their height, and from the middle to a track.
SIDE, END, HEIGHT, TRACK = 22, 28, 4.6, 26


def enclosure(model: Model) -> None:
    for (yaw, color, _), name in zip(HALVES, ("SOUTH", "NORTH"), strict=True):
        with model.at(yaw=yaw):
            with model.at((0, 0, END), 180):
                end_wall(model, color, name, yaw)
            for side in (-1, 1):
                with model.at((side * SIDE, 0, END / 2), -side * 90):
                    side_wall(model, side, color, yaw)
                verge(model, [(side * SIDE, k - 0.5) for k in range(23)], (-side, 0), 0.9, 0.012)
            verge(model, [(k - 22, END) for k in range(45)], (0, -1), 0.7, 0.012)
            track(model)
            ruts(model, [(-12, 28), (-11, 17), (-13.5, 14), (-13, 6), (-19, 1)], 0)
            ruts(model, [(12, 28), (12, 19), (2, 21), (0, 12)], 0)
            with model.at((0, 0.01, 0), pitch=-90):
                markings(model, color)


def end_wall(model: Model, color: Color, name: str, seed: int) -> None:
    joinery.dado(model, SIDE, 1.2, [(-14.2, -9.8), (9.8, 14.2)], color)
    for x in (-12, 12):
        joinery.shutter(model, x, 4.4, 3.4, mix(color, PAPER, 0.15))
        joinery.wall_lamp(model, x, 3.9, SLATE)
    for x, word in ((-4, name), (4, "YARD")):
        model.paint().text(word, (x, 2.85, COAT), 1.25, color)
    with model.at((19, 0, 0)):
        plants.ivy(model, 4.5, HEIGHT, seed)


def side_wall(model: Model, side: int, color: Color, seed: int) -> None:
    """Half of it, about its own middle. `side` is the way along X to the track's gate."""
    gate = side * (TRACK - END / 2)
    joinery.dado(model, END / 2, 1.2, [(gate - 1.5, gate + 1.5)], color)
    joinery.shutter(model, gate, 3, 3.6, SLATE)
    for x in (-2, 6):
        joinery.blind_window(model, (side * x - 2, side * x + 2, 2.5, 3.7), 4, PAPER)
    joinery.sign(model, "NO PARKING", (-side * 2 - 1.1, -side * 2 + 1.1, 1.5, 1.95), color)
    pipes = model.part("metal", BULLETS, ROUND)
    pipes.tube((-END / 2, 4.15, 0.1), (END / 2, 4.15, 0.1), 0.08, ZINC, 6)
    pipes.tube((side * 2.9, 0, 0.1), (side * 2.9, 4.15, 0.1), 0.07, ZINC, 6)
    with model.at((-side * 10, 0, 0)):
        plants.ivy(model, 4.5 + side, HEIGHT, seed + side + 2)


def track(model: Model) -> None:
    """Sunk into the ground, from gate to gate."""
    for z in (-0.72, 0.72):
        model.part("metal").block((0, 0, TRACK + z), (2 * SIDE, 0.045, 0.09), STEEL)
    with model.at((0, 2 * COAT, TRACK), pitch=-90):
        for x in (k * 0.8 - 21.6 for k in range(55)):
            model.paint().panel((x - 0.13, x + 0.13, -1.1, 1.1), 0, mix(TIMBER, CONCRETE, 0.25))


def markings(model: Model, color: Color) -> None:
    """On the middle lane's concrete, where Y runs towards -Z."""
    paint = model.paint()
    for x in (-4.3, 4.3):
        paint.panel((x - 0.07, x + 0.07, -11.6, 0), COAT, PAPER)
    joinery.stripes(model, (-5.4, 5.4, -12, -11.6), 0, color)
    paint.text("SLOW", (0, -9.6, COAT), 1.2, PAPER)
    for inner, outer, metal in ((0.42, 0.5, STEEL), (0, 0.42, darker(ZINC))):
        paint.ring((-2.2, -4.6, COAT), inner, outer, metal)
