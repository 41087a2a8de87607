"""Sounds that tell the player something. Hits are pitched, to be heard through gunfire."""

from .dsp import Rng, Signal, lowpass, mix, saturate, vary
from .layers import burst, clack, grains, knock, outdoors, ring, thump


def chime(hz: float, decay: float) -> Signal:
    overtones = [(1, 1, 1), (2, 0.6, 0.35), (3.01, 0.35, 0.16), (4.2, 0.2, 0.1)]
    return ring(((hz * ratio, decay * last, level) for ratio, last, level in overtones), 4e-4)


def hit(rng: Rng) -> Signal:
    tick = mix(
        (0, 0.55, burst(rng, 2500, 8000, 0.002)),
        (0, 1, chime(vary(rng, 1760, 0.03), 0.014)),
        (0, 0.55, thump(720, 380, 0.009)),
    )
    return saturate(tick, 1.4)


def hit_head(rng: Rng) -> Signal:
    tick = mix(
        (0, 0.65, burst(rng, 3500, 11_000, 0.002)),
        (0, 1, chime(2637, 0.05)),
        (0.012, 0.5, chime(3951, 0.042)),
        (0, 0.5, thump(900, 480, 0.009)),
    )
    return saturate(tick, 1.3)


def kill(rng: Rng) -> Signal:
    """A punch under a rising fifth and octave."""
    flourish = mix(
        (0, 0.75, thump(260, 90, 0.032)),
        (0, 0.55, clack(rng, 1400, 0.008)),
        (0, 0.55, chime(880, 0.07)),
        (0.065, 0.6, chime(1320, 0.12)),
        (0.07, 0.45, chime(1760, 0.13)),
    )
    return outdoors(rng, saturate(flourish, 1.2), 0.15, 0.1)


def hurt(rng: Rng) -> Signal:
    blow = mix(
        (0, 1, thump(vary(rng, 165), 58, 0.042, 0.001)),
        (0, 0.9, burst(rng, 130, 520, 0.03, 0.001)),
        (0, 0.4, burst(rng, 500, 1700, 0.01)),
        (0.02, 0.1, burst(rng, 300, 1100, 0.05, 0.02)),
    )
    return lowpass(saturate(blow, 2.4), 1700)


def radio_switch(rng: Rng) -> Signal:
    """A plastic knob's click, the loudspeaker's pop and a breath of static."""
    return mix(
        (0, 0.4, knock(rng, 1300, 6000, 0.003)),
        (0.022, 1, clack(rng, 950, 0.006)),
        (0.022, 0.5, knock(rng, 330, 900, 0.013)),
        (0.034, 0.25, thump(260, 170, 0.012)),
        (0.034, 0.13, burst(rng, 700, 3800, 0.06, 0.01)),
        (0.04, 0.18, grains(rng, 14, 0.05, 1200, 3800)),
    )
