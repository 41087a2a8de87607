"""The radio, the drill post, and what holds the mirror, the monitor and its camera.

The game draws their glass.
"""

from kit import along, place
from palette import BRASS, INK, ORANGE, PAPER, PINE, RUST, STEEL, TEAL, TIMBER
from props.colors import PLANK, PLASTER, RUBBER, SLATE, ZINC
from props.model import BULLETS, COAT, NOTHING, ROUND, Model

# Width and height in metres, as the range's map gives them.
MIRROR, SCREEN = (3.2, 2.1), (1.28, 0.72)


def radio(model: Model) -> None:
    flat, turned = model.part("metal", NOTHING), model.part("metal", NOTHING, 50)
    half = [(0.18, 0.014), (0.21, 0.044), (0.21, 0.21), (0.195, 0.245), (0.16, 0.26)]
    turned.prism(half + [(-x, y) for x, y in reversed(half)], 0, 0.13, RUST)
    flat.block((0, 0.04, 0.064), (0.37, 0.19, 0.012), PLASTER, 0.005)
    front = along((-0.085, 0.135, 0.07), (-0.085, 0.135, 1))
    turned.lathe(front, [(0.082, 0), (0.078, 0.01)], STEEL, 16)
    for y, reach in ((-0.045, 0.048), (-0.015, 0.066), (0.015, 0.066), (0.045, 0.048)):
        flat.panel((-0.085 - reach, -0.085 + reach, 0.129 + y, 0.141 + y), 0.082, ZINC)
    flat.block((0.095, 0.15, 0.07), (0.15, 0.06, 0.008), INK)
    flat.panel((0.028, 0.162, 0.158, 0.202), 0.0755, BRASS)
    flat.panel((0.112, 0.119, 0.158, 0.202), 0.077, RUST)
    for x in (0.055, 0.135):
        turned.tube((x, 0.09, 0.07), (x, 0.09, 0.092), 0.026, PINE, 10)
    for x in (-0.14, 0.14):
        flat.block((x, 0, 0), (0.04, 0.016, 0.1), RUBBER)
    outer = [(0.13, 0.255), (0.13, 0.305), (0.105, 0.33)]
    inner = [(0.112, 0.255), (0.112, 0.297), (0.098, 0.312)]
    arch = [*outer, *((-x, y) for x, y in outer[::-1]), *((-x, y) for x, y in inner), *inner[::-1]]
    flat.prism(arch, 0, 0.035, RUBBER)
    aerial = along((0.165, 0.25, -0.04), (0.29, 0.6, -0.05))
    turned.lathe(aerial, [(0.006, 0), (0.004, 0.34), (0.011, 0.35), (0, 0.368)], ZINC, 8)


def post(model: Model) -> None:
    """A shot timer on a stand. Its button faces +Z, 1.15 m above the origin. It stops nothing."""
    flat, turned = model.part("metal", NOTHING), model.part("metal", NOTHING, 40)
    model.part("wood", NOTHING).block((0, 0.02, -0.02), (0.1, 1.0, 0.1), TIMBER, 0.01)
    flat.block((0, 0, -0.02), (0.34, 0.035, 0.34), SLATE, 0.012)
    flat.prism([(-0.13, 0.035), (0.13, 0.035), (0.056, 0.2), (-0.056, 0.2)], -0.02, 0.02, STEEL)
    flat.block((0, 0.035, -0.02), (0.116, 0.19, 0.116), STEEL)
    flat.block((0, 0.92, -0.02), (0.116, 0.09, 0.116), STEEL)
    flat.block((0, 1.0, -0.005), (0.3, 0.335, 0.15), PINE, 0.018)
    flat.block((0, 1.018, 0.07), (0.26, 0.298, 0.01), PLASTER)
    flat.slab([(-0.095, 1.33), (0.125, 1.33), (0.125, 1.342), (-0.095, 1.362)], 0, 0.33, RUST)
    flat.block((0, 1.243, 0.076), (0.21, 0.062, 0.008), INK)
    # The display's three noughts, and the point after the first.
    for x in (-0.052, 0.008, 0.052):
        flat.panel((x - 0.015, x + 0.015, 1.253, 1.295), 0.08 + COAT, TEAL)
        flat.panel((x - 0.008, x + 0.008, 1.26, 1.288), 0.08 + 2 * COAT, INK)
    flat.panel((-0.026, -0.018, 1.253, 1.261), 0.08 + COAT, TEAL)
    for y in (1.028, 1.044):
        flat.panel((-0.07, 0.07, y, y + 0.008), 0.075 + COAT, STEEL)
    button = along((0, 1.15, 0.075), (0, 1.15, 1))
    turned.lathe(button, [(0.086, 0), (0.08, 0.012)], RUBBER, 16)
    turned.lathe(button, [(0.068, 0.01), (0.068, 0.03), (0.052, 0.041), (0, 0.046)], ORANGE, 16)


def mirror_frame(model: Model) -> None:
    """The glass's lower edge is 0.15 m above the origin."""
    wood, (width, height) = model.part("wood"), MIRROR
    top = 0.15 + height
    model.part("wood planks").block((0, 0.1, -0.05), (width + 0.1, height + 0.1, 0.06), PLANK)
    for side in (-1, 1):
        x = side * (width / 2 + 0.07)
        wood.block((x, 0, -0.02), (0.15, top + 0.42, 0.18), TIMBER, 0.015)
        wood.slab([(-0.3, 0), (0.26, 0), (0.2, 0.12), (-0.24, 0.12)], x, 0.18, TIMBER)
    wood.block((0, 0.02, -0.02), (width, 0.135, 0.14), TIMBER)
    wood.block((0, top - 0.005, -0.02), (width, 0.36, 0.14), PINE)
    wood.slab([(-0.22, top + 0.4), (0.2, top + 0.4), (-0.02, top + 0.52)], 0, width + 0.5, RUST)
    model.paint().text("CHECK YOUR KIT", (0, top + 0.175, 0.05 + COAT), 0.16, PAPER)
    model.hull("wood", (0, 0, -0.02), (width + 0.3, top + 0.4, 0.2))


def screen_housing(model: Model) -> None:
    """The screen's lower edge is at the origin. It hangs from a beam 1.15 m above that."""
    metal, (width, height) = model.part("metal"), SCREEN
    with model.at((0, 0, 0.02)):
        outside = (-width / 2 - 0.045, width / 2 + 0.045, -0.1, height + 0.045)
        metal.wall(outside, 0.04, [(-width / 2, width / 2, 0, height)], RUBBER)
    metal.block((0, -0.12, -0.1), (width + 0.14, height + 0.19, 0.16), PLASTER, 0.02)
    model.paint().text("TARGET CAM", (-0.36, -0.05, 0.02 + COAT), 0.05, PAPER)
    model.paint().panel((0.57, 0.61, -0.065, -0.035), 0.02 + COAT, BRASS)
    model.part("metal", BULLETS, ROUND).tube((0, height, -0.1), (0, 1.15, -0.1), 0.03, STEEL, 8)
    metal.block((0, 1.12, -0.1), (0.16, 0.035, 0.16), STEEL)


def camera_pole(model: Model) -> None:
    """It looks along -Z, from just behind a point 1.2 m above the origin. It stops nothing."""
    flat, turned = model.part("metal", NOTHING), model.part("metal", NOTHING, ROUND)
    turned.lathe(place((0, 0, 0.28)), [(0.17, 0), (0.15, 0.07), (0.03, 0.1), (0.03, 1.14)], SLATE)
    with model.at((0, 1.2, 0), pitch=6):
        flat.box((0, 0, 0.28), (0.15, 0.14, 0.32), PLASTER, 0.015)
        flat.box((0, 0.08, 0.26), (0.19, 0.025, 0.4), PINE)
        turned.tube((0, 0, 0.06), (0, 0, 0.13), 0.048, RUBBER, 10)
