"""The whole Condor in few triangles, for other players' hands."""

from weapon.condor import ammunition, shell, sights
from weapon.finish import HAZARD, METAL, PANEL, RUBBER, SLATE, SOOT
from weapon.fittings import GUARD, GUARD_HOLE, PISTOL_GRIP, foregrip, plain
from weapon.shapes import Moulding, fillet


def far() -> Moulding:
    part = Moulding("far")
    for profile, color in (
        ([(0.05, -0.2), (0.036, -0.148)], METAL),
        ([(0.04, -0.15), (0.04, 0.23)], SLATE),
        ([(shell.SHIELD, 0.23), (shell.SHIELD, 0.395)], PANEL),
        ([(0.04, 0.395), (0.064, 0.468)], HAZARD),
        ([(0.055, 0.466), (0.055, 0.47)], SOOT),
    ):
        part.lathe(shell.AXIS, profile, color, 9)
    sights.leaf(part)
    part.slab(sights.RAMP, 0, 0.011, METAL)
    part.frame = shell.LOWERED
    part.panel([fillet(GUARD, 200), fillet(GUARD_HOLE, 200)], 0, 0.018, METAL)
    for outline, width, color in (
        (plain(shell.KEEL), 0.044, METAL),
        (plain(shell.SHOULDER), 0.04, RUBBER),
        (plain(PISTOL_GRIP), 0.034, SLATE),
        (plain(foregrip(shell.FOREGRIP_AHEAD)), 0.034, SLATE),
    ):
        part.slab(outline, 0, width, color)
    part.frame = ammunition.SWUNG
    part.slab(plain(ammunition.BOX), 0, ammunition.THICKNESS, SLATE)
    for z, length, color in ((0.026, 0.07, PANEL), (-0.035, 0.05, HAZARD)):
        part.box((0, -0.094, z), (ammunition.THICKNESS + 0.002, 0.08, length), color)
    return part
