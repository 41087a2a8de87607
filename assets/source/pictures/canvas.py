"""Draws smooth-edged shapes in a picture's own units, with Y up."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from palette import Color

FONT = Path(__file__).resolve().parents[2] / "fonts" / "Manrope-Bold.ttf"
# Samples along each side of a texel. Pillow's own shapes have jagged edges.
SAMPLES = 4

Point = tuple[float, float]


def polar(radius: float, degrees: float, centre: Point = (0, 0)) -> Point:
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def mirrored(half: Sequence[Point]) -> list[Point]:
    """A whole anticlockwise outline from its right half, which runs from the bottom up."""
    return [*half, *((-x, y) for x, y in reversed(half))]


def curve(start: Point, pull: Point, end: Point) -> list[Point]:
    """A quadratic Bézier curve."""

    def at(t: float, axis: int) -> float:
        return (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * pull[axis] + t * t * end[axis]

    return [(at(step / 16, 0), at(step / 16, 1)) for step in range(17)]


def inset(outline: Sequence[Point], distance: float) -> list[Point]:
    """An anticlockwise outline with every edge moved inwards."""

    def normal(a: Point, b: Point) -> complex:
        edge = complex(*b) - complex(*a)
        return 1j * edge / abs(edge)

    corners = []
    for index, corner in enumerate(outline):
        before = normal(outline[index - 1], corner)
        after = normal(corner, outline[(index + 1) % len(outline)])
        moved = complex(*corner) + distance * (before + after) / (1 + (before / after).real)
        corners.append((moved.real, moved.imag))
    return corners


def as_bytes(color: Color) -> tuple[int, ...]:
    return tuple(round(255 * channel) for channel in color)


class Canvas:
    """`size` is in texels. `corner`, the bottom left one, and `width` are in drawing units."""

    def __init__(self, size: tuple[int, int], corner: Point, width: float, ground: Color) -> None:
        self.image = Image.new("RGB", (size[0] * SAMPLES, size[1] * SAMPLES), as_bytes(ground))
        self.pen = ImageDraw.Draw(self.image)
        self.corner = corner
        self.scale = self.image.width / width

    def locate(self, point: Point) -> Point:
        x, y = (point[0] - self.corner[0]) * self.scale, (point[1] - self.corner[1]) * self.scale
        return x, self.image.height - y

    def polygon(self, outline: Sequence[Point], color: Color) -> None:
        self.pen.polygon([self.locate(point) for point in outline], as_bytes(color))

    def disc(self, centre: Point, radius: float, color: Color) -> None:
        self.polygon([polar(radius, degrees, centre) for degrees in range(360)], color)

    def ring(self, centre: Point, radius: float, width: float, color: Color) -> None:
        """`radius` is that of the outer edge."""
        outer = [polar(radius, degrees, centre) for degrees in range(361)]
        inner = [polar(radius - width, -degrees, centre) for degrees in range(361)]
        self.polygon(outer + inner, color)

    def line(self, points: Sequence[Point], width: float, color: Color) -> None:
        """A stroke with round ends and corners."""
        located = [self.locate(point) for point in points]
        self.pen.line(located, as_bytes(color), round(width * self.scale))
        for point in points:
            self.disc(point, width / 2, color)

    def text(self, centre: Point, words: str, size: float, color: Color, gap: float = 0) -> None:
        """Capitals or digits, centred both ways, with `gap` added between them."""
        font = ImageFont.truetype(FONT, size * self.scale, layout_engine=ImageFont.Layout.BASIC)
        advances = [font.getlength(letter) + gap * self.scale for letter in words]
        x, y = self.locate(centre)
        x -= (sum(advances) - gap * self.scale) / 2
        y -= font.getbbox("H", anchor="ls")[1] / 2
        for letter, advance in zip(words, advances, strict=True):
            self.pen.text((x, y), letter, as_bytes(color), font, anchor="ls")
            x += advance

    def finish(self) -> Image.Image:
        return self.image.reduce(SAMPLES)
