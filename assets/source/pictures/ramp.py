"""The toon ramp: linear factors on sunlight, by the cosine to the sun times the share lit."""

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 256, 4
# Where each band starts, and its factors. Black comes before the first.
BANDS = [(0.04, (0.55, 0.36, 0.24)), (0.10, (0.72, 0.69, 0.66)), (0.52, (1.0, 1.0, 1.0))]
# A smoothstep this many texels wide leaves about three of them between two bands.
EASE = 4


def ramp() -> Image.Image:
    texels = np.arange(WIDTH)[:, None] + 0.5
    row = np.zeros((WIDTH, 3))
    for start, factors in BANDS:
        t = np.clip((texels - start * WIDTH) / EASE + 0.5, 0, 1)
        row += (np.array(factors) - row) * t * t * (3 - 2 * t)
    return Image.fromarray(np.tile(np.round(row * 255).astype(np.uint8), (HEIGHT, 1, 1)))
