"""The scenery's colours, all mixed from the palette's muted ones."""

from palette import INK, LEAF, OLIVE, PAPER, PINE, SAND, STEEL, TIMBER, Color, mix

PLASTER = mix(PAPER, SAND, 0.3)
CONCRETE = mix(mix(PAPER, SAND, 0.35), STEEL, 0.24)
ZINC = mix(PAPER, STEEL, 0.5)
SLATE = mix(STEEL, PAPER, 0.2)
DARK_GLASS = mix(SLATE, PINE, 0.35)
RUBBER = mix(STEEL, INK, 0.45)
PLANK = mix(TIMBER, SAND, 0.5)
EARTH = mix(TIMBER, SAND, 0.55)
BURLAP = mix(SAND, OLIVE, 0.22)
BARK = mix(TIMBER, STEEL, 0.25)
# The maps' `grass` material is this colour too, so that banks and verges join it unseen.
GRASS = LEAF
STRAW = mix(LEAF, SAND, 0.45)
FOLIAGE = mix(LEAF, PINE, 0.2)
NEEDLES = mix(mix(LEAF, PINE, 0.6), INK, 0.18)


def darker(color: Color, share: float = 0.18) -> Color:
    return mix(color, INK, share)


def lighter(color: Color, share: float = 0.18) -> Color:
    return mix(color, PAPER, share)
