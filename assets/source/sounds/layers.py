"""The physical parts that effects are built from. Each peaks at 1 and dies away to silence.

A decay is the time in which an amplitude falls to 1/e.
"""

from collections.abc import Iterable

import numpy as np

from . import dsp
from .dsp import Rng, Signal, band, clock, mix, unit_peak

# A part lasts this many decays, which takes it down by 70 dB.
DECAYS = 8

# Frequency, decay and amplitude.
Mode = tuple[float, float, float]


def envelope(decay: float, attack: float) -> Signal:
    t = clock(DECAYS * decay + attack)
    return unit_peak((1 - np.exp(-t / attack)) * np.exp(-t / decay))


def noise(rng: Rng, count: int, low: float, high: float) -> Signal:
    """Steady noise of unit power, which loops."""
    return dsp.unit_power(band(rng.standard_normal(count), low, high))


def burst(rng: Rng, low: float, high: float, decay: float, attack: float = 1e-4) -> Signal:
    """Escaping gas, a slap or a scuff."""
    shape = envelope(decay, attack)
    # Without its rare peaks, noise is about as loud from one seed to the next.
    return unit_peak(shape * np.tanh(0.7 * noise(rng, len(shape), low, high)))


def thump(start_hz: float, end_hz: float, decay: float, attack: float = 5e-4) -> Signal:
    """The weight of a blow: a tone that drops quickly."""
    shape = envelope(decay, attack)
    hz = end_hz + (start_hz - end_hz) * np.exp(-np.arange(len(shape)) / dsp.RATE / (0.5 * decay))
    return unit_peak(shape * np.sin(dsp.phase(hz)))


def ring(modes: Iterable[Mode], attack: float = 1e-4) -> Signal:
    """A struck object. Signs alternate, or the modes would pile up in one spike at the start."""
    parts = []
    for index, (hz, decay, amplitude) in enumerate(modes):
        shape = envelope(decay, attack)
        tone = np.sin(2 * np.pi * hz / dsp.RATE * np.arange(len(shape)))
        parts.append((0.0, amplitude * (-1) ** index, shape * tone))
    return unit_peak(mix(*parts))


def knock(rng: Rng, low: float, high: float, decay: float, count: int = 18) -> Signal:
    """An irregular object, whose many modes give no clear pitch. The high ones die first."""
    places = (np.arange(count) + rng.random(count)) / count
    return ring(
        (hz, dsp.vary(rng, decay, 0.4) * (low / hz) ** 0.45, rng.uniform(0.35, 1))
        for hz in low * (high / low) ** places
    )


def clack(rng: Rng, hz: float, decay: float) -> Signal:
    """Two metal parts meeting. `hz` is their lowest mode."""
    contact = burst(rng, 1.3 * hz, 11_000, 0.0016)
    return unit_peak(mix((0, 0.7, contact), (0, 1, knock(rng, hz, min(7 * hz, 12_000), decay))))


def grains(rng: Rng, count: int, spread: float, low: float, high: float) -> Signal:
    """Grit, splinters or crumbs, which come ever fewer and softer. `spread` is their decay."""
    parts = []
    for start in np.minimum(rng.exponential(spread, count), 4 * spread):
        hz = low * (high / low) ** rng.random()
        grain = burst(rng, 0.8 * hz, 1.25 * hz, 0.0004 + 1.5 / hz)
        parts.append((start, rng.uniform(0.4, 1) ** 2 * np.exp(-0.5 * start / spread), grain))
    return unit_peak(mix(*parts))


def slide(rng: Rng, seconds: float, start_hz: float, end_hz: float) -> Signal:
    """One part scraping along another, which sticks and slips as its resonance moves."""
    count = dsp.samples(seconds)
    progress = np.arange(count) / count
    scrape = np.zeros(count)
    for place in np.linspace(0, 1, 5):
        hz, hiss = start_hz + place * (end_hz - start_hz), rng.standard_normal(count)
        tone = dsp.resonate(hiss, hz, 7) + 0.6 * dsp.resonate(hiss, 2.3 * hz, 6)
        scrape += tone * np.exp(-(((progress - place) / 0.22) ** 2))
    chatter = np.exp(0.4 * noise(rng, count, 40, 220))
    return unit_peak(scrape * chatter * np.sin(np.pi * progress) ** 0.7)


def air(rng: Rng, decay: float, brightest: float) -> Signal:
    """The response of scattered surroundings, of unit energy. It darkens as it fades."""
    response = mix(
        (0.012, 0.8, burst(rng, 110, brightest / 5, decay, 0.02)),
        (0.009, 1.0, burst(rng, brightest / 6, brightest / 2, 0.7 * decay, 0.012)),
        (0.006, 0.7, burst(rng, brightest / 2, brightest, 0.4 * decay, 0.006)),
    )
    return response / float(np.linalg.norm(response))


def outdoors(rng: Rng, dry: Signal, wet: float, decay: float = 0.05) -> Signal:
    tail = dsp.convolve(dsp.pad(dry, DECAYS * decay + 0.04), air(rng, decay, 6000))
    return mix((0, 1, dry), (0, wet, tail))


def echo(rng: Rng, dry: Signal, brightest: float, smear: float) -> Signal:
    """A slap-back from a rough wall or a bank."""
    scattered = dsp.convolve(dsp.pad(dry, DECAYS * smear + 0.01), burst(rng, 160, brightest, smear))
    return unit_peak(dsp.lowpass(scattered, brightest))
