"""What is strung overhead: cables and bunting. None of it stops anything."""

import math
from itertools import pairwise

from mathutils import Vector

from kit import Point
from palette import PAPER, PINE, RUST, SAND
from props.colors import RUBBER
from props.model import NOTHING, SOFT, Model

# How far a line sags, as a share of its length.
SAG = 0.045
PENNANTS = (RUST, PAPER, PINE, SAND)


def hanging(start: Point, end: Point, steps: int) -> list[Vector]:
    drop = Vector((0, -4 * SAG * math.dist(start, end), 0))
    shares = [step / steps for step in range(steps + 1)]
    return [Vector(start).lerp(Vector(end), share) + drop * share * (1 - share) for share in shares]


def cable(model: Model, start: Point, end: Point, radius: float = 0.014) -> None:
    path = hanging(start, end, 10)
    model.part("metal", NOTHING, SOFT).limb(path, [radius] * len(path), RUBBER, 3)


def bunting(model: Model, start: Point, end: Point) -> None:
    cable(model, start, end)
    knots = hanging(start, end, round(math.dist(start, end) / 0.6))[1:-1]
    for index, (a, b) in enumerate(pairwise(knots)):
        tip = a.lerp(b, 0.35) + Vector((0.1, -0.45, 0.08 * math.sin(index * 2.1)))
        model.paint().cloth([a, a.lerp(b, 0.7), tip], PENNANTS[index % len(PENNANTS)])
