"""Fills the server with players, lets it warm up, and times it in two modes.

ioquake3 busy-polls through the last millisecond of every frame. To tell that from real work,
slices of one second alternate between "stock" and "nospin", in which the server's timer slack
is a millisecond, so that it sleeps through that time.
"""

import os
import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from openarena import RunError
from openarena.crowd import Crowd
from openarena.huffman import FixedCode
from openarena.player import Player, Traffic
from openarena.server import Server
from openarena.workload import Workload
from process import cpu_seconds, resident_mb

# For the map to load and all the players to join.
JOIN_LIMIT_S = 40
# The server grants ten challenges a second.
JOIN_INTERVAL_S = 0.11
POLL_INTERVAL_S = 0.02
# Long enough for the console to answer.
CONSOLE_S = 0.15
WARM_UP_S = 4
SLICE_S = 1
NOSPIN_SLACK_NS = 1_000_000
# What a slow machine may add before the run counts as hung.
SPARE_S = 15
# Asked at the end, so that a kept log shows the players and the settings in force.
CLOSING_QUESTIONS = ("status", "cvarlist g_delag", "cvarlist pmove", "cvarlist sv_fps")


@dataclass
class Mode:
    """Sums over the slices of one mode."""

    timer_slack_ns: int
    traffic: Traffic = field(default_factory=Traffic)
    wall_s: float = 0
    cpu_s: float = 0
    user_ticks: int = 0
    kernel_ticks: int = 0


@dataclass(frozen=True)
class Measurement:
    stock: Mode
    nospin: Mode
    # This process's, over both modes.
    client_cpu_s: float
    players_moved: int
    # The cause of each kill, such as MOD_MACHINEGUN.
    kills: list[str]
    resident_mb: float
    native_game: bool
    load_average: float


def longest_run_s(workload: Workload) -> int:
    return JOIN_LIMIT_S + WARM_UP_S + 2 * workload.seconds + SPARE_S


def measure(workload: Workload, server: Server, code: FixedCode) -> Measurement:
    with closing(Crowd(server)) as crowd:
        _fill(workload, server, crowd, code)
        crowd.play(WARM_UP_S)
        measurement = _time_both_modes(workload, server, crowd)
        for question in CLOSING_QUESTIONS:
            _ask(question, server, crowd)
    return measurement


def _ask(question: str, server: Server, crowd: Crowd) -> None:
    server.tell(question)
    crowd.play(CONSOLE_S)


def _fill(workload: Workload, server: Server, crowd: Crowd, code: FixedCode) -> None:
    deadline = time.monotonic() + JOIN_LIMIT_S

    def wait_for(what: str, done: Callable[[], bool]) -> None:
        while not done():
            if time.monotonic() > deadline:
                raise server.error(f"timed out waiting for {what}")
            crowd.play(POLL_INTERVAL_S)

    def join(slot: int) -> None:
        player = Player(slot, workload.tick_hz, code)
        crowd.add(player)
        crowd.play(JOIN_INTERVAL_S)
        wait_for(f"player {slot}", lambda: player.in_game)

    wait_for("the map", lambda: "items registered" in server.log())
    _ask("cvarlist sv_master", server, crowd)
    if re.search(r'sv_master\d "[^"]', server.log()):
        raise RunError("a master server is configured")
    for slot in range(workload.players):
        join(slot)


def _time_both_modes(workload: Workload, server: Server, crowd: Crowd) -> Measurement:
    stock, nospin = Mode(server.timer_slack_ns()), Mode(NOSPIN_SLACK_NS)
    log_start, client_cpu_before = len(server.log()), time.process_time()
    for player in crowd.players:
        player.has_moved = False
    for _ in range(workload.seconds // SLICE_S):
        _time_slice(stock, server, crowd)
        _time_slice(nospin, server, crowd)
    client_cpu_s = time.process_time() - client_cpu_before

    log = server.log()
    if crash := re.search(r"Server crashed: .*", log):
        raise RunError(crash[0])
    return Measurement(
        stock=stock,
        nospin=nospin,
        client_cpu_s=client_cpu_s,
        players_moved=sum(player.has_moved for player in crowd.players),
        kills=re.findall(r"^Kill: .* by (MOD_\w+)", log[log_start:], re.MULTILINE),
        resident_mb=resident_mb(server.pid),
        native_game=server.runs_native_game(),
        load_average=os.getloadavg()[0],
    )


def _time_slice(mode: Mode, server: Server, crowd: Crowd) -> None:
    server.set_timer_slack_ns(mode.timer_slack_ns)
    user_before, kernel_before = server.user_and_kernel_ticks()
    cpu_before, wall_before = cpu_seconds(server.pid), time.monotonic()
    crowd.play(SLICE_S, mode.traffic)
    mode.cpu_s += cpu_seconds(server.pid) - cpu_before
    mode.wall_s += time.monotonic() - wall_before
    user, kernel = server.user_and_kernel_ticks()
    mode.user_ticks += user - user_before
    mode.kernel_ticks += kernel - kernel_before
