"""What is worn into the ground: the ragged edges of grass, and tyre tracks."""

import math
from itertools import pairwise

from mathutils import Vector, noise

from kit import Point
from palette import SAND, mix
from props.colors import EARTH, GRASS
from props.model import COAT, NOTHING, SOFT, Model


def wobble(along: float, wavelength: float, seed: float) -> float:
    """Smooth noise, mostly within 1 of zero."""
    return float(noise.noise((along / wavelength, seed * 7.31 + 0.4, 0.37))) * 1.8


def ease(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)


def verge(model: Model, line: list[Point], way: Point, reach: float, y: float = 0.03) -> None:
    """Turf that creeps over a straight edge of the sand, by about `reach` metres along `way`."""
    edge, fringe = [], []
    for index, (x, z) in enumerate(line):
        ends = math.sqrt(ease(min(index, len(line) - 1 - index) / 3))
        depth = 0.06 + ends * reach * max(1 + 0.8 * wobble(x + z, 3.3, way[0] + reach), 0.1)
        edge.append((x, y, z))
        fringe.append((x + way[0] * depth, y, z + way[1] * depth))
    run = Vector(line[-1]) - Vector(line[0])
    rows = [edge, fringe] if run.cross(Vector(way)) > 0 else [fringe, edge]
    model.part("earth grass", NOTHING, SOFT).grid(rows, lambda _: GRASS)


def ruts(model: Model, guides: list[Point], y: float) -> None:
    """A pair of tyre tracks on sand at height `y`, along a Bezier curve of (x, z) points."""

    def curve(share: float) -> Vector:
        points = [Vector((x, y + COAT, z)) for x, z in guides]
        while len(points) > 1:
            points = [a.lerp(b, share) for a, b in pairwise(points)]
        return points[0]

    path = [curve(step / 30) for step in range(31)]
    for offset in (-0.8, 0.8):
        rows = []
        for index, (at, ahead) in enumerate(pairwise(path)):
            side = Vector((0, 1, 0)).cross(ahead - at).normalized()
            half = ease(min(index, 29 - index) / 4) * (0.14 + 0.07 * wobble(index, 2.3, offset))
            rows.append([at + side * (offset - half), at + side * (offset + half)])
        model.part("earth soil", NOTHING, SOFT).grid(rows, lambda _: mix(SAND, EARTH, 0.6))
