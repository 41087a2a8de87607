"""Heavy cover: shipping containers, concrete barriers and machinery."""

from palette import PAPER, RUST, SAND, STEEL, Color
from props.colors import CONCRETE, RUBBER, SLATE, ZINC, darker, lighter
from props.model import COAT, Model


def container(model: Model, color: Color, name: str, length: float = 6, high: float = 2.6) -> None:
    """2.4 m wide, lying along Z with its doors at +Z."""
    metal, trim, half = model.part("metal"), darker(color, 0.16), length / 2
    groove = darker(color, 0.1)
    for side in (-1, 1):
        for y in (0.01, high - 0.17):
            metal.block((side * 1.11, y, 0), (0.16, 0.16, length - 0.3), trim)
            metal.block((0, y, side * (half - 0.09)), (2.1, 0.16, 0.16), trim)
        for z in (-1, 1):
            metal.block((side * 1.11, 0, z * (half - 0.09)), (0.18, high, 0.18), trim)
        with model.at(yaw=90 * side):
            metal.ribs((0.18 - half, half - 0.18, 0.17, high - 0.17), 1.16, 0.42, color, groove)
            if name:
                metal.block((half - 1.55, 1.6, 1.15), (2.1, 0.56, 0.06), PAPER)
                model.paint().text(name, (half - 1.55, 1.88, 1.18 + COAT), 0.3, trim)
    with model.at(yaw=180):
        metal.ribs((-1.02, 1.02, 0.17, high - 0.17), half - 0.04, 0.42, color, groove)
    with model.at(yaw=90, pitch=-90):
        area = (0.17 - half, half - 0.17, -1.03, 1.03)
        metal.ribs(area, high - 0.02, 0.6, lighter(color, 0.08), color)
    metal.block((0, 0.02, 0), (2.2, high - 0.1, length - 0.22), trim)
    for side in (-1, 1):
        metal.block((side * 0.515, 0.18, half - 0.09), (0.99, high - 0.36, 0.06), color)
        for x in (0.22, 0.72):
            metal.block((side * x, 0.1, half - 0.03), (0.045, high - 0.2, 0.05), ZINC)
        metal.block((side * 0.36, 1.05, half - 0.035), (0.26, 0.05, 0.04), ZINC)
    model.hull("metal", (0, 0, 0), (2.4, high, length))


def barrier(model: Model) -> None:
    """3 m long, 1.15 m high and 0.6 m thick at the foot."""
    half = [(0.3, 0), (0.3, 0.2), (0.19, 0.45), (0.17, 1.15)]
    outline = half + [(-z, y) for z, y in reversed(half)]
    for x in (-0.752, 0.752):
        model.part("stone").slab(outline, x, 1.496, lighter(CONCRETE), 0.03)
    model.part("stone").block((0, 0, 0), (0.2, 1.1, 0.26), darker(CONCRETE))
    for yaw in (0, 180):
        with model.at(yaw=yaw):
            for x in (-1.36, -0.92, -0.48, 0.12, 0.56, 1):
                low, top = (0.72, 0.1823 + COAT), (1.02, 0.1737 + COAT)
                stripe = [(x, *low), (x + 0.22, *low), (x + 0.37, *top), (x + 0.15, *top)]
                model.paint().face(stripe, RUST)
    model.hull("stone", (0, 0, 0), (3, 1.15, 0.6))


def generator(model: Model) -> None:
    """1.6 m wide, 1.9 m high and 1.2 m deep."""
    metal = model.part("metal")
    metal.block((0, 0, 0), (1.6, 0.16, 1.2), STEEL)
    metal.block((0, 0.16, 0), (1.54, 1.62, 1.14), SAND)
    metal.block((0, 1.76, 0), (1.6, 0.14, 1.2), SLATE, 0.04)
    for yaw in (0, 180):
        with model.at(yaw=yaw):
            metal.block((-0.32, 0.35, 0.57), (0.7, 1.25, 0.02), RUBBER)
            for k in range(5):
                metal.block((-0.32, 0.42 + k * 0.24, 0.585), (0.66, 0.14, 0.03), SLATE)
            metal.block((0.42, 0.35, 0.57), (0.52, 1.25, 0.04), lighter(SAND, 0.3))
            sign = [(x, y, 0.59 + COAT) for x, y in ((0.27, 1.15), (0.57, 1.15), (0.42, 1.41))]
            model.paint().face(sign, RUST)
        with model.at(yaw=yaw + 90):
            with model.at((0, 1.15, 0.77), pitch=90):
                metal.tube((0, 0, 0), (0, 0.02, 0), 0.4, RUBBER, 16)
            for roll in (20, 80, 140):
                with model.at((0, 1.15, 0.79), roll=roll):
                    metal.box((0, 0, 0), (0.7, 0.12, 0.008 + roll / 1e4), ZINC)
    model.hull("metal", (0, 0, 0), (1.6, 1.9, 1.2))
