"""The magazine, whose rounds lie across it, and a spent case."""

import math

from mathutils import Matrix

from kit import Part, place
from palette import ORANGE, RUST, mix
from weapon.finish import AMBER, BRIGHT, METAL, ROUND, RUBBER
from weapon.shapes import SMOOTH, Moulding

# Where the bands round the magazine are, along Z.
BANDS = (-0.181, -0.112, -0.008, 0.052)


def magazine() -> Moulding:
    part = Moulding("magazine")
    part.box((0, -0.053, -0.063), (0.044, 0.016, 0.246), AMBER, 0.001)
    for side in (-1, 1):
        part.box((side * 0.0195, -0.0445, -0.063), (0.007, 0.009, 0.246), AMBER, 0.0015)
    for z in BANDS:
        part.box((0, -0.05, z), (0.0475, 0.023, 0.009), RUBBER, 0.002)
    # Only the upper half of a round shows. Its sections are (x, radius).
    arc = [(math.cos(math.pi * k / 5), math.sin(math.pi * k / 5)) for k in range(6)]
    shell, bullet = (
        [(0.017, 0.0043), (-0.002, 0.0043), (-0.006, 0.0029)],
        [(-0.006, 0.0029), (-0.016, 0.0008)],
    )
    for index in range(24):
        z = 0.042 - 0.0093 * index
        if any(abs(z - band) < 0.005 for band in BANDS):
            continue
        for sections, color in ((shell, ROUND), (bullet, mix(ROUND, RUST, 0.45))):
            part.loft(
                [[(x, -0.045 + r * up, z + r * on) for on, up in arc] for x, r in sections], color
            )
    # The drum that turns each round to face the barrel.
    drum = place((0, -0.061, 0.076))
    part.lathe(
        drum,
        [(0.0238, 0), (0.0238, 0.02), (0.021, 0.023), (0.015, 0.023), (0.014, 0.021)],
        METAL,
        20,
    )
    part.lathe(drum, [(0.009, 0.02), (0.009, 0.0235), (0.0075, 0.025)], BRIGHT)
    for side in (-1, 1):
        part.box((side * 0.024, -0.053, 0.088), (0.008, 0.011, 0.016), ORANGE, 0.002)
    return part


def case() -> Part:
    profile = [
        (0.005, -0.014),
        (0.0038, -0.0115),
        (0.005, -0.01),
        (0.005, 0.006),
        (0.0032, 0.009),
        (0.0032, 0.014),
    ]
    return Part("case", smooth=SMOOTH + 5).lathe(Matrix.Identity(4), profile, ROUND, 8)
