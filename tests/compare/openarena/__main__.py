"""Measures Debian's OpenArena dedicated server under real UDP clients.

Needs root and Debian's openarena-server, util-linux and iproute2. Runs in a network
namespace of its own, prints one line of JSON, and exits 1 if the run's checks fail.

Fields that end in _nospin leave out the engine's busy-polling at the end of each
frame. The other rates are those of the stock server. Each mode runs for SECONDS.
"""

import argparse
import json
import os
import re
import signal
import sys
from pathlib import Path

from openarena import RunError, namespace, server
from openarena.huffman import FixedCode
from openarena.measure import longest_run_s, measure
from openarena.report import Report, report
from openarena.workload import Workload
from process import pin_apart

# The engine's MAX_CLIENTS.
MAX_PLAYERS = 64
MAX_SECONDS = 120
# Without a huge sv_minRate, LAN clients are capped at 99,999 bytes a second, and the engine
# busy-polls whenever any client's rate timer is 1 ms from expiring.
UNLIMITED_BYTES_PER_S = 100_000_000
# How long the driver may outlive the server, to say what went wrong.
GRACE_S = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m openarena",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("players", type=int, help=f"0 (idle) to {MAX_PLAYERS}")
    parser.add_argument("tick_hz", type=int, help="a divisor of 1000, such as 20 or 125")
    parser.add_argument("seconds", type=int, help=f"per mode, 1 to {MAX_SECONDS}")
    parser.add_argument("--map", default="oa_dm1", help="default: Debian's default, oa_dm1")
    parser.add_argument(
        "--min-rate", type=int, default=UNLIMITED_BYTES_PER_S, help="sv_minRate; stock is 0"
    )
    parser.add_argument("--log", type=Path, help="keep the server's console output here")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()

    if not 0 <= args.players <= MAX_PLAYERS:
        parser.error(f"players must be 0 to {MAX_PLAYERS}")
    if args.tick_hz <= 0 or 1000 % args.tick_hz:
        parser.error("tick_hz must divide 1000, since a frame lasts whole milliseconds")
    if not 1 <= args.seconds <= MAX_SECONDS:
        parser.error(f"seconds must be 1 to {MAX_SECONDS}")
    if not re.fullmatch(r"[\w-]+", args.map):
        parser.error("a map's name has only letters, digits, _ and -")
    return args


def run(workload: Workload, log: Path | None) -> Report:
    code = FixedCode.of_engine(server.ENGINE)
    lifetime_s = longest_run_s(workload)
    signal.alarm(lifetime_s + GRACE_S)
    with server.start(workload, log, lifetime_s) as running:
        pin_apart(running.pid, os.getpid())
        return report(workload, measure(workload, running, code))


def main() -> int:
    args = parse_arguments()
    workload = Workload(args.players, args.tick_hz, args.seconds, args.map, args.min_rate)
    try:
        server.require_installed()
        if not args.isolated:
            namespace.enter([sys.executable, "-m", "openarena", "--isolated", *sys.argv[1:]])
        namespace.bring_up_loopback()
        result = run(workload, args.log)
    except (RunError, OSError) as error:
        sys.exit(f"openarena: {error}")
    print(json.dumps(result))
    return 0 if result["valid"] else 1


if __name__ == "__main__":
    sys.exit(main())
