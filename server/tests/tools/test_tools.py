"""The real server against clients that others wrote, and against stand-ins for its supervisors."""

import fcntl
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import a2s
from prometheus_client.openmetrics.parser import text_string_to_metric_families
from rcon.exceptions import WrongPassword
from rcon.source import Client

BIN = Path(os.environ["HOLDOVER_BIN"]).absolute()
PATIENCE_S = 30
SET_INTERFACE_FLAGS, INTERFACE_UP = 0x8914, 1


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class Case(unittest.TestCase):
    def spawn(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, text=True, **options))
        self.addCleanup(process.kill)
        return process

    def start(self, *flags, **environment):
        """Returns the process, and the address of each of its services."""
        folder = self.enterContext(tempfile.TemporaryDirectory())
        flags = ["--bind", "127.0.0.1:0", "--data-dir", folder, *flags]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = self.spawn(BIN / "holdover-server", *flags, env=environment, **pipes)
        said = {}
        while " " in (line := process.stdout.readline().strip()) and not line.startswith("only"):
            name, *_, value = line.split()
            said[name] = ("127.0.0.1", int(value.split(":")[-1])) if ":" in value else value
        return process, said

    def join(self, said, seconds):
        flags = f"load --connect 127.0.0.1:{said['listening'][1]} --players 1 --seconds {seconds}"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self.spawn(BIN / "holdover-harness", *flags.split(), **quiet)


class Queries(Case):
    def test_info_rules_and_a_list_of_players_that_takes_several_packets(self):
        flags = ["--name", "Zoë's", "--map", "arena", "--bots", "120", "--max-players", "128"]
        _, said = self.start(*flags)
        info = a2s.info(said["queries"])
        self.assertEqual(
            (info.server_name, info.map_name, info.game, info.port, info.password_protected),
            ("Zoë's", "Arena", "Deathmatch", said["listening"][1], False),
        )
        self.assertEqual((info.player_count, info.bot_count, info.max_players), (120, 120, 128))
        names = [player.name for player in a2s.players(said["queries"])]
        self.assertEqual((len(set(names)), names[0]), (120, "Alder"))
        self.assertEqual(a2s.rules(said["queries"])["tick_rate"], "128")

    def test_the_rules_are_those_of_the_entry_that_is_played(self):
        config = Path(self.enterContext(tempfile.TemporaryDirectory())) / "server.toml"
        config.write_text(
            "version = 1\nmap = 'arena'\nrotation = [{ map = 'arena', frag_limit = 7 }]"
        )
        _, said = self.start("--config", config)
        self.assertEqual(a2s.rules(said["queries"])["frag_limit"], "7")

    def test_a_password_hides_the_names_and_no_answer_without_a_challenge_is_longer(self):
        _, said = self.start("--bots", "3", "--password", "sesame")
        self.assertTrue(a2s.info(said["queries"]).password_protected)
        self.assertEqual(a2s.players(said["queries"]), [])
        asker = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        asker.bind(("127.0.0.1", 0))
        asker.settimeout(PATIENCE_S)
        for question in (b"TSource Engine Query\0", b"U\xff\xff\xff\xff", b"V1234"):
            for unanswered in (b"", b"\xff\xff\xff\xffU", b"\xff" * 1400):
                asker.sendto(unanswered, said["queries"])
            asker.sendto(b"\xff\xff\xff\xff" + question, said["queries"])
            answer = asker.recv(2000)
            self.assertEqual((len(answer), answer[4:5]), (9, b"A"))

    def test_on_every_address_the_answer_comes_from_the_one_that_was_asked(self):
        if "HOLDOVER_ISOLATED" not in os.environ:
            # Every address may be bound only in a network of the test's own.
            isolate = ["unshare", "--map-root-user", "--net"]
            if not shutil.which("unshare") or subprocess.call([*isolate, "true"]):
                self.skipTest("no network namespace can be made here")
            again = [*isolate, sys.executable, "-B", "-m", "unittest", "--quiet", self.id()]
            environment = os.environ | {"HOLDOVER_ISOLATED": "", "HOLDOVER_BIN": str(BIN)}
            subprocess.run(again, cwd=Path(__file__).parent, env=environment, check=True)
            return
        with socket.socket() as handle:
            fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
        for wildcard in ("0.0.0.0", "[::]"):
            port = 27200 + len(wildcard)
            self.start("--query-bind", f"{wildcard}:{port}")
            with socket.socket(type=socket.SOCK_DGRAM) as asker:
                asker.bind(("127.0.0.1", 0))
                asker.settimeout(PATIENCE_S)
                asker.sendto(b"\xff\xff\xff\xffV1234", ("127.0.0.2", port))
                self.assertEqual(asker.recvfrom(99)[1], ("127.0.0.2", port))


class Rcon(Case):
    def test_commands_a_long_answer_and_quit(self):
        process, said = self.start("--max-players", "128", HOLDOVER_RCON_PASSWORD="sesame")
        with Client(*said["rcon"], passwd="sesame", timeout=PATIENCE_S) as client:
            self.assertIn("kick PLAYER", client.run("help"))
            self.assertEqual(client.run("bots", "128"), "128 bots, as room allows.")
            first = client.run("status").splitlines()
            self.assertEqual(first.pop(), "Page 1 of 2. For more: status 2")
            self.assertEqual(len(first + client.run("status", "2").splitlines()), 130)
        process.stdin.write("quit\n")
        process.stdin.flush()
        self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_packets_are_small_hold_whole_characters_and_end_as_source_ends_them(self):
        _, said = self.start(HOLDOVER_RCON_PASSWORD="sesame")
        line = self.enterContext(socket.create_connection(said["rcon"], PATIENCE_S))
        stream = self.enterContext(line.makefile("rb"))

        def send(number, kind, body):
            line.sendall(struct.pack("<iii", len(body) + 10, number, kind) + body + b"\0\0")

        def receive():
            size, number, _ = struct.unpack("<iii", stream.read(12))
            self.assertLessEqual(size + 4, 4096)
            return number, stream.read(size - 8)[:-2]

        send(1, 3, b"sesame")
        receive()
        for host in range(30):
            send(2, 2, f"ban 10.0.0.{host} {'山' * 100}".encode())
            receive()
        send(3, 2, b"bans all")
        send(4, 0, b"")
        parts = list(iter(receive, (4, b"")))
        self.assertEqual("".join(body.decode() for _, body in parts).count("山"), 3000)
        self.assertEqual(receive(), (4, b"\0\x01\0\0"))

    def test_it_is_off_without_a_password_and_makes_a_guesser_wait(self):
        self.assertNotIn("rcon", self.start()[1])
        _, said = self.start(HOLDOVER_RCON_PASSWORD="sesame")

        def admits(password):
            with Client(*said["rcon"], timeout=PATIENCE_S) as client:
                try:
                    return client.login(password)
                except WrongPassword:
                    return False

        guesses = ["sesame", "sesam", "sesame!", "open", "sesame"]
        self.assertEqual([admits(guess) for guess in guesses], [True] + [False] * 4)
        wait_until(lambda: admits("sesame"))


class Supervisors(Case):
    def test_prometheus_reads_the_figures_of_a_match(self):
        _, said = self.start("--metrics-bind", "127.0.0.1:0", "--max-players", "1")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def figures():
            with direct.open(f"http://127.0.0.1:{said['metrics'][1]}/metrics") as answer:
                families = text_string_to_metric_families(answer.read().decode())
                samples = [sample for family in families for sample in family.samples]
            return {" ".join([s.name[9:], *s.labels.values()]): s.value for s in samples}

        self.join(said, 60)
        wait_until(lambda: figures()["players person"] == 1)
        self.join(said, 1).wait(PATIENCE_S)
        self.assertEqual(figures()["refused_connections_total full"], 1)
        counted = ["tick_seconds_count", "round_trip_seconds_count", "rewind_seconds_count"]
        counted += ["sent_bytes_total", "received_bytes_total", "sent_packets_total"]
        wait_until(lambda: all(map(figures().get, counted)))

    def test_systemd_is_told_of_readiness_and_then_of_health(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "notify")
        systemd = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        systemd.bind(str(path))
        systemd.settimeout(PATIENCE_S)
        self.start(NOTIFY_SOCKET=str(path))
        heard = [systemd.recv(99).strip() for _ in range(3)]
        self.assertEqual(heard, [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"])

    def start_in_fleet(self, state):
        """Returns the server, and the calls that its sidecar takes and refuses. That starts late."""
        # The routes of the SDK service, from Agones' sdk.proto, with the fields of their messages.
        routes = {f"POST /{name}": set() for name in ("ready", "health", "allocate", "shutdown")}
        routes["PUT /metadata/annotation"] = {"key", "value"}
        calls, refused = [], []

        class Sidecar(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                known = routes.get(f"{self.command} {self.path}") == set(body)
                taken = known and len(refused) >= 3
                (calls if taken else refused).append((self.path, body))
                self.send_response(200 if taken else 503)
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"{}")

            do_PUT = do_POST

            def do_GET(self):
                body = json.dumps({"status": {"state": state}}).encode()
                self.send_response(200 if self.path == "/gameserver" else 404)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        sidecar = self.enterContext(HTTPServer(("127.0.0.1", 0), Sidecar, bind_and_activate=False))
        sidecar.socket.bind(("127.0.0.1", 0))
        port = str(sidecar.socket.getsockname()[1])
        process, said = self.start("--agones", AGONES_SDK_HTTP_PORT=port)
        sidecar.server_activate()
        threading.Thread(target=sidecar.serve_forever, daemon=True).start()
        self.addCleanup(sidecar.shutdown)
        return process, said, calls, refused

    def test_a_server_that_agones_hands_out_and_nobody_joins_stops(self):
        process, _, calls, _ = self.start_in_fleet("Allocated")
        self.assertEqual(process.wait(3 * PATIENCE_S), 0)
        self.assertIn(("/shutdown", {}), calls)

    def test_agones_hears_each_stage_though_its_sidecar_starts_late(self):
        process, said, calls, refused = self.start_in_fleet("Ready")
        wait_until(lambda: ("/ready", {}) in calls)
        self.join(said, 60)
        wait_until(lambda: ("/allocate", {}) in calls)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE_S), 0)
        stages = [call for call in calls if call[0] != "/health"]
        note = {"key": "fingerprint", "value": said["fingerprint"]}
        self.assertEqual(stages[-4:][0], ("/metadata/annotation", note))
        self.assertEqual([path for path, _ in stages[-3:]], ["/ready", "/allocate", "/shutdown"])
        self.assertTrue(len(refused) == 3 and ("/health", {}) in calls)
