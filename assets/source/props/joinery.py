"""Windows, doors, lamps and signs, for a wall whose face is at z = 0 and looks along +Z."""

from kit import place
from palette import PAPER, PINE, RUST, STEEL, Color
from props.colors import DARK_GLASS, SLATE, darker, lighter
from props.model import BULLETS, COAT, EVERYTHING, ROUND, Model
from props.shape import Area

GLASS = lighter(PINE, 0.55)


def surround(model: Model, area: Area, width: float, depth: float, color: Color) -> None:
    """Trim that stands 5 cm proud, and laps 2 cm into the opening. A doorway has none below."""
    left, right, low, high = area
    outside = (left - width, right + width, low and low - width, high + width)
    with model.at((0, 0, 0.05)):
        inside = (left + 0.02, right - 0.02, low and low + 0.02, high - 0.02)
        model.part("wood").wall(outside, depth, [inside], color)


def mullions(model: Model, area: Area, panes: int, z: float, color: Color) -> None:
    left, right, low, high = area
    for k in range(1, panes):
        x = left + (right - left) * k / panes
        model.part("wood").block((x, low, z), (0.06, high - low, 0.07), color)
    bar = ((left + right) / 2, low + (high - low) * 0.7, z)
    model.part("wood").block(bar, (right - left, 0.05, 0.05), color)


def window(model: Model, area: Area, panes: int) -> None:
    """Real glass, for an opening in a wall 0.2 m thick."""
    left, right, low, high = area
    surround(model, area, 0.1, 0.28, PINE)
    mullions(model, area, panes, -0.06, PAPER)
    base = ((left + right) / 2, low, -0.06)
    model.part("glass", EVERYTHING).block(base, (right - left, high - low, 0.015), GLASS)
    model.part("wood").block((base[0], low - 0.15, 0.05), (right - left + 0.36, 0.07, 0.2), PAPER)


def blind_window(model: Model, area: Area, panes: int, trim: Color) -> None:
    """Dark glass with a painted glint, on a wall that has nothing behind it."""
    left, right, low, high = area
    slant = (high - low) * 0.45
    model.paint().panel(area, COAT, DARK_GLASS)
    x = left + (right - left) * 0.12
    wide = (right - left) * 0.2
    glint = [(x, low), (x + wide, low), (x + wide + slant, high), (x + slant, high)]
    model.paint().face([(a, b, 2 * COAT) for a, b in glint], lighter(DARK_GLASS, 0.25))
    surround(model, area, 0.08, 0.07, trim)
    mullions(model, area, panes, 0.005, trim)


def shutter(model: Model, x: float, width: float, height: float, color: Color) -> None:
    """A closed roller door."""
    metal = model.part("metal")
    with model.at((x, 0, 0), roll=90):
        metal.ribs((0, height, -width / 2, width / 2), 0.035, 0.3, color, darker(color, 0.14))
    surround(model, (x - width / 2, x + width / 2, 0, height), 0.13, 0.07, STEEL)
    metal.block((x, 0.3, 0.04), (0.4, 0.05, 0.04), STEEL)


def door(model: Model, x: float, color: Color) -> None:
    """Closed."""
    model.part("wood").block((x, 0, 0), (1, 2.1, 0.07), color)
    surround(model, (x - 0.5, x + 0.5, 0, 2.1), 0.09, 0.07, PAPER)
    model.paint().panel((x - 0.28, x + 0.28, 1.35, 1.85), 0.035 + COAT, darker(SLATE))
    model.part("metal").block((x + 0.33, 1, 0.05), (0.14, 0.04, 0.04), PAPER)


def sign(model: Model, words: str, area: Area, board: Color, letters: Color = PAPER) -> None:
    left, right, low, high = area
    x, height = (left + right) / 2, high - low
    model.part("wood").block((x, low, 0.03), (right - left, height, 0.08), letters)
    rim = height * 0.06
    model.paint().panel((left + rim, right - rim, low + rim, high - rim), 0.07 + COAT, board)
    model.paint().text(words, (x, low + height / 2, 0.07 + 2 * COAT), height * 0.52, letters)


def dado(
    model: Model, half: float, height: float, gaps: list[tuple[float, float]], color: Color
) -> None:
    """A band along the foot of a wall, broken for doors."""
    with model.at((0, 0, 0.025)):
        openings = [(left, right, 0, height) for left, right in gaps]
        model.part("stone").wall((-half, half, 0, height), 0.02, openings, color)


def wall_lamp(model: Model, x: float, y: float, color: Color) -> None:
    metal = model.part("metal", BULLETS, ROUND)
    model.part("metal").beam((x, y + 0.1, 0), (x, y + 0.2, 0.4), 0.04, 0.04, STEEL)
    metal.lathe(place((x, y, 0.38)), [(0.22, 0), (0.07, 0.13), (0.04, 0.2)], color, 8)
    metal.lathe(place((x, y, 0.38)), [(0.05, -0.08), (0.1, 0.01)], PAPER, 6)


def stripes(model: Model, area: Area, z: float, color: Color) -> None:
    """A band of warning stripes, on a face at `z`."""
    left, right, low, high = area
    slant = high - low
    count = round((right - left - slant) / (2 * slant))
    pitch = (right - left - slant) / (count - 0.5)
    model.paint().panel(area, z + COAT, PAPER)
    for x in (left + k * pitch for k in range(count)):
        stripe = [(x, low), (x + pitch / 2, low), (x + pitch / 2 + slant, high), (x + slant, high)]
        model.paint().face([(a, b, z + 2 * COAT) for a, b in stripe], color)


def notice(model: Model) -> None:
    """A printed sheet, about the origin."""
    model.paint().panel((-0.24, 0.24, -0.34, 0.34), COAT, PAPER)
    for line, end in enumerate((0.05, 0.18, 0.14, 0.18, -0.02)):
        top = 0.26 - line * 0.11
        model.paint().panel((-0.18, end, top - 0.035, top), 2 * COAT, STEEL if line else RUST)


def bullseye(model: Model) -> None:
    """A paper target, about the origin."""
    model.paint().panel((-0.28, 0.28, -0.28, 0.28), COAT, PAPER)
    for inner, outer in ((0.15, 0.22), (0, 0.08)):
        model.paint().ring((0, 0, 2 * COAT), inner, outer, RUST)
