"""The whole weapon in few triangles, for other players' hands."""

from kit import along, place
from palette import ORANGE
from weapon.finish import AMBER, GRIP, METAL, PANEL, ROUND, RUBBER, SHELL
from weapon.kestrel import shell, sights
from weapon.shapes import Moulding, fillet


def far() -> Moulding:
    part = Moulding("far")
    part.panel([fillet(shell.RECEIVER, 100)], 0, 2 * shell.FLANK, SHELL, (0.005, 0.006))
    loops = (shell.LOOPS, shell.TRIGGER_HOLE, shell.THUMB_HOLE)
    part.panel([fillet(outline, 50) for outline in loops], 0, 0.034, GRIP)
    for outline, width, color in (
        (shell.HAND_STOP, 0.03, GRIP),
        (shell.BUTT, 0.06, RUBBER),
        (shell.CHEEK, 0.06, PANEL),
        (shell.PLATE, 0.058, PANEL),
        (sights.DECK, 0.03, METAL),
        (sights.TOWER, 0.044, METAL),
    ):
        part.slab([corner[:2] for corner in outline], 0, width, color)
    part.slab(
        [(-0.088, -0.025), (-0.05, -0.025), (-0.023, -0.088), (-0.061, -0.088)], 0, 0.06, METAL
    )
    part.box((0, -0.051, -0.063), (0.046, 0.02, 0.246), AMBER)
    part.box((0, -0.042, -0.063), (0.032, 0.004, 0.22), ROUND)
    part.lathe(place((0, -0.061, 0.076)), [(0.024, 0), (0.024, 0.023)], METAL, 9)
    part.box((0, -0.078, -0.182), (0.086, 0.012, 0.024), ORANGE)
    barrel = [(0.008, 0), (0.008, 0.026), (0.0125, 0.026), (0.0125, 0.06)]
    part.lathe(along((0, shell.MUZZLE[1], -0.225), shell.MUZZLE), barrel, METAL, 9)
    for z in (sights.REAR_Z, sights.FRONT_Z):
        part.slab(
            [(z - 0.011, -0.024), (z - 0.003, 0.004), (z + 0.003, 0.004), (z + 0.011, -0.024)],
            0,
            0.02,
            METAL,
        )
    return part
