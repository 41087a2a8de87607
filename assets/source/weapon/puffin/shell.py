"""The Puffin's frame, grips and barrel. Outlines are (z, y, reach of the rounding) corners."""

from kit import along, place
from weapon import fittings
from weapon.finish import BRIGHT, CORAL, METAL, PANEL, RUBBER, SEA, SOOT
from weapon.fittings import screw, slashes
from weapon.shapes import Moulding, fillet

MUZZLE = (0, -0.072, -0.385)
# Profiles about it are (radius, distance ahead of the origin) points.
AXIS = along((0, MUZZLE[1], 0), MUZZLE)
# Half the width of the receiver, and the radius of the barrel, in metres.
FLANK, BARREL = 0.02, 0.036
# How far the foregrip is ahead of the Kestrel's, in metres.
FOREGRIP_AHEAD = 0.15
SIDES = 16

RECEIVER = [
    (-0.117, -0.033, 0),
    (-0.035, -0.033, 0.014),
    (0.03, -0.07, 0.014),
    (0.03, -0.106, 0.008),
    (-0.117, -0.106, 0),
]
# It bridges the drum, and comes down in front to carry the barrel and the drum's pin.
STRAP = [
    (-0.11, -0.031, 0),
    (-0.11, -0.043, 0),
    (-0.229, -0.043, 0),
    (-0.229, -0.128, 0.004),
    (-0.247, -0.122, 0.006),
    (-0.256, -0.031, 0.008),
]
STOCK = [
    (0.026, -0.074, 0),
    (0.14, -0.074, 0),
    (0.14, -0.168, 0),
    (0.12, -0.168, 0.008),
    (0.026, -0.1, 0),
]
STOCK_HOLE = [(0.048, -0.09, 0.004), (0.124, -0.09, 0.008), (0.124, -0.148, 0.008)]
BUTT = [(0.138, -0.068, 0), (0.16, -0.072, 0.012), (0.16, -0.174, 0.012), (0.138, -0.174, 0)]


def shell(part: Moulding) -> None:
    frame(part)
    furniture(part)
    barrel(part)


def frame(part: Moulding) -> None:
    part.panel([fillet(RECEIVER, 30)], 0, 2 * FLANK, SEA, (0.006, 0.007), 2)
    part.panel([fillet(STRAP, 45)], 0, 0.026, METAL, (0.002, 0.003))
    for z in (-0.135, -0.16, -0.185, -0.21):
        part.box((0, -0.031, z), (0.012, 0.0008, 0.015), SOOT)
    screw(part, -0.1, -0.052, FLANK)
    screw(part, 0.014, -0.09, FLANK)
    slashes(part, (-0.07, -0.056, -0.042), -0.056, (0.008, 0.024), FLANK, PANEL)
    # The thumb presses this to free the drum.
    part.frame = place((0, -0.05, -0.004), pitch=30)
    part.box((0, 0, 0), (0.018, 0.008, 0.026), CORAL, 0.002)
    part.frame = place()
    fittings.trigger(part, FLANK)


def furniture(part: Moulding) -> None:
    for outline in (fittings.PISTOL_GRIP, fittings.foregrip(FOREGRIP_AHEAD)):
        fittings.grip(part, outline, RUBBER)
    part.panel([fillet(STOCK, 90), fillet(STOCK_HOLE, 90)], 0, 0.026, METAL)
    part.panel([fillet(BUTT, 45)], 0, 0.04, SEA, (0.004, 0.006))


def barrel(part: Moulding) -> None:
    part.lathe(AXIS, [(0.03, 0.23), (BARREL, 0.238), (BARREL, 0.345)], SEA, SIDES)
    part.lathe(AXIS, [(0.0385, 0.25), (0.0385, 0.262)], BRIGHT, SIDES)
    part.lathe(AXIS, [(0.0372, 0.322), (0.0372, 0.334)], PANEL, SIDES)
    part.lathe(AXIS, [(0.034, 0.344), (0.034, 0.347)], SOOT, SIDES)
    part.frame = place((0, MUZZLE[1], 0))
    beak = [(0.034, 0), (0.04, 0), (0.043, 0.004), (0.043, 0.036), (0.035, 0.046)]
    part.hoop(MUZZLE[2], beak, CORAL, SIDES)
    lining = [(0.032, 0.002), (0.035, 0.002), (0.035, 0.04), (0.032, 0.04)]
    part.hoop(MUZZLE[2], lining, SOOT, SIDES)
    part.frame = place()
