"""A ladder with a ring on its slider, and a post. Nothing but the post reaches the Z axis."""

from palette import PAPER, TEAL
from weapon.finish import CORAL, METAL, RUBBER
from weapon.fittings import screw
from weapon.shapes import Moulding

# Where the ladder and the post stand, the ring's radius and the post's width, in metres.
REAR_Z, FRONT_Z = -0.085, -0.365
HOLE, POST = 0.0135, 0.0056
# The right half of the ladder's frame, as (x, y) points up its outside and down its inside.
OUTSIDE = [(0.0195, -0.03), (0.0195, 0.024), (0.0135, 0.031)]
INSIDE = [(0.0122, 0.0285), (0.0167, 0.023), (0.0167, -0.03)]

RAMP = [
    (FRONT_Z - 0.009, -0.032),
    (FRONT_Z - 0.004, -0.012),
    (FRONT_Z + 0.004, -0.012),
    (FRONT_Z + 0.014, -0.032),
]


def ladder(part: Moulding) -> None:
    part.box((0, -0.03, REAR_Z), (0.043, 0.009, 0.02), METAL, 0.002)
    screw(part, REAR_Z, -0.03, 0.0215)
    uprights(part)
    rim = HOLE + 0.0016
    part.hoop(REAR_Z, [(HOLE, 0.002), (rim, 0.002), (rim, -0.001), (HOLE, -0.001)], RUBBER, 24)
    for y in (-0.021, 0.0205):
        part.box((0, y, REAR_Z), (0.035, 0.0012, 0.002), RUBBER)
    for side in (-1, 1):
        part.box((side * 0.0182, 0, REAR_Z), (0.0075, 0.006, 0.007), CORAL)
        for y in (-0.016, -0.009, 0.009, 0.016):
            corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
            x, z = side * 0.0181, REAR_Z + 0.0018
            mark = [(x + a * 0.0014, y + b * 0.0005, z) for a, b in corners]
            part.sheet(mark, [range(4)], PAPER)
    part.slab(RAMP, 0, 0.01, METAL, 0.0012)
    part.box((0, -0.0065, FRONT_Z), (POST, 0.013, 0.005), TEAL)


def uprights(part: Moulding) -> None:
    arch = [(-x, y) for x, y in reversed(INSIDE)] + INSIDE
    arch = OUTSIDE + [(-x, y) for x, y in reversed(OUTSIDE)] + arch
    part.loft([[(x, y, REAR_Z + dz) for x, y in arch] for dz in (-0.0015, 0.0015)], METAL)
