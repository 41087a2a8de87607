"""The reports of the rifle and the shotgun. They fire slowly, so each has room for a long tail."""

from . import dsp
from .dsp import Rng, Signal, mix, saturate, vary
from .layers import burst, clack, echo, knock, outdoors, thump
from .weapon import blast


def crack(rng: Rng) -> Signal:
    """The bullet's own shock, just ahead of the muzzle's."""
    muzzle = mix(
        (0, 1.2, blast(vary(rng, 0.0003))),
        (0, 1.25, burst(rng, 2600, 11_000, 0.014)),
        (0.002, 1.0, blast(vary(rng, 0.0013))),
        (0.002, 1.25, burst(rng, 900, vary(rng, 3800), 0.027)),
        (0.002, 0.7, burst(rng, 170, 800, 0.038, 0.001)),
        (0.002, 0.35, knock(rng, 520, 2400, 0.035)),
        (0.002, 0.6, thump(vary(rng, 220, 0.04), vary(rng, 60, 0.04), 0.038)),
    )
    return dsp.lowpass(saturate(muzzle, 3.6), 13_000)


def boom(rng: Rng) -> Signal:
    muzzle = mix(
        (0, 1.0, blast(vary(rng, 0.0024))),
        (0, 0.5, burst(rng, 1800, 7000, 0.012)),
        (0, 0.9, burst(rng, 420, vary(rng, 2000), 0.034)),
        (0, 1.25, burst(rng, 110, 560, 0.06, 0.001)),
        (0, 0.4, knock(rng, 170, 800, 0.04)),
        (0, 0.9, thump(vary(rng, 165, 0.04), vary(rng, 50, 0.04), 0.06)),
    )
    return dsp.lowpass(saturate(muzzle, 3.4), 9000)


def heron(rng: Rng) -> Signal:
    muzzle = crack(rng)
    close = mix(
        (0, 1, muzzle),
        (vary(rng, 0.05), 0.18, clack(rng, 1300, 0.016)),
        (vary(rng, 0.1), 0.16, clack(rng, 900, 0.022)),
        (vary(rng, 0.17), 0.13, echo(rng, muzzle, 3400, 0.008)),
        (vary(rng, 0.36), 0.08, echo(rng, muzzle, 2000, 0.02)),
        (vary(rng, 0.62), 0.04, echo(rng, muzzle, 1200, 0.04)),
    )
    return outdoors(rng, close, 0.27, 0.3)


def shrike(rng: Rng) -> Signal:
    muzzle = boom(rng)
    close = mix(
        (0, 1, muzzle),
        (vary(rng, 0.085), 0.2, clack(rng, 950, 0.018)),
        (vary(rng, 0.16), 0.2, clack(rng, 640, 0.024)),
        (vary(rng, 0.13), 0.13, echo(rng, muzzle, 1400, 0.014)),
        (vary(rng, 0.3), 0.07, echo(rng, muzzle, 800, 0.03)),
    )
    return outdoors(rng, close, 0.3, 0.22)


def across_valley(rng: Rng, muzzle: Signal, low: float, high: float, decay: float) -> Signal:
    """Only the band from `low` to `high` carries, and each echo is duller than the last."""
    pop = mix((0, 1, muzzle), (0, 2, blast(0.002)))
    pop = dsp.unit_peak(dsp.lowpass(dsp.band(pop, low, vary(rng, high)), 2 * high))
    valley = mix(
        (0, 1, pop),
        (vary(rng, 0.19, 0.15), 0.32, echo(rng, pop, high, 0.01)),
        (vary(rng, 0.43, 0.1), 0.18, echo(rng, pop, 0.7 * high, 0.025)),
        (vary(rng, 0.72), 0.08, echo(rng, pop, 0.5 * high, 0.045)),
    )
    return outdoors(rng, valley, 0.48, decay)


def heron_far(rng: Rng) -> Signal:
    return across_valley(rng, crack(rng), 190, 2000, 0.32)


def shrike_far(rng: Rng) -> Signal:
    return across_valley(rng, boom(rng), 95, 800, 0.26)
