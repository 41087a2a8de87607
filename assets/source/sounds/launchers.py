"""The rocket and the grenade: how each leaves its launcher, and how it ends."""

import numpy as np

from . import dsp
from .dsp import Layer, Rng, Signal, mix, saturate, vary
from .layers import burst, clack, echo, envelope, grains, knock, noise, outdoors, ring, thump
from .long_guns import across_valley
from .weapon import blast


def whoosh(rng: Rng) -> Signal:
    """A rocket's motor, which crackles, and grows duller and fainter as it leaves."""
    shape = envelope(0.24, 0.05)
    t = np.arange(len(shape)) / dsp.RATE
    centre = 520 + 2900 * np.exp(-t / 0.17)
    roar = np.zeros(len(shape))
    for hz in np.geomspace(300, 7000, 14):
        share = np.exp(-((np.log(hz / centre) / 0.55) ** 2))
        roar += share * noise(rng, len(shape), 0.88 * hz, 1.14 * hz)
    crackle = np.exp(0.25 * noise(rng, len(shape), 25, 140))
    return saturate(shape * roar * crackle, 1.6)


def launch(rng: Rng) -> Signal:
    ignition = mix(
        (0, 0.8, blast(0.003)),
        (0, 0.45, burst(rng, 1200, 6000, 0.008)),
        (0, 0.9, burst(rng, 100, 620, 0.05, 0.002)),
        (0, 0.35, knock(rng, 210, 900, 0.04)),
        (0, 1.1, thump(150, 48, 0.06)),
    )
    return mix(
        (0, 1, dsp.lowpass(saturate(ignition, 2.6), 8000)),
        (0.02, 0.6, whoosh(rng)),
        (0.02, 0.2, burst(rng, 70, 300, 0.17, 0.04)),
    )


def condor(rng: Rng) -> Signal:
    return outdoors(rng, launch(rng), 0.2, 0.18)


def condor_far(rng: Rng) -> Signal:
    return across_valley(rng, launch(rng), 90, 1000, 0.2)


def pop(rng: Rng) -> Signal:
    """A small charge in a wide tube, which sounds its odd harmonics as a bottle does."""
    hz = vary(rng, 235, 0.03)
    tube = mix(
        (0, 0.6, blast(0.0014)),
        (0, 0.3, burst(rng, 700, 3600, 0.006)),
        (0, 0.3, burst(rng, 200, 900, 0.02, 0.001)),
        (0, 0.8, thump(2.4 * hz, 0.75 * hz, 0.03)),
        (0, 0.5, thump(150, 75, 0.028)),
        (0.003, 0.7, ring([(hz, 0.05, 1), (3 * hz, 0.03, 0.5), (5 * hz, 0.016, 0.2)], 0.002)),
    )
    return dsp.lowpass(saturate(tube, 1.8), 7000)


def puffin(rng: Rng) -> Signal:
    # The drum turns to its next chamber.
    close = mix(
        (0, 1, pop(rng)), (0.17, 0.1, clack(rng, 1500, 0.007)), (0.22, 0.17, clack(rng, 900, 0.014))
    )
    return outdoors(rng, close, 0.17, 0.1)


def puffin_far(rng: Rng) -> Signal:
    return across_valley(rng, pop(rng), 150, 900, 0.12)


def detonation(rng: Rng) -> Signal:
    charge = mix(
        (0, 1.4, blast(vary(rng, 0.0005))),
        (0, 1.1, burst(rng, 1800, 10_000, 0.016)),
        (0.002, 1.2, blast(vary(rng, 0.006))),
        (0.002, 0.9, burst(rng, 400, vary(rng, 2400), 0.06)),
        (0.003, 1.3, burst(rng, 80, vary(rng, 480), 0.15, 0.003)),
        (0.003, 1.0, thump(vary(rng, 115), vary(rng, 40, 0.05), 0.15)),
        (0.03, 0.6, burst(rng, 40, 170, 0.3, 0.04)),
    )
    return dsp.lowpass(saturate(charge, 3.4), 11_000)


def debris(rng: Rng) -> Signal:
    """Grit patters down, with a few larger pieces in it."""
    parts: list[Layer] = [(0, 1, grains(rng, 170, 0.3, 900, 6500))]
    for start in rng.uniform(0.1, 0.8, 9):
        hz = rng.uniform(300, 900)
        parts.append((start, 0.9 * (1 - start), knock(rng, hz, 5 * hz, 0.012, 8)))
    return mix(*parts)


def explosion(rng: Rng) -> Signal:
    charge = detonation(rng)
    close = mix(
        (0, 1, charge),
        (vary(rng, 0.21), 0.14, echo(rng, charge, 1100, 0.025)),
        (0.2, 0.24, debris(rng)),
    )
    return outdoors(rng, close, 0.22, 0.3)


def explosion_far(rng: Rng) -> Signal:
    return dsp.lowpass(across_valley(rng, detonation(rng), 45, 380, 0.34), 900)


def bounce(rng: Rng) -> Signal:
    """A thick steel shell lands on its nose, and its base follows."""
    hz = vary(rng, 1500, 0.15)
    modes = [(1, 0.035, 1), (1.47, 0.03, 0.7), (2.31, 0.022, 0.6), (3.4, 0.012, 0.4)]
    clink = ring((hz * ratio, decay, level) for ratio, decay, level in modes)
    strike = mix(
        (0, 0.7, clink),
        (0, 0.7, clack(rng, vary(rng, 850), 0.008)),
        (0, 0.5, knock(rng, 260, 900, 0.012)),
        (0, 0.4, thump(280, 150, 0.01)),
    )
    return outdoors(
        rng, mix((0, 1, saturate(strike, 1.5)), (vary(rng, 0.04, 0.3), 0.3, clink)), 0.1
    )
