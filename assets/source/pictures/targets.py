"""The targets' faces, in metres. Outlines and zones repeat those of `shared/src/sim/target.rs`.

No colour is darker than `SLATE`, so that a near-black bullet hole stands out anywhere.
"""

from PIL import Image

from palette import BRASS, ORANGE, PAPER, STEEL, mix, rgb

from .canvas import Canvas, Point, inset, mirrored, polar

SLATE = mix(STEEL, PAPER, 1 / 3)
# As dark as an orange can be without passing the luminance of `SLATE`.
BURNT = rgb(0xD6682F)
# A blue that is about as dark.
AZURE = rgb(0x1496C8)

HEAD_CENTRE = (0.0, 1.6)
HEAD = [(0.125 * x, 1.6 + 0.15 * y) for x, y in (polar(1, 15 + 30 * i) for i in range(12))]
SHOULDER = (HEAD[9][0] + 0.03, HEAD[9][1])
BODY = mirrored([(0.11, 0), (0.19, 0.8), (0.28, 0.82), (0.31, 1.27), (0.23, 1.36), SHOULDER])
CHEST = (0.0, 1.14)

BULLSEYE_M, OUTER_RING_M = 0.08, 0.32
CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def bolt(canvas: Canvas, centre: Point, turn: float) -> None:
    canvas.disc(centre, 0.029, mix(SLATE, PAPER, 0.65))
    canvas.polygon([polar(0.022, turn + 60 * i, centre) for i in range(6)], SLATE)
    canvas.disc(centre, 0.009, mix(SLATE, PAPER, 0.4))


def silhouette() -> Image.Image:
    canvas = Canvas((512, 1024), (-0.4375, 0), 0.875, BURNT)
    # The torso's colour bleeds past the shoulders and the head, but stops at the limbs.
    canvas.polygon(mirrored([(0.19, 0.8), (0.23, 1.36), (0.44, 1.55), (0.44, 1.76)]), ORANGE)

    seam = mix(ORANGE, PAPER, 0.5)
    canvas.line([(-0.171, 0.8), (0.171, 0.8)], 0.006, seam)
    for side in (-1, 1):
        canvas.line([(side * 0.191, 0.82), (side * 0.228, 1.335)], 0.006, seam)
    for y in (0.66, 0.59, 0.52):
        canvas.line([(-0.07, y - 0.04), (0, y), (0.07, y - 0.04)], 0.014, mix(BURNT, PAPER, 0.4))
    for outline in (BODY, HEAD):
        border = inset(outline, 0.018)
        canvas.line([*border, border[0]], 0.011, PAPER)

    canvas.disc(CHEST, 0.04, PAPER)
    canvas.text(CHEST, "10", 0.04, ORANGE)
    for radius, score in ((0.112, "9"), (0.184, "8")):
        canvas.ring(CHEST, radius, 0.017, PAPER)
        for degrees in range(0, 360, 90):
            canvas.text(polar(radius - 0.0445, degrees, CHEST), score, 0.038, PAPER)
    canvas.ring(HEAD_CENTRE, 0.064, 0.016, PAPER)
    canvas.disc(HEAD_CENTRE, 0.016, PAPER)

    bolt(canvas, (-0.046, 0.085), 10)
    bolt(canvas, (0.046, 0.085), 35)
    return canvas.finish()


def no_shoot() -> Image.Image:
    """For the silhouette's plate. The cross is broad enough to show at 50 m."""
    canvas = Canvas((512, 1024), (-0.4375, 0), 0.875, PAPER)
    for outline in (BODY, HEAD):
        border = inset(outline, 0.018)
        canvas.line([*border, border[0]], 0.014, AZURE)
    for (x, y), reach, width in (((0, 1.08), 0.17, 0.115), (HEAD_CENTRE, 0.045, 0.04)):
        for side in (-1, 1):
            ends = [(x - side * reach, y - reach), (x + side * reach, y + reach)]
            canvas.line(ends, width, AZURE)
    canvas.text((0, 0.69), "NO", 0.13, AZURE, gap=0.004)
    canvas.text((0, 0.58), "SHOOT", 0.068, AZURE, gap=0.002)

    bolt(canvas, (-0.046, 0.085), 10)
    bolt(canvas, (0.046, 0.085), 35)
    return canvas.finish()


def box() -> Image.Image:
    canvas = Canvas((256, 256), (-0.3, -0.3), 0.6, BRASS)
    canvas.ring((0, 0), 0.2, 0.052, PAPER)
    canvas.disc((0, 0), 0.068, PAPER)
    bracket = [(0.272, 0.272), (0.15, 0.272), (0.182, 0.24), (0.24, 0.24)]
    bracket += [(y, x) for x, y in reversed(bracket)]
    for right, up in CORNERS:
        canvas.polygon([(right * x, up * y) for x, y in bracket], mix(BRASS, BURNT, 0.85))
    return canvas.finish()


def paper() -> Image.Image:
    canvas = Canvas((1024, 1024), (-0.5, -0.5), 1, PAPER)
    centre, band = (0.0, 0.0), (OUTER_RING_M - BULLSEYE_M) / 4
    for ring in (4, 3, 2, 1):
        radius = BULLSEYE_M + ring * band
        canvas.disc(centre, radius, mix(PAPER, BRASS, 0.2 if ring % 2 else 0.07))
        canvas.ring(centre, radius, 0.009 if ring == 4 else 0.0045, SLATE)
        for degrees in range(0, 360, 90):
            canvas.text(polar(radius - band / 2 - 0.003, degrees), str(10 - ring), 0.036, SLATE)
    canvas.disc(centre, BULLSEYE_M, ORANGE)
    canvas.ring(centre, BULLSEYE_M / 2, 0.003, PAPER)
    canvas.text(centre, "10", 0.036, PAPER)

    for degrees in range(0, 360, 90):
        canvas.line([polar(0.336, degrees), polar(0.366, degrees)], 0.006, SLATE)
    for right, up in CORNERS:
        bracket = [(0.38, 0.455), (0.455, 0.455), (0.455, 0.38)]
        canvas.line([(right * x, up * y) for x, y in bracket], 0.008, SLATE)
        canvas.polygon([polar(0.018, 90 * i, (right * 0.41, up * 0.41)) for i in range(4)], ORANGE)
    canvas.text((0, 0.428), "HOLDOVER", 0.05, SLATE, gap=0.014)
    for left, label in ((-0.27, "NAME"), (0.06, "SCORE")):
        canvas.text((left, -0.428), label, 0.02, SLATE, gap=0.003)
        canvas.line([(left + 0.05, -0.436), (left + 0.25, -0.436)], 0.002, SLATE)
    return canvas.finish()
