"""Where the joints of a hand are, for each way of holding a weapon."""

from collections.abc import Sequence
from dataclasses import dataclass

from kit import Point


@dataclass(frozen=True)
class Hold:
    name: str
    # The joints of each digit, from its root to its tip.
    fingers: Sequence[Sequence[Point]]
    thumb: Sequence[Point]
    wrist: Point
    elbow: Point
    # The way that the back of the hand faces.
    back: Point

    def ahead(self, metres: float, down: float = 0) -> "Hold":
        def moved(point: Point) -> Point:
            return point[0], point[1] - down, point[2] - metres

        fingers = [[moved(joint) for joint in finger] for finger in self.fingers]
        thumb = [moved(joint) for joint in self.thumb]
        return Hold(self.name, fingers, thumb, moved(self.wrist), moved(self.elbow), self.back)


FIRING = Hold(
    "firing_hand",
    fingers=[
        [
            (0.031, -0.127, -0.040),
            (0.028, -0.121, -0.075),
            (0.010, -0.121, -0.090),
            (-0.008, -0.122, -0.088),
        ],
        [
            (0.032, -0.147, -0.036),
            (0.022, -0.157, -0.070),
            (-0.016, -0.158, -0.069),
            (-0.026, -0.156, -0.046),
        ],
        [
            (0.031, -0.166, -0.029),
            (0.021, -0.176, -0.061),
            (-0.016, -0.177, -0.060),
            (-0.026, -0.174, -0.038),
        ],
        [
            (0.029, -0.183, -0.021),
            (0.019, -0.193, -0.051),
            (-0.014, -0.194, -0.051),
            (-0.024, -0.191, -0.034),
        ],
    ],
    thumb=[
        (0.028, -0.146, 0.022),
        (0.002, -0.128, 0.002),
        (-0.025, -0.124, -0.016),
        (-0.028, -0.13, -0.044),
    ],
    wrist=(0.04, -0.164, 0.048),
    elbow=(0.2, -0.3, 0.36),
    back=(1, 0, -0.1),
)
# Round an upright grip.
SUPPORT = Hold(
    "support_hand",
    fingers=[
        [
            (-0.034, -0.124, -0.166),
            (-0.021, -0.12, -0.197),
            (0.016, -0.12, -0.195),
            (0.027, -0.122, -0.172),
        ],
        [
            (-0.036, -0.143, -0.171),
            (-0.021, -0.14, -0.202),
            (0.016, -0.14, -0.2),
            (0.027, -0.14, -0.176),
        ],
        [
            (-0.035, -0.162, -0.170),
            (-0.02, -0.16, -0.2),
            (0.016, -0.159, -0.198),
            (0.027, -0.158, -0.175),
        ],
        [
            (-0.032, -0.179, -0.163),
            (-0.019, -0.178, -0.19),
            (0.014, -0.177, -0.189),
            (0.024, -0.175, -0.171),
        ],
    ],
    thumb=[
        (-0.042, -0.152, -0.11),
        (-0.035, -0.127, -0.119),
        (-0.014, -0.121, -0.131),
        (0.014, -0.124, -0.138),
    ],
    wrist=(-0.054, -0.172, -0.092),
    elbow=(-0.25, -0.37, 0.2),
    back=(-1, 0, -0.25),
)
# Palm up under a forend, with the thumb along its left side.
CRADLE = Hold(
    "support_hand",
    fingers=[
        [
            (x, -0.126, z),
            (0.035, -0.11, z - 0.012),
            (0.036, top - 0.018, z - 0.019),
            (0.032, top, z - 0.023),
        ]
        for x, z, top in (
            (0.002, -0.284, -0.075),
            (0.01, -0.265, -0.07),
            (0.016, -0.246, -0.073),
            (0.019, -0.228, -0.081),
        )
    ],
    thumb=[
        (-0.036, -0.13, -0.218),
        (-0.04, -0.104, -0.24),
        (-0.037, -0.085, -0.264),
        (-0.034, -0.078, -0.292),
    ],
    wrist=(-0.05, -0.148, -0.198),
    elbow=(-0.27, -0.35, 0.07),
    back=(-0.1, -1, 0),
)
