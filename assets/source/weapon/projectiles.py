"""What the launchers fire. Each is centred on its origin and flies along -Z."""

from kit import Part, along, place
from weapon.finish import CORAL, HAZARD, PANEL, ROUND, SEA, SLATE, SOOT
from weapon.shapes import Moulding

FORWARD = along((0, 0, 0), (0, 0, -1))
# The fewest that still shade as one round surface.
SIDES = 9


def parts() -> list[Part]:
    return [rocket(), grenade()]


def rocket() -> Moulding:
    part = Moulding("rocket")
    part.lathe(FORWARD, [(0.03, -0.21), (0.02, -0.17)], SOOT, SIDES)
    part.lathe(FORWARD, [(0.029, -0.175), (0.029, 0), (0.052, 0.05)], PANEL, SIDES)
    part.lathe(FORWARD, [(0.055, 0.05), (0.055, 0.11), (0.035, 0.17), (0, 0.21)], HAZARD, SIDES)
    # One plate makes two opposite fins.
    half = [(0.07, 0.025), (0.15, 0.07), (0.205, 0.07), (0.175, 0.02)]
    for roll in (45, -45):
        part.frame = place(roll=roll)
        part.slab(half + [(z, -y) for z, y in reversed(half)], 0, 0.007, SLATE)
    return part


def grenade() -> Moulding:
    part = Moulding("grenade")
    part.lathe(FORWARD, [(0.044, -0.08), (0.05, -0.04)], ROUND, SIDES)
    part.lathe(FORWARD, [(0.056, -0.042), (0.056, 0.018)], CORAL, SIDES)
    part.lathe(FORWARD, [(0.052, 0.018), (0.044, 0.05), (0.024, 0.072)], SEA, SIDES)
    return part.lathe(FORWARD, [(0.02, 0.07), (0.012, 0.08)], PANEL, SIDES)
