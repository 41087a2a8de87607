"""The bridge over the magazine, and the sights on it. Nothing but the post reaches the Z axis."""

from kit import along, place
from palette import ORANGE, PAPER, TEAL
from weapon.finish import BRIGHT, METAL, RUBBER
from weapon.fittings import screw
from weapon.shapes import Moulding, fillet

# Where the aperture and the post stand, the hole's radius and the post's width, in metres.
REAR_Z, FRONT_Z = -0.06, -0.21
HOLE, POST = 0.0115, 0.0036

DECK = [(-0.226, -0.023, 0.004), (-0.048, -0.023, 0.004), (-0.042, -0.034, 0), (-0.226, -0.034, 0)]
TOWER = [(-0.226, -0.026, 0.004), (-0.192, -0.026, 0), (-0.186, -0.068, 0), (-0.233, -0.068, 0.004)]


def bridge(part: Moulding) -> None:
    part.panel([fillet(DECK, 45)], 0, 0.03, METAL, (0.002, 0.003))
    part.panel([fillet(TOWER, 45)], 0, 0.044, METAL, (0.004, 0.005))
    for tooth in range(8):
        z = -0.184 + 0.0135 * tooth
        section = [(-0.008, -0.024), (-0.0105, -0.021), (-0.008, -0.0185)]
        section += [(-x, y) for x, y in reversed(section)]
        part.loft([[(x, y, z + dz) for x, y in section] for dz in (-0.004, 0.004)], BRIGHT)
    saddle(part)
    screw(part, -0.209, -0.048, 0.022)
    aperture(part)
    post(part)


def saddle(part: Moulding) -> None:
    """Straddles the magazine, which slides out from under it."""
    outer = [(0.0305, -0.088), (0.0305, -0.042), (0.017, -0.0245)]
    inner = [(0.018, -0.0345), (0.0245, -0.042), (0.0245, -0.088)]
    arch = outer + [(-x, y) for x, y in reversed(outer)]
    arch += [(-x, y) for x, y in reversed(inner)] + inner
    # It leans forwards, by this many metres for each metre of height.
    lean = 0.42
    ends = [[(x, y, z - lean * (y + 0.0245)) for x, y in arch] for z in (-0.088, -0.05)]
    part.loft(ends, METAL, 0.0014)
    screw(part, -0.047, -0.077, 0.0305)
    stripe = [(-0.071, -0.048), (-0.047, -0.048), (-0.0445, -0.054), (-0.0685, -0.054)]
    for side in (-1, 1):
        part.slab(stripe, side * 0.0305, 0.0006, ORANGE)


def aperture(part: Moulding) -> None:
    rim = HOLE + 0.0026
    section = [
        (HOLE, 0.001),
        (HOLE + 0.0005, 0.002),
        (rim, 0.002),
        (rim, -0.002),
        (HOLE + 0.0006, -0.002),
    ]
    part.hoop(REAR_Z, section, METAL, 32)
    steps = ((0.012, 0.011, -0.0245), (0.011, 0.009, -0.018), (0.0055, 0.0035, -0.0128))
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    part.loft([[(x * w, y, REAR_Z + z * d) for x, z in corners] for w, d, y in steps], RUBBER)
    part.box((0, -0.0212, REAR_Z), (0.0012, 0.005, 0.0216), PAPER)
    windage = along((0, -0.0195, REAR_Z), (1, -0.0195, REAR_Z))
    part.lathe(windage, [(0.0036, 0.008), (0.0036, 0.0155), (0.0024, 0.0168)], BRIGHT, 10)


def post(part: Moulding) -> None:
    part.box((0, -0.0205, FRONT_Z), (0.032, 0.007, 0.022), METAL, 0.0015)
    part.lathe(place((0, -0.017, FRONT_Z)), [(0.0042, 0), (0.002, 0.005)], RUBBER, 10)
    part.box((0, -0.011, FRONT_Z), (POST, 0.006, 0.003), RUBBER)
    part.box((0, -0.004, FRONT_Z), (POST, 0.008, 0.003), TEAL)
    # Each ear is (x, half its length, y) from the foot up. Behind the sights, the ring hides it.
    ear = (
        (0.013, 0.01, -0.021),
        (0.021, 0.008, -0.011),
        (0.0235, 0.005, -0.001),
        (0.023, 0.003, 0.005),
    )
    for side in (-1, 1):
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        rings = [
            [(side * x + a * 0.0016, y, FRONT_Z + b * d) for a, b in corners] for x, d, y in ear
        ]
        part.loft(rings, METAL)
