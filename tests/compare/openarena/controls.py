"""Decides what a player does: run, strafe, turn, jump and fire, seeded by the player's slot."""

import random

from openarena.protocol import Usercmd

# As the engine encodes them.
FULL_SPEED = 127
BUTTON_ATTACK = 1
MACHINEGUN = 2
UNITS_PER_DEGREE = 182.04

# A plan is a rate of turn, a way to strafe and perhaps a jump. A pair is a random range.
PLAN_MS = (300, 1200)
TURN_DEGREES_PER_MS = (0.03, 0.18)
JUMP_CHANCE = 0.25
JUMP_HELD_MS = 100

# The view nods 5 degrees up and down.
NOD_PERIOD_MS = 4000
NOD_DEGREES_PER_MS = 0.005

# With the trigger held 90% of the time, the game dies of its 1024-entity limit near 50 players.
BURST_PERIOD_MS = 1000
BURST_MS = 400

# Each slot nods and fires this much ahead of the one before, so that no two are in step.
NOD_STAGGER_MS = 331
BURST_STAGGER_MS = 131

# A fresh spawn has only 100 bullets.
REFILL_MS = (12_000, 18_000)


class Controls:
    """All times are the server's."""

    def __init__(self, slot: int) -> None:
        self._slot = slot
        self._random = random.Random(slot)
        self._yaw_degrees = self._random.uniform(0, 360)
        self._turn_degrees_per_ms = 0.0
        self._strafe = 0
        self._jump_until_ms = self._next_plan_ms = self._next_refill_ms = 0

    def take_refill(self, now_ms: int) -> bool:
        """Whether to ask for ammunition now. A yes starts the wait for the next."""
        if now_ms < self._next_refill_ms:
            return False
        self._next_refill_ms = now_ms + self._random.randrange(*REFILL_MS)
        return True

    def usercmd(self, now_ms: int, step_ms: int) -> Usercmd:
        if now_ms >= self._next_plan_ms:
            self._plan(now_ms)
        self._yaw_degrees = (self._yaw_degrees + self._turn_degrees_per_ms * step_ms) % 360
        nod_ms = (now_ms + self._slot * NOD_STAGGER_MS) % NOD_PERIOD_MS
        pitch_degrees = (abs(nod_ms - NOD_PERIOD_MS / 2) - NOD_PERIOD_MS / 4) * NOD_DEGREES_PER_MS
        firing = (now_ms + self._slot * BURST_STAGGER_MS) % BURST_PERIOD_MS < BURST_MS
        return (
            (int(pitch_degrees * UNITS_PER_DEGREE), 2),
            (int(self._yaw_degrees * UNITS_PER_DEGREE), 2),
            (0, 2),  # Roll.
            (FULL_SPEED, 1),  # Forward.
            (self._strafe, 1),
            (FULL_SPEED if now_ms < self._jump_until_ms else 0, 1),
            (BUTTON_ATTACK if firing else 0, 2),
            (MACHINEGUN, 1),
        )

    def _plan(self, now_ms: int) -> None:
        rng = self._random
        self._next_plan_ms = now_ms + rng.randrange(*PLAN_MS)
        self._turn_degrees_per_ms = rng.choice((-1, 1)) * rng.uniform(*TURN_DEGREES_PER_MS)
        self._strafe = rng.choice((-FULL_SPEED, 0, FULL_SPEED))
        self._jump_until_ms = now_ms + (JUMP_HELD_MS if rng.random() < JUMP_CHANCE else 0)
