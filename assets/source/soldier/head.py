"""The head: a helmet cut high over ear defenders, goggles and a face guard."""

from kit import along, place
from palette import PAPER
from soldier.colors import DARK, LENS, LIVERY, LIVERY_DARK, SKIN
from soldier.figure import Figure, Form, dome, mirrored, strip
from weapon.finish import GUARD, PANEL

# The centre of the skull's dome and its radius, and the helmet's height over it, in metres.
CROWN, SKULL, SHELL = (0, 1.675, -0.01), 0.11, 0.027
# Heights are from the crown's centre.
JAW = [
    (-0.176, 0.04, 0.045, -0.004),
    (-0.154, 0.068, 0.076, -0.006),
    (-0.122, 0.088, 0.098, -0.005),
    (-0.084, 0.101, 0.108, -0.002),
]
# The helmet's lower edge: the angle, and the height there.
EDGE = [(0, 0.016), (22, 0.016), (44, 0.014), (64, 0.004), (82, 0.008), (104, 0.002)]
EDGE += [(122, -0.062), (140, -0.078), (160, -0.082), (180, -0.082)]


def head(figure: Figure) -> None:
    figure.follow("head")
    frame = place(CROWN)
    face = Form(figure, frame, [*JAW, *dome(0, SKULL, [12])]).skin(DARK, 12, {-0.084: SKIN})
    guard(face)
    rows = [(-0.11, 0.096, 0.096, 0), *dome(-0.05, SKULL, [0]), *dome(0, SKULL, range(0, 91, 5))]
    skull = Form(figure, frame, rows)
    helmet(skull)
    goggles(skull)
    cup = [(0.09, 0.048), (0.121, 0.047), (0.139, 0.039), (0.146, 0.022)]
    for side in (-1, 1):
        axis = along((0, 1.632, -0.004), (side, 1.632, -0.004))
        ear = Form(figure, axis, [(y, radius, radius, 0) for y, radius in cup])
        ear.skin(DARK, 10, {0.121: GUARD, 0.146: PANEL})
        skull.block(side * 92, 0.012, (0.02, 0.05, SHELL + 0.008), DARK)


def guard(face: Form) -> None:
    """Two plates that meet in a ridge from the nose to the chin, each with its vents."""
    prow = [
        (-0.174, 0.05, 0.063, -0.011),
        (-0.13, 0.094, 0.111, -0.006),
        (-0.085, 0.11, 0.13, -0.004),
        (-0.04, 0.112, 0.122, 0),
    ]
    plate = Form(face.figure, face.frame, prow, 1.7)
    outline = [(0, -0.172, -0.044), (20, -0.17, -0.068), (48, -0.155, -0.078), (80, -0.118, -0.07)]
    plate.patch(mirrored(outline), 0.004, PANEL, 3, base=-0.012)
    for angle in (-28, -12, 12, 28):
        low = -0.13 + 0.0003 * abs(angle)
        plate.patch(strip(angle - 4, angle + 4, low, -0.094), 0.007, DARK, base=0.004)


def helmet(skull: Form) -> None:
    skull.patch(mirrored([(angle, low, 0.1098) for angle, low in EDGE]), SHELL, LIVERY, 6)
    rim = [(angle, low - 0.003, low + 0.012) for angle, low in EDGE]
    skull.patch(mirrored(rim), SHELL + 0.005, LIVERY_DARK)
    peak = [
        (angle, 0.01, high) for angle, high in ((0, 0.024), (22, 0.024), (44, 0.021), (58, 0.014))
    ]
    skull.patch(mirrored(peak), SHELL + 0.011, DARK, base=SHELL)
    # A stripe from the brow to the nape goes round the axis through the ears.
    crest = Form(skull.figure, place(CROWN, roll=90), dome(0, SKULL + SHELL, (-20, 0, 20)))
    crest.patch(strip(12, 180, -0.022, 0.022, 10), 0.004, PANEL, 2)
    skull.block(180, -0.03, (0.07, 0.05, SHELL + 0.008), DARK)


def goggles(skull: Form) -> None:
    outline = [(0, -0.036), (9, -0.042), (18, -0.06), (36, -0.063), (54, -0.055), (68, -0.036)]
    skull.patch(mirrored([(angle, low, 0.01) for angle, low in outline]), 0.018, DARK)
    glass = [(0.9 * angle, low + 0.009, 0.002) for angle, low in outline]
    skull.patch(mirrored(glass), 0.022, LENS, base=0.02)
    glint = [
        (-44, -0.047, -0.047),
        (-36, -0.049, -0.026),
        (-32, -0.036, -0.012),
        (-24, -0.012, -0.012),
    ]
    skull.patch(glint, 0.025, PAPER, base=0.022)
