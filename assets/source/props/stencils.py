"""The cut-outs of cards, white where they are solid. Shapes are bold, to keep ink lines few."""

import math
import random

from PIL import Image, ImageDraw

# Drawn large and then shrunk, for smooth edges. In pixels.
CANVAS, SIZE = 1024, 256


def leaf(
    pen: ImageDraw.ImageDraw, x: float, y: float, angle: float, length: float, width: float
) -> None:
    """From its stalk at (x, y). Lengths are shares of the picture."""
    edge = [(k / 8, math.sin(math.pi * (k / 8) ** 0.9) / 2) for k in range(9)]
    outline = [(a * length, b * width * side) for side in (1, -1) for a, b in edge[::side]]
    cos, sin = math.cos(angle), math.sin(angle)
    turned = [(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in outline]
    pen.polygon([(a * CANVAS, b * CANVAS) for a, b in turned], fill=255)


def shrunk(picture: Image.Image, size: int = SIZE) -> Image.Image:
    return picture.resize((size, size), Image.Resampling.BOX).point(lambda v: v // 17 * 17)


def leaves() -> Image.Image:
    """Rosettes of leaves in a ring, with chinks for the sun between them."""
    picture, dice = Image.new("L", (CANVAS, CANVAS)), random.Random(4)
    pen = ImageDraw.Draw(picture)
    for index in range(6):
        bearing, reach = math.tau * index / 5, 0.285 if index < 5 else 0
        x, y = 0.5 + reach * math.cos(bearing), 0.5 + reach * math.sin(bearing)
        pen.circle((x * CANVAS, y * CANVAS), 0.1 * CANVAS, fill=255)
        for k in range(8):
            angle = bearing + math.tau * (k + dice.uniform(-0.2, 0.2)) / 8
            leaf(pen, x, y, angle, dice.uniform(0.165, 0.205), 0.1)
    return shrunk(picture)


def frond() -> Image.Image:
    """A conifer's bough, which grows from the bottom edge."""
    picture = Image.new("L", (CANVAS, CANVAS))
    pen = ImageDraw.Draw(picture)
    for y, length in ((0.99, 0.42), (0.84, 0.56), (0.68, 0.55), (0.52, 0.44)):
        for side in (-1, 1):
            leaf(pen, 0.5, y, -math.pi / 2 + side * (0.35 + y * 0.6), length, 0.16)
    leaf(pen, 0.5, 1, -math.pi / 2, 0.98, 0.3)
    return shrunk(picture)


def links() -> Image.Image:
    """One diamond of chain-link, which tiles."""
    picture = Image.new("L", (CANVAS, CANVAS))
    pen = ImageDraw.Draw(picture)
    pen.line([(-99, -99), (CANVAS + 99, CANVAS + 99)], fill=255, width=80)
    pen.line([(-99, CANVAS + 99), (CANVAS + 99, -99)], fill=255, width=80)
    return shrunk(picture, 64)
