"""Starts the engine, which never outlives this process, and gives its console and its vitals."""

import ctypes
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from openarena import RunError, protocol
from openarena.workload import Workload

# Where Debian installs them.
ENGINE = Path("/usr/lib/ioquake3/ioq3ded")
GAME = Path("/usr/lib/openarena-server")
BASE_GAME = "baseoa"

ADDRESS = ("127.0.0.1", 27960)
CONFIG_NAME = "bench.cfg"
# The engine has sv_master1 to sv_master5.
MASTER_SERVERS = 5
# How the console spells an empty value.
EMPTY = '""'
# How much of the console's output an error quotes.
LOG_TAIL_CHARACTERS = 800
# From linux/prctl.h.
PR_SET_PDEATHSIG = 1
# Where utime and stime are in /proc/PID/stat, among the fields after the command's name.
STAT_USER, STAT_KERNEL = 11, 12


class Server:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.pid = process.pid
        self._process, self._log = process, log
        self._proc = Path(f"/proc/{process.pid}")

    def tell(self, line: str) -> None:
        """Types at the console. The answer comes later, in `log`."""
        assert self._process.stdin is not None
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()

    def log(self) -> str:
        """All that the console has printed."""
        return self._log.read_text(errors="replace")

    def error(self, what: str) -> RunError:
        """An error that quotes the console's last lines."""
        return RunError(f"{what}:\n{self.log()[-LOG_TAIL_CHARACTERS:]}")

    def require_running(self) -> None:
        if self._process.poll() is not None:
            raise self.error("the server exited")

    def timer_slack_ns(self) -> int:
        """How late the kernel may wake the server from a sleep."""
        return int((self._proc / "timerslack_ns").read_text())

    def set_timer_slack_ns(self, slack_ns: int) -> None:
        (self._proc / "timerslack_ns").write_text(str(slack_ns))

    def user_and_kernel_ticks(self) -> tuple[int, int]:
        """CPU time in clock ticks, which is too coarse for anything but the ratio of the two."""
        fields = (self._proc / "stat").read_text().rpartition(")")[2].split()
        return int(fields[STAT_USER]), int(fields[STAT_KERNEL])

    def runs_native_game(self) -> bool:
        """Whether the game's rules run as machine code, and not in the engine's virtual machine."""
        return b"qagamex86_64.so" in (self._proc / "maps").read_bytes()


def require_installed() -> None:
    if not (ENGINE.is_file() and GAME.is_dir()):
        raise RunError("the server is not installed: apt-get install openarena-server")


@contextmanager
def start(workload: Workload, log: Path | None, lifetime_s: int) -> Iterator[Server]:
    """Runs the server in a temporary home until the block ends, or for `lifetime_s` at most."""

    def limit_life() -> None:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.alarm(lifetime_s)

    with tempfile.TemporaryDirectory(prefix="openarena-") as folder:
        home = Path(folder)
        (home / BASE_GAME).mkdir()
        (home / BASE_GAME / CONFIG_NAME).write_text(_config(workload))
        log = log or home / "console.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                _command_line(home),
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=home,
                env={"HOME": folder},
                preexec_fn=limit_life,
            )
        try:
            yield Server(process, log)
        finally:
            process.kill()
            process.wait()


def _command_line(home: Path) -> list[str]:
    """The settings that the engine needs before it reads any file."""
    cvars = {
        "com_basegame": BASE_GAME,
        "fs_basepath": GAME,
        "fs_homepath": home,
        "dedicated": 1,  # On a LAN, unlisted.
        "net_enabled": 1,  # IPv4 only.
        "net_ip": ADDRESS[0],
        "net_port": ADDRESS[1],
        "com_protocol": protocol.VERSION,
        "com_legacyprotocol": 0,
        "bot_enable": 0,
        "ttycon": 0,
        **{f"sv_master{index + 1}": EMPTY for index in range(MASTER_SERVERS)},
    }
    settings = [word for name, value in cvars.items() for word in ("+set", name, str(value))]
    return [str(ENGINE), *settings, "+exec", CONFIG_NAME]


def _config(workload: Workload) -> str:
    """An endless deathmatch, started by `devmap` because that permits `give ammo`."""
    cvars = {
        "sv_minRate": workload.min_rate,
        "sv_fps": workload.tick_hz,
        "sv_maxclients": max(workload.players, 1),
        "sv_pure": 0,
        "sv_lanForceRate": 1,
        "sv_maxRate": 0,
        "g_gametype": 0,
        "fraglimit": 0,
        "timelimit": 0,
        "g_doWarmup": 0,
        "g_log": EMPTY,
    }
    settings = "".join(f"set {name} {value}\n" for name, value in cvars.items())
    return f"{settings}devmap {workload.map}\n"
