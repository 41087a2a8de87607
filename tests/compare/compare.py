"""Runs Holdover's server and OpenArena's under load, by turns, and prints the medians."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hall import write_hall
from holdover import Load, measure

Figures = dict[str, float]
COLUMNS = {
    "cpu_us_per_player_tick": "µs/player/tick",
    "cpu_percent": "% of a core",
    "mean_snapshot_bytes": "bytes/snapshot",
    "rss_mb": "MB",
    "on_time_percent": "% within 2 ms",
    "launch_ms": "launch ms",
    "client_cpu_percent": "load's % CPU",
}
# Some 23,000 triangles, and ten times as many.
HALL_CELLS_M = {"hall": 0.68, "hall-10x": 0.21}
LAUNCHERS = Path(__file__).resolve().parents[2] / "assets/launchers.toml"


def peer(map_name: str, seconds: int) -> Figures:
    command = [sys.executable, "-B", "-m", "openarena", "64", "125", str(seconds)]
    run = subprocess.run(
        [*command, "--map", map_name],
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        check=False,
    )
    if not run.stdout:
        raise SystemExit("OpenArena could not be measured")
    figures: Figures = json.loads(run.stdout)
    # Without its busy-waiting, which is no work.
    return figures | {
        name: figures[f"{name}_nospin"] for name in ("cpu_us_per_player_tick", "cpu_percent")
    }


def cases(binaries: Path, maps: Path) -> dict[str, Callable[[int], Figures]]:
    def ours(load: Load) -> Callable[[int], Figures]:
        return partial(measure, binaries, load)

    def hall(name: str, seconds: int) -> Figures:
        path = maps / f"{name}.gltf"
        write_hall(path, HALL_CELLS_M[name])
        return measure(binaries, Load(64, map=str(path)), seconds)

    return {
        "peer-open": partial(peer, "oa_shouse"),
        "64": ours(Load(64)),
        "peer-enclosed": partial(peer, "oa_dm1"),
        "64-enclosed": ours(Load(64, map="gen:7")),
        "64-unhidden": ours(Load(64, hides=False)),
        "64-floor": ours(Load(64, watches=True)),
        "64-spread": ours(Load(64, link=("--rtt", "20", "--rtt-up-to", "150"))),
        "64-100ms": ours(Load(64, link=("--rtt", "100"))),
        "64-rockets": ours(Load(64, link=("--rtt", "100"), weapons=LAUNCHERS)),
        "128": ours(Load(128, tick_hz=128)),
        "12": ours(Load(12)),
        "12-unhidden": ours(Load(12, hides=False)),
        "12-floor": ours(Load(12, watches=True)),
        "120": ours(Load(120)),
        **{name: partial(hall, name) for name in HALL_CELLS_M},
    }


def row(name: str, runs: list[Figures]) -> str:
    """Only the runs in which the load kept up are counted."""
    valid = [run for run in runs if run["valid"]]
    cells = [f"{name:14}{len(valid)} of {len(runs)}"]
    for key, title in COLUMNS.items():
        values = [run[key] for run in valid if key in run]
        cell = f"{statistics.median(values):.1f}" if values else "-"
        cells.append(cell.rjust(len(title)))
    return "  ".join(cells)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__)
    parser.add_argument("--binaries", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--runs", type=int, choices=range(1, 10), default=3, metavar="1-9")
    parser.add_argument("--seconds", type=int, choices=range(5, 121), default=10, metavar="5-120")
    with tempfile.TemporaryDirectory() as maps:
        known = ", ".join(cases(Path(), Path()))
        parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{known}; by default all")
        options = parser.parse_args()
        every = cases(options.binaries, Path(maps))
        if unknown := set(options.cases) - set(every):
            parser.error(f"no case is called {min(unknown)!r}: the cases are {known}")
        results: dict[str, list[Figures]] = {name: [] for name in options.cases or every}
        for _ in range(options.runs):
            for name, runs in results.items():
                runs.append(every[name](options.seconds))
                print(row(name, runs[-1:]), file=sys.stderr)
    print("  ".join([f"{'case':14} valid", *COLUMNS.values()]))
    print("\n".join(row(name, runs) for name, runs in results.items()))
    return 0 if all(any(run["valid"] for run in runs) for runs in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
