"""Says what a run is asked to do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    players: int
    # Server frames, snapshots and commands a second, all alike.
    tick_hz: int
    # How long each of the two modes is measured.
    seconds: int
    map: str
    # The engine's sv_minRate, in bytes a second.
    min_rate: int
