"""A boot on each surface: the heel, then the toe."""

from collections.abc import Callable

from .dsp import Rng, Signal, lowpass, mix, saturate, vary
from .layers import burst, clack, grains, knock, thump


def step(rng: Rng, contact: Callable[[float], Signal], scuff: float) -> Signal:
    """`contact` sounds one touch at a relative pitch. The toe is lighter, and so higher."""
    pitch, roll = vary(rng, 1), vary(rng, 0.072, 0.15)
    return mix(
        (0, 1, saturate(contact(pitch), 1.3)),
        (roll, vary(rng, 0.5, 0.15), saturate(contact(1.25 * pitch), 1.3)),
        (0.012, scuff, burst(rng, 700, 3800, 0.035, 0.05)),
    )


def stone(rng: Rng) -> Signal:
    def contact(pitch: float) -> Signal:
        return mix(
            (0, 0.55, thump(170 * pitch, 95 * pitch, 0.01)),
            (0, 0.8, burst(rng, 260 * pitch, 1500 * pitch, 0.009, 0.0008)),
            (0, 0.4, knock(rng, 750 * pitch, 3600, 0.007)),
            (0.002, 0.2, grains(rng, 22, 0.018, 2200, 7500)),
        )

    return step(rng, contact, 0.05)


def wood(rng: Rng) -> Signal:
    def contact(pitch: float) -> Signal:
        return mix(
            (0, 0.4, thump(150 * pitch, 95 * pitch, 0.018)),
            (0, 1, knock(rng, 150 * pitch, 1000 * pitch, 0.03, 10)),
            (0, 0.36, burst(rng, 600, 3000, 0.006, 0.0005)),
        )

    return step(rng, contact, 0.025)


def metal(rng: Rng) -> Signal:
    def contact(pitch: float) -> Signal:
        return mix(
            (0, 0.55, thump(160 * pitch, 100 * pitch, 0.014)),
            (0, 0.9, knock(rng, 220 * pitch, 3300 * pitch, 0.07, 22)),
            (0, 0.4, burst(rng, 500, 3500, 0.006, 0.0005)),
            (vary(rng, 0.017, 0.3), 0.2, clack(rng, 1300, 0.022)),
        )

    return step(rng, contact, 0.025)


def earth(rng: Rng) -> Signal:
    def contact(pitch: float) -> Signal:
        return mix(
            (0, 0.55, thump(130 * pitch, 72 * pitch, 0.014, 0.003)),
            (0, 0.65, burst(rng, 150, 750 * pitch, 0.017, 0.003)),
            (0.003, 0.5, grains(rng, 110, 0.028, 800, 5500)),
        )

    return lowpass(step(rng, contact, 0.08), 7000)


def land(rng: Rng) -> Signal:
    """Both boots, and the kit settling after them. It suits any surface."""
    second = vary(rng, 0.026, 0.25)
    landing = mix(
        (0, 0.9, thump(vary(rng, 140), 60, 0.03, 0.002)),
        (0, 0.9, burst(rng, 180, 1300, 0.016, 0.001)),
        (second, 0.7, burst(rng, 220, 1700, 0.014, 0.001)),
        (0.004, 0.22, grains(rng, 50, 0.035, 1200, 6000)),
        (0.03, 0.11, burst(rng, 500, 3200, 0.05, 0.03)),
        (vary(rng, 0.085), 0.14, clack(rng, 1300, 0.012)),
        (vary(rng, 0.13), 0.07, clack(rng, 1900, 0.01)),
    )
    return saturate(landing, 1.6)
