"""A leg: cargo trousers tucked into a laced boot, and a knee pad."""

from soldier.colors import CANVAS, DARK, HIDE, LEATHER, LIVERY, TROUSERS
from soldier.figure import Figure, Form, dome, mirrored, pouch, strip
from soldier.skeleton import BIND, LEG_BONE, sided
from weapon.finish import PANEL

THIGH = [
    *dome(0, 0.092, (-70, -35)),
    (0, 0.092, 0.106, 0),
    (0.12, 0.091, 0.108, 0),
    (0.27, 0.084, 0.096, 0),
    (0.37, 0.078, 0.082, 0),
    *dome(LEG_BONE, 0.078, (0, 35, 70)),
]
SHIN = [
    *dome(0, 0.074, (-70, -35, 0)),
    (0.11, 0.074, 0.079, 0.006),
    (0.21, 0.075, 0.078, 0.004),
    (0.252, 0.069, 0.071, 0.002),
    (0.26, 0.063, 0.065, 0),
    (0.29, 0.061, 0.063, 0),
    (0.296, 0.056, 0.058, 0),
    *dome(LEG_BONE, 0.057, (0, 30, 70)),
]
# Heights are from the ankle.
FOOT = [
    (-0.08, 0.052, 0.126, -0.055),
    (-0.056, 0.06, 0.138, -0.055),
    (-0.055, 0.055, 0.132, -0.055),
    (-0.018, 0.056, 0.131, -0.055),
    (0.006, 0.051, 0.116, -0.048),
    (0.024, 0.046, 0.082, -0.026),
    (0.06, 0.036, 0.046, -0.01),
]


def leg(figure: Figure, side: int) -> None:
    thigh, shin, foot = (sided(bone, side) for bone in ("thigh", "shin", "foot"))
    figure.follow(thigh)
    trouser = Form(figure, BIND[thigh], THIGH).skin(TROUSERS)
    # These bones point down, so their X axes point left.
    outside = -side * 84
    if side > 0:
        trouser.patch(strip(-180, 180, 0.19, 0.218, 12), 0.004, HIDE)
        pouch(trouser, outside, 0.23, (0.08, 0.12, 0.018), -1)
    else:
        trouser.block(outside, 0.23, (0.08, 0.12, 0.018), TROUSERS)

    figure.follow(shin)
    calf = Form(figure, BIND[shin], SHIN).skin(TROUSERS, 12, {0.26: CANVAS, 0.29: LEATHER})
    calf.patch(strip(-180, 180, 0.07, 0.094, 12), 0.004, DARK)
    pad = [(0, -0.052, 0.125), (30, -0.048, 0.115), (56, -0.026, 0.085)]
    calf.patch(mirrored(pad), 0.017, DARK, 4)
    cap = [(0, -0.036, 0.085), (22, -0.033, 0.075), (36, -0.016, 0.046)]
    calf.patch(mirrored(cap), 0.024, LIVERY, 3, base=0.017)
    for y in (0.308, 0.336, 0.364):
        calf.patch(strip(-26, 26, y, y + 0.009, 2), 0.004, PANEL, base=0.003)

    figure.follow(foot)
    boot = Form(figure, BIND[foot], FOOT, 2.6).skin(DARK, 14, {-0.055: LEATHER})
    toe = [(0, -0.055, 0.012), (26, -0.055, 0.01), (50, -0.055, -0.01)]
    boot.patch(mirrored(toe), 0.004, HIDE, 4)
