"""Plays the score with a small western-swing band, and colours it like a portable radio."""

import numpy as np

from . import dsp, instruments, score
from .dsp import Layer, Rng, Signal, vary
from .instruments import ACOUSTIC, GUITAR, LAP_STEEL, UPRIGHT_BASS, String, pluck
from .layers import air, noise
from .score import BARS, Note, seconds

LENGTH_S = seconds(8 * BARS)
# How far a player strays from the beat, in seconds.
LOOSENESS = 0.004
# Strums in a bar: eighth, seconds held, gain, and whether it is an upstroke.
STRUMS = [(0, 0.4, 0.4, False), (2, 0.2, 1, False), (3, 0.12, 0.35, True)]
STRUMS += [(4, 0.4, 0.4, False), (6, 0.2, 1, False), (7, 0.1, 0.45, True)]


def loosely(rng: Rng, eighths: int) -> float:
    return seconds(eighths) + rng.normal(0, LOOSENESS)


def play(rng: Rng, string: String, notes: list[Note], gain: float = 1) -> Signal:
    layers = []
    for note in notes:
        held = seconds(note.start + note.length) - seconds(note.start)
        accent = 0.78 if note.start % 2 and note.length == 1 else 1
        sound = pluck(rng, string, note.pitch, held - 0.02, -1 if note.slides else 0)
        layers.append((loosely(rng, note.start), vary(rng, gain * accent), sound))
    return dsp.mix_loop(LENGTH_S, layers)


def guitar(rng: Rng) -> Signal:
    dry = play(rng, GUITAR, score.GUITAR_TUNE)
    dry += play(rng, GUITAR, score.read(score.GUITAR_ANSWERS), 0.6)
    dry = dsp.saturate(dry, 1.1)
    # A tape's slap-back.
    return dry + 0.2 * np.roll(dsp.lowpass(dry, 2500), dsp.samples(0.115))


def steel(rng: Rng) -> Signal:
    answers = score.read(score.STEEL_ANSWERS)
    below = [score.harmony(note) for note in score.STEEL_TUNE if note.length > 1]
    return (
        play(rng, LAP_STEEL, score.STEEL_TUNE)
        + play(rng, LAP_STEEL, below, 0.5)
        + play(rng, LAP_STEEL, answers, 0.42)
    )


def rhythm(rng: Rng) -> Signal:
    layers = []
    for bar in range(BARS):
        for eighth, held, gain, upwards in STRUMS:
            start = loosely(rng, 8 * bar + eighth) - 0.008
            strings = score.chord(bar)[:0:-1] if upwards else score.chord(bar)
            for order, pitch in enumerate(strings):
                sound = pluck(rng, ACOUSTIC, pitch, held)
                layers.append((start + 0.008 * order, vary(rng, gain, 0.15), sound))
    strings_alone = dsp.mix_loop(LENGTH_S, layers)
    return strings_alone + 0.6 * dsp.resonate(strings_alone, 205, 4)


def drums(rng: Rng) -> Signal:
    taps = {2: 1, 3: 0.25, 6: 1, 7: 0.35}
    fill = {2: 1, 3: 0.35, 4: 0.5, 5: 0.55, 6: 1, 7: 0.7}
    layers: list[Layer] = []
    for bar in range(BARS):
        for eighth in (0, 4):
            start = loosely(rng, 8 * bar + eighth)
            layers += [(start, 0.8, instruments.kick()), (start, 0.3, instruments.brush_sweep(rng))]
        for eighth, gain in (fill if bar % 8 == 7 else taps).items():
            start = loosely(rng, 8 * bar + eighth)
            layers.append((start, vary(rng, gain, 0.15), instruments.brush_tap(rng)))
    return dsp.mix_loop(LENGTH_S, layers)


def radio(rng: Rng, sound: Signal) -> Signal:
    """A little hiss, a strained amplifier, and a small cone in a box."""
    sound = dsp.saturate(dsp.highpass(sound, 110), 1.3) + 0.001 * noise(rng, len(sound), 400, 5000)
    sound = dsp.highpass(sound, 150, 0.9) + 0.5 * dsp.resonate(sound, 1800, 1.1)
    return dsp.lowpass(dsp.lowpass(sound, 4600, 0.9), 6000)


def tune(rng: Rng) -> Signal:
    leads = guitar(rng) + 0.62 * steel(rng)
    backing = 0.17 * rhythm(rng) + 0.2 * drums(rng)
    bass = 0.55 * play(rng, UPRIGHT_BASS, score.read(dict(enumerate(score.BASS))))
    room = dsp.convolve(leads + 0.5 * backing, air(rng, 0.3, 6000))
    return radio(rng, leads + backing + bass + 0.2 * room)
