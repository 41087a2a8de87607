"""What lies beyond the bounds: woods nearby, and hills on the horizon."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mathutils import Matrix

from kit import Point
from palette import LEAF, PINE, RUST, SAND, Color, mix
from props import plants
from props.berms import ground
from props.colors import FOLIAGE, GRASS, NEEDLES, PLASTER, SLATE, STRAW, lighter
from props.model import NOTHING, ROUND, SOFT, Maker, Model, sized

# Both maps have their sun near this yaw, in degrees.
SUN_YAW = 130
KINDS: dict[str, Maker] = {
    "oak": plants.broadleaf,
    "maple": partial(plants.broadleaf, color=mix(mix(LEAF, SAND, 0.5), RUST, 0.22), seed=6),
    "poplar": plants.poplar,
    "pine": plants.pine,
    "bush": plants.bush,
}


@dataclass
class Hill:
    """An oval mound that lies side-on to the middle of the map."""

    yaw: float
    distance: float
    width: float
    depth: float
    height: float

    def point(self, reach: float, angle: float) -> Point:
        """In its own frame. `reach` is 0 on top and 1 at the foot."""
        swell = 1 + 0.12 * math.sin(3 * angle + self.yaw) + 0.1 * math.sin(angle + self.height)
        y = self.height * (0.5 + 0.5 * math.cos(math.pi * reach**1.15)) - 0.5
        x, z = self.width * math.cos(angle), self.depth * math.sin(angle)
        return x * reach * swell, y, z * reach * swell - self.distance

    def add(self, model: Model, color: Color) -> None:
        angles = [-math.tau * k / 20 for k in range(20)]
        rings = [[self.point(r, a) for a in angles] for r in (0, 0.15, 0.3, 0.46, 0.64, 0.82, 1)]
        model.part("earth", NOTHING, SOFT).loft(rings, color)


def hills(model: Model) -> None:
    """Three rings, bluer with distance, within 490 m of the origin."""
    dice = random.Random(11)
    blue = lighter(mix(LEAF, PINE, 0.7), 0.22)
    rings = (
        (11, 205, 80, 48, 17, (GRASS, STRAW, mix(GRASS, STRAW, 0.5))),
        (10, 295, 125, 65, 38, (mix(GRASS, blue, 0.3), mix(STRAW, blue, 0.25))),
        (9, 385, 175, 75, 68, (blue, mix(blue, GRASS, 0.25))),
    )
    for ring, (count, distance, width, depth, height, colors) in enumerate(rings):
        for index in range(count):
            yaw = 360 * (index + dice.uniform(-0.15, 0.15)) / count + (17, -9, 19)[ring]
            sunward = max(math.cos(math.radians(yaw - SUN_YAW)), 0)
            tall = height * dice.uniform(0.75, 1.2) * (1 - 0.45 * sunward)
            hill = Hill(yaw, distance + dice.uniform(-10, 10), width, depth, tall)
            with model.at(yaw=yaw):
                hill.add(model, colors[index % len(colors)])
                for _ in range((3, 2, 0)[ring]):
                    copse(model, hill, dice, mix(NEEDLES, blue, ring * 0.3))
                if ring == 0 and index in (0, 4, 10):
                    with model.at(hill.point(0.2, 1.2), yaw=25):
                        farm(model)


def copse(model: Model, hill: Hill, dice: random.Random, color: Color) -> None:
    """A huddle of plain trees, on the side of a hill that is seen."""
    part = model.part("wood", NOTHING, SOFT)
    reach, angle, spiky = dice.uniform(0.3, 0.7), dice.uniform(0, math.pi), dice.random() < 0.4
    for _ in range(dice.randint(4, 7)):
        x, y, z = hill.point(reach + dice.uniform(-0.1, 0.1), angle + dice.uniform(-0.25, 0.25))
        size = dice.uniform(2.8, 4.6) * (hill.distance / 205) ** 0.5
        if spiky:
            profile = [(size * 0.7, -1), (size * 0.45, size * 1.2), (0, size * 3)]
            part.lathe(Matrix.Translation((x, y, z)), profile, color, 6)
        else:
            crown = [(0.6, -0.2), (1, 0.5), (0.8, 1.2), (0, 1.62)]
            tint = mix(color, FOLIAGE, dice.uniform(0.2, 0.8))
            part.lathe(sized((x, y, z), size * 99, size), crown, tint, 7)


def farm(model: Model) -> None:
    part = model.part("stone", NOTHING)
    part.slab([(-3.5, -2), (3.5, -2), (3.5, 4), (0, 6.6), (-3.5, 4)], 0, 12, PLASTER)
    roof = [(-4.2, 3.4), (0, 6.5), (4.2, 3.4), (4.2, 3.9), (0, 7.1), (-4.2, 3.9)]
    part.slab(roof, 0, 13, RUST)
    for x in (-3.6, 0, 3.6):
        part.block((x, 1.2, 3.5), (1.4, 1.7, 0.3), SLATE)
    silo = model.part("stone", NOTHING, ROUND)
    silo.lathe(Matrix.Translation((9, 0, 0)), [(2, -3), (2, 9)], PLASTER, 8)
    silo.lathe(Matrix.Translation((9, 9, 0)), [(2.3, 0), (1.5, 1.3), (0, 2)], PINE, 8)


# The kinds that grow in it, taken in turn; its two ends as (x, z); its width; how many.
Belt = tuple[str, Point, Point, float, int]


def woods(model: Model, belts: list[Belt], level: Callable[[float, float], float]) -> None:
    dice = random.Random(7)
    places: dict[str, list[Matrix]] = {}
    for kinds, start, end, width, count in belts:
        names = kinds.split()
        for index in range(count):
            share = (index + dice.uniform(0.15, 0.85)) / count
            x, z = (
                a + (b - a) * share + dice.uniform(-0.5, 0.5) * width
                for a, b in zip(start, end, strict=True)
            )
            at = sized((x, level(x, z) - 0.05, z), dice.uniform(0, 360), dice.uniform(1, 1.45))
            places.setdefault(names[index % len(names)], []).append(at)
    for kind, all_places in places.items():
        model.copies(KINDS[kind], all_places, distant=True)


def range_woods(model: Model) -> None:
    """Modelled in place. It leaves gaps for the sun to reach the mirror and the water tower."""
    belts: list[Belt] = [
        ("oak pine oak maple pine", (-34, -22), (-35, -108), 5, 11),
        ("oak poplar poplar oak pine maple", (33, -8), (35, -108), 5, 13),
        ("pine pine oak", (-44, -123), (-15, -124), 5, 6),
        ("pine oak pine", (16, -124), (44, -123), 5, 6),
        ("oak poplar maple", (29, 3), (30, 30), 4, 4),
        ("poplar oak pine oak", (27, 36), (16, 35), 3, 3),
        ("oak poplar pine", (0, 42), (-26, 40), 4, 4),
        ("pine oak", (-44, 4), (-50, 34), 5, 4),
        ("bush", (-29, -8), (-29, -100), 1.5, 9),
        ("bush", (29, -8), (29, -100), 1.5, 9),
        ("bush", (25, 3), (25, 28), 1, 4),
        ("bush", (-25, 3), (-25, 28), 1, 4),
    ]
    woods(model, belts, ground)


def arena_woods(model: Model) -> None:
    """Modelled in place."""
    belts: list[Belt] = [
        ("oak poplar oak maple", (-28, -2), (-28, 30), 2.5, 5),
        ("pine oak poplar", (-30, -16), (-29, -36), 3, 4),
        ("poplar oak maple", (28, 8), (31, 28), 3, 4),
        ("pine poplar", (36, -36), (40, 8), 4, 5),
    ]
    woods(model, belts, lambda _x, _z: 0)
