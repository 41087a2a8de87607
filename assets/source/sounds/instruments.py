"""The band's instruments. Each function sounds one note or one stroke."""

from typing import NamedTuple

import numpy as np

from . import dsp
from .dsp import Rng, Signal, mix
from .layers import burst, thump

# The radio passes nothing above this, so no time is spent on it.
HIGHEST_HZ = 5500
# How long a hand takes to stop a string, in seconds.
RELEASE_S = 0.07
# Stiffness sharpens a string's upper partials.
STIFFNESS = 4e-5


class String(NamedTuple):
    # Where it is plucked, as a share of its length.
    pluck: float
    # Partials weaken above this frequency.
    bright_hz: float
    # The decay of a low partial, and the frequency at which that is halved.
    decay: float
    damping_hz: float
    attack: float
    # In semitones.
    vibrato: float
    # How long a slide into a note takes.
    glide: float
    # The level of the pick's or finger's own noise.
    pick: float


GUITAR = String(0.13, 2600, 1.1, 1300, 0.001, 0.06, 0.035, 0.1)
LAP_STEEL = String(0.16, 2000, 2.2, 1700, 0.022, 0.14, 0.06, 0.015)
ACOUSTIC = String(0.19, 3400, 0.45, 1900, 0.0015, 0, 0.03, 0.14)
UPRIGHT_BASS = String(0.21, 620, 0.65, 480, 0.005, 0, 0.03, 0.025)


def pluck(rng: Rng, string: String, pitch: int, seconds: float, slide: float = 0) -> Signal:
    """A sum of partials. The note starts `slide` semitones away from its MIDI `pitch`."""
    t = dsp.clock(seconds + RELEASE_S)
    hz = 440 * 2 ** ((pitch - 69 + rng.normal(0, 0.015)) / 12)
    waver = np.sin(2 * np.pi * 5.2 * t) * np.clip((t - 0.2) / 0.35, 0, 1)
    bend = slide * np.exp(-((t / string.glide) ** 2) / 2) + string.vibrato * waver
    angle = dsp.phase(hz * 2 ** (bend / 12))
    place = dsp.vary(rng, string.pluck, 0.12)
    tone = np.zeros(len(t))
    for n in range(1, int(min(HIGHEST_HZ, 3 * string.bright_hz) / hz) + 1):
        level = np.sin(np.pi * n * place) / n / (1 + (n * hz / string.bright_hz) ** 2)
        age = t * (1 + (n * hz / string.damping_hz) ** 2) / string.decay
        # Motion towards the body dies quickly, and motion along it sings on.
        fading = 0.4 * np.exp(-5 * age) + 0.6 * np.exp(-age)
        tone += level * fading * np.sin(n * np.sqrt(1 + STIFFNESS * n * n) * angle + 0.35 * n * n)
    tone = dsp.fade_out(dsp.unit_peak(tone) * (1 - np.exp(-t / string.attack)), RELEASE_S)
    return mix((0, 1, tone), (0, string.pick, burst(rng, 700, 4000, 0.004)))


def kick() -> Signal:
    return thump(150, 70, 0.045, 0.002)


def brush_tap(rng: Rng) -> Signal:
    wires = burst(rng, 1300, 7000, 0.045, 0.002)
    return mix((0, 1, wires), (0, 0.4, thump(240, 190, 0.025, 0.002)))


def brush_sweep(rng: Rng) -> Signal:
    return burst(rng, 1800, 6000, 0.11, 0.14)
