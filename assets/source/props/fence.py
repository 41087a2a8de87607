"""Chain-link fencing, which stops players and lets bullets through."""

from kit import place
from palette import PAPER, PINE, RUST, TIMBER
from props import joinery, stencils
from props.colors import CONCRETE, SLATE, ZINC
from props.model import BULLETS, NOTHING, PLAYERS, ROUND, Model

# In metres. The mesh is coarser than a real one, so that it still reads from across a yard.
PANEL, HEIGHT, DIAMOND = 3.0, 2.2, 0.2


def fence(model: Model) -> None:
    """One panel along X, with a post at its -X end."""
    left, right, low = -PANEL / 2, PANEL / 2, 0.2
    metal = model.part("metal", NOTHING, ROUND)
    post = [(0.055, 0), (0.055, HEIGHT + 0.12), (0.08, HEIGHT + 0.13), (0, HEIGHT + 0.22)]
    metal.lathe(place((left, 0, 0)), post, SLATE, 6)
    metal.tube((left, HEIGHT, 0), (right, HEIGHT, 0), 0.035, SLATE, 6)
    model.part("stone", BULLETS).block((0, -0.1, 0), (PANEL, low + 0.1, 0.16), CONCRETE)
    corners = [(left, low, 0), (right, low, 0), (right, HEIGHT, 0), (left, HEIGHT, 0)]
    tiles = (PANEL / DIAMOND, (HEIGHT - low) / DIAMOND)
    model.cards("metal", stencils.links, PLAYERS).card(corners, [(0, 1, 0)] * 4, [ZINC] * 4, tiles)
    model.hull("metal", (0, 0, 0), (PANEL, HEIGHT, 0.2))


def gateway(model: Model) -> None:
    """An arch over two panels of fence."""
    wood = model.part("wood", NOTHING)
    for x in (-3, 3):
        model.part("stone").block((x, 0, 0), (0.6, 1.1, 0.6), CONCRETE, 0.04)
        model.hull("stone", (x, 0, 0), (0.6, 4, 0.6))
        wood.block((x, 1.1, 0), (0.3, 3.4, 0.3), TIMBER, 0.02)
        wood.beam((x, 3.2, 0), (x * 0.7, 4.1, 0), 0.14, 0.14, TIMBER)
    wood.block((0, 4.05, 0), (7.4, 0.28, 0.22), TIMBER, 0.02)
    with model.at((0, 0, 0.11)):
        joinery.sign(model, "SAFE HOME", (-1.9, 1.9, 3.85, 4.55), PINE)
    with model.at((-1.5, 0, 0.02)):
        joinery.sign(model, "CLOSED", (-0.65, 0.65, 1.25, 1.6), RUST, PAPER)
