"""An arm: a shoulder plate, a sleeve with an elbow pad, and a glove closed round a grip."""

from kit import along, place
from soldier.colors import DARK, LIVERY
from soldier.figure import Figure, Form, dome, mirrored, strip
from soldier.skeleton import ARM_BONE, BIND, sided
from weapon.finish import GLOVE, PAD, PANEL, SLEEVE

UPPER = [
    *dome(0, 0.069, (-75, -45, -15)),
    (0.04, 0.069, 0.07, 0),
    (0.14, 0.063, 0.068, 0),
    (0.24, 0.054, 0.057, 0),
    *dome(ARM_BONE, 0.054, (0, 40, 75)),
]
FORE = [
    *dome(0, 0.052, (-70, -30)),
    (0.02, 0.055, 0.055, 0),
    (0.08, 0.057, 0.058, 0),
    (0.155, 0.047, 0.048, 0),
    (0.157, 0.053, 0.054, 0),
    (0.188, 0.05, 0.051, 0),
    (0.19, 0.039, 0.04, 0),
    (0.222, 0.035, 0.037, 0),
    (0.275, 0.038, 0.043, 0),
]
FIST = [
    (-0.048, 0.02, 0.026, 0),
    (-0.036, 0.034, 0.04, 0),
    (0.03, 0.036, 0.042, 0),
    (0.044, 0.022, 0.028, 0),
]


def arm(figure: Figure, side: int) -> None:
    upper, fore, hand = (sided(bone, side) for bone in ("upper_arm", "forearm", "hand"))
    figure.follow(upper)
    sleeve = Form(figure, BIND[upper], UPPER).skin(SLEEVE, 10)
    outside = side * 115
    plate = [(0, -0.064, 0.125), (32, -0.064, 0.12), (64, -0.06, 0.095), (92, -0.05, 0.04)]
    sleeve.patch(mirrored(plate, outside), 0.015, LIVERY, 5)
    chevron = [(0, 0.07, 0.092), (32, 0.06, 0.082), (58, 0.046, 0.068)]
    sleeve.patch(mirrored(chevron, outside), 0.018, PANEL, base=0.015)

    figure.follow(fore)
    cuff = Form(figure, BIND[fore], FORE).skin(
        SLEEVE, 10, {0.155: PANEL, 0.188: DARK, 0.222: GLOVE}
    )
    pad = [(0, -0.045, 0.075), (30, -0.043, 0.068), (56, -0.03, 0.04)]
    cuff.patch(mirrored(pad), 0.014, DARK, 3)

    figure.follow(hand)
    glove(figure, hand, side)


def glove(figure: Figure, hand: str, side: int) -> None:
    fist = Form(figure, BIND[hand] @ place((-side * 0.004, 0, 0)), FIST, 2.5).skin(GLOVE, 8)
    for finger in range(4):
        low = -0.04 + 0.0195 * finger
        wrap = sorted((side * 50, -side * 110))
        fist.patch(strip(wrap[0], wrap[1], low, low + 0.0165, 3), 0.008, GLOVE)
    fist.block(side * 80, 0, (0.04, 0.068, 0.012), PAD)
    thumb = BIND[hand] @ along((0, 0.03, 0.035), (-side * 0.044, 0.036, -0.015))
    figure.lathe(thumb, [(0.018, 0), (0.013, 0.058), (0.007, 0.067)], GLOVE, 7)
