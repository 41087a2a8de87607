"""The textures that a mapper starts with in TrenchBroom. Each repeats every 64 units, or 2 m."""

from PIL import Image

from palette import BRASS, INK, ORANGE, PAPER, PINE, RUST, SAND, STEEL, TEAL, Color, mix, rgb

from .canvas import Canvas

SIDE = 64
# Those that only the editor shows.
TOOLS = {"clip": RUST, "skip": BRASS, "trigger": TEAL, "sky": rgb(0x8FBDE8)}


def sign(word: str, color: Color) -> Image.Image:
    canvas = Canvas((SIDE, SIDE), (0, 0), 1, color)
    canvas.line([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], 0.06, mix(color, INK, 0.4))
    canvas.text((0.5, 0.5), word.upper(), 0.19, INK)
    return canvas.finish()


def blocks(color: Color, rows: int, bond: float) -> Image.Image:
    """Two to a row. Every second row is moved along by `bond` of a block."""
    canvas, joint = Canvas((SIDE, SIDE), (0, 0), 1, color), mix(color, INK, 0.3)
    for row in range(rows + 1):
        canvas.line([(0, row / rows), (1, row / rows)], 0.02, joint)
        for block in range(3):
            x = (block + bond * (row % 2)) / 2
            canvas.line([(x, row / rows), (x, (row + 1) / rows)], 0.02, joint)
    return canvas.finish()


def liquid(color: Color, crest: Color) -> Image.Image:
    canvas = Canvas((SIDE, SIDE), (0, 0), 1, color)
    for x, y, radius in [(0.25, 0.3, 0.17), (0.72, 0.72, 0.2), (0.75, 0.2, 0.08), (0.2, 0.8, 0.1)]:
        canvas.ring((x, y), radius, 0.03, mix(color, crest, 0.45))
    return canvas.finish()


def textures() -> dict[str, Image.Image]:
    return {
        "floor": blocks(mix(STEEL, PAPER, 0.45), 2, 0),
        "wall": blocks(SAND, 4, 0.5),
        "star_water": liquid(PINE, PAPER),
        "star_lava": liquid(ORANGE, BRASS),
        **{word: sign(word, color) for word, color in TOOLS.items()},
    }
