"""The Kestrel's shell and its fittings. Outlines are (z, y, reach of the rounding) corners."""

from collections.abc import Sequence

from kit import Point, along, place
from palette import ORANGE, Color
from weapon.finish import BRIGHT, GRIP, METAL, PANEL, RUBBER, SHELL
from weapon.fittings import screw
from weapon.shapes import Moulding, fillet

MUZZLE = (0, -0.082, -0.285)
# Half the width of the receiver, in metres: the plane that its fittings lie on.
FLANK = 0.028

RECEIVER = [
    (-0.229, -0.060, 0.008),
    (0.100, -0.060, 0.003),
    (0.108, -0.040, 0.012),
    (0.150, -0.044, 0.02),
    (0.212, -0.068, 0),
    (0.212, -0.180, 0),
    (0.150, -0.180, 0.02),
    (0.100, -0.166, 0.03),
    (0.078, -0.107, 0.035),
    (-0.205, -0.107, 0.012),
    (-0.229, -0.098, 0.008),
]
LOOPS = [
    (-0.200, -0.095, 0),
    (-0.180, -0.116, 0.012),
    (-0.192, -0.156, 0.03),
    (-0.168, -0.192, 0.03),
    (-0.124, -0.186, 0.03),
    (-0.102, -0.148, 0.02),
    (-0.060, -0.147, 0.012),
    (-0.036, -0.211, 0.03),
    (0.045, -0.205, 0.05),
    (0.135, -0.168, 0),
    (0.135, -0.095, 0),
]
TRIGGER_HOLE = [
    (-0.146, -0.109, 0.02),
    (-0.064, -0.109, 0.008),
    (-0.064, -0.134, 0.008),
    (-0.108, -0.134, 0.012),
    (-0.128, -0.160, 0.02),
    (-0.154, -0.152, 0.02),
]
THUMB_HOLE = [
    (-0.030, -0.110, 0.03),
    (0.066, -0.110, 0.04),
    (0.074, -0.164, 0.04),
    (-0.004, -0.190, 0.04),
]
HAND_STOP = [
    (-0.226, -0.092, 0),
    (-0.203, -0.092, 0),
    (-0.212, -0.146, 0.01),
    (-0.228, -0.146, 0.01),
]
BUTT = [
    (0.209, -0.064, 0.003),
    (0.227, -0.071, 0.012),
    (0.227, -0.183, 0.01),
    (0.209, -0.183, 0.003),
]
CHEEK = [
    (0.120, -0.0385, 0.004),
    (0.151, -0.0412, 0.02),
    (0.197, -0.0595, 0.003),
    (0.197, -0.084, 0.006),
    (0.138, -0.084, 0.01),
]
PLATE = [
    (0.008, -0.072, 0.003),
    (0.086, -0.072, 0.004),
    (0.098, -0.094, 0.004),
    (0.02, -0.094, 0.003),
]


def shell(part: Moulding) -> None:
    part.panel([fillet(RECEIVER)], 0, 2 * FLANK, SHELL, (0.007, 0.008), 3)
    loops = [fillet(outline) for outline in (LOOPS, TRIGGER_HOLE, THUMB_HOLE)]
    part.panel(loops, 0, 0.036, GRIP, (0.006, 0.011), 3)
    part.panel([fillet(HAND_STOP, 45)], 0, 0.032, GRIP, (0.003, 0.004))
    stock(part)
    controls(part)
    barrel(part)


def inlay(part: Moulding, corners: Sequence[Point], proud: float, color: Color) -> None:
    """A plate that stands `proud` of both flanks."""
    part.panel([fillet(corners, 40)], 0, 2 * (FLANK + proud), color)


def stock(part: Moulding) -> None:
    part.panel([fillet(BUTT, 30)], 0, 0.06, RUBBER, (0.004, 0.008), 3)
    for y in (-0.088 - 0.0135 * rib for rib in range(7)):
        part.slab(
            [(0.226, y + 0.005), (0.231, y + 0.002), (0.231, y - 0.002), (0.226, y - 0.005)],
            0,
            0.04,
            METAL,
        )
    part.panel([fillet(CHEEK, 30)], 0, 0.061, PANEL, (0.005, 0.008), 3)
    part.frame = place((0, -0.0503, 0.174), pitch=21.7)
    for z in (-0.012, -0.002, 0.008):
        part.box((0, 0, z), (0.034, 0.003, 0.005), RUBBER)
    part.frame = place()
    socket = [(0.009, FLANK), (0.008, 0.033), (0.005, 0.033), (0.005, FLANK + 0.001)]
    part.lathe(along((0, -0.104, 0.192), (-1, -0.104, 0.192)), socket, BRIGHT)
    # The seam between the receiver and the stock.
    seam = [
        (0.106, -0.052, 0),
        (0.1085, -0.052, 0),
        (0.1285, -0.094, 0),
        (0.1285, -0.166, 0),
        (0.126, -0.166, 0),
        (0.126, -0.094, 0),
    ]
    inlay(part, seam, 0.0003, GRIP)
    for z in (0.138, 0.152):
        stripe = [
            (z, -0.094, 0),
            (z + 0.008, -0.094, 0),
            (z + 0.022, -0.12, 0),
            (z + 0.014, -0.12, 0),
        ]
        inlay(part, stripe, 0.0003, ORANGE)
    sling = [
        (0.155, -0.152, 0.005),
        (0.195, -0.152, 0.005),
        (0.195, -0.163, 0.005),
        (0.155, -0.163, 0.005),
    ]
    inlay(part, sling, 0.001, RUBBER)
    inlay(part, PLATE, 0.0012, PANEL)
    for z in (0.03, 0.046, 0.062):
        vent = [
            (z, -0.077, 0),
            (z + 0.007, -0.077, 0),
            (z + 0.0135, -0.089, 0),
            (z + 0.0065, -0.089, 0),
        ]
        inlay(part, vent, 0.0016, RUBBER)
    for z, y in (
        (-0.205, -0.094),
        (-0.115, -0.095),
        (-0.012, -0.094),
        (0.112, -0.112),
        (0.142, -0.14),
    ):
        screw(part, z, y, FLANK)


def controls(part: Moulding) -> None:
    slot = [
        (-0.2, -0.074, 0.004),
        (-0.092, -0.074, 0.004),
        (-0.092, -0.082, 0.004),
        (-0.2, -0.082, 0.004),
    ]
    inlay(part, slot, 0.0006, RUBBER)
    for side in (-1, 1):
        plan = [(0.026, -0.196), (0.036, -0.192), (0.046, -0.178), (0.046, -0.171), (0.026, -0.168)]
        handle = [[(side * x, y, z) for x, z in plan] for y in (-0.084, -0.072)]
        part.loft(handle, ORANGE, 0.0018)
    trigger = [
        (-0.062, -0.106, 0),
        (-0.082, -0.106, 0),
        (-0.076, -0.121, 0.01),
        (-0.082, -0.134, 0),
        (-0.062, -0.134, 0),
    ]
    part.panel([fillet(trigger)], 0, 0.012, BRIGHT)
    # The selector is a wheel under the trigger.
    wheel = [(0.018, -0.0025), (0.0205, -0.001), (0.0205, 0.001), (0.018, 0.0025)]
    part.lathe(along((0, -0.139, -0.074), (0, 0, -0.074)), wheel, ORANGE)
    part.box((FLANK, -0.096, 0.02), (0.004, 0.012, 0.036), RUBBER, 0.001)


def barrel(part: Moulding) -> None:
    axis = along((0, MUZZLE[1], -0.225), MUZZLE)
    part.lathe(axis, [(0.015, 0), (0.015, 0.009), (0.012, 0.012)], METAL)
    part.lathe(axis, [(0.008, 0.01), (0.008, 0.028)], BRIGHT)
    hider = [
        (0.009, 0.024),
        (0.0125, 0.028),
        (0.0125, 0.057),
        (0.0105, 0.06),
        (0.007, 0.06),
        (0.007, 0.045),
    ]
    part.lathe(axis, hider, METAL)
    for size in ((0.0252, 0.004, 0.018), (0.004, 0.0252, 0.018)):
        part.box((0, MUZZLE[1], -0.27), size, RUBBER)
