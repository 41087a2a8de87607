"""What the weapons have in common. Outlines are (z, y, reach of the rounding) corners."""

import math
from collections.abc import Sequence

from kit import Point, along, place
from palette import ORANGE, Color
from weapon.finish import BRIGHT, METAL, RUBBER, SOOT
from weapon.shapes import Moulding, fillet

# The middle of the firing hand.
FIST = (0, -0.145, -0.035)

GUARD = [(-0.113, -0.1, 0), (-0.05, -0.1, 0), (-0.05, -0.144, 0), (-0.113, -0.144, 0.016)]
GUARD_HOLE = [
    (-0.107, -0.106, 0),
    (-0.06, -0.106, 0),
    (-0.06, -0.138, 0),
    (-0.107, -0.138, 0.012),
]
TRIGGER = [
    (-0.064, -0.104, 0),
    (-0.08, -0.104, 0),
    (-0.075, -0.12, 0.01),
    (-0.082, -0.133, 0),
    (-0.068, -0.126, 0.008),
]
PISTOL_GRIP = [
    (-0.062, -0.1, 0),
    (0.012, -0.1, 0),
    (-0.02, -0.122, 0.018),
    (0.008, -0.204, 0.012),
    (-0.038, -0.216, 0.012),
    (-0.06, -0.147, 0.012),
]
# An upright grip for `holds.SUPPORT`.
FOREGRIP = [
    (-0.202, -0.104, 0),
    (-0.136, -0.104, 0),
    (-0.149, -0.122, 0.012),
    (-0.146, -0.2, 0.01),
    (-0.192, -0.2, 0.01),
    (-0.189, -0.122, 0.012),
]
# A heat shield's slot, as (x, distance ahead) points.
VENT = [(-0.004, -0.007), (0, -0.01), (0.004, -0.007), (0.004, 0.007), (0, 0.01), (-0.004, 0.007)]


def foregrip(ahead: float) -> list[Point]:
    return [(z - ahead, y, reach) for z, y, reach in FOREGRIP]


def grip(part: Moulding, outline: Sequence[Point], color: Color) -> None:
    part.panel([fillet(outline, 40)], 0, 0.036, color, (0.006, 0.011), 3)


def vents(part: Moulding, first: Point, radius: float, count: int, scale: float) -> None:
    """Staggered rows of slots on the upper faces of a twelve-sided shield.

    `first` is on the shield's axis, abreast of the hindmost slots.
    """
    face = radius * math.cos(math.pi / 12) + 0.0003
    for row in range(-3, 4):
        turn = place((first[0], first[1], 0), roll=30 * row)
        for index in range(count - row % 2):
            z = first[2] - 0.032 * scale * (index + row % 2 / 2)
            slot = [turn @ place((x * scale, face, z - dz * scale)) for x, dz in VENT]
            part.sheet([corner.translation for corner in slot], [range(len(VENT))], SOOT)


def screw(part: Moulding, z: float, y: float, flank: float) -> None:
    """A pin right through, with a head on either side."""
    profile = [(0.0034, -flank - 0.0013), (0.0034, flank + 0.0013)]
    part.lathe(along((0, y, z), (1, y, z)), profile, BRIGHT, 10)


def plain(corners: Sequence[Point]) -> list[Point]:
    """An outline without its rounding."""
    return [corner[:2] for corner in corners]


def slashes(
    part: Moulding, zs: Sequence[float], y: float, size: Point, flank: float, color: Color
) -> None:
    """Leaning bars of (length, height) on both flanks, which hang from `y`."""
    length, height = size
    lean = 0.54 * height
    for z in zs:
        bar = [(z, y), (z + length, y), (z + length + lean, y - height), (z + lean, y - height)]
        part.slab(bar, 0, 2 * flank + 0.0008, color)


def trigger(part: Moulding, flank: float) -> None:
    """With its guard, and the safety catch above the thumb."""
    part.panel([fillet(GUARD, 30), fillet(GUARD_HOLE, 30)], 0, 0.018, METAL)
    part.panel([fillet(TRIGGER, 40)], 0, 0.008, BRIGHT)
    catch = [(-0.05, -0.097), (-0.028, -0.099), (-0.028, -0.091), (-0.05, -0.094)]
    part.slab(catch, 0, 2 * flank + 0.005, ORANGE)
    screw(part, -0.028, -0.095, flank + 0.002)


def rail(part: Moulding, front: float, teeth: int, top: float) -> None:
    pitch = 0.0135
    middle = front + pitch * (teeth - 1) / 2
    part.box((0, top - 0.008, middle), (0.017, 0.008, pitch * teeth), METAL)
    half = [(-0.008, top - 0.0055), (-0.0105, top - 0.0025), (-0.008, top)]
    section = half + [(-x, y) for x, y in reversed(half)]
    for z in (front + pitch * tooth for tooth in range(teeth)):
        part.loft([[(x, y, z + dz) for x, y in section] for dz in (-0.004, 0.004)], BRIGHT)


def charging_handle(part: Moulding, z: float, y: float, flank: float) -> None:
    """On the left, at the front of its slot."""
    part.box((-flank, y, z + 0.036), (0.0014, 0.008, 0.1), RUBBER)
    plan = [(-0.002, -0.014), (0.009, -0.01), (0.02, 0.004), (0.02, 0.011), (-0.002, 0.012)]
    handle = [[(-flank - x, y + dy, z + dz) for x, dz in plan] for dy in (-0.006, 0.006)]
    part.loft(handle, ORANGE, 0.0018)


def port(part: Moulding, z: float, y: float, flank: float) -> None:
    """On the right, with the bolt showing in it."""
    part.box((flank, y, z), (0.003, 0.02, 0.074), RUBBER)
    part.box((flank, y, z), (0.004, 0.012, 0.064), BRIGHT)
