"""The trunk: the seat, a belt, a shirt under a vest with its pouches, and a scarf."""

from kit import place  # isort: skip. It provides the module below.
from mathutils import Vector

from palette import BRASS
from soldier.colors import CANVAS, DARK, HIDE, LEATHER, LIVERY, LIVERY_DARK, TROUSERS
from soldier.figure import Figure, Form, Weights, mirrored, pouch, strip
from weapon.finish import AMBER, GUARD, PANEL, SLEEVE

# The shoulders are turned this many degrees from the aim.
BLADE = -23
TORSO = [
    (0.905, 0.06, 0.06, 0),
    (0.96, 0.128, 0.118, 0),
    (1.03, 0.152, 0.146, 0),
    (1.13, 0.152, 0.141, 0),
    (1.22, 0.158, 0.143, 0),
    (1.3, 0.182, 0.148, 0),
    (1.38, 0.214, 0.129, 0),
    (1.44, 0.208, 0.108, 0),
    (1.485, 0.165, 0.07, 0),
    (1.505, 0.06, 0.04, 0),
]
SQUARENESS = (2, 2, 2, 2, 2, 2.15, 2.8, 3, 2.7, 2)
SEAT = [
    (0.775, 0.075, 0.04, 0),
    (0.815, 0.135, 0.09, 0.002),
    (0.87, 0.176, 0.122, 0.002),
    (0.935, 0.176, 0.123, 0.002),
    (0.99, 0.138, 0.096, 0),
    (1.025, 0.08, 0.05, 0),
]
# How thick the vest is, in metres.
VEST = 0.011


def ribs(point: Vector) -> Weights:
    """The chest takes over from the spine towards the neck, and sooner under the arms."""
    rise = point.y - 1.34 + 0.6 * max(abs(point.x) - 0.1, 0)
    share = min(max(rise / 0.09, 0), 1)
    return {"spine": 1 - share, "chest": share}


def trunk(figure: Figure) -> None:
    figure.weigh = ribs
    torso = Form(figure, place(yaw=BLADE), TORSO, SQUARENESS).skin(TROUSERS, 16, {1.03: SLEEVE})
    belt(torso)
    vest(torso)
    scarf(torso)
    figure.follow("hips")
    Form(figure, place(), SEAT, 2.5).skin(TROUSERS)


def vest(torso: Form) -> None:
    tops = [(0, 1.42), (22, 1.43), (38, 1.43), (45, 1.36), (54, 1.28), (70, 1.255), (90, 1.25)]
    tops += [(110, 1.255), (126, 1.28), (135, 1.36), (142, 1.45), (158, 1.46), (180, 1.46)]
    torso.patch(mirrored([(angle, 1.06, top) for angle, top in tops]), VEST, LIVERY, 5)
    torso.patch(strip(-180, 180, 1.045, 1.07, 16), VEST + 0.006, LIVERY_DARK)
    for side in (-1, 1):
        # Each strap goes over a shoulder, round the axis through both.
        frame = place((side * 0.115, 1.385, 0), roll=90)
        over = Form(torso.figure, place(yaw=BLADE) @ frame, [(y, 0.116, 0.116, 0) for y in (-1, 1)])
        over.patch(strip(0, 180, -0.026, 0.026, 7), 0.012, DARK, base=-0.012)
        torso.block(side * 29, 1.385, (0.044, 0.036, VEST + 0.006), GUARD)
        torso.block(side * 92, 1.14, (0.09, 0.1, 0.026), LIVERY_DARK)
    for angle in (-31, 0, 31):
        pouch(torso, angle, 1.155, (0.074, 0.13, 0.033))
    torso.block(0, 1.29, (0.11, 0.05, VEST + 0.008), PANEL)
    # A flat pack on the back.
    pack = [(0, 1.09, 1.29), (14, 1.09, 1.285), (27, 1.095, 1.27), (33, 1.12, 1.245)]
    torso.patch(mirrored(pack, 180), 0.027, CANVAS, 3)
    lid = [(0, 1.21, 1.295), (14, 1.21, 1.29), (28, 1.215, 1.272), (34, 1.225, 1.25)]
    torso.patch(mirrored(lid, 180), 0.032, LEATHER, 2)
    torso.patch(strip(160, 200, 1.345, 1.385, 2), VEST + 0.004, PANEL, base=VEST + 0.001)
    for angle in (165, 195):
        torso.patch(strip(angle - 3, angle + 3, 1.13, 1.22), 0.031, HIDE, 2, base=0.028)
    torso.block(-128, 1.15, (0.045, 0.13, 0.032), AMBER)


def scarf(torso: Form) -> None:
    torso.figure.follow("chest")
    roll = [
        (1.45, 0.1, 0.116, 0),
        (1.485, 0.112, 0.11, 0),
        (1.514, 0.1, 0.08, 0),
        (1.532, 0.06, 0.04, 0),
    ]
    Form(torso.figure, torso.frame, roll).skin(PANEL)
    torso.figure.weigh = ribs
    tail = [(0, 1.35, 1.46), (12, 1.39, 1.46), (26, 1.44, 1.46)]
    torso.patch(mirrored(tail, -8), VEST + 0.006, PANEL, 3)


def belt(torso: Form) -> None:
    torso.patch(strip(-180, 180, 0.978, 1.025, 16), 0.013, HIDE)
    torso.block(BLADE / 2, 1.002, (0.058, 0.05, 0.021), BRASS)
    for angle in (-140, 135):
        pouch(torso, angle, 1.0, (0.075, 0.075, 0.028))
