"""Trims and levels a sound, and writes it as 16-bit mono."""

import wave
from pathlib import Path

import numpy as np

from . import dsp
from .dsp import Signal

PEAK = 10 ** (-1 / 20)
# Shares of the peak below which the start and the tail are cut.
ONSET, SILENCE = 10 ** (-46 / 20), 10 ** (-56 / 20)
# Long enough to start from zero, and too short to dull an attack.
FADE_IN_SAMPLES = 6
# Anything lower only uses up headroom.
RUMBLE_HZ = 28


def effect(sound: Signal, longest_s: float) -> Signal:
    """Starts at once, starts and ends on zero, and has no offset."""
    sound = dsp.unit_peak(dsp.highpass(dsp.pad(sound, 0.2), RUMBLE_HZ))
    start = np.flatnonzero(abs(sound) > ONSET)[0]
    end = np.flatnonzero(abs(sound) > SILENCE)[-1]
    sound = sound[start:end][: dsp.samples(longest_s)]
    sound = dsp.fade_out(sound, 0.25 * len(sound) / dsp.RATE)
    sound[:FADE_IN_SAMPLES] *= np.arange(FADE_IN_SAMPLES) / FADE_IN_SAMPLES
    window = np.hanning(len(sound))
    return sound - window * float(sound.sum() / window.sum())


def loop(sound: Signal) -> Signal:
    """Turns the loop to its quietest sample just before the start, so that it begins cleanly."""
    sound = dsp.highpass(sound, RUMBLE_HZ)
    lead = dsp.samples(0.03)
    return np.roll(sound, lead - int(np.abs(sound[-lead:]).argmin()))


def write(path: Path, sound: Signal) -> None:
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(dsp.RATE)
        file.writeframes(np.round(dsp.unit_peak(sound) * PEAK * 32767).astype("<i2").tobytes())
