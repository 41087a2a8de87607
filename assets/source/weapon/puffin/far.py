"""The whole Puffin in few triangles, for other players' hands."""

from weapon.finish import CORAL, METAL, PANEL, RUBBER, SEA, SOOT
from weapon.fittings import GUARD, GUARD_HOLE, PISTOL_GRIP, foregrip, plain
from weapon.puffin import ammunition, shell, sights
from weapon.shapes import Moulding, fillet


def far() -> Moulding:
    part = Moulding("far")
    part.panel([fillet(shell.STOCK, 400), fillet(shell.STOCK_HOLE, 400)], 0, 0.026, METAL)
    part.panel([fillet(GUARD, 200), fillet(GUARD_HOLE, 200)], 0, 0.018, METAL)
    for outline, width, color in (
        (plain(shell.RECEIVER), 2 * shell.FLANK, SEA),
        (plain(shell.STRAP), 0.026, METAL),
        (plain(shell.BUTT), 0.04, SEA),
        (plain(PISTOL_GRIP), 0.034, RUBBER),
        (plain(foregrip(shell.FOREGRIP_AHEAD)), 0.034, RUBBER),
    ):
        part.slab(outline, 0, width, color)
    drum = ammunition.CIRCLE + ammunition.CHAMBER
    for axis, radius, start, end, color in (
        (shell.AXIS, shell.BARREL, 0.23, 0.345, SEA),
        (shell.AXIS, 0.043, 0.345, 0.383, CORAL),
        (shell.AXIS, 0.033, 0.381, 0.385, SOOT),
        (ammunition.AXIS, drum, 0, ammunition.LENGTH, PANEL),
        (ammunition.AXIS, drum + 0.002, 0.068, 0.084, CORAL),
    ):
        part.lathe(axis, [(radius, start), (radius, end)], color, 9)
    sights.uprights(part)
    return part
