"""The particle atlas: white and grey shapes for the engine to tint, each drawn within -1..1."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from palette import Color

from .canvas import Canvas, Point, curve, polar

CELL, MARGIN, COLUMNS = 256, 8, 4
SIDE = CELL - 2 * MARGIN

Field = NDArray[np.float64]
# Brightness and opacity, both 0..1.
Sprite = tuple[Field, Field]


def tone(brightness: float) -> Color:
    """Paint for a `sheet`: red holds brightness times opacity, and green holds opacity."""
    return brightness, 1, 0


def sheet() -> Canvas:
    return Canvas((SIDE, SIDE), (-1, -1), 2, (0, 0, 0))


def lift(canvas: Canvas) -> Sprite:
    texels = np.asarray(canvas.finish(), dtype=np.float64) / 255
    opacity = texels[..., 1]
    return texels[..., 0] / np.maximum(opacity, 1e-6), opacity


def grid() -> tuple[Field, Field]:
    axis = (np.arange(SIDE) + 0.5) / SIDE * 2 - 1
    x, y = np.meshgrid(axis, -axis)
    return x, y


def ease(value: Field) -> Field:
    t = np.clip(value, 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def scalloped(start: Point, strokes: Sequence[tuple[Point, Point]]) -> list[Point]:
    """An outline from curved strokes, each a point that pulls and a point to end on."""
    outline = [start]
    for pull, end in strokes:
        outline += curve(outline[-1], pull, end)
    return outline


def flash() -> Sprite:
    spikes = [(88, 1.0), (122, 0.56), (158, 0.93), (196, 0.62), (229, 0.99), (268, 0.54)]
    spikes += [(303, 0.9), (338, 0.63), (374, 0.98), (412, 0.6), (448, 1.0)]
    canvas = sheet()
    for size, waist, brightness in ((1, 0.34, 0.8), (0.62, 0.36, 1)):
        outline: list[Point] = []
        for (start, reach), (end, next_reach) in pairwise(spikes):
            notch = polar(waist * size, (start + end) / 2)
            outline += curve(polar(reach * size, start), polar(0.42 * size, start + 8), notch)
            outline += curve(notch, polar(0.42 * size, end - 8), polar(next_reach * size, end))
        canvas.polygon(outline, tone(brightness))
    return lift(canvas)


def flame() -> Sprite:
    right = [((0.36, -0.85), (0.62, -0.28)), ((0.46, -0.42), (0.33, -0.45))]
    right += [((0.5, -0.1), (0.44, 0.36)), ((0.36, 0.16), (0.25, 0.08))]
    right += [((0.22, 0.55), (0.01, 1.0))]
    left = [((-0.06, 0.62), (-0.17, 0.36)), ((-0.26, 0.42), (-0.31, 0.6))]
    left += [((-0.43, 0.15), (-0.33, -0.24)), ((-0.46, -0.18), (-0.58, -0.02))]
    left += [((-0.46, -0.72), (-0.08, -1.0))]
    outline = scalloped((0.08, -1), right + left)
    canvas = sheet()
    canvas.polygon(outline, tone(0.8))
    canvas.polygon([(0.54 * x, 0.66 * (y + 1) - 1) for x, y in outline], tone(1))
    return lift(canvas)


def puff() -> Sprite:
    # From back to front. Each lump is shaded by a crescent on its lower right.
    lumps = [(0.02, 0.55, 0.41), (0.5, 0.38, 0.36), (-0.47, 0.37, 0.38), (0.67, -0.08, 0.31)]
    lumps += [(-0.65, -0.14, 0.33), (0.4, -0.49, 0.38), (-0.06, -0.63, 0.33)]
    lumps += [(-0.43, -0.5, 0.3), (0.04, 0.0, 0.56)]
    canvas = sheet()
    for x, y, radius in lumps:
        canvas.disc((x, y), radius, tone(0.79))
    for x, y, radius in lumps[:5]:
        shift = radius * (0.12 + 0.12 * (x - y > 0.3))
        canvas.disc((x - 0.6 * shift, y + 0.8 * shift), radius - shift, tone(1))
    for x, y, radius in [(-0.05, 0.12, 0.42), (-0.3, -0.2, 0.3), (0.2, -0.1, 0.38)]:
        canvas.disc((x, y), radius, tone(1))
    for centre, radius, start in (((-0.12, 0.2), 0.27, 60), ((0.3, -0.04), 0.22, -10)):
        arc = [polar(radius, start + 5 * step, centre) for step in range(21)]
        inner = [
            polar(radius - 0.045 * math.sin(math.pi * step / 20), start + 5 * step, centre)
            for step in range(20, -1, -1)
        ]
        canvas.polygon(arc + inner, tone(0.85))
    return lift(canvas)


def wisp() -> Sprite:
    spine = scalloped(
        (0.02, -0.96), [((0.26, -0.66), (-0.08, -0.36)), ((-0.52, 0.0), (-0.46, 0.36))]
    )
    spine += [polar(0.5 - 0.0034 * step, 180 - 4.4 * step, (0.04, 0.36)) for step in range(100)]
    path = np.array(spine)
    travelled = np.cumsum(np.hypot(*np.diff(path, axis=0, prepend=path[:1]).T))
    x, y = grid()
    depth = np.full_like(x, -1)
    for t in np.linspace(0, 1, 300):
        at_x, at_y = (np.interp(t * travelled[-1], travelled, axis) for axis in path.T)
        radius = 0.02 + 0.17 * math.sin(math.pi * t**0.8) ** 1.5 * (1 + 0.1 * math.sin(34 * t))
        depth = np.maximum(depth, radius - np.hypot(x - at_x, y - at_y))
    opacity = 0.55 * ease(depth / 0.06) + 0.4 * ease((depth - 0.06) / 0.05)
    return 0.88 + 0.12 * ease((depth - 0.06) / 0.05), opacity * ease((y + 1.1) / 0.7)


def streak() -> Sprite:
    x, y = grid()
    height = (y + 1) / 2
    half_width = 0.5 * np.sin(np.pi * height**2.2) ** 0.9
    body = ease((half_width - abs(x)) / 0.03)
    core = ease((half_width - 0.2 - abs(x)) / 0.03)
    return 0.82 + 0.18 * core, body * ease(height / 0.8) ** 0.7


def chip() -> Sprite:
    rim = [(-0.92, 0.1), (-0.38, 0.86), (0.46, 0.72), (0.95, -0.14), (0.28, -0.9), (-0.6, -0.62)]
    ridge = [(-0.36, 0.0), (0.3, 0.16)]
    canvas = sheet()
    canvas.polygon(rim, tone(0.76))
    canvas.polygon([*rim[:3], *reversed(ridge)], tone(1))
    canvas.polygon([rim[2], rim[3], ridge[1]], tone(0.86))
    canvas.polygon([rim[3], rim[4], ridge[1]], tone(0.64))
    canvas.polygon([rim[5], rim[0], ridge[0]], tone(0.9))
    return lift(canvas)


def splinter() -> Sprite:
    tip, foot = (0.06, 0.99), (-0.07, -0.99)
    left = [(-0.09, 0.36), (-0.17, 0.55), (-0.2, -0.1), (-0.15, -0.6)]
    right = [(0.05, -0.56), (0.14, -0.76), (0.19, -0.12), (0.15, 0.4)]
    canvas = sheet()
    canvas.polygon([tip, *left, foot, *right], tone(0.74))
    canvas.polygon([tip, *left, foot, (-0.02, -0.3), (0.04, 0.2)], tone(1))
    return lift(canvas)


def glow() -> Sprite:
    radius = np.hypot(*grid())
    return np.ones_like(radius), np.exp(-2.5 * radius**2) * np.maximum(1 - radius**2, 0) ** 2


# In reading order. The engine picks a cell by its index.
SPRITES: list[Callable[[], Sprite]] = [flash, flame, puff, wisp, streak, chip, splinter, glow]


def atlas() -> Image.Image:
    texels = np.zeros((len(SPRITES) // COLUMNS * CELL, COLUMNS * CELL, 4), np.uint8)
    for index, draw in enumerate(SPRITES):
        brightness, opacity = draw()
        top, left = (CELL * place + MARGIN for place in divmod(index, COLUMNS))
        cell = np.stack([brightness, brightness, brightness, opacity], axis=-1)
        texels[top : top + SIDE, left : left + SIDE] = np.round(255 * cell.clip(0, 1))
    # Filtering blends in the colour of clear texels, and black would leave a dark fringe.
    texels[texels[..., 3] == 0, :3] = 255
    return Image.fromarray(texels)
