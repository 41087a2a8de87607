"""The real server behind a real router, each in a network namespace that the test makes.

    outside 11.0.0.2 --- 11.0.0.1 router 192.168.7.1 --- 192.168.7.2 home

Nothing here can reach the machine's own networks. The router is nftables and miniupnpd.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from test_tools import BIN, PATIENCE_S, Case, wait_until

TOOLS = os.environ | {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
MINIUPNPD = shutil.which("miniupnpd", path=TOOLS["PATH"])
FIREWALL = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain forward {
        type filter hook forward priority 0; policy drop;
        iifname lan accept; ct state established accept; jump miniupnpd
    }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100;
        jump postrouting_miniupnpd; oifname wan masquerade
    }
}
"""
SETTINGS = """
ext_ifname=wan
listening_ip=lan
secure_mode=yes
min_lifetime=2
max_lifetime={lease}
enable_upnp={upnp}
enable_natpmp={pcp}
upnp_table_name=filter
upnp_nat_table_name=filter
uuid=00000000-0000-4000-8000-000000000001
allow 1024-65535 192.168.7.0/24 1024-65535
"""


class Router(Case):
    def setUp(self):
        missing = [own for own in ("unshare", "nsenter", "ip", "nft") if not self.has(own)]
        if missing or not MINIUPNPD:
            self.skipTest(f"{missing or 'miniupnpd'} is not installed")
        probe = "ip link add name x type veth peer name y && nft add table inet t"
        if subprocess.call(["unshare", "--map-root-user", "--net", "sh", "-c", probe], env=TOOLS):
            self.skipTest("no network namespace with a firewall can be made here")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.router = self.namespace("unshare", "--map-root-user")
        self.home = self.namespace(*self.router, "unshare")
        self.outside = self.namespace(*self.router, "unshare")

    def has(self, program):
        return shutil.which(program, path=TOOLS["PATH"])

    def namespace(self, *unshare):
        """Returns what a command starts with to run in a new one. It ends with the test."""
        script = "mount -t sysfs none /sys 2>/dev/null; ip link set lo up; echo $$; exec cat"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = self.spawn(*unshare, "--net", "--mount", "sh", "-c", script, env=TOOLS, **pipes)
        target = f"--target={int(holder.stdout.readline())}"
        return ["nsenter", "--preserve-credentials", "--user", "--net", "--mount", target]

    def shell(self, place, script, **options):
        command = [*place, "sh", "-ec", script]
        return subprocess.check_output(command, env=TOOLS, text=True, **options)

    def connect(self, upnp="no", pcp="no", lease=3600, public="11.0.0"):
        for name, place, net in (("lan", self.home, "192.168.7"), ("wan", self.outside, public)):
            pid = place[-1].removeprefix("--target=")
            self.shell(self.router, f"ip link add name {name} type veth peer name eth0 netns {pid}")
            for end, link, host in ((self.router, name, 1), (place, "eth0", 2)):
                self.shell(end, f"ip addr add {net}.{host}/24 brd + dev {link}")
                self.shell(end, f"ip link set {link} up")
        self.shell(self.home, "ip route add default via 192.168.7.1")
        self.shell(self.router, "echo 1 >/proc/sys/net/ipv4/ip_forward; nft -f -", input=FIREWALL)
        if "yes" in (upnp, pcp):
            settings = self.folder / "miniupnpd.conf"
            settings.write_text(SETTINGS.format(upnp=upnp, pcp=pcp, lease=lease))
            flags = ["-d", "-f", settings, "-P", self.folder / "pid"]
            self.spawn(*self.router, MINIUPNPD, *flags, stderr=subprocess.DEVNULL)
            port = ":5351" if pcp == "yes" else ":1900"
            wait_until(lambda: port in self.shell(self.router, "ss -lun"))

    def host(self, until, *flags):
        """Returns the process, and its first line that starts with `until`."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        program = [BIN / "holdover-server", "--data-dir", self.folder, *flags]
        process = self.spawn(*self.home, *program, **pipes)
        limit = threading.Timer(4 * PATIENCE_S, process.kill)
        limit.start()
        self.addCleanup(limit.cancel)
        return process, next(line.strip() for line in process.stdout if line.startswith(until))

    def can_join(self, address):
        flags = ["load", "--connect", address, "--players", "1", "--seconds", "1", "--json"]
        command = [*self.outside, BIN / "holdover-harness", *flags]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    def forwarded(self):
        return self.shell(self.router, "nft list chain inet filter prerouting_miniupnpd")

    def test_by_either_protocol_a_friend_outside_joins_until_the_ports_are_given_back(self):
        for protocol in ("upnp", "pcp"):
            with self.subTest(protocol):
                self.setUp()
                self.connect(**{protocol: "yes"})
                process, line = self.host(("friends anywhere", "no public"), "--open-port")
                self.assertEqual(line, "friends anywhere join 11.0.0.1:27115")
                self.assertTrue(self.can_join(process.stdout.readline()))
                self.assertIn("27116", self.forwarded())
                process.send_signal(signal.SIGTERM)
                self.assertEqual(process.wait(PATIENCE_S), 0)
                self.assertNotIn("2711", self.forwarded())

    def test_a_lease_is_renewed_so_that_it_comes_back_when_the_router_has_lost_it(self):
        self.connect(pcp="yes", lease=4)
        self.host("friends anywhere", "--open-port")
        for _ in range(2):
            self.shell(self.router, "nft flush chain inet filter prerouting_miniupnpd")
            wait_until(lambda: "27115" in self.forwarded())
        self.assertTrue(self.can_join("11.0.0.1"))

    def test_the_router_is_not_asked_by_default_and_the_server_is_found_indoors_only(self):
        self.connect(upnp="yes", pcp="yes")
        self.host("the invitation", "--name", "Friday", "--map", "arena", "--bots", "3")
        find = f"'{BIN}/holdover-harness' find --json"
        (found,) = json.loads(self.shell(self.router, find))["servers"]
        self.assertEqual(
            [found[key] for key in ("address", "name", "map", "players")],
            ["192.168.7.2:27115", "Friday", "Arena", 3],
        )
        self.assertEqual(json.loads(self.shell(self.outside, find))["servers"], [])
        self.assertNotIn("2711", self.forwarded())
        self.assertFalse(self.can_join("11.0.0.1"))

    def test_the_host_is_told_why_there_is_no_public_address(self):
        for router, why in (
            ({}, "answers neither"),
            ({"upnp": "yes", "public": "100.64.0"}, "shared"),
            ({"pcp": "yes", "public": "100.64.0"}, "shared"),
        ):
            with self.subTest(**router):
                self.setUp()
                self.connect(**router)
                process, line = self.host(("friends anywhere", "no public"), "--open-port")
                self.assertRegex(line, f"^no public address: .*{why}")
                process.terminate()
                process.wait(PATIENCE_S)
