"""The shapes that buildings need beyond the kit's. All of them follow `frame`."""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Self

import bmesh
import bpy
from mathutils import Matrix, Vector

from kit import ASSETS, Part, Point, linear
from palette import Color

# Left, right, bottom and top, on a wall that faces +Z.
Area = tuple[float, float, float, float]
# The height of the font's capitals, at a size of 1.
CAPITALS = 0.49
# Its corners, anticlockwise.
SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))


class Shape(Part):
    def face(self, points: Sequence[Point], color: Color) -> Self:
        """One polygon, anticlockwise from outside."""
        return self.sheet([self.frame @ Vector(p) for p in points], [range(len(points))], color)

    def cloth(self, points: Sequence[Point], color: Color) -> Self:
        """One polygon that is seen from both sides."""
        return self.face(points, color).face(points[::-1], color)

    def panel(self, area: Area, z: float, color: Color) -> Self:
        left, right, low, high = area
        return self.face(
            [(left, low, z), (right, low, z), (right, high, z), (left, high, z)], color
        )

    def ring(self, centre: Point, inner: float, outer: float, color: Color) -> Self:
        """Flat, between two radii, and facing +Z."""
        turns = [Matrix.Rotation(math.tau * k / 20, 3, "Z") for k in range(21)]
        for a, b in pairwise(turns):
            corners = [(a, inner), (a, outer), (b, outer), (b, inner)][: 4 if inner else 3]
            self.face([Vector(centre) + turn @ Vector((r, 0, 0)) for turn, r in corners], color)
        return self

    def block(self, base: Point, size: Point, color: Color, bevel: float = 0) -> Self:
        """A box that stands on `base`, as a map's boxes do."""
        return self.box((base[0], base[1] + size[1] / 2, base[2]), size, color, bevel)

    def prism(
        self, outline: Sequence[Point], z: float, depth: float, color: Color, bevel: float = 0
    ) -> Self:
        """An outline of (x, y) points, given a depth about `z`."""
        sides = (z - depth / 2, z + depth / 2)
        return self.loft([[(x, y, side) for x, y in outline] for side in sides], color, bevel)

    def beam(self, start: Point, end: Point, width: float, height: float, color: Color) -> Self:
        """`width` is level, and lies along X if the beam is upright."""
        way = (Vector(end) - Vector(start)).normalized()
        side = Vector((1, 0, 0)) if abs(way.y) > 0.999 else way.cross((0, 1, 0)).normalized()
        up = side.cross(way)
        section = [(side * width * a + up * height * b) / 2 for a, b in SQUARE]
        return self.loft([[Vector(at) + c for c in section] for at in (start, end)], color)

    def limb(self, path: Sequence[Point], radii: Point, color: Color, sides: int = 6) -> Self:
        """A round, tapering shape that bends through `path`."""
        rings, side = [], Vector((1, 0.01, 0.3))
        for index, (at, radius) in enumerate(zip(path, radii, strict=True)):
            way = Vector(path[min(index + 1, len(path) - 1)]) - Vector(path[max(index - 1, 0)])
            side = (side - side.project(way)).normalized()
            turns = [Matrix.Rotation(math.tau * k / sides, 3, way) for k in range(sides)]
            rings.append([Vector(at) + turn @ side * radius for turn in turns])
        return self.loft(rings, color)

    def lump(
        self, centre: Point, radii: Point, color: Color, dice: random.Random, detail: int = 1
    ) -> Self:
        """An uneven ball of 20 triangles, or 80 with a `detail` of 2."""
        ball = bmesh.new()
        bmesh.ops.create_icosphere(ball, subdivisions=detail, radius=1)
        turn = Matrix.Rotation(dice.uniform(0, math.tau), 3, Vector((1, 2, 0.5)))
        points = [
            Vector(centre) + (turn @ v.co) * Vector(radii) * dice.uniform(0.9, 1.1)
            for v in ball.verts
        ]
        faces = [[v.index for v in f.verts] for f in ball.faces]
        ball.free()
        return self.sheet([self.frame @ point for point in points], faces, color)

    def grid(self, rows: Sequence[Sequence[Point]], paint: Callable[[Vector], Color]) -> Self:
        """A surface whose colour varies. From above, rows run to +X and follow on to +Z."""
        first, n = len(self.points), len(rows[0])
        self.points += [self.frame @ Vector(point) for row in rows for point in row]
        for row, column in product(range(len(rows) - 1), range(n - 1)):
            at = first + row * n + column
            self.faces.append([at, at + n, at + n + 1, at + 1])
            self.colors += [[*linear(paint(self.points[k])), 1] for k in self.faces[-1]]
        return self

    def ribs(self, area: Area, z: float, pitch: float, ridge: Color, groove: Color) -> Self:
        """Upright corrugations that face +Z, with folds too gentle to be inked."""
        left, right, low, high = area
        count = round((right - left) / pitch)
        pitch = (right - left) / count
        wave = ((0, 0), (0.5, 0), (0.62, 0.06), (0.88, 0.06))
        edges = [(left + (n + x) * pitch, z - d * pitch) for n in range(count) for x, d in wave]
        for index, ((a, p), (b, q)) in enumerate(pairwise([*edges, (right, z)])):
            corners = [(a, low, p), (b, low, q), (b, high, q), (a, high, p)]
            self.face(corners, groove if index % 4 else ridge)
        return self

    def wall(self, area: Area, depth: float, openings: Sequence[Area], color: Color) -> Self:
        """Its face is at z = 0. It is one skin, since a seam between boxes would catch ink."""
        xs = sorted({x for part in (area, *openings) for x in part[:2]})
        ys = sorted({y for part in (area, *openings) for y in part[2:]})

        def filled(x: float, y: float) -> bool:
            inside = [a < x < b and c < y < d for a, b, c, d in (area, *openings)]
            return inside[0] and not any(inside[1:])

        for (a, b), (c, d) in product(pairwise(xs), pairwise(ys)):
            if not filled((a + b) / 2, (c + d) / 2):
                continue
            ring = [(a, c), (b, c), (b, d), (a, d)]
            self.face([(x, y, 0) for x, y in ring], color)
            self.face([(x, y, -depth) for x, y in reversed(ring)], color)
            for (p, q), (r, s) in pairwise([*ring, ring[0]]):
                if not filled((p + r) / 2 + (s - q) * 1e-3, (q + s) / 2 - (r - p) * 1e-3):
                    self.face([(p, q, 0), (p, q, -depth), (r, s, -depth), (r, s, 0)], color)
        return self

    def text(self, words: str, centre: Point, height: float, color: Color) -> Self:
        """Flat lettering that faces +Z, with capitals `height` high."""
        points, faces = lettering(words)
        placed = [self.frame @ (Vector(centre) + Vector(point) * height) for point in points]
        return self.sheet(placed, faces, color)


@cache
def lettering(words: str) -> tuple[list[Point], list[list[int]]]:
    """Centred on the origin, with capitals one unit high."""
    curve = bpy.data.curves.new("lettering", "FONT")
    curve.font = bpy.data.fonts.load(str(ASSETS / "fonts/Manrope-Bold.ttf"), check_existing=True)
    curve.body, curve.resolution_u, curve.space_character = words, 2, 1.08
    holder = bpy.data.objects.new("lettering", curve)
    mesh = holder.to_mesh()
    xs = [v.co.x for v in mesh.vertices]
    middle = (min(xs) + max(xs)) / 2
    points: list[Point] = [
        ((v.co.x - middle) / CAPITALS, v.co.y / CAPITALS - 0.5, 0) for v in mesh.vertices
    ]
    faces = [list(face.vertices) for face in mesh.polygons]
    bpy.data.objects.remove(holder)
    return points, faces
