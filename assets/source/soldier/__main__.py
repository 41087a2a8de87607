"""Writes `models/soldier.glb`. The client finds its mesh, bones and clips by name."""

import kit
from soldier import armature, clips
from soldier.arms import arm
from soldier.figure import Figure
from soldier.head import head
from soldier.legs import leg
from soldier.trunk import trunk


def main() -> None:
    kit.clear()
    figure = Figure("soldier")
    head(figure)
    trunk(figure)
    for side in (-1, 1):
        arm(figure, side)
        leg(figure, side)
    rig = armature.build(figure)
    armature.record(rig, "idle", clips.idle())
    armature.record(rig, "death", clips.death())
    kit.export(kit.ASSETS / "models" / "soldier.glb")


if __name__ == "__main__":
    main()
