"""The game's icon: a sight held over its mark."""

from PIL import Image

from palette import INK, ORANGE, PAPER

from .canvas import Canvas, polar

SIDE = 256


def icon() -> Image.Image:
    canvas = Canvas((SIDE, SIDE), (-1, -1), 2, INK)
    canvas.ring((0, 0), 0.84, 0.13, PAPER)
    for degrees in (0, 90, 180):
        canvas.line([polar(0.76, degrees), polar(0.42, degrees)], 0.13, PAPER)
    canvas.disc((0, -0.3), 0.24, ORANGE)
    outline = Canvas((SIDE, SIDE), (-1, -1), 2, (0, 0, 0))
    outline.disc((0, 0), 1, (1, 1, 1))
    picture = canvas.finish()
    picture.putalpha(outline.finish().convert("L"))
    return picture
