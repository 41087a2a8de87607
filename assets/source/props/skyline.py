"""The landmarks that rise over the arena's wall."""

from functools import partial

from kit import place
from palette import PAPER, PINE, RUST, SAND, STEEL, mix
from props import freight, joinery
from props.colors import DARK_GLASS, PLASTER, RUBBER, SLATE, ZINC, darker
from props.model import BULLETS, Model

# The crane's legs from its middle, and the underside and the top of its girder, in metres.
REACH, LOW, HIGH = 25.0, 13.0, 15.0
CRANE = mix(SAND, RUST, 0.22)


def warehouse(model: Model) -> None:
    """Three gables, 39 m across, with their faces at z = 0."""
    wood, metal = model.part("wood"), model.part("metal")
    for x, eaves, ridge in ((-13.5, 8.5, 11.5), (0, 11, 15), (13.5, 8.5, 11.5)):
        half = 6 if x else 7.5
        with model.at((x, 0, -1 if x else 0)):
            gable = [(-half, 0), (half, 0), (half, eaves), (0, ridge), (-half, eaves)]
            model.part("wood planks").prism(gable, -9, 18, PINE if x else PLASTER)
            for side in (-1, 1):
                tip = (side * (half + 0.7), eaves - 0.7 * (ridge - eaves) / half)
                slope = [(0, ridge), tip, (tip[0], tip[1] + 0.4), (0, ridge + 0.4)]
                metal.prism(slope, -9, 19.4, SLATE)
                wood.prism([(a, b - 0.35) for a, b in slope], 0.1, 0.3, PAPER if x else PINE)
                wood.block((side * (half - 0.15), 0, 0), (0.4, eaves, 0.2), PAPER if x else PINE)
            for left in (-4.4, 0.8) if x else (-6, -1.8, 2.4):
                joinery.blind_window(model, (left, left + 3.6, 6, 7.7), 4, PAPER if x else PINE)
            for z in (-4, -13):
                cowl = [(0.45, 0), (0.45, 1.1), (0.8, 1.1), (0, 1.7)]
                model.part("metal", BULLETS, 40).lathe(place((0, ridge, z)), cowl, ZINC, 10)
    joinery.sign(model, "ALDER FREIGHT", (-6.4, 6.4, 8.6, 10.5), PINE)
    clock(model, 12.3)


def clock(model: Model, y: float) -> None:
    """It says five, as the sun does."""
    paint = model.paint()
    with model.at((0, y, 0.03)):
        paint.ring((0, 0, 0), 1.02, 1.2, PINE).ring((0, 0, 0), 0, 1.02, PAPER)
        for hour in range(12):
            with model.at(roll=hour * 30):
                paint.panel((-0.04, 0.04, 0.78, 0.95), 0.04, STEEL)
        for roll, length in ((-12, 0.75), (-151, 0.52)):
            with model.at(roll=roll):
                paint.panel((-0.06, 0.06, -0.12, length), 0.06, RUBBER)


def silos(model: Model) -> None:
    """Three in a row along X, and the tower that fills them."""
    turned, metal = model.part("metal", BULLETS, 30), model.part("metal")
    for x in (-6.6, 0, 6.6):
        at = place((x, 0, 0))
        for low, high, color in ((0, 9.6, PLASTER), (9.6, 11.4, RUST), (11.4, 13, PLASTER)):
            turned.lathe(at, [(3.1, low), (3.1, high)], color, 20)
        for y in (5.6, 7.6):
            turned.lathe(at, [(3.16, y), (3.16, y + 0.14)], ZINC, 20)
        turned.lathe(at, [(3.3, 12.9), (3.3, 13.1), (0.5, 15), (0.5, 15.8)], SLATE, 20)
    metal.block((1.5, 15.6, 0), (18, 1.3, 1.5), RUST)
    metal.prism([(-7.8, 16.9), (10.5, 16.9), (10.5, 17.1), (-7.8, 17.1)], 0, 1.9, PAPER)
    with model.at((12.6, 0, 2.4)):
        tower = [(-2.5, 0), (2.5, 0), (2.5, 18), (0, 20), (-2.5, 18)]
        model.part("wood planks").prism(tower, -2.5, 5, RUST)
        metal.prism(
            [(-3, 17.6), (0, 20), (3, 17.6), (3, 18), (0, 20.4), (-3, 18)], -2.5, 5.8, SLATE
        )
        joinery.blind_window(model, (-0.9, 0.9, 16, 17.4), 2, PAPER)
        for index, letter in enumerate("KITE"):
            model.paint().text(letter, (0, 14.2 - index * 2.2, 0.03), 1.7, PAPER)


def crane(model: Model) -> None:
    """A gantry along X that stands astride the yard, with a container on its hook."""
    metal = model.part("metal")
    for side in (-1, 1):
        for y in (LOW, HIGH):
            metal.box((0, y, side * 0.9), (2 * REACH + 5, 0.32, 0.26), CRANE)
        for k in range(22):
            x, ys = k * 2.5 - REACH - 2.5, (LOW, HIGH) if k % 2 else (HIGH, LOW)
            metal.beam((x, ys[0], side * 0.9), (x + 2.5, ys[1], side * 0.9), 0.16, 0.16, CRANE)
        for z in (-1, 1):
            metal.beam((side * REACH, 0, z * 4), (side * REACH, HIGH, z * 0.9), 0.7, 0.6, CRANE)
        for y, length in ((6, 5.6), (10, 3.9), (HIGH, 2.2)):
            metal.box((side * REACH, y, 0), (0.4, 0.4, length), darker(CRANE, 0.1))
    with model.at((-20.5, LOW - 2.5, 0)):
        metal.block((0, 0, 0), (2.6, 1, 2.2), PINE, 0.08)
        metal.block((0, 1, 0), (2.4, 1.1, 2), DARK_GLASS)
        metal.block((0, 2.1, 0), (2.8, 0.25, 2.4), PAPER)
    with model.at((15.5, 0, 0)):
        metal.block((0, LOW - 0.7, 0), (2.8, 0.6, 2.3), STEEL, 0.08)
        for x in (-1, 1):
            for z in (-1, 1):
                metal.beam((x * 0.8, LOW - 0.6, z * 0.6), (x * 2.7, 9.9, z), 0.06, 0.06, RUBBER)
        load = partial(freight.container, color=RUST, name="KITE")
        model.copies(load, [place((0, 7.4, 0), 90)])
