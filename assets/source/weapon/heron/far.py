"""The whole Heron in few triangles, for other players' hands."""

from kit import along
from palette import ORANGE
from weapon.finish import BRIGHT, METAL, PANEL, RUBBER, SHELL, WOOD
from weapon.fittings import GUARD, GUARD_HOLE, plain
from weapon.heron import ammunition, shell, sights
from weapon.shapes import Moulding, fillet


def far() -> Moulding:
    part = Moulding("far")
    for outline, flank, color in (
        (shell.RECEIVER, shell.FLANK, SHELL),
        (shell.FOREND, shell.FOREND_FLANK, WOOD),
    ):
        part.panel([fillet(outline, 200)], 0, 2 * flank, color, (0.006, 0.007))
    part.panel([fillet(shell.STOCK, 100), fillet(shell.THUMB_HOLE, 70)], 0, 0.036, WOOD)
    part.panel([fillet(GUARD, 200), fillet(GUARD_HOLE, 200)], 0, 0.018, METAL)
    for corners, width, color in (
        (plain(shell.CHEEK), 0.046, PANEL),
        (plain(shell.BUTT), 0.043, RUBBER),
        (plain(ammunition.BOX), 0.03, METAL),
        (plain(ammunition.FLOOR), 0.035, ORANGE),
    ):
        part.slab(corners, 0, width, color)
    y = shell.MUZZLE[1]
    part.lathe(along((0, y, -0.4), shell.MUZZLE), [(0.0115, 0), (0.009, 0.16)], BRIGHT, 9)
    part.box((0, y, -0.585), (0.034, 0.024, 0.06), METAL)
    part.box((0, -0.038, -0.075), (0.024, 0.022, 0.07), METAL)
    length = sights.FRONT_Z - sights.REAR_Z
    wall = [(0.018, 0), (0.024, 0), (0.033, length), (0.027, length)]
    return part.hoop(sights.REAR_Z, wall, METAL, 10)
