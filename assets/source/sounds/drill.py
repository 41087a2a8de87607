"""The shot timer's signals. Its tones are steady, which nothing else on the range is."""

import numpy as np

from . import dsp
from .cues import chime
from .dsp import Rng, Signal, mix, saturate
from .layers import outdoors

# The countdown's pitch, in hertz. The start is an octave above it.
PIP_HZ = 1047


def tone(hz: float, seconds: float, overtones: dict[int, float]) -> Signal:
    """`overtones` gives the level of each harmonic above the first."""
    t = dsp.clock(seconds)
    wave = np.sin(2 * np.pi * hz * t)
    for harmonic, level in overtones.items():
        wave += level * np.sin(2 * np.pi * harmonic * hz * t)
    return dsp.unit_peak(dsp.fade_out(wave * (1 - np.exp(-t / 0.002)), 0.015))


def beep(rng: Rng) -> Signal:
    return outdoors(rng, tone(PIP_HZ, 0.09, {2: 0.1, 3: 0.16}), 0.05, 0.03)


def go(rng: Rng) -> Signal:
    return outdoors(rng, tone(2 * PIP_HZ, 0.38, {2: 0.1, 3: 0.08}), 0.05)


def foul(rng: Rng) -> Signal:
    """Two reeds a semitone apart, which beat against each other."""
    reed = {harmonic: harmonic**-0.7 for harmonic in range(2, 24)}
    buzz = mix((0, 1, tone(139, 0.36, reed)), (0, 0.7, tone(147, 0.36, reed)))
    return outdoors(rng, dsp.lowpass(saturate(dsp.pad(buzz, 0.02), 2), 2400), 0.06)


def finish(rng: Rng) -> Signal:
    """A major triad that rises to the start's pitch."""
    sting = mix(
        (0, 0.7, chime(1.26 * PIP_HZ, 0.08)),
        (0.1, 0.75, chime(1.5 * PIP_HZ, 0.08)),
        (0.2, 0.9, chime(2 * PIP_HZ, 0.2)),
        (0.2, 0.35, chime(PIP_HZ, 0.22)),
    )
    return outdoors(rng, saturate(sting, 1.2), 0.14, 0.12)
