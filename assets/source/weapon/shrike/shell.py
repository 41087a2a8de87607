"""The Shrike's receiver, grips and barrel. Outlines are (z, y, reach of the rounding) corners."""

from kit import along, place
from palette import ORANGE
from weapon import fittings
from weapon.finish import BRIGHT, GRIP, METAL, RUBBER, SHELL, TAN
from weapon.fittings import screw, slashes
from weapon.shapes import Moulding, fillet
from weapon.shrike.ammunition import shotshell

MUZZLE = (0, -0.066, -0.42)
# Half the width of the receiver, and the radius of the heat shield, in metres.
FLANK, SHIELD = 0.029, 0.029
# How far the foregrip is ahead of the Kestrel's, in metres.
FOREGRIP_AHEAD = 0.066

RECEIVER = [
    (-0.2, -0.034, 0.006),
    (0.02, -0.034, 0.014),
    (0.058, -0.056, 0.01),
    (0.058, -0.106, 0.008),
    (-0.2, -0.106, 0),
]
WELL = [
    (-0.192, -0.09, 0.004),
    (-0.1, -0.09, 0.004),
    (-0.108, -0.126, 0.003),
    (-0.188, -0.12, 0.003),
]
FOREND = [
    (-0.345, -0.078, 0.004),
    (-0.196, -0.078, 0),
    (-0.196, -0.111, 0.004),
    (-0.325, -0.111, 0.012),
]
STOCK = [
    (0.1, -0.05, 0.008),
    (0.2, -0.05, 0),
    (0.2, -0.178, 0),
    (0.172, -0.178, 0.01),
    (0.1, -0.098, 0.012),
]
STOCK_HOLE = [(0.134, -0.102, 0.008), (0.184, -0.102, 0.008), (0.184, -0.158, 0.008)]
BUTT = [
    (0.198, -0.046, 0.003),
    (0.222, -0.05, 0.012),
    (0.222, -0.182, 0.012),
    (0.198, -0.182, 0.003),
]


def shell(part: Moulding) -> None:
    receiver(part)
    furniture(part)
    barrel(part)


def receiver(part: Moulding) -> None:
    part.panel([fillet(RECEIVER)], 0, 2 * FLANK, TAN, (0.009, 0.01), 3)
    part.panel([fillet(WELL, 45)], 0, 2 * FLANK + 0.004, SHELL, (0.003, 0.004))
    for z, y, flank in ((0.04, -0.092, FLANK), (-0.174, -0.104, 0.031), (-0.12, -0.104, 0.031)):
        screw(part, z, y, flank)
    part.box((0, -0.034, -0.006), (0.026, 0.003, 0.03), SHELL, 0.001)
    part.frame = place((0, -0.045, 0.039), pitch=30)
    for z in (-0.008, 0, 0.008):
        part.box((0, 0, z), (0.03, 0.003, 0.004), RUBBER)
    part.frame = place()
    # Spare shells stand in a rack on the left.
    part.box((-FLANK, -0.069, -0.028), (0.005, 0.036, 0.094), RUBBER, 0.0015)
    part.box((-FLANK - 0.011, -0.071, -0.028), (0.0225, 0.016, 0.091), RUBBER, 0.003)
    for z in (-0.061, -0.039, -0.017, 0.005):
        shotshell(part, place((-FLANK - 0.011, -0.067, z), pitch=180))
    fittings.trigger(part, FLANK)
    fittings.charging_handle(part, -0.172, -0.062, FLANK)
    fittings.port(part, -0.14, -0.066, FLANK)


def furniture(part: Moulding) -> None:
    for outline in (fittings.PISTOL_GRIP, fittings.foregrip(FOREGRIP_AHEAD)):
        fittings.grip(part, outline, GRIP)
    part.panel([fillet(FOREND, 40)], 0, 0.062, SHELL, (0.006, 0.008), 3)
    slashes(part, (-0.316, -0.302), -0.086, (0.008, 0.017), 0.031, ORANGE)
    strut = [(0.021, 0), (0.021, 0.012), (0.015, 0.015), (0.015, 0.055)]
    part.lathe(along((0, -0.078, 0.054), (0, -0.078, 1)), strut, METAL)
    part.panel([fillet(STOCK, 45), fillet(STOCK_HOLE, 45)], 0, 0.042, SHELL, (0.004, 0.006))
    part.panel([fillet(BUTT, 45)], 0, 0.05, RUBBER, (0.004, 0.006))
    slashes(part, (0.14, 0.154), -0.063, (0.008, 0.026), 0.021, ORANGE)


def barrel(part: Moulding) -> None:
    y = MUZZLE[1]
    axis = along((0, y, -0.2), MUZZLE)
    part.lathe(axis, [(SHIELD, 0), (SHIELD, 0.15)], BRIGHT, 12)
    for start in (-0.002, 0.146):
        part.lathe(axis, [(0.0315, start), (0.0315, start + 0.011), (0.029, start + 0.014)], METAL)
    fittings.vents(part, (0, y, -0.231), SHIELD, 4, 1)
    part.lathe(axis, [(0.0185, 0.15), (0.0185, 0.18)], RUBBER)
    part.lathe(axis, [(0.0205, 0.17), (0.0205, 0.177)], ORANGE)
    choke = [
        (0.02, 0.177),
        (0.0245, 0.182),
        (0.0245, 0.216),
        (0.022, 0.22),
        (0.016, 0.22),
        (0.016, 0.19),
    ]
    part.lathe(axis, choke, METAL)
    for roll in (0, 60, 120):
        part.frame = place((0, y, -0.4), roll=roll)
        part.box((0, 0, 0), (0.0484, 0.005, 0.02), RUBBER)
    part.frame = place()
