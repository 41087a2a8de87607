"""The soldier's colours. The sleeves and gloves are those seen in first person."""

from palette import BRASS, INK, ORANGE, PAPER, RUST, SAND, STEEL, TIMBER, mix

# These two are multiplied by the player's colour.
LIVERY, LIVERY_DARK = (1.0, 1.0, 1.0), (0.72, 0.72, 0.72)

TROUSERS = mix(STEEL, (0.42, 0.52, 0.66), 0.3)
DARK = mix(STEEL, INK, 0.5)
CANVAS = SAND
LEATHER = TIMBER
HIDE = mix(TIMBER, INK, 0.3)
SKIN = mix(mix(SAND, RUST, 0.35), PAPER, 0.15)
LENS = mix(BRASS, ORANGE, 0.15)
