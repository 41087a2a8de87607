"""Gloved hands closed round a weapon, and forearms that reach off the screen."""

from collections.abc import Sequence

from mathutils import Vector

from kit import Point
from palette import Color
from weapon.finish import GLOVE, GUARD, PAD, PANEL, SLEEVE, WHITE
from weapon.holds import Hold
from weapon.shapes import Moulding, facing, squircle

# The radius of each finger at its knuckle, from the index finger down, in metres.
FINGERS = (0.0102, 0.0104, 0.0099, 0.009)


def hand(hold: Hold) -> Moulding:
    part = Moulding(hold.name)
    for joints, radius in zip(hold.fingers, FINGERS, strict=True):
        part.sweep(joints, [radius * taper for taper in (1.08, 1, 0.94, 0.88)], GLOVE, 9)
        root, bend = Vector(joints[0]), Vector(joints[1])
        out = facing((0, 0, 0), bend - root, hold.back).col[1].xyz
        at = facing(root.lerp(bend, 0.62) + out * radius * 0.85, out)
        part.pillow(at, (0.017, radius * 1.35, 0.006), PAD, 8)
    part.sweep(hold.thumb, (0.019, 0.0145, 0.012, 0.0102), GLOVE, 12)
    heel, joint = Vector(hold.thumb[0]), Vector(hold.thumb[1])
    top = Vector(hold.back) + Vector((0, 0.5, 0.7))
    out = facing(heel, joint - heel, top).col[1].xyz
    part.pillow(
        facing(heel.lerp(joint, 0.5) + out * 0.015, out, joint - heel),
        (0.016, 0.028, 0.007),
        PAD,
        8,
    )
    palm(part, hold)
    forearm(part, hold)
    return part


def palm(part: Moulding, hold: Hold) -> None:
    knuckles = [Vector(finger[0]) for finger in hold.fingers]
    middle, wrist = sum(knuckles, Vector()) / 4, Vector(hold.wrist)
    up = (knuckles[0] - knuckles[-1]).normalized()
    out = up.cross(wrist - middle).normalized()
    out *= 1 if out.dot(Vector(hold.back)) > 0 else -1
    # The share of the way to the wrist, then half the breadth and half the thickness.
    sections = [
        (-0.13, 0.031, 0.005),
        (-0.06, 0.038, 0.011),
        (0.1, 0.041, 0.014),
        (0.45, 0.04, 0.018),
        (0.75, 0.034, 0.021),
        (1, 0.027, 0.021),
        (1.15, 0.022, 0.018),
    ]
    rings = [
        [
            middle.lerp(wrist, t) + up * y * breadth + out * x * thickness
            for x, y in squircle(14, 2.6)
        ]
        for t, breadth, thickness in sections
    ]
    part.loft(rings, GLOVE)
    part.pillow(facing(middle.lerp(wrist, 0.05) + out * 0.011, out, up), (0.026, 0.078, 0.011), PAD)
    part.pillow(
        facing(middle.lerp(wrist, 0.52) + out * 0.0165, out, up), (0.036, 0.046, 0.008), PAD
    )


def forearm(part: Moulding, hold: Hold) -> None:
    axis = facing(hold.wrist, Vector(hold.elbow) - Vector(hold.wrist))

    def band(profile: Sequence[Point], color: Color) -> None:
        """Rings of (distance from the wrist, radius, slant), which is how cloth folds."""
        rings = [
            [
                axis @ Vector((x * r * 0.88, y * r, z + slant * (y + 0.6 * x)))
                for x, y in squircle(14)
            ]
            for z, r, slant in profile
        ]
        part.loft(rings, color)

    band([(-0.008, 0.026, 0), (-0.005, 0.0315, 0), (0.014, 0.0325, 0), (0.016, 0.028, 0)], PAD)
    band([(0.01, 0.029, 0), (0.04, 0.034, 0)], GLOVE)
    side = 1 if hold.back[0] > 0 else -1
    clasp = axis @ facing((side * 0.019, 0.024, 0.005), (side * 0.7, 0.7, 0), (0, 0, 1))
    part.pillow(clasp, (0.022, 0.014, 0.006), GUARD, 8)
    band([(0.032, 0.034, 0), (0.035, 0.041, 0), (0.056, 0.043, 0), (0.059, 0.036, 0)], PANEL)
    band(
        [(0.052, 0.036, 0), (0.064, 0.044, 0.002), (0.08, 0.046, 0.008), (0.09, 0.042, 0.008)],
        SLEEVE,
    )
    band(
        [
            (0.082, 0.041, 0.007),
            (0.096, 0.047, 0.005),
            (0.12, 0.048, 0),
            (0.26, 0.054, 0),
            (0.6, 0.056, 0),
        ],
        SLEEVE,
    )
    part.alpha = 0
    band([(0.118, 0.046, 0), (0.12, 0.0505, 0), (0.15, 0.052, 0), (0.152, 0.048, 0)], WHITE)
    part.alpha = 1
