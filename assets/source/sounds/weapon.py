"""The gun: its report, its mechanism and its spent cases."""

import numpy as np

from . import dsp
from .dsp import Layer, Rng, Signal, mix, saturate, vary
from .layers import burst, clack, echo, grains, knock, outdoors, ring, slide, thump


def blast(seconds: float) -> Signal:
    """A Friedlander wave: a shock, overpressure for `seconds`, then a longer suction."""
    t = dsp.clock(12 * seconds) / seconds
    decay: Signal = np.exp(-t)
    return (1 - t) * decay


def report(rng: Rng) -> Signal:
    """The muzzle alone. It is spent within the 67 ms between rounds, so bursts stay crisp."""
    muzzle = mix(
        (0, 1.0, blast(vary(rng, 0.0009))),
        (0, 0.85, burst(rng, 2200, 9000, 0.008)),
        (0, 1.0, burst(rng, 650, vary(rng, 2900), 0.016)),
        (0, 0.7, burst(rng, 190, 800, 0.021, 0.001)),
        (0, 0.45, knock(rng, 380, 1500, 0.02)),
        (0, 0.7, thump(vary(rng, 240, 0.04), vary(rng, 74, 0.04), 0.022)),
    )
    return dsp.lowpass(saturate(muzzle, 3), 12_000)


def shot(rng: Rng) -> Signal:
    muzzle = report(rng)
    close = mix(
        (0, 1, muzzle),
        # The bolt hits its buffer, then closes on the next round.
        (vary(rng, 0.024), 0.2, clack(rng, 1500, 0.012)),
        (vary(rng, 0.047, 0.04), 0.15, clack(rng, 1050, 0.016)),
        (vary(rng, 0.108), 0.075, echo(rng, muzzle, 2800, 0.006)),
        (vary(rng, 0.235), 0.035, echo(rng, muzzle, 1500, 0.016)),
    )
    return outdoors(rng, close, 0.2, 0.17)


def shot_far(rng: Rng) -> Signal:
    pop = mix((0, 1, report(rng)), (0, 2, blast(0.0016)))
    pop = dsp.unit_peak(dsp.lowpass(dsp.band(pop, 170, vary(rng, 1400)), 2600))
    valley = mix(
        (0, 1, pop),
        (vary(rng, 0.16, 0.15), 0.3, echo(rng, pop, 1400, 0.008)),
        (vary(rng, 0.36, 0.1), 0.16, echo(rng, pop, 950, 0.02)),
        (vary(rng, 0.58), 0.06, echo(rng, pop, 700, 0.04)),
    )
    return outdoors(rng, valley, 0.45, 0.22)


def draw(rng: Rng) -> Signal:
    """Cloth sweeps past, the sling's buckles rattle, and the palm meets the grip."""
    caught = vary(rng, 0.2)
    dry = mix(
        (0, 0.42, burst(rng, 450, vary(rng, 3000), 0.06, 0.09)),
        (0.02, 0.2, slide(rng, 0.17, 800, vary(rng, 1900))),
        (vary(rng, 0.05, 0.3), 0.3, clack(rng, vary(rng, 2300), 0.008)),
        (vary(rng, 0.11, 0.2), 0.36, clack(rng, vary(rng, 1800), 0.01)),
        (0.06, 0.16, grains(rng, 14, 0.05, 2500, 7000)),
        (caught, 0.5, thump(200, 110, 0.016)),
        (caught, 0.5, knock(rng, 260, 1000, 0.016)),
        (caught + 0.012, 0.7, clack(rng, vary(rng, 1150), 0.016)),
        (caught + 0.05, 0.22, clack(rng, vary(rng, 2100), 0.012)),
    )
    return outdoors(rng, saturate(dry, 1.3), 0.08)


def dry_fire(rng: Rng) -> Signal:
    fall = vary(rng, 0.014, 0.15)
    return mix(
        (0, 0.3, clack(rng, 2600, 0.003)),
        (fall, 1, clack(rng, vary(rng, 1450), 0.009)),
        (fall, 0.4, knock(rng, 380, 1100, 0.011)),
        (fall, 0.05, ring([(vary(rng, 2150), 0.035, 1), (vary(rng, 3500), 0.025, 0.7)])),
    )


def selector(rng: Rng) -> Signal:
    detent = vary(rng, 0.03, 0.15)
    return mix(
        (0, 0.4, clack(rng, 2700, 0.003)),
        (0.003, 0.1, slide(rng, detent, 2600, 3400)),
        (detent, 1, clack(rng, vary(rng, 1900), 0.006)),
        (detent, 0.35, knock(rng, 600, 1500, 0.007)),
    )


def magazine_out(rng: Rng) -> Signal:
    dry = mix(
        (0, 0.7, clack(rng, 1800, 0.006)),
        (0.028, 1, clack(rng, 850, 0.012)),
        (0.028, 0.55, knock(rng, 240, 900, 0.018)),
        (0.04, 0.42, slide(rng, 0.16, 1900, 1050)),
        (0.185, 0.35, clack(rng, 1250, 0.014)),
        (0.19, 0.16, knock(rng, 420, 1100, 0.025)),
        (0.2, 0.12, grains(rng, 9, 0.035, 2500, 6000)),
    )
    return outdoors(rng, saturate(dry, 1.4), 0.1)


def magazine_in(rng: Rng) -> Signal:
    dry = mix(
        (0, 0.4, clack(rng, 1100, 0.008)),
        (0.008, 0.3, slide(rng, 0.1, 1050, 2000)),
        (0.1, 0.9, knock(rng, 230, 1300, 0.02)),
        (0.1, 0.55, thump(210, 115, 0.017)),
        (0.1, 0.7, clack(rng, 800, 0.013)),
        (0.119, 0.9, clack(rng, 1700, 0.011)),
        (0.125, 0.12, grains(rng, 9, 0.025, 2500, 6000)),
    )
    return outdoors(rng, saturate(dry, 1.6), 0.12)


def bolt(rng: Rng) -> Signal:
    dry = mix(
        (0, 0.45, clack(rng, 1500, 0.007)),
        (0.005, 0.36, slide(rng, 0.09, 1400, 2700)),
        (0.088, 0.65, clack(rng, 1250, 0.014)),
        (0.088, 0.25, knock(rng, 400, 1100, 0.012)),
        (0.09, 0.05, ring([(930, 0.06, 1), (1890, 0.05, 0.8), (2910, 0.04, 0.7)])),
        (0.185, 0.35, slide(rng, 0.05, 2800, 1500)),
        (0.23, 1, clack(rng, 760, 0.022)),
        (0.23, 0.65, knock(rng, 260, 1000, 0.02)),
        (0.23, 0.45, thump(230, 125, 0.015)),
        (0.241, 0.6, clack(rng, 1900, 0.016)),
    )
    return outdoors(rng, saturate(dry, 1.6), 0.12)


def case(rng: Rng) -> Signal:
    """Bounces that come ever faster. Each lands another way, and stirs the same modes anew."""
    hz = vary(rng, 4300, 0.1)
    shell = [(1, 0.04, 1), (1.012, 0.035, 0.6), (1.58, 0.03, 0.8), (2.17, 0.022, 0.6)]
    shell += [(2.74, 0.015, 0.4)]
    bounces: list[Layer] = []
    start, flight, force = 0.0, vary(rng, 0.115, 0.15), 1.0
    for _ in range(8):
        tone = ring((hz * ratio, decay, vary(rng, level, 0.8)) for ratio, decay, level in shell)
        bounces += [(start, force, tone), (start, 0.5 * force, burst(rng, 1800, 9000, 0.0012))]
        # The other end follows it down.
        bounces += [(start + rng.uniform(0.008, 0.022), 0.3 * force, tone)]
        start, flight, force = start + flight, flight * vary(rng, 0.7, 0.15), force * vary(rng, 0.7)
    return mix(*bounces)
