"""Time, filters and mixing. Times are in seconds and frequencies in hertz.

Filters and convolution are circular: a loop stays seamless, and anything else must end in silence.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

RATE = 44_100

Rng = np.random.Generator
Signal = NDArray[np.float64]
Spectrum = NDArray[np.complex128]
# When it starts, its gain, and the sound.
Layer = tuple[float, float, Signal]


def samples(seconds: float) -> int:
    return round(seconds * RATE)


def clock(seconds: float) -> Signal:
    return np.arange(samples(seconds), dtype=np.float64) / RATE


def vary(rng: Rng, value: float, share: float = 0.08) -> float:
    return value * rng.uniform(1 - share, 1 + share)


def phase(hz: Signal) -> Signal:
    """The angle, in radians, of an oscillator whose frequency changes."""
    return np.cumsum(hz * (2 * np.pi / RATE))


def _filter(signal: Signal, hz: float, response: Callable[[Spectrum], Spectrum]) -> Signal:
    """Applies an analogue response, centred on `hz`, through the bilinear transform."""
    s = 1j * np.tan(np.pi * np.fft.rfftfreq(len(signal))) / np.tan(np.pi * hz / RATE)
    return np.fft.irfft(np.fft.rfft(signal) * response(s), len(signal))


def lowpass(signal: Signal, hz: float, q: float = 0.707) -> Signal:
    return _filter(signal, hz, lambda s: 1 / (s * s + s / q + 1))


def highpass(signal: Signal, hz: float, q: float = 0.707) -> Signal:
    return _filter(signal, hz, lambda s: s * s / (s * s + s / q + 1))


def band(signal: Signal, low: float, high: float) -> Signal:
    return lowpass(highpass(signal, low), high)


def resonate(signal: Signal, hz: float, q: float) -> Signal:
    """Passes `hz` unchanged, and less of everything else."""
    return _filter(signal, hz, lambda s: s / q / (s * s + s / q + 1))


def convolve(signal: Signal, response: Signal) -> Signal:
    return np.fft.irfft(np.fft.rfft(signal) * np.fft.rfft(response, len(signal)), len(signal))


def pad(signal: Signal, seconds: float) -> Signal:
    return np.concatenate([signal, np.zeros(samples(seconds))])


def unit_peak(signal: Signal) -> Signal:
    return signal / float(np.abs(signal).max())


def unit_power(signal: Signal) -> Signal:
    return signal / float(signal.std())


def saturate(signal: Signal, drive: float) -> Signal:
    """Rounds the peaks off, as a microphone near a loud source does. The result peaks at 1."""
    return unit_peak(np.tanh(drive * unit_peak(signal)))


def fade_out(signal: Signal, seconds: float) -> Signal:
    left = np.arange(len(signal), dtype=np.float64)[::-1] / samples(seconds)
    gain: Signal = np.sin(np.pi / 2 * np.minimum(left, 1)) ** 2
    return signal * gain


def mix(*layers: Layer) -> Signal:
    total = np.zeros(max(samples(start) + len(sound) for start, _, sound in layers))
    for start, gain, sound in layers:
        total[samples(start) : samples(start) + len(sound)] += gain * sound
    return total


def mix_loop(seconds: float, layers: list[Layer]) -> Signal:
    """What runs over either end of the loop comes in at the other."""
    total = np.zeros(samples(seconds))
    for start, gain, sound in layers:
        total[(samples(start) + np.arange(len(sound))) % len(total)] += gain * sound
    return total
