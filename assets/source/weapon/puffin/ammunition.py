"""The Puffin's drum. The heads of its grenades show at the back, where the player sees them."""

from kit import along, place
from weapon.finish import CORAL, METAL, PANEL, ROUND, RUBBER, SOOT
from weapon.puffin.shell import MUZZLE
from weapon.shapes import Moulding

CHAMBERS = 6
# The radius of a chamber, and of the circle that they stand on, in metres.
CHAMBER, CIRCLE = 0.0215, 0.04
# The middle of the drum's back, and its length in metres.
BACK, LENGTH = (0, MUZZLE[1] - CIRCLE + 0.004, -0.124), 0.102
AXIS = along(BACK, (0, BACK[1], -1))


def magazine() -> Moulding:
    part = Moulding("magazine")
    part.lathe(AXIS, [(0.012, -0.006), (0.012, 0.004)], METAL, 9)
    part.lathe(AXIS, [(0.046, 0.003), (0.046, LENGTH - 0.003)], RUBBER, 12)
    for chamber in range(CHAMBERS):
        turn = place(BACK, roll=360 * chamber / CHAMBERS)
        axis = turn @ along((0, CIRCLE, 0), (0, CIRCLE, -1))
        part.lathe(axis, [(CHAMBER, 0), (CHAMBER, LENGTH)], PANEL, 12)
        part.lathe(axis, [(CHAMBER + 0.001, 0.068), (CHAMBER + 0.001, 0.084)], CORAL, 12)
        part.lathe(axis, [(0.0165, -0.003), (0.0165, 0.001)], ROUND, 12)
        part.lathe(axis, [(0.0165, LENGTH - 0.001), (0.0165, LENGTH + 0.0005)], SOOT, 12)
        part.lathe(axis, [(0.005, -0.0036), (0.005, 0)], RUBBER, 6)
    return part
