"""Carries packets between the server and every player, on one thread and a socket each."""

import select
import socket
import time

from openarena.player import Player, Traffic
from openarena.protocol import CHALLENGE_REQUEST
from openarena.server import ADDRESS, Server

# Each player has an address of its own, as in real play, from 127.0.0.10 up.
FIRST_HOST = 10
# More than the engine's longest packet, which is 1400 bytes.
RECEIVE_BYTES = 2048


class Crowd:
    """Players answer only during `play`, so all waiting must be done through it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._poller = select.epoll()
        self._by_descriptor: dict[int, tuple[socket.socket, Player]] = {}

    @property
    def players(self) -> list[Player]:
        return [player for _, player in self._by_descriptor.values()]

    def add(self, player: Player) -> None:
        """Begins the player's handshake."""
        link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        link.bind((f"127.0.0.{FIRST_HOST + len(self._by_descriptor)}", 0))
        link.connect(ADDRESS)
        link.setblocking(False)
        self._by_descriptor[link.fileno()] = (link, player)
        self._poller.register(link, select.EPOLLIN)
        link.send(CHALLENGE_REQUEST)

    def play(self, seconds: float, traffic: Traffic | None = None) -> None:
        """Answers the server for that long, and adds what passes to `traffic`."""
        traffic = traffic or Traffic()
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            for descriptor, _ in self._poller.poll(left):
                link, player = self._by_descriptor[descriptor]
                if reply := player.answer(link.recv(RECEIVE_BYTES), traffic):
                    link.send(reply)
        self._server.require_running()

    def close(self) -> None:
        self._poller.close()
        for link, _ in self._by_descriptor.values():
            link.close()
