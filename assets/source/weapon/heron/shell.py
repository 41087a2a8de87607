"""The Heron's receiver, woodwork and barrel. Outlines are (z, y, reach of the rounding) corners."""

from kit import along, place
from palette import ORANGE
from weapon import fittings
from weapon.finish import BRIGHT, GRAIN, GRIP, METAL, PANEL, RUBBER, SHELL, WOOD
from weapon.fittings import screw, slashes
from weapon.shapes import Moulding, fillet

MUZZLE = (0, -0.072, -0.615)
# Half the width of the receiver and of the forend, in metres.
FLANK, FOREND_FLANK = 0.023, 0.027

RECEIVER = [
    (-0.2, -0.046, 0.004),
    (0.012, -0.046, 0.02),
    (0.052, -0.068, 0.008),
    (0.052, -0.106, 0.004),
    (-0.2, -0.106, 0),
]
WELL = [
    (-0.19, -0.088, 0.004),
    (-0.104, -0.088, 0.004),
    (-0.113, -0.124, 0.003),
    (-0.19, -0.118, 0.003),
]
FOREND = [
    (-0.4, -0.057, 0.008),
    (-0.196, -0.052, 0.004),
    (-0.196, -0.113, 0.004),
    (-0.33, -0.111, 0.03),
    (-0.4, -0.096, 0.008),
]
STOCK = [
    (-0.062, -0.098, 0),
    (0.044, -0.098, 0),
    (0.044, -0.068, 0),
    (0.1, -0.074, 0.03),
    (0.256, -0.066, 0),
    (0.256, -0.196, 0),
    (0.19, -0.192, 0.03),
    (0.04, -0.212, 0.04),
    (-0.038, -0.216, 0.016),
    (-0.06, -0.147, 0.012),
]
THUMB_HOLE = [
    (-0.026, -0.111, 0.03),
    (0.17, -0.111, 0.03),
    (0.15, -0.164, 0.03),
    (0.0, -0.194, 0.03),
]
CHEEK = [
    (0.105, -0.052, 0.012),
    (0.222, -0.05, 0.008),
    (0.222, -0.094, 0.006),
    (0.085, -0.094, 0.006),
]
BUTT = [(0.254, -0.062, 0.003), (0.272, -0.064, 0.01), (0.272, -0.2, 0.01), (0.254, -0.2, 0.003)]


def shell(part: Moulding) -> None:
    receiver(part)
    stock(part)
    forend(part)
    barrel(part)


def receiver(part: Moulding) -> None:
    part.panel([fillet(RECEIVER)], 0, 2 * FLANK, SHELL, (0.008, 0.009), 3)
    part.panel([fillet(WELL, 45)], 0, 2 * FLANK + 0.004, GRIP, (0.002, 0.003))
    plate = [(-0.056, -0.062), (0.014, -0.062), (0.026, -0.084), (-0.044, -0.084)]
    part.slab(plate, 0, 2 * FLANK + 0.002, PANEL)
    slashes(part, (-0.038, -0.022, -0.006), -0.067, (0.007, 0.012), FLANK + 0.001, RUBBER)
    for z, y, flank in ((0.034, -0.094, FLANK), (-0.176, -0.102, 0.025), (-0.122, -0.102, 0.025)):
        screw(part, z, y, flank)
    # Ribs on the slope that faces the eye.
    part.frame = place((0, -0.0587, 0.035), pitch=28.8)
    for z in (-0.008, 0, 0.008):
        part.box((0, 0, z), (0.024, 0.003, 0.004), RUBBER)
    part.frame = place()
    fittings.trigger(part, FLANK)
    fittings.charging_handle(part, -0.165, -0.07, FLANK)
    fittings.port(part, -0.14, -0.068, FLANK)


def stock(part: Moulding) -> None:
    part.panel([fillet(STOCK, 30), fillet(THUMB_HOLE, 30)], 0, 0.037, WOOD, (0.006, 0.011), 3)
    part.panel([fillet(CHEEK, 40)], 0, 0.046, PANEL, (0.006, 0.01), 3)
    part.panel([fillet(BUTT, 45)], 0, 0.043, RUBBER, (0.003, 0.005))
    slashes(part, (0.192, 0.206), -0.125, (0.008, 0.026), 0.0185, ORANGE)
    for z in (0.125, 0.195):
        screw(part, z, -0.08, 0.023)


def forend(part: Moulding) -> None:
    part.panel([fillet(FOREND, 30)], 0, 2 * FOREND_FLANK, WOOD, (0.012, 0.014), 3)
    slashes(part, (-0.376, -0.358, -0.34, -0.322), -0.071, (0.009, 0.016), FOREND_FLANK, RUBBER)
    part.box((0, -0.088, -0.26), (2 * FOREND_FLANK + 0.0008, 0.004, 0.08), GRAIN)
    part.box((0, -0.081, -0.2), (0.057, 0.068, 0.012), METAL, 0.005)
    part.box((0, -0.077, -0.403), (0.046, 0.046, 0.018), METAL, 0.007)
    spine = [(-0.396, -0.06), (-0.396, -0.054), (-0.2, -0.049), (-0.2, -0.06)]
    part.slab(spine, 0, 0.016, SHELL, 0.0015)


def barrel(part: Moulding) -> None:
    y = MUZZLE[1]
    axis = along((0, y, -0.41), MUZZLE)
    part.lathe(axis, [(0.0125, 0), (0.0125, 0.03), (0.0095, 0.036)], METAL)
    part.lathe(axis, [(0.0095, 0.03), (0.0085, 0.15)], BRIGHT)
    part.lathe(axis, [(0.0112, 0.136), (0.0112, 0.146)], ORANGE)
    part.tube((0, -0.091, -0.41), (0, -0.091, -0.475), 0.005, METAL, 10)
    part.box((0, -0.079, -0.47), (0.023, 0.04, 0.014), METAL, 0.004)
    # The brake is open from side to side, between its baffles.
    outline = [(-0.615, 0.012), (-0.562, 0.012), (-0.554, 0.007)]
    outline += [(z, -up) for z, up in reversed(outline)]
    loops = [[(z, y + up, 0) for z, up in outline]]
    for z in (-0.609, -0.593, -0.577):
        loops += [
            [
                (z + dz, y + up, 0)
                for dz, up in ((0, 0.007), (0.01, 0.007), (0.01, -0.007), (0, -0.007))
            ]
        ]
    part.panel([fillet(loop) for loop in loops], 0, 0.034, METAL, (0.0015, 0.003))
    part.tube((0, y, -0.612), (0, y, -0.6155), 0.0055, RUBBER, 10)
