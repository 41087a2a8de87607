"""Turns a stance into bones, with the limbs joined.

The default stance is the bind pose. It must equal the default pose of `sim/skeleton.rs`.
"""

import math
from typing import NamedTuple

from kit import Point, place  # isort: skip. It provides the module below.
from mathutils import Matrix, Quaternion, Vector

from weapon.shapes import facing

# The length of each of a limb's two bones, in metres.
ARM_BONE, LEG_BONE = 0.29, 0.43
# The right shoulder, from the chest. The left one leads, as a shooter's does.
SHOULDER = Vector((0.184, 0, 0.078))

Bones = dict[str, Matrix]


class Stance(NamedTuple):
    """Nothing is relative to a parent. A turn is yaw, pitch and roll, in degrees."""

    hips: Point = (0, 0.9, 0)
    hips_turn: Point = (0, 0, 0)
    spine_turn: Point = (0, 0, 0)
    chest_turn: Point = (0, 0, 0)
    head_turn: Point = (0, 0, 0)
    left_fist: Point = (0.07, 1.375, -0.47)
    right_fist: Point = (0.115, 1.375, -0.33)
    left_ankle: Point = (-0.14, 0.08, -0.09)
    right_ankle: Point = (0.14, 0.08, 0.09)
    left_foot_turn: Point = (0, 0, 0)
    right_foot_turn: Point = (0, 0, 0)
    # The ways that the joints point.
    left_elbow: Point = (-1, -1.6, 0)
    right_elbow: Point = (1, -1.6, 0)
    left_knee: Point = (-0.15, 0.2, -1)
    right_knee: Point = (0.15, 0.2, -1)
    # Where the weapon's right flank faces.
    flank: Point = (1, 0, 0)


def sided(bone: str, side: int) -> str:
    return f"{bone}.{'L' if side < 0 else 'R'}"


def reach(root: Vector, target: Point, bone: float, bend: Point) -> tuple[Matrix, Matrix, Vector]:
    """Two bones, each along its Y axis with the joint towards -Z, and where the second ends."""
    half = (Vector(target) - root) / 2
    half.length = min(half.length, 0.998 * bone)
    out = (Vector(bend) - Vector(bend).project(half)).normalized()
    joint, tip = root + half + out * math.sqrt(bone**2 - half.length_squared), root + 2 * half
    upper, lower = (
        facing(start, out.cross(half).cross(end - start), end - start)
        for start, end in ((root, joint), (joint, tip))
    )
    return upper, lower, tip


def bones(stance: Stance, bind: Bones | None = None) -> Bones:
    """With a `bind` pose, each hand turns with its forearm."""
    hips, spine = place(stance.hips, *stance.hips_turn), place(stance.hips, *stance.spine_turn)
    chest = place(spine @ Vector((0, 0.49, 0)), *stance.chest_turn)
    head = place(chest @ Vector((0, 0.13, 0)), *stance.head_turn)
    made = {"hips": hips, "spine": spine, "chest": chest, "head": head}
    for side, target, elbow in (
        (-1, stance.left_fist, stance.left_elbow),
        (1, stance.right_fist, stance.right_elbow),
    ):
        upper, fore, hand = (sided(bone, side) for bone in ("upper_arm", "forearm", "hand"))
        made[upper], made[fore], fist = reach(chest @ (SHOULDER * side), target, ARM_BONE, elbow)
        made[hand] = made[fore] @ bind[fore].inverted() @ bind[hand] if bind else place(fist)
    fist, turn, _ = made["hand.R"].decompose()
    wrist: Quaternion = (turn @ Vector((1, 0, 0))).rotation_difference(stance.flank)
    made["hand.R"] = Matrix.LocRotScale(fist, wrist @ turn, None)
    for side, target, knee, sole in (
        (-1, stance.left_ankle, stance.left_knee, stance.left_foot_turn),
        (1, stance.right_ankle, stance.right_knee, stance.right_foot_turn),
    ):
        thigh, shin, foot = (sided(bone, side) for bone in ("thigh", "shin", "foot"))
        hip = hips @ Vector((0.1 * side, 0, 0))
        made[thigh], made[shin], ankle = reach(hip, target, LEG_BONE, knee)
        made[foot] = place(ankle, *sole)
    return made


BIND = bones(Stance())
