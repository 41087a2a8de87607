"""A door or a lift, setting off and coming to rest."""

import numpy as np

from . import dsp
from .dsp import Rng, Signal, mix, saturate
from .layers import burst, clack, knock, noise, outdoors, thump

# The motor's partials, as multiples of its speed, and their amplitudes. The last two are its gears.
MOTOR = [(1, 1), (2, 0.8), (3, 0.55), (4, 0.35), (6, 0.2), (9, 0.3), (13, 0.14)]


def motor(rng: Rng, seconds: float) -> Signal:
    """It spins up from rest."""
    t = dsp.clock(seconds)
    speed = 1 - np.exp(-t / 0.2)
    turned = dsp.phase(30 + 85 * speed)
    hum = mix(*((0, level, np.sin(k * turned + rng.uniform(0, 2 * np.pi))) for k, level in MOTOR))
    rollers = noise(rng, len(t), 200, 1800) * (1 + 0.5 * np.sin(turned / 4))
    return dsp.fade_out(dsp.unit_peak((hum + 0.22 * rollers) * np.sqrt(speed)), 0.1)


def start(rng: Rng) -> Signal:
    latch = mix(
        (0, 0.5, clack(rng, 1400, 0.007)),
        (0.045, 0.9, clack(rng, 620, 0.018)),
        (0.045, 0.7, knock(rng, 170, 750, 0.028)),
        (0.045, 0.5, thump(170, 85, 0.022)),
    )
    return outdoors(rng, mix((0, 1, saturate(latch, 1.5)), (0.07, 0.55, motor(rng, 0.66))), 0.12)


def stop(rng: Rng) -> Signal:
    """A great weight meets a rubber buffer, and settles."""
    clunk = mix(
        (0, 1, thump(125, 58, 0.045, 0.003)),
        (0, 0.7, knock(rng, 120, 620, 0.045)),
        (0, 0.3, burst(rng, 150, 900, 0.018, 0.002)),
        (0.075, 0.25, knock(rng, 180, 800, 0.025)),
        (0.08, 0.1, clack(rng, 700, 0.012)),
    )
    return outdoors(rng, dsp.lowpass(saturate(clunk, 1.5), 2200), 0.12)
