"""The two clips, as a stance for each frame. Both start from the bind pose."""

import math

import numpy as np

from kit import Point
from soldier.skeleton import Stance

FPS = 30
BREATH_FRAMES, DEATH_FRAMES = 90, 33

# Each field of the stance, by frame. The shot lands by 3, the knees give by 9, the seat meets the
# ground at 16 and the back at 21, and then the head and the limbs flop after it.
# fmt: off
DEATH: dict[str, dict[int, Point]] = {
    "hips": {3: (0, 0.89, 0.04), 9: (0.02, 0.68, 0.13), 13: (0.03, 0.42, 0.24),
             16: (0.03, 0.135, 0.33), 19: (0.03, 0.17, 0.38), 22: (0.03, 0.15, 0.41),
             26: (0.03, 0.145, 0.42)},
    "hips_turn": {3: (-4, 4, 0), 9: (-6, 2, 3), 16: (0, 36, 2), 21: (5, 84, 0), 26: (6, 86, 0)},
    "spine_turn": {3: (-5, 13, -2), 9: (-6, 2, -6), 13: (-2, 8, -5), 16: (0, 30, -2),
                   21: (4, 88, 0), 24: (4, 82, 0), 28: (4, 87, 0)},
    "chest_turn": {3: (-8, 18, -3), 9: (-4, -4, -7), 16: (10, 16, -3), 21: (22, 84, 0),
                   24: (-20, 78, -44), 28: (-20, 88, -44)},
    "head_turn": {2: (0, -12, 0), 6: (-10, 26, 4), 12: (-6, -10, -10), 18: (0, 8, -6),
                  23: (4, 92, 0), 26: (10, 76, 0), 31: (12, 92, 0)},
    "left_fist": {4: (-0.1, 1.46, -0.34), 10: (-0.33, 1.16, -0.26), 16: (-0.44, 0.82, 0.16),
                  21: (-0.56, 0.46, 0.66), 26: (-0.68, 0.055, 0.74), 29: (-0.69, 0.09, 0.73),
                  32: (-0.69, 0.052, 0.72)},
    "right_fist": {4: (0.2, 1.46, -0.2), 10: (0.38, 1.16, -0.16), 16: (0.5, 0.82, 0.32),
                   20: (0.62, 0.5, 0.8), 24: (0.7, 0.055, 1.04), 27: (0.71, 0.1, 1.06),
                   30: (0.71, 0.052, 1.07)},
    "left_elbow": {16: (-1, -1.4, 0.3), 26: (-0.4, -0.15, 1)},
    "right_elbow": {16: (1, -1.6, -0.2), 24: (0.5, -0.25, -1)},
    "flank": {10: (0.9, -0.1, 0.4), 16: (0.7, -0.4, 0.6), 24: (0, -1, 0)},
    "left_ankle": {11: (-0.14, 0.08, -0.09), 16: (-0.17, 0.09, -0.3), 21: (-0.2, 0.27, -0.38),
                   27: (-0.23, 0.09, -0.39), 30: (-0.24, 0.09, -0.4)},
    "right_ankle": {6: (0.14, 0.08, 0.09), 11: (0.16, 0.12, -0.04), 16: (0.17, 0.08, -0.16),
                    21: (0.16, 0.16, -0.22), 26: (0.13, 0.08, -0.24), 32: (0.1, 0.085, -0.3)},
    "left_foot_turn": {11: (0, 0, 0), 16: (8, 30, 0), 22: (14, 64, 0), 31: (60, 44, 50)},
    "right_foot_turn": {6: (0, 0, 0), 11: (-6, -14, 0), 16: (-10, 0, 0), 22: (-14, 30, 0),
                        32: (-45, 20, -60)},
    "left_knee": {9: (-0.1, 0.2, -1), 16: (-0.2, 1, -0.6), 24: (-0.2, 1, 0), 31: (-0.8, 1, 0)},
    "right_knee": {9: (0.1, 0.2, -1), 16: (0.3, 1, -0.6), 24: (0.4, 1, 0), 33: (1, 0.55, 0)},
}
# fmt: on


def idle() -> list[Stance]:
    """One breath. It is added to poses that hitboxes follow, so nothing moves 6 mm."""
    frames = []
    for frame in range(BREATH_FRAMES + 1):
        full = math.sin(math.pi * frame / BREATH_FRAMES) ** 2
        sway = math.sin(math.tau * frame / BREATH_FRAMES)
        rest, rise = Stance(), np.array((0, 0.002 * full + 0.001 * sway, 0.001 * full))
        frames.append(
            Stance(
                hips=(0, 0.9 + 0.0006 * full, 0),
                spine_turn=(0, 0.2 * full, 0),
                chest_turn=(0, 0.6 * full, 0),
                head_turn=(0, 0.25 * sway, 0),
                left_fist=tuple(rest.left_fist + rise),
                right_fist=tuple(rest.right_fist + rise),
            )
        )
    return frames


def death() -> list[Stance]:
    tracks = [{0: rest, **DEATH[field]} for field, rest in Stance()._asdict().items()]
    return [Stance(*(curve(keys, frame) for keys in tracks)) for frame in range(DEATH_FRAMES + 1)]


def curve(keys: dict[int, Point], frame: int) -> Point:
    """A smooth curve that never overshoots a key, so nothing sinks into the ground."""
    times, values = np.array(list(keys)), np.array(list(keys.values()), dtype=float)
    if frame >= times[-1]:
        return tuple(values[-1])
    rates = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = rates[:-1], rates[1:]
    slopes = np.zeros_like(values)
    np.divide(2 * before * after, before + after, out=slopes[1:-1], where=before * after > 0)
    key = int(np.searchsorted(times, frame, side="right")) - 1
    span = times[key + 1] - times[key]
    t = (frame - times[key]) / span
    eased = values[key] + (values[key + 1] - values[key]) * t * t * (3 - 2 * t)
    return tuple(eased + span * t * (1 - t) * (slopes[key] * (1 - t) - slopes[key + 1] * t))
