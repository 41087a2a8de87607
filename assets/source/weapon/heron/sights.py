"""An open tube on a rail. It flares as the view does, so that little of its bore shows."""

from kit import along, place
from palette import ORANGE, PAPER, TEAL
from weapon.finish import BRIGHT, METAL, PANEL, RUBBER
from weapon.fittings import rail, screw
from weapon.shapes import Moulding

# Where the tube's ends and the chevron are, in metres.
REAR_Z, FRONT_Z, CHEVRON_Z = -0.03, -0.135, -0.122
# The bore's radius at each end.
REAR_HOLE, FRONT_HOLE = 0.0195, 0.0295
SIDES = 28


def tube(part: Moulding) -> None:
    rail(part, -0.15, 11, -0.038)
    length = FRONT_Z - REAR_Z
    eyepiece = [
        (REAR_HOLE, -0.001),
        (0.0205, 0),
        (0.0228, 0),
        (0.0242, -0.002),
        (0.025, -0.016),
        (0.0212, -0.016),
    ]
    part.hoop(REAR_Z, eyepiece, RUBBER, SIDES)
    wall = [(0.0208, -0.014), (0.0235, -0.014), (0.0305, length + 0.018), (0.0282, length + 0.018)]
    part.hoop(REAR_Z, wall, METAL, SIDES)
    hood = [(0.0284, 0.02), (0.0322, 0.02), (0.0335, 0), (FRONT_HOLE, 0)]
    part.hoop(FRONT_Z, hood, PANEL, SIDES)
    part.hoop(
        FRONT_Z, [(0.029, 0.026), (0.0312, 0.026), (0.0318, 0.02), (0.029, 0.02)], ORANGE, SIDES
    )
    mount(part)
    turrets(part)
    chevron(part)


def mount(part: Moulding) -> None:
    foot = [
        (-0.108, -0.044),
        (-0.108, -0.0275),
        (-0.046, -0.0232),
        (-0.036, -0.034),
        (-0.036, -0.044),
    ]
    part.slab(foot, 0, 0.026, METAL, 0.0015)
    for z in (-0.094, -0.054):
        screw(part, z, -0.037, 0.0145)
    part.box((0, -0.039, -0.036), (0.0012, 0.006, 0.0008), PAPER)


def turrets(part: Moulding) -> None:
    z = -0.078
    for axis in (place((0, 0, z)), along((0, 0, z), (1, 0, z))):
        part.lathe(axis, [(0.0085, 0.0255), (0.0085, 0.031)], RUBBER)
        part.lathe(axis, [(0.0105, 0.031), (0.0105, 0.038), (0.0085, 0.04)], BRIGHT)


def chevron(part: Moulding) -> None:
    """Its tip is on the Z axis. A bar on either side shows the level."""
    ends = (CHEVRON_Z - 0.0008, CHEVRON_Z + 0.0008)
    arrow = [(0, 0), (0.0042, -0.0062), (0, -0.0044), (-0.0042, -0.0062)]
    part.loft([[(x, y, z) for x, y in arrow] for z in ends], TEAL)
    stem = [(0.0005, -0.004), (0.0012, -0.0295), (-0.0012, -0.0295), (-0.0005, -0.004)]
    part.loft([[(x, y, z - 0.0016) for x, y in stem] for z in ends], RUBBER)
    for side in (-1, 1):
        part.box((side * 0.0245, 0, CHEVRON_Z), (0.011, 0.0012, 0.0016), RUBBER)
