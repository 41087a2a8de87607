"""Rounded shapes: moulded panels, swept tubes and pillows."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

from kit import Part, Point  # isort: skip. It provides the modules below.
import bpy
from mathutils import Matrix, Vector
from mathutils.geometry import tessellate_polygon

from palette import Color

# Faces that meet at less than this many degrees shade as one surface, and get no ink between them.
SMOOTH = 42


def fillet(corners: Sequence[Point], step: float = 24) -> list[Vector]:
    """Rounds an outline of (a, b, reach) corners, with a point for every `step` degrees."""
    outline = []
    for index, (*at, reach) in enumerate(corners):
        corner = Vector(at)
        back, on = (Vector(corners[(index + k) % len(corners)][:2]) - corner for k in (-1, 1))
        pieces = round(math.degrees(math.pi - back.angle(on)) / step)
        if not reach or not pieces:
            outline.append(corner)
            continue
        start, end = (corner + leg * min(reach / leg.length, 0.48) for leg in (back, on))
        shares = [piece / pieces for piece in range(pieces + 1)]
        outline += [start.lerp(corner, t).lerp(corner.lerp(end, t), t) for t in shares]
    return outline


def inset(outline: Sequence[Vector], distance: float) -> list[Vector]:
    """Moves every edge towards the inside, whichever way the outline is wound."""
    sense = math.copysign(1, sum(a.cross(b) for a, b in pairwise([*outline, outline[0]])))
    moved = []
    for index, point in enumerate(outline):
        edges = (point - outline[index - 1], outline[(index + 1) % len(outline)] - point)
        a, b = (Vector((-edge.y, edge.x)).normalized() * sense for edge in edges)
        moved.append(point + (a + b) * distance / (1 + a.dot(b)))
    return moved


def squircle(sides: int, power: float = 2) -> list[tuple[float, float]]:
    """A unit circle, which grows squarer as `power` rises above 2."""
    angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
    circle = [(math.cos(angle), math.sin(angle)) for angle in angles]
    scales = [(abs(x) ** power + abs(y) ** power) ** (-1 / power) for x, y in circle]
    return [(x * scale, y * scale) for (x, y), scale in zip(circle, scales, strict=True)]


class Moulding(Part):
    """A part whose flat faces stay flat beside its rounded edges."""

    def __init__(self, name: str) -> None:
        super().__init__(name, smooth=SMOOTH)

    def panel(
        self,
        outlines: Sequence[Sequence[Vector]],
        x: float,
        width: float,
        color: Color,
        edge: tuple[float, float] = (0, 0),
        steps: int = 1,
    ) -> Self:
        """An outline of (z, y) points and any holes in it, given a width about `x`.

        Its edges are rounded in `steps` faces, by `edge`: into the outline, and across the width.
        """
        turns = [math.pi / 2 * step / steps for step in range(steps + 1)] if edge[0] else [0]
        half = [
            (edge[0] * (1 - math.cos(t)), width / 2 - edge[1] * (1 - math.sin(t))) for t in turns
        ]
        layers = [(d, x - w) for d, w in reversed(half)] + [(d, x + w) for d, w in half]
        points: list[Point] = []
        for depth, side in layers:
            loops = [inset(o, -depth if hole else depth) for hole, o in enumerate(outlines)]
            points += [(side, point.y, point.x) for loop in loops for point in loop]
        count = len(points) // len(layers)
        caps = tessellate_polygon([[point.to_3d() for point in loop] for loop in loops])
        faces = [[base + k for k in cap] for base in (0, len(points) - count) for cap in caps]
        first = 0
        for outline in outlines:
            for a, b in pairwise([*range(first, first + len(outline)), first]):
                bases = pairwise(range(0, len(points), count))
                faces += [[low + a, low + b, high + b, high + a] for low, high in bases]
            first += len(outline)
        return self.solid(points, faces, color)

    def sweep(
        self, path: Sequence[Point], radii: Sequence[float], color: Color, sides: int = 10
    ) -> Self:
        """A tube with round ends that bends at the points of `path`, as a finger does."""
        joints = [Vector(point) for point in path]
        ways = [(b - a).normalized() for a, b in pairwise(joints)]
        dome = [(0.35, 0.94), (0.78, 0.62)]
        stations = [(joints[0] - ways[0] * radii[0] * h, ways[0], radii[0] * r) for r, h in dome]
        stations.append((joints[0], ways[0], radii[0]))
        for at, radius, (a, b) in zip(joints[1:], radii[1:], pairwise(ways), strict=False):
            stations.append((at - a * radius * 0.7, a, radius))
            stations.append((at + (b - a) * radius * 0.15, (a + b).normalized(), radius))
            stations.append((at + b * radius * 0.7, b, radius))
        for r, h in [(1, 0), *reversed(dome)]:
            stations.append((joints[-1] + ways[-1] * radii[-1] * h, ways[-1], radii[-1] * r))
        across, rings = ways[0].orthogonal(), []
        for at, way, radius in stations:
            across = (across - across.project(way)).normalized()
            rings.append(
                [at + (across * x + way.cross(across) * y) * radius for x, y in squircle(sides)]
            )
        return self.loft(rings, color)

    def hoop(self, z: float, section: Sequence[Point], color: Color, sides: int) -> Self:
        """A closed section of (radius, distance behind `z`) points, turned about the Z axis."""
        points = [(x * r, y * r, z + behind) for x, y in squircle(sides) for r, behind in section]
        n = len(section)
        faces = [
            [(s + a) % sides * n + (k + b) % n for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
            for s in range(sides)
            for k in range(n)
        ]
        return self.solid(points, faces, color)

    def pillow(self, at: Matrix, size: Point, color: Color, sides: int = 12) -> Self:
        """A soft block, thick along the Z axis of `at`."""
        profile = [(1, -0.5), (1, 0.12), (0.9, 0.38), (0.66, 0.5)]
        rings = [
            [
                at @ Vector((x * scale * size[0] / 2, y * scale * size[1] / 2, z * size[2]))
                for x, y in squircle(sides, 4)
            ]
            for scale, z in profile
        ]
        return self.loft(rings, color)

    def build(self) -> Any:
        made = super().build()
        weighting = made.modifiers.new("flatten", "WEIGHTED_NORMAL")
        weighting.keep_sharp = True
        with bpy.context.temp_override(object=made):
            bpy.ops.object.modifier_apply(modifier=weighting.name)
        return made


def facing(at: Point, front: Point, up: Point = (0, 1, 0)) -> Matrix:
    """Puts the origin at `at`, with the Z axis along `front` and the Y axis nearest to `up`."""
    z = Vector(front).normalized()
    x = Vector(up).cross(z).normalized()
    return Matrix.Translation(at) @ Matrix((x, z.cross(x), z)).transposed().to_4x4()
