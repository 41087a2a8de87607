"""Moves the run into a network namespace with only loopback, so that no packet can leave."""

import os
import shutil
import subprocess
from typing import NoReturn

from openarena import RunError

TOOLS_AND_PACKAGES = (("unshare", "util-linux"), ("setsid", "util-linux"), ("ip", "iproute2"))


def enter(command: list[str]) -> NoReturn:
    """Replaces this process with `command`, in a new namespace and a new process session."""
    if os.geteuid() != 0:
        raise RunError("root is needed, to make a network namespace")
    for tool, package in TOOLS_AND_PACKAGES:
        if shutil.which(tool) is None:
            raise RunError(f"{tool} is not on PATH: apt-get install {package}")
    os.execvp("unshare", ["unshare", "--net", "setsid", "--wait", *command])


def bring_up_loopback() -> None:
    """Refuses unless every link is down, as it is only in a new namespace."""
    if subprocess.check_output(["ip", "-o", "link", "show", "up"]):
        raise RunError("not a fresh network namespace")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
