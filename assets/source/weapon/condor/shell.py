"""The Condor's tube and grips. Profiles are (radius, distance ahead of the origin) points."""

import math

from kit import along, place
from weapon import fittings
from weapon.finish import BRIGHT, HAZARD, METAL, PANEL, RUBBER, SLATE, SOOT, TAN
from weapon.shapes import Moulding, fillet

BORE_Y = -0.078
MUZZLE, EXHAUST = (0, BORE_Y, -0.47), (0, BORE_Y, 0.2)
AXIS = along((0, BORE_Y, 0), MUZZLE)
# The radius of the tube and of its heat shield, in metres.
TUBE, SHIELD = 0.038, 0.046
# How far both grips are below the Kestrel's, and the foregrip ahead of it, in metres.
DROP, FOREGRIP_AHEAD = 0.028, 0.135
LOWERED = place((0, -DROP, 0))
SIDES = 16

# The grips hang from this. Its corners are (z, y, reach of the rounding).
KEEL = [
    (-0.36, -0.08, 0),
    (0.05, -0.08, 0),
    (0.024, -0.106, 0.01),
    (-0.345, -0.106, 0.008),
]
SHOULDER = [
    (0.07, -0.08, 0),
    (0.15, -0.08, 0),
    (0.15, -0.11, 0.008),
    (0.124, -0.112, 0.02),
    (0.112, -0.17, 0.01),
    (0.09, -0.17, 0.01),
]


def shell(part: Moulding) -> None:
    breech(part)
    shield(part)
    flare(part)
    furniture(part)


def collar(part: Moulding, start: float, end: float, radius: float) -> None:
    rim = [(radius - 0.003, start), (radius, start + 0.003), (radius, end)]
    part.lathe(AXIS, rim, METAL, SIDES)


def breech(part: Moulding) -> None:
    part.lathe(AXIS, [(TUBE, -0.15), (TUBE, 0.4)], SLATE, SIDES)
    venturi = [(0.034, -0.148), (0.05, -0.2), (0.044, -0.2), (0.026, -0.16)]
    part.lathe(AXIS, venturi, METAL, SIDES)
    part.lathe(AXIS, [(0.0405, -0.15), (0.0405, -0.13)], HAZARD, SIDES)
    part.lathe(AXIS, [(0.0392, 0.006), (0.0392, 0.016)], HAZARD, SIDES)
    collar(part, 0.028, 0.056, 0.043)
    # The cheek rests on a quilted wrap.
    for start in (-0.106, -0.082, -0.058, -0.034):
        roll = [
            (0.037, start),
            (0.0415, start + 0.003),
            (0.0415, start + 0.02),
            (0.037, start + 0.023),
        ]
        part.lathe(AXIS, roll, TAN, SIDES)
    # The igniter's lead runs along the top right, from its box to the shield.
    part.frame = place((0, BORE_Y, 0), roll=-42)
    part.box((0, TUBE + 0.003, -0.085), (0.022, 0.014, 0.04), METAL, 0.002)
    part.tube((0, TUBE + 0.003, -0.1), (0, TUBE + 0.003, -0.235), 0.004, BRIGHT, 9)
    part.frame = place((0, BORE_Y, 0), roll=12)
    for z in (-0.09, -0.125, -0.16):
        chevron(part, z)
    part.frame = place()


def chevron(part: Moulding, z: float) -> None:
    """Painted on the tube, it points at the muzzle."""
    for side in (-1, 1):
        rings = []
        for step in range(3):
            turn = place(roll=side * 13 * step)
            corners = ((-0.002, 0), (0.0004, 0), (0.0004, 0.013), (-0.002, 0.013))
            places = [place((0, TUBE + up, z + 0.009 * step - on)) for up, on in corners]
            rings.append([(turn @ at).translation for at in places])
        part.loft(rings, HAZARD)


def shield(part: Moulding) -> None:
    part.lathe(AXIS, [(SHIELD, 0.235), (SHIELD, 0.385)], PANEL, 12)
    fittings.vents(part, (0, BORE_Y, -0.265), SHIELD, 3, 1.4)
    collar(part, 0.226, 0.241, 0.0485)
    collar(part, 0.379, 0.397, 0.0485)


def flare(part: Moulding) -> None:
    part.lathe(AXIS, [(0.041, 0.395), (0.046, 0.42)], SLATE, SIDES)
    lip = [(0.06, 0), (0.064, 0), (0.064, 0.013), (0.055, 0.013)]
    part.frame = place((0, BORE_Y, 0))
    part.hoop(MUZZLE[2], lip, METAL, SIDES)
    bell = [(0.058, 0.012), (0.061, 0.012), (0.046, 0.05), (0.043, 0.05)]
    part.hoop(MUZZLE[2], bell, HAZARD, SIDES)
    lining = [(0.056, 0.011), (0.058, 0.011), (0.043, 0.051), (0.036, 0.051)]
    part.hoop(MUZZLE[2], lining, SOOT, SIDES)
    part.frame = place()
    part.lathe(AXIS, [(0.04, 0.419), (0.04, 0.421)], SOOT, SIDES)
    # Every other face of the bell is striped.
    for side in range(0, SIDES, 2):
        a, b = (math.tau * (side + half) / SIDES for half in (-0.5, 0.5))
        corners = ((a, 0.0463, -0.42), (a, 0.0613, -0.458), (b, 0.0613, -0.458), (b, 0.0463, -0.42))
        stripe = [(r * math.cos(t), BORE_Y + r * math.sin(t), z) for t, r, z in corners]
        part.sheet(stripe, [range(4)], SOOT)


def furniture(part: Moulding) -> None:
    part.frame = LOWERED
    part.panel([fillet(KEEL, 45)], 0, 0.044, METAL, (0.003, 0.004))
    part.panel([fillet(SHOULDER, 45)], 0, 0.04, RUBBER, (0.003, 0.004))
    for outline in (fittings.PISTOL_GRIP, fittings.foregrip(FOREGRIP_AHEAD)):
        fittings.grip(part, outline, SLATE)
    fittings.trigger(part, 0.022)
    part.frame = place()
