"""Hangs the figure on Blender's armature, and records clips on it. No bone has a parent."""

from collections.abc import Iterable
from typing import Any

import kit  # isort: skip. It provides the modules below.
import bpy
from mathutils import Quaternion

from soldier.clips import FPS
from soldier.figure import Figure
from soldier.skeleton import BIND, Stance, bones


def build(figure: Figure) -> Any:
    bpy.context.scene.render.fps = FPS
    rig = kit.add("rig", bpy.data.armatures.new("rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, matrix in BIND.items():
        bone = rig.data.edit_bones.new(name)
        bone.tail = (0, 0.1, 0)
        bone.matrix = kit.TO_BLENDER @ matrix
    bpy.ops.object.mode_set(mode="OBJECT")

    skin = figure.build()
    skin.parent = rig
    skin.modifiers.new("rig", "ARMATURE").object = rig
    groups = {name: skin.vertex_groups.new(name=name) for name in BIND}
    for index, weights in enumerate(figure.weights):
        for name, weight in weights.items():
            groups[name].add([index], weight, "REPLACE")
    return rig


def record(rig: Any, clip: str, frames: Iterable[Stance]) -> None:
    animation = rig.animation_data_create()
    animation.action = bpy.data.actions.new(clip)
    turns = {name: Quaternion() for name in BIND}
    for frame, stance in enumerate(frames):
        for name, matrix in bones(stance, BIND).items():
            bone = rig.pose.bones[name]
            bone.location, turn, _ = (BIND[name].inverted() @ matrix).decompose()
            turn.make_compatible(turns[name])
            bone.rotation_quaternion = turns[name] = turn
            for channel in ("location", "rotation_quaternion"):
                bone.keyframe_insert(channel, frame=frame)
    animation.nla_tracks.new().strips.new(clip, 0, animation.action)
    animation.action = None
