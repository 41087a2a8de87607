"""Measures and pins running processes through /proc, in the same way for every server."""

import os
from contextlib import suppress
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Time on a CPU so far, user and kernel, of the threads that are still alive.

    The scheduler counts it in nanoseconds, where /proc/PID/stat counts in hundredths of a second.
    """
    nanoseconds = 0
    for thread in _threads(pid):
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            nanoseconds += int((thread / "schedstat").read_text().split()[0])
    return nanoseconds / 1e9


def resident_mb(pid: int) -> float:
    """Resident memory now, in units of 1024 * 1024 bytes."""
    for line in Path(f"/proc/{pid}/status").read_bytes().splitlines():
        if line.startswith(b"VmRSS:"):
            return int(line.split()[1]) / 1024
    raise ProcessLookupError(f"process {pid} has exited")


def pin_apart(server_pid: int, load_pid: int) -> None:
    """Pins every thread of the server to the caller's last CPU, and of the load to its first.

    Left alone, the two wake each other so often that the scheduler pulls them onto one core.
    A caller that is itself the load has one CPU afterwards, so it can do this only once.
    """
    allowed = os.sched_getaffinity(0)
    for pid, cpu in ((server_pid, max(allowed)), (load_pid, min(allowed))):
        for thread in _threads(pid):
            with suppress(ProcessLookupError):  # It has just ended.
                os.sched_setaffinity(int(thread.name), {cpu})


def _threads(pid: int) -> list[Path]:
    return list(Path(f"/proc/{pid}/task").iterdir())
