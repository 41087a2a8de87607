"""A skinned part, and the rounded forms that its body and clothes are cut from."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np

from kit import Part, Point, linear  # isort: skip. It provides the module below.
from mathutils import Matrix, Vector

from palette import Color
from soldier.colors import CANVAS, LEATHER, LIVERY, LIVERY_DARK

Weights = dict[str, float]
# Faces that meet at less than this many degrees shade as one surface.
SMOOTH = 52
# A patch no thicker than this is paint, and needs no sides. In metres.
FILM = 0.004


class Figure(Part):
    """Every point is weighted as it is added, by `weigh`."""

    def __init__(self, name: str) -> None:
        super().__init__(name, smooth=SMOOTH)
        self.weights: list[Weights] = []
        self.weigh: Callable[[Vector], Weights]

    def follow(self, bone: str) -> None:
        """What is added next is rigid on `bone`, as its hitbox is."""
        self.weigh = lambda _: {bone: 1}

    def sheet(self, points: Iterable[Point], faces: Iterable[Sequence[int]], color: Color) -> Self:
        first = len(self.points)
        super().sheet(points, [], color)
        self.weights += [self.weigh(point) for point in self.points[first:]]
        self.paint(([first + index for index in face] for face in faces), color)
        return self

    def paint(self, faces: Iterable[list[int]], color: Color) -> None:
        """Adds faces between points that are already there."""
        alpha = 0.0 if color in (LIVERY, LIVERY_DARK) else 1.0
        for face in faces:
            self.faces.append(face)
            self.colors += [[*linear(color), alpha]] * len(face)


def dome(centre: float, radius: float, degrees: Iterable[float]) -> list[Point]:
    """A form's rows on a sphere, at these latitudes."""
    angles = [math.radians(angle) for angle in degrees]
    return [(centre + radius * math.sin(a), *[radius * math.cos(a)] * 2, 0) for a in angles]


def mirrored(columns: Sequence[Point], about: float = 0) -> list[Point]:
    """A patch's columns, from those on one side of its middle."""
    other = [(-angle, low, high) for angle, low, high in reversed(columns) if angle]
    return [(about + angle, low, high) for angle, low, high in (*other, *columns)]


def strip(start: float, end: float, low: float, high: float, pieces: int = 1) -> list[Point]:
    """The columns of a patch with level edges."""
    return [(start + (end - start) * k / pieces, low, high) for k in range(pieces + 1)]


class Form:
    """A surface round the Y axis of `frame`, with rising rows of (y, half width, half depth, z).

    Angles on it are degrees from -Z towards +X. It grows squarer as `power` rises above 2,
    which may be given for each row.
    """

    def __init__(
        self, figure: Figure, frame: Matrix, rows: Sequence[Point], power: float | Point = 2
    ) -> None:
        self.figure, self.frame = figure, frame
        self.rows = np.column_stack([rows, np.broadcast_to(power, len(rows))])
        steps = np.linalg.norm(np.diff(self.rows[:, :3], axis=0), axis=1)
        # How far along the surface each row lies. Even steps in this stay even over a dome.
        self.runs = np.concatenate([[0], np.cumsum(steps)])

    def run(self, y: float) -> float:
        return float(np.interp(y, self.rows[:, 0], self.runs))

    def point(self, angle: float, run: float) -> Vector:
        y, width, depth, z, power = (np.interp(run, self.runs, column) for column in self.rows.T)
        sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        scale = (abs(sin) ** power + abs(cos) ** power) ** (-1 / power)
        return self.frame @ Vector((sin * scale * width, y, z - cos * scale * depth))

    def axes(self, angle: float, run: float) -> Matrix:
        """At the surface, with Z out of it and Y up it."""
        up = (self.point(angle, run + 0.02) - self.point(angle, run - 0.02)).normalized()
        out = up.cross(self.point(angle + 5, run) - self.point(angle - 5, run)).normalized()
        turn = Matrix((up.cross(out), up, out)).transposed().to_4x4()
        return Matrix.Translation(self.point(angle, run)) @ turn

    def skin(self, color: Color, sides: int = 12, above: Mapping[float, Color] = {}) -> Self:
        """The whole surface, closed. It changes colour at the heights in `above`."""
        first = len(self.figure.points)
        points = [self.point(360 * k / sides, run) for run in self.runs for k in range(sides)]
        self.figure.sheet(points, [range(sides)], color)
        rings = [range(at, at + sides) for at in range(first, first + len(points), sides)]
        for y, (a, b) in zip(self.rows[:, 0], pairwise(rings), strict=False):
            color = above.get(y, color)
            self.figure.paint(([a[k - 1], b[k - 1], b[k], a[k]] for k in range(sides)), color)
        self.figure.paint([list(reversed(rings[-1]))], above.get(self.rows[-1, 0], color))
        return self

    def patch(
        self, columns: Sequence[Point], lift: float, color: Color, steps: int = 1, base: float = 0
    ) -> None:
        """A layer from `base` to `lift` above the surface, over (angle, low y, high y) columns."""
        ring = columns[-1][0] - columns[0][0] == 360
        grid = [
            self.axes(angle, run)
            for angle, low, high in (columns[:-1] if ring else columns)
            for run in np.linspace(self.run(low), self.run(high), steps + 1)
        ]
        lines = [range(at, at + steps + 1) for at in range(0, len(grid), steps + 1)]
        pairs = list(pairwise(lines + lines[:1] if ring else lines))
        faces = [[a[k], a[k + 1], b[k + 1], b[k]] for a, b in pairs for k in range(steps)]
        edges = [edge for face in faces for edge in pairwise([*face, face[0]])]
        rim = [(a, b) for a, b in edges if (b, a) not in edges and lift - base > FILM]
        points = [at @ Vector((0, 0, lift)) for at in grid]
        # The rim goes a little under, since the faces below cut the form's corners.
        feet = {a: len(grid) + index for index, (a, _) in enumerate(rim)}
        points += [grid[a] @ Vector((0, 0, base - FILM)) for a in feet]
        self.figure.sheet(points, faces + [[b, a, feet[a], feet[b]] for a, b in rim], color)

    def block(self, angle: float, y: float, size: Point, color: Color, rise: float = 0) -> None:
        """A pouch or a buckle: a box with a chamfered face `size[2]` out, `rise` up from `y`."""
        at = self.axes(angle, self.run(y))
        width, height, depth = size[0] / 2, size[1] / 2, size[2]
        edge = min(0.008, 0.35 * width, 0.35 * height)
        corners = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        points = [
            at @ Vector((u * (width - inset), rise + v * (height - inset), z))
            for inset, z in ((0, -0.012), (0, depth - 0.6 * edge), (edge, depth))
            for u, v in corners
        ]
        walls = [
            [low + k, low + (k + 1) % 4, low + 4 + (k + 1) % 4, low + 4 + k]
            for low in (0, 4)
            for k in range(4)
        ]
        for face in (*walls, range(8, 12)):
            self.figure.sheet([points[index] for index in face], [range(4)], color)


def pouch(form: Form, angle: float, y: float, size: Point, up: int = 1) -> None:
    """Its flap is at the end that is `up` the form."""
    width, height, depth = size
    form.block(angle, y, size, CANVAS)
    form.block(angle, y, (width + 0.004, 0.4 * height, depth + 0.004), LEATHER, up * 0.32 * height)
