"""The Heron's short box magazine, and a spent case."""

from mathutils import Matrix

from kit import Part, along
from palette import ORANGE, RUST, mix
from weapon.finish import METAL, ROUND, RUBBER
from weapon.shapes import SMOOTH, Moulding

BOX = [(-0.183, -0.098), (-0.117, -0.098), (-0.117, -0.174), (-0.183, -0.164)]
FLOOR = [(-0.186, -0.161), (-0.114, -0.172), (-0.114, -0.181), (-0.186, -0.17)]


def magazine() -> Moulding:
    part = Moulding("magazine")
    part.slab(BOX, 0, 0.03, METAL, 0.003)
    part.slab(FLOOR, 0, 0.035, ORANGE, 0.002)
    for z in (-0.168, -0.15, -0.132):
        part.box((0, -0.135, z), (0.032, 0.046, 0.006), RUBBER)
    top = along((0, -0.096, -0.12), (0, -0.096, -1))
    part.lathe(top, [(0.006, 0), (0.006, 0.036), (0.004, 0.041)], ROUND, 10)
    part.lathe(top, [(0.004, 0.041), (0.0034, 0.052), (0.0008, 0.061)], mix(ROUND, RUST, 0.45), 10)
    return part


def case() -> Part:
    profile = [
        (0.006, -0.024),
        (0.0046, -0.021),
        (0.006, -0.019),
        (0.0057, 0.012),
        (0.004, 0.017),
        (0.004, 0.024),
    ]
    return Part("case", smooth=SMOOTH + 5).lathe(Matrix.Identity(4), profile, ROUND, 8)
