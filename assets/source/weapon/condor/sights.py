"""An open notch, and a post on a ramp. Nothing but the post reaches the Z axis."""

from palette import TEAL
from weapon.finish import HAZARD, METAL, RUBBER
from weapon.fittings import screw
from weapon.shapes import Moulding

# Where the notch and the post stand, and the post's width, in metres.
REAR_Z, FRONT_Z = -0.042, -0.388
POST = 0.0062

RAMP = [
    (FRONT_Z - 0.009, -0.034),
    (FRONT_Z - 0.004, -0.012),
    (FRONT_Z + 0.004, -0.012),
    (FRONT_Z + 0.026, -0.034),
]
# The right half of the rear leaf, as (x, y) points from the foot to the bottom of the notch.
LEAF = [
    (0.009, -0.032),
    (0.006, -0.02),
    (0.0135, -0.012),
    (0.0135, -0.004),
    (0.012, -0.002),
    (0.009, -0.002),
    (0.009, -0.009),
    (0.005, -0.0125),
]


def irons(part: Moulding) -> None:
    part.box((0, -0.033, REAR_Z), (0.03, 0.01, 0.026), METAL, 0.002)
    screw(part, REAR_Z, -0.032, 0.015)
    leaf(part)
    for side in (-1, 1):
        part.box((side * 0.0112, -0.006, REAR_Z + 0.002), (0.002, 0.004, 0.0008), HAZARD)
    part.slab(RAMP, 0, 0.011, METAL, 0.0012)
    part.box((0, -0.0065, FRONT_Z), (POST, 0.013, 0.005), TEAL)


def leaf(part: Moulding) -> None:
    outline = LEAF + [(-x, y) for x, y in reversed(LEAF)]
    part.loft([[(x, y, REAR_Z + dz) for x, y in outline] for dz in (-0.002, 0.002)], RUBBER)
