"""The range's earth banks and backstop, modelled in place."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise

from mathutils import Vector

from kit import Point
from palette import PAPER, PINE, RUST, SAND, TIMBER, Color, mix
from props.colors import EARTH, GRASS, PLANK, STRAW, darker
from props.model import EVERYTHING, NOTHING, SOFT, Model
from props.turf import ease, wobble


@dataclass
class Bank:
    """A grassy ridge along X, whose face towards +Z has worn to bare earth. Metres and degrees."""

    centre: Point
    yaw: float
    length: float
    height: float
    front: float
    back: float

    def point(self, x: float, across: float, lift: float = 0) -> Point:
        """`across` is 1 at the front foot, 0 on the crest and -1 at the back foot."""
        seed = self.yaw + 1
        ends = ease((self.length / 2 - abs(x)) / (self.height * 2.6))
        top = self.height * (1 + 0.16 * wobble(x, 15, seed) + 0.04 * wobble(x, 5, seed + 1))
        rise = ease((1 - abs(across)) / 0.88)
        sway = max(across, 0) * (0.8 * wobble(x, 9, seed + 2) + 0.25 * wobble(x, 3.5, seed + 3))
        z = across * (self.front if across > 0 else self.back) + sway
        return x, top * ends * rise - 0.06 + lift, z

    def level(self, x: float, z: float) -> float:
        """Roughly the height at a place in the world."""
        cos, sin = math.cos(math.radians(self.yaw)), math.sin(math.radians(self.yaw))
        x, z = x - self.centre[0], z - self.centre[2]
        x, z = x * cos - z * sin, x * sin + z * cos
        return self.point(x, z / (self.front if z > 0 else self.back))[1]

    def scar(self, x: float) -> tuple[float, float]:
        """Where the bare earth begins and ends, across the bank."""
        seed, ends = self.yaw + 5, ease((self.length / 2 - abs(x) - 4) / 9)
        width = ends * (0.27 + 0.08 * wobble(x, 11, seed) + 0.04 * wobble(x, 3.1, seed + 1))
        return 0.62 - max(width, 0.005), min(0.62 + max(width, 0.005), 0.96)

    def add(self, model: Model) -> None:
        steps = round(self.length / 1.5)
        xs = [self.length * (k / steps - 0.5) for k in range(steps + 1)]
        scars = [(x, *self.scar(x)) for x in xs]
        # The turf overhangs the earth a little, so that its edge is inked.
        back = [[self.point(x, across) for x in xs] for across in (-1, -0.75, -0.5, -0.25, 0)]
        top = [[self.point(x, a * share) for x, a, _ in scars] for share in (0, 0.55, 1)]
        lip = [self.point(x, a, -0.45 * (b - a)) for x, a, b in scars]
        bare = [
            [self.point(x, a + (b - a) * k, -0.45 * (b - a) * (1 - k)) for x, a, b in scars]
            for k in (0, 0.35, 0.7, 1)
        ]
        foot = [bare[-1], [self.point(x, 1.02) for x in xs]]

        def turf(at: Vector) -> Color:
            return mix(GRASS, STRAW, ease(at.y / self.height) * 0.45)

        def soil(at: Vector) -> Color:
            return mix(mix(EARTH, SAND, 0.5), mix(EARTH, RUST, 0.25), ease(at.y / self.height))

        with model.at(self.centre, self.yaw):
            model.part("earth grass", NOTHING, SOFT).grid(back, turf)
            model.part("earth grass", EVERYTHING, SOFT).grid(top, turf).grid(foot, turf)
            model.part("earth", EVERYTHING, SOFT).grid([top[-1], lip], lambda _: darker(GRASS))
            model.part("earth soil", EVERYTHING, SOFT).grid(bare, soil)


BANKS = (
    Bank((-28, 0, -63), 90, 126, 3.4, 7.5, 13),
    Bank((28, 0, -63), -90, 126, 3.4, 7.5, 13),
    Bank((0, 0, -119), 0, 104, 8, 14.5, 20),
)


def ground(x: float, z: float) -> float:
    return max(0, *(bank.level(x, z) for bank in BANKS))


def berms(model: Model) -> None:
    for bank in BANKS:
        bank.add(model)
    backstop(model)
    for side in (-1, 1):
        paddock(model, [(side * 27.5, -3.5 * k) for k in range(32)])


def backstop(model: Model) -> None:
    """A timber wall, and above it each lane's number."""
    wood = model.part("wood", EVERYTHING)
    model.part("wood planks", EVERYTHING).block((0, 0, -106), (30, 3.2, 0.4), PLANK)
    wood.block((0, 3.2, -106), (30.6, 0.25, 0.9), TIMBER)
    for x in (-15, -9, -3, 3, 9, 15):
        wood.block((x, 0, -105.7), (0.4, 3.2, 0.4), TIMBER)
    boards = model.part("wood", NOTHING)
    for lane in range(6):
        x = lane * 4 - 10
        boards.block((x, 8.9, -116), (3, 3.4, 0.15), PAPER if lane % 2 else PINE)
        model.paint().text(str(lane + 1), (x, 10.6, -115.88), 2.4, PINE if lane % 2 else PAPER)
        for side in (-1, 1):
            boards.block((x + side, 5, -116.2), (0.22, 6, 0.22), TIMBER)


def paddock(model: Model, places: list[Point]) -> None:
    """A post-and-rail fence, which shows where the map's bounds are."""
    wood, dice = model.part("wood", NOTHING), random.Random(1)
    feet = [Vector((x, ground(x, z), z)) for x, z in places]
    for foot in feet:
        wood.block(foot - Vector((0, 0.3, 0)), (0.18, dice.uniform(1.55, 1.7), 0.18), TIMBER)
    for a, b in pairwise(feet):
        for height in (0.55, 1.05):
            wood.beam(a + Vector((0, height, 0)), b + Vector((0, height, 0)), 0.06, 0.16, PLANK)
