"""The Condor's box magazine and its well. Both are drawn hanging down, then swung to the left."""

from kit import along, place
from weapon.condor.shell import BORE_Y
from weapon.finish import HAZARD, METAL, PANEL, SLATE, SOOT
from weapon.shapes import Moulding, fillet

# Swung so far, the window faces the player.
SWUNG = place((0, BORE_Y, -0.143), roll=-52)
SLIDE = tuple(SWUNG.to_3x3().col[1] * -0.05)
THICKNESS = 0.032

BOX = [(-0.07, -0.02, 0), (0.07, -0.02, 0), (0.07, -0.142, 0), (-0.07, -0.142, 0)]
WINDOW = [(-0.062, -0.053, 0), (0.062, -0.053, 0), (0.062, -0.136, 0), (-0.062, -0.136, 0)]
FLOOR = ((0, -0.145, 0), (0.038, 0.011, 0.147))
ROCKET_YS = (-0.0635, -0.0842, -0.1048, -0.1255)


def well(part: Moulding) -> None:
    part.frame = SWUNG
    part.box((0, -0.034, 0), (0.042, 0.026, 0.154), METAL, 0.003)
    part.box((-0.012, -0.042, 0.08), (0.014, 0.018, 0.008), HAZARD, 0.0015)
    part.frame = place()


def magazine() -> Moulding:
    part = Moulding("magazine")
    part.frame = SWUNG
    part.panel([fillet(BOX), fillet(WINDOW)], 0, THICKNESS, SLATE, (0.002, 0.002))
    part.box((0.007, -0.094, 0), (0.012, 0.088, 0.128), SOOT)
    part.box(*FLOOR, METAL, 0.002)
    for y in ROCKET_YS:
        axis = along((-0.006, y, 0), (-0.006, y, -1))
        part.lathe(axis, [(0.0072, -0.062), (0.0072, -0.004), (0.0098, 0.01)], PANEL, 9)
        part.lathe(axis, [(0.0102, 0.01), (0.0102, 0.032), (0.0015, 0.06)], HAZARD, 9)
        fins = [(0.03, y), (0.05, y + 0.0098), (0.058, y), (0.05, y - 0.0098)]
        part.slab(fins, -0.0125, 0.003, METAL)
    return part
