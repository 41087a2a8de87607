"""A ghost ring between two wings, and a post on a ramp. Nothing but the post reaches the Z axis."""

from palette import ORANGE, TEAL
from weapon.finish import METAL, RUBBER
from weapon.fittings import rail, screw
from weapon.shapes import Moulding

# Where the ring and the post stand, the hole's radius and the post's width, in metres.
REAR_Z, FRONT_Z = -0.04, -0.352
HOLE, POST = 0.0135, 0.0056

RAMP = [
    (FRONT_Z - 0.009, -0.04),
    (FRONT_Z - 0.004, -0.012),
    (FRONT_Z + 0.004, -0.012),
    (FRONT_Z + 0.03, -0.04),
]


def irons(part: Moulding) -> None:
    rail(part, -0.18, 9, -0.027)
    ring(part)
    part.slab(RAMP, 0, 0.01, METAL, 0.0012)
    part.box((0, -0.0065, FRONT_Z), (POST, 0.013, 0.005), TEAL)


def ring(part: Moulding) -> None:
    rim = HOLE + 0.0018
    section = [
        (HOLE, 0.001),
        (HOLE + 0.0004, 0.002),
        (rim, 0.002),
        (rim, -0.002),
        (HOLE + 0.0005, -0.002),
    ]
    part.hoop(REAR_Z, section, RUBBER, 32)
    part.box((0, -0.0305, REAR_Z), (0.042, 0.009, 0.04), METAL, 0.002)
    steps = ((0.009, 0.008, -0.027), (0.004, 0.002, -0.0146))
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    part.loft([[(x * w, y, REAR_Z + z * d) for x, z in corners] for w, d, y in steps], RUBBER)
    screw(part, REAR_Z, -0.0305, 0.021)
    # Each wing is (x, half its length, y) from the foot up.
    wing = ((0.018, 0.017, -0.027), (0.0235, 0.012, -0.018), (0.0235, 0.006, -0.008))
    for side in (-1, 1):
        rings = [
            [(side * x + a * 0.002, y, REAR_Z + b * d) for a, b in corners] for x, d, y in wing
        ]
        part.loft(rings, METAL)
        part.box((side * 0.0135, -0.0305, REAR_Z + 0.02), (0.005, 0.0022, 0.0008), ORANGE)
