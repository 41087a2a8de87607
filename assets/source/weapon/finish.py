"""The colours of the weapons and the gloves. All are mid-values, so that ink shows on them."""

from palette import BRASS, INK, LEAF, OLIVE, ORANGE, PAPER, PINE, RUST, SAND, STEEL, TIMBER, mix

SHELL = mix(mix(OLIVE, LEAF, 0.55), PAPER, 0.08)
GRIP = mix(SHELL, INK, 0.25)
PANEL = mix(SAND, PAPER, 0.55)
RUBBER = STEEL
METAL = mix(STEEL, (0.62, 0.69, 0.78), 0.28)
BRIGHT = mix(STEEL, (0.85, 0.88, 0.92), 0.5)
AMBER = mix(RUST, TIMBER, 0.3)
ROUND = BRASS
WOOD = mix(mix(TIMBER, RUST, 0.45), BRASS, 0.14)
GRAIN = mix(WOOD, INK, 0.25)
TAN = mix(SAND, TIMBER, 0.1)
SHOTSHELL = mix(ORANGE, (0.72, 0.1, 0.14), 0.75)
SOOT = mix(RUBBER, INK, 0.3)
SLATE = mix(STEEL, (0.52, 0.5, 0.68), 0.62)
HAZARD = mix(BRASS, (1.0, 0.88, 0.1), 0.6)
SEA = mix(PINE, (0.3, 0.62, 0.72), 0.4)
CORAL = mix(ORANGE, (1.0, 0.33, 0.58), 0.8)

GLOVE = mix(STEEL, TIMBER, 0.4)
PAD = mix(SAND, TIMBER, 0.2)
GUARD = mix(STEEL, PAPER, 0.06)
SLEEVE = mix(STEEL, (0.55, 0.64, 0.74), 0.4)
WHITE = (1.0, 1.0, 1.0)
