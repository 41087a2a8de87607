"""The range's ambience: gusts, leaves and two distant birds. Every part of it is periodic."""

import numpy as np

from . import dsp
from .dsp import Layer, Rng, Signal, unit_power
from .layers import air, noise

SECONDS = 12
# When each gust peaks, its half-width in seconds, and its strength.
GUSTS = [(2.4, 1.5, 0.8), (6.0, 1.0, 0.45), (8.9, 1.4, 1.0)]
# A bird's notes: start, length, gain, and the pitches that the note passes through.
Song = list[tuple[float, float, float, list[float]]]
WHISTLER: Song = [
    (0, 0.2, 0.8, [2700, 3350, 3450, 3400]),
    (0.29, 0.26, 1, [3100, 2750, 2650, 2600]),
    (0.66, 0.09, 0.6, [2600, 3000, 2700]),
    (0.8, 0.09, 0.5, [2600, 3000, 2700]),
]
TRILLER: Song = [
    (0.085 * i, 0.05, 0.4 + 0.1 * min(i, 8 - i), [5200 - 70 * i, 4500 - 70 * i, 3600])
    for i in range(8)
]


def sing(rng: Rng, song: Song, start: float) -> list[Layer]:
    notes = []
    for at, seconds, gain, pitches in song:
        t = dsp.clock(seconds)
        hz = np.interp(t, np.linspace(0, seconds, len(pitches)), pitches)
        angle = dsp.phase(hz * (1 + 0.012 * np.sin(2 * np.pi * dsp.vary(rng, 55) * t)))
        tone = (np.sin(angle) + 0.06 * np.sin(2 * angle)) * np.sin(np.pi * t / seconds) ** 1.5
        notes.append((start + at, gain, tone))
    return notes


def wind(rng: Rng) -> Signal:
    t = dsp.clock(SECONDS)
    count = len(t)
    speed = 0.4 + 0.025 * noise(rng, count, 0.4, 1.5)
    for peak, width, strength in GUSTS:
        apart = (t - peak + SECONDS / 2) % SECONDS - SECONDS / 2
        speed += 0.5 * strength * np.exp(-((apart / width) ** 2))

    # Faster air is brighter as well as louder.
    gusts = 0.7 * noise(rng, count, 60, 220) * speed**0.7
    gusts += 0.75 * noise(rng, count, 200, 620) * speed**1.3
    gusts += 0.45 * noise(rng, count, 550, 1400) * speed**2
    for hz, at_speed in ((380, 0.5), (490, 0.63), (620, 0.76), (780, 0.89)):
        moan = unit_power(dsp.resonate(rng.standard_normal(count), hz, 12))
        gusts += 0.28 * moan * speed * np.exp(-(((speed - at_speed) / 0.1) ** 2))

    leaves = np.zeros(count)
    for low, high, lag in ((1500, 3200, 0.2), (2600, 5200, 0.35), (4200, 7500, 0.5)):
        flutter = np.exp(0.4 * noise(rng, count, 6, 60))
        leaves += noise(rng, count, low, high) * flutter * np.roll(speed, dsp.samples(lag)) ** 2.5

    birds = dsp.mix_loop(SECONDS, sing(rng, WHISTLER, 4.3) + sing(rng, TRILLER, 10.9))
    birds += 0.7 * dsp.convolve(birds, air(rng, 0.3, 9000))
    return dsp.lowpass(gusts + 0.11 * leaves + 0.17 * birds, 8000)
