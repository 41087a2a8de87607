"""A bullet meeting each material: the strike, the material's own voice, then what falls."""

from .dsp import Layer, Rng, Signal, mix, saturate, vary
from .layers import Mode, burst, grains, knock, outdoors, ring, thump

# A free disc's modes, relative to its lowest, and how strongly a bullet stirs each.
PLATE = [(1, 0.8), (1.73, 1), (2.33, 0.75), (3.91, 0.6), (4.11, 0.45), (6.3, 0.3), (7.34, 0.2)]


def stone(rng: Rng) -> Signal:
    strike = mix(
        (0, 1, burst(rng, 1400, 9000, 0.006)),
        (0, 0.7, knock(rng, vary(rng, 620, 0.15), 4200, 0.011)),
        (0, 0.45, thump(vary(rng, 330), 140, 0.009)),
        (0.002, 0.16, burst(rng, 1500, 6000, 0.04, 0.004)),
    )
    chips = grains(rng, 34, 0.07, 1700, 7500)
    return outdoors(rng, mix((0, 1, saturate(strike, 2.2)), (0.02, 0.24, chips)), 0.16)


def wood(rng: Rng) -> Signal:
    hz = vary(rng, 260, 0.15)
    strike = mix(
        (0, 0.7, burst(rng, 900, 6000, 0.004)),
        (0, 1, knock(rng, hz, 7 * hz, 0.024, 11)),
        (0, 0.4, thump(hz, 0.5 * hz, 0.014)),
        (0.004, 0.35, grains(rng, 28, 0.03, 1200, 5000)),
    )
    return outdoors(rng, saturate(strike, 2), 0.14)


def metal(rng: Rng) -> Signal:
    strike = mix(
        (0, 1, burst(rng, 1800, 10_000, 0.004)),
        (0, 0.9, knock(rng, vary(rng, 950, 0.15), 7500, 0.075, 16)),
        (0, 0.55, knock(rng, vary(rng, 290), 1000, 0.03, 8)),
        (0.004, 0.16, grains(rng, 20, 0.035, 4000, 9000)),
    )
    return outdoors(rng, saturate(strike, 1.8), 0.14)


def earth(rng: Rng) -> Signal:
    strike = mix(
        (0, 0.7, thump(vary(rng, 190), 72, 0.018)),
        (0, 1, burst(rng, 160, vary(rng, 950), 0.02, 0.0006)),
        (0, 0.35, burst(rng, 900, 3800, 0.008)),
        (0.005, 0.13, burst(rng, 900, 4500, 0.055, 0.012)),
    )
    return mix((0, 1, saturate(strike, 1.8)), (0.035, 0.15, grains(rng, 70, 0.07, 600, 4500)))


def glass(rng: Rng) -> Signal:
    parts: list[Layer] = [
        (0, 1, burst(rng, 2500, 12_000, 0.005)),
        (0, 0.7, knock(rng, vary(rng, 1900, 0.15), 10_000, 0.04)),
        (0, 0.35, knock(rng, 420, 1300, 0.011, 8)),
        (0.003, 0.6, grains(rng, 36, 0.022, 3000, 10_000)),
    ]
    for start in rng.uniform(0.17, 0.56, 14) ** 2:
        shard = knock(rng, rng.uniform(3200, 6800), 12_500, 0.018, 3)
        parts.append((start, vary(rng, 0.34, 0.5) * 0.004**start, shard))
    return outdoors(rng, saturate(mix(*parts), 1.6), 0.14)


def body(rng: Rng) -> Signal:
    strike = mix(
        (0, 0.85, thump(vary(rng, 220), 85, 0.019)),
        (0, 0.85, burst(rng, 600, vary(rng, 2600), 0.007)),
        (0.002, 0.8, burst(rng, 180, 700, 0.02, 0.001)),
        (0.008, 0.14, grains(rng, 24, 0.022, 700, 2800)),
    )
    return saturate(strike, 2)


def paper(rng: Rng) -> Signal:
    strike = mix(
        (0, 1, burst(rng, vary(rng, 1400, 0.15), 7000, 0.004)),
        (0, 0.55, knock(rng, vary(rng, 400, 0.15), 1700, 0.01)),
        (0.003, 0.4, grains(rng, 30, 0.015, 2200, 8000)),
        (0.01, 0.08, burst(rng, 900, 4500, 0.022, 0.004)),
    )
    return outdoors(rng, saturate(strike, 1.6), 0.1, 0.03)


def target_ring(rng: Rng) -> Signal:
    lowest = vary(rng, 660, 0.07)
    modes: list[Mode] = []
    for ratio, level in PLATE:
        hz, decay = vary(rng, lowest * ratio, 0.015), 0.3 / ratio**0.5
        # No plate is quite symmetrical, so each mode has a twin that beats against it.
        modes += [(hz, decay, vary(rng, level, 0.2)), (hz + rng.uniform(3, 9), decay, -0.3 * level)]
    strike = mix(
        (0, 1, ring(modes)),
        (0, 0.8, burst(rng, 1500, 9000, 0.004)),
        (0, 0.5, knock(rng, 1500, 9500, 0.04, 24)),
        (0, 0.35, thump(300, 170, 0.012)),
    )
    return outdoors(rng, saturate(strike, 1.3), 0.1, 0.1)
