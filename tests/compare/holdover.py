"""Measures holdover-server from outside, as a whole process, under `holdover-harness load`."""

import json
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from process import cpu_seconds, pin_apart, resident_mb

# The match's warm-up and countdown are over by then.
SETTLING_S = 5
# One match without an end, so that no results screen falls into the measurement.
CONFIG = """version = 1
mode = "deathmatch"
max_players = 128
query = false
[deathmatch]
frag_limit = 0
time_limit_minutes = 0
warm_up_seconds = 1
"""


@dataclass(frozen=True)
class Load:
    players: int
    tick_hz: int = 125
    map: str = "arena"
    link: tuple[str, ...] = ()
    weapons: Path | None = None
    hides: bool = True
    # Spectators, so the same packets with no game.
    watches: bool = False


@dataclass(frozen=True)
class Server:
    pid: int
    address: str
    metrics_address: str
    launch_ms: float

    def counters(self) -> dict[str, float]:
        """Its metrics, with the CPU time so far and the time now."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.metrics_address}/metrics", timeout=5) as page:
            lines = re.findall(r"^holdover_(\S+) (\S+)$", page.read().decode(), re.MULTILINE)
        counters = {name: float(value) for name, value in lines}
        return counters | {"cpu": cpu_seconds(self.pid), "wall": time.monotonic()}


@contextmanager
def serving(binaries: Path, load: Load) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "server.toml")
        config.write_text(f"hide_players = {json.dumps(load.hides and not load.watches)}\n{CONFIG}")
        command = [str(binaries / "holdover-server"), "--config", str(config), "--data-dir", folder]
        command += ["--bind", "127.0.0.1:0", "--metrics-bind", "127.0.0.1:0"]
        command += ["--map", load.map, "--tick-rate", str(load.tick_hz)]
        command += ["--weapons", str(load.weapons)] if load.weapons else []
        start = time.monotonic()
        with (
            Path(folder, "log").open("w") as log,
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            ) as process,
        ):
            try:
                assert process.stdout
                address = _after("listening on ", process.stdout)
                launch_ms = (time.monotonic() - start) * 1000
                metrics_address = _after("metrics on ", process.stdout)
                yield Server(process.pid, address, metrics_address, launch_ms)
            finally:
                process.terminate()


def measure(binaries: Path, load: Load, seconds: int) -> dict[str, float]:
    with serving(binaries, load) as server:
        command = [str(binaries / "holdover-harness"), "load", "--connect", server.address]
        command += ["--players", str(load.players), "--seconds", str(SETTLING_S + seconds + 1)]
        command += ["--spectate"] if load.watches else []
        with subprocess.Popen(
            [*command, "--json", *load.link],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as harness:
            assert harness.stderr
            _after("all joined", harness.stderr)
            pin_apart(server.pid, harness.pid)
            time.sleep(SETTLING_S)
            before, load_cpu = server.counters(), cpu_seconds(harness.pid)
            time.sleep(seconds)
            after, load_cpu = server.counters(), cpu_seconds(harness.pid) - load_cpu
            rss_mb = resident_mb(server.pid)
            seen = json.loads(harness.communicate()[0])
    grown = {name: value - before.get(name, 0) for name, value in after.items()}
    rate = seen["snapshots_per_client_s"]
    on_time = grown['tick_lateness_seconds_bucket{le="0.002"}']
    return {
        "cpu_us_per_player_tick": grown["cpu"] * 1e6 / grown["wall"] / load.tick_hz / load.players,
        "cpu_percent": grown["cpu"] * 100 / grown["wall"],
        "rss_mb": rss_mb,
        "mean_snapshot_bytes": grown["sent_bytes_total"] / (grown["wall"] * rate * load.players),
        "on_time_percent": 100 * on_time / grown["tick_lateness_seconds_count"],
        "launch_ms": server.launch_ms,
        "client_cpu_percent": load_cpu * 100 / grown["wall"],
        "valid": rate >= 0.97 * load.tick_hz
        and seen["commands_run_fraction"] >= 0.97
        and (load.watches or seen["moving_fraction"] > 0.85),
    }


def _after(prefix: str, lines: Iterator[str]) -> str:
    """The rest of the next line that starts with `prefix`."""
    skipped = ""
    for line in lines:
        if line.startswith(prefix):
            return line.removeprefix(prefix).strip()
        skipped += line
    raise SystemExit(f"a program ended before it printed {prefix!r}\n{skipped}")
