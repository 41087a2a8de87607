"""The whole Shrike in few triangles, for other players' hands."""

from kit import along
from palette import ORANGE
from weapon.finish import BRIGHT, GRIP, METAL, RUBBER, SHELL, SHOTSHELL, TAN
from weapon.fittings import GUARD, GUARD_HOLE, PISTOL_GRIP, foregrip, plain
from weapon.shapes import Moulding, fillet
from weapon.shrike import ammunition, shell, sights


def far() -> Moulding:
    part = Moulding("far")
    part.panel([fillet(shell.RECEIVER, 200)], 0, 2 * shell.FLANK, TAN, (0.006, 0.007))
    part.panel([fillet(shell.STOCK, 400), fillet(shell.STOCK_HOLE, 400)], 0, 0.042, SHELL)
    part.panel([fillet(GUARD, 200), fillet(GUARD_HOLE, 200)], 0, 0.018, METAL)
    for outline, width, color in (
        (plain(shell.WELL), 0.062, SHELL),
        (plain(shell.FOREND), 0.061, SHELL),
        (plain(foregrip(shell.FOREGRIP_AHEAD)), 0.034, GRIP),
        (plain(PISTOL_GRIP), 0.034, GRIP),
        (plain(shell.BUTT), 0.05, RUBBER),
        (plain(ammunition.BOX), 0.036, METAL),
        (plain(ammunition.FLOOR), 0.041, ORANGE),
        (plain(sights.RAMP), 0.01, METAL),
    ):
        part.slab(outline, 0, width, color)
    axis = along((0, shell.MUZZLE[1], -0.2), shell.MUZZLE)
    part.lathe(axis, [(shell.SHIELD, 0), (shell.SHIELD, 0.16)], BRIGHT, 9)
    part.lathe(axis, [(0.0185, 0.16), (0.0245, 0.182), (0.0245, 0.22)], METAL, 9)
    part.tube((0, -0.078, 0.054), (0, -0.078, 0.104), 0.016, METAL, 9)
    part.box((-shell.FLANK - 0.009, -0.064, -0.028), (0.02, 0.05, 0.086), SHOTSHELL)
    z = sights.REAR_Z
    wings = [(z - 0.018, -0.036), (z - 0.004, 0.004), (z + 0.004, 0.004), (z + 0.018, -0.036)]
    return part.slab(wings, 0, 0.03, METAL)
