"""Trees, bushes and ivy. A crown is a few masses of leaf cards, each shaded as one soft ball."""

import math
import random

from mathutils import Matrix, Vector

from kit import Point, place
from palette import LEAF, SAND, Color, mix
from props import stencils
from props.colors import BARK, FOLIAGE, NEEDLES, PLASTER, STRAW, darker
from props.model import BULLETS, SOFT, Model
from props.shape import SQUARE

UP = Vector((0, 1, 0))
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def mass(
    model: Model,
    centre: Point,
    radii: Point,
    heart: Point,
    color: Color,
    count: int,
    dice: random.Random,
) -> None:
    """Shingles a ball with cards. Normals point away from it and from the crown's `heart`."""
    cards, middle, reach = model.cards("wood", stencils.leaves), Vector(centre), Vector(radii)
    phase = dice.uniform(0, math.tau)
    for index in range(count):
        y = 1 - 1.75 * (index + 0.5) / count
        bearing, ring = phase + index * GOLDEN_ANGLE, math.sqrt(1 - y * y)
        out = Vector((ring * math.cos(bearing), y, ring * math.sin(bearing)))
        facing = (out + Vector([dice.uniform(-0.5, 0.5) for _ in range(3)])).normalized()
        side = Matrix.Rotation(dice.uniform(0, math.tau), 3, facing) @ facing.orthogonal()
        side = side.normalized() * reach.x * dice.uniform(0.56, 0.7)
        at, up = middle + out * reach * dice.uniform(0.55, 0.8), facing.cross(side)
        corners = [at - side - up, at + side - up, at + side + up, at - side + up]
        normals = [
            (c - middle).normalized() + (c - Vector(heart)).normalized() * 0.7 + UP * 0.25
            for c in corners
        ]
        heights = [min(max((c.y - middle.y) / reach.y * 0.5 + 0.5, 0), 1) for c in corners]
        low, high = mix(color, NEEDLES, 0.3), mix(color, STRAW, 0.35)
        cards.card(corners, normals, [mix(low, high, height) for height in heights])


def trunk(model: Model, path: list[Point], radii: Point, color: Color = BARK) -> None:
    model.part("wood", BULLETS, SOFT).limb(path, radii, color, 7)
    model.hull("wood", (0, 0, 0), (radii[1] * 1.8, 2.6, radii[1] * 1.8))


def broadleaf(model: Model, color: Color = FOLIAGE, seed: int = 1) -> None:
    """About 7 m high."""
    dice = random.Random(seed)
    path: list[Point] = [(0, -0.3, 0), (0, 0.35, 0), (0.1, 1.5, 0.04), (0, 2.7, 0), (0.15, 5.6, 0)]
    trunk(model, path, (0.5, 0.28, 0.22, 0.21, 0.05))
    heart = (0, 4.2, 0)
    mass(model, (0.15, 5.75, 0), (1.55, 1.2, 1.55), heart, color, 14, dice)
    for index in range(6):
        bearing = index * GOLDEN_ANGLE + seed
        out = Vector((math.cos(bearing), 0, math.sin(bearing)))
        tip = out * (2.35 - 0.14 * index) + UP * (3.55 + 0.3 * index)
        fork = UP * (1.8 + 0.28 * index)
        elbow = fork.lerp(tip, 0.55) - UP * 0.25
        model.part("wood", BULLETS, SOFT).limb([fork, elbow, tip], (0.14, 0.095, 0.04), BARK, 5)
        size = dice.uniform(1.15, 1.4)
        mass(model, tip + UP * 0.1, (size, size * 0.72, size), heart, color, 9, dice)


def poplar(model: Model) -> None:
    """About 9 m high, pale in the bark and turning yellow."""
    dice, color = random.Random(2), mix(LEAF, SAND, 0.3)
    path: list[Point] = [(0, -0.3, 0), (0, 0.3, 0), (0.06, 2.5, 0), (0, 8, 0)]
    trunk(model, path, (0.32, 0.19, 0.15, 0.03), darker(PLASTER, 0.15))
    for index, size in enumerate((1.15, 1.35, 1.3, 1.15, 0.85)):
        bearing, y = index * GOLDEN_ANGLE, 3 + index * 1.28
        at = (0.3 * math.cos(bearing), y, 0.3 * math.sin(bearing))
        mass(model, at, (size, size * 1.15, size), (0, y * 0.6 + 1.8, 0), color, 15, dice)


def pine(model: Model) -> None:
    """About 10 m high, in tiers of drooping boughs."""
    dice, cards = random.Random(3), model.cards("wood", stencils.frond)
    trunk(model, [(0, -0.3, 0), (0, 0.35, 0), (0, 9.4, 0)], (0.42, 0.24, 0.03))
    for tier in range(7):
        top, reach = 3.7 + tier * 1.05, 2.9 - tier * 0.35
        count = 10 - tier * 2 // 3
        for index in range(count):
            bearing = math.tau * (index + dice.uniform(-0.15, 0.15)) / count + tier
            out = Vector((math.cos(bearing), 0, math.sin(bearing)))
            root = UP * top
            tip = root + out * reach * dice.uniform(0.9, 1.1) - UP * dice.uniform(1.6, 2.1)
            side = (out.cross(UP) + UP * dice.uniform(-0.3, 0.3)) * (reach * 0.36 + 0.16)
            corners = [root + side * 0.7, root - side * 0.7, tip - side, tip + side]
            normals = [out + side.normalized() * k + UP * 0.6 for k in (0.3, -0.3, -0.3, 0.3)]
            inner, outer = darker(NEEDLES, 0.15), mix(NEEDLES, LEAF, 0.4)
            cards.card(corners, normals, [inner, inner, outer, outer])


def bush(model: Model) -> None:
    dice = random.Random(5)
    for x, z, size in ((0, 0, 0.9), (0.8, 0.25, 0.62), (-0.7, 0.3, 0.55)):
        mass(model, (x, size * 0.5, z), (size, size * 0.8, size), (0, 0, 0), FOLIAGE, 11, dice)


def ivy(model: Model, width: float, height: float, seed: int) -> None:
    """It hangs from the top of a wall that faces +Z, and tapers towards the ground."""
    dice, cards = random.Random(seed), model.cards("wood", stencils.leaves)
    for _ in range(round(width * 9)):
        drop = dice.random() ** 1.5
        x = dice.uniform(-0.5, 0.5) * width * (1 - 0.75 * drop)
        at = Vector((x, height * (1 - 0.7 * drop), dice.uniform(0.08, 0.16) + 0.15 * (1 - drop)))
        turn = place(at, dice.uniform(-6, 6), dice.uniform(-8, 0), dice.uniform(0, 360))
        corners = [turn @ Vector((a * 0.55, b * 0.55, 0)) for a, b in SQUARE]
        color = mix(mix(FOLIAGE, STRAW, dice.random() * 0.3), NEEDLES, drop * 0.5)
        cards.card(corners, [(0, 0.5, 1)] * 4, [color] * 4)
