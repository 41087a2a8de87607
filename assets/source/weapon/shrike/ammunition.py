"""The Shrike's box magazine and its shotshells."""

from mathutils import Matrix

from kit import Part, along
from palette import ORANGE
from weapon.finish import BRIGHT, METAL, ROUND, RUBBER, SHOTSHELL
from weapon.shapes import SMOOTH, Moulding

BOX = [
    (-0.18, -0.1),
    (-0.113, -0.1),
    (-0.113, -0.16),
    (-0.121, -0.218),
    (-0.187, -0.206),
    (-0.18, -0.155),
]
FLOOR = [(-0.19, -0.202), (-0.117, -0.215), (-0.119, -0.226), (-0.192, -0.213)]


def shotshell(part: Part, at: Matrix) -> Part:
    """Its middle is at the origin of `at`, and its mouth is towards the Y axis."""
    part.lathe(at, [(0.0094, -0.014), (0.0094, 0.027)], SHOTSHELL, 10)
    part.lathe(at, [(0.0034, -0.0276), (0.0034, -0.026)], BRIGHT, 10)
    head = [(0.0106, -0.027), (0.0106, -0.025), (0.0098, -0.0245), (0.0098, -0.014)]
    return part.lathe(at, head, ROUND, 10)


def magazine() -> Moulding:
    part = Moulding("magazine")
    part.slab(BOX, 0, 0.036, METAL, 0.003)
    part.slab(FLOOR, 0, 0.041, ORANGE, 0.002)
    # The shells show through a window in each side.
    part.box((0, -0.162, -0.149), (0.0368, 0.062, 0.046), RUBBER)
    for y in (-0.143, -0.162, -0.181):
        part.box((0, y, -0.154), (0.0376, 0.015, 0.029), SHOTSHELL)
        part.box((0, y, -0.1345), (0.0376, 0.015, 0.01), ROUND)
    shotshell(part, along((0, -0.096, -0.146), (0, -0.096, -1)))
    return part


def case() -> Part:
    return shotshell(Part("case", smooth=SMOOTH), Matrix.Identity(4))
