"""Plays as one client, which answers every snapshot with one command and does no I/O itself."""

from dataclasses import dataclass

from openarena import RunError, protocol
from openarena.bits import Reader, Writer
from openarena.controls import Controls
from openarena.huffman import FixedCode

# The most that the engine lets a client ask for.
RATE_BYTES_PER_S = 90_000
# The server tells clients apart by address and qport.
FIRST_QPORT = 1000
# Only one snapshot in this many is read as far as the player's state, to keep the client cheap.
SAMPLE_EVERY = 7


@dataclass(slots=True)
class Traffic:
    """What all the players have received and sent."""

    down_bytes: int = 0
    fragmented_messages: int = 0
    lost_messages: int = 0
    usercmds: int = 0
    snapshots: int = 0
    # Snapshots that the server held back for a client's rate.
    throttled: int = 0
    # Snapshots sent as a change from an older one, and the sum of how much older, in snapshots.
    deltas: int = 0
    delta_age: int = 0
    # Snapshots sampled, and those of them that show the player doing each thing.
    sampled: int = 0
    moving: int = 0
    turning: int = 0
    firing: int = 0


class Player:
    """`slot` must be the one that the server will give, so players join in order."""

    def __init__(self, slot: int, tick_hz: int, code: FixedCode) -> None:
        self.in_game = False
        self.has_moved = False
        self._slot, self._tick_hz, self._code = slot, tick_hz, code
        self._qport = FIRST_QPORT + slot
        self._controls = Controls(slot)
        self._challenge = self._server_id = self._time_ms = 0
        # None until the gamestate has come.
        self._checksum_feed: int | None = None
        # The sequence numbers of the last message each way.
        self._sent = self._received = 0
        self._fragments = b""
        # The number and the hash of the server's last reliable command.
        self._command_number = self._command_hash = 0
        # Our own reliable commands, which all ask for ammunition.
        self._refills = self._refills_acknowledged = 0

    def answer(self, packet: bytes, traffic: Traffic) -> bytes | None:
        """Takes a packet from the server, and gives the reply unless more fragments are due."""
        if packet[:4] == protocol.OUT_OF_BAND:
            return self._shake_hands(packet[4:], traffic)
        traffic.down_bytes += len(packet)
        sequence = int.from_bytes(packet[:4], "little")
        message = packet[protocol.SERVER_HEADER_BYTES :]
        if sequence & protocol.FRAGMENT_BIT:
            sequence ^= protocol.FRAGMENT_BIT
            offset, size = protocol.FRAGMENT_HEADER.unpack_from(message)
            self._fragments = self._fragments[:offset] + message[protocol.FRAGMENT_HEADER.size :]
            if size == protocol.FULL_FRAGMENT_BYTES:
                return None
            message = self._fragments
            traffic.fragmented_messages += 1
        traffic.lost_messages += sequence - self._received - 1
        self._received = sequence

        before_ms = self._time_ms
        self._read(message, traffic)
        return self._reply(self._time_ms - before_ms, traffic)

    def _shake_hands(self, text: bytes, traffic: Traffic) -> bytes:
        if text.startswith(b"connectResponse"):
            return self._reply(0, traffic)
        if not text.startswith(b"challengeResponse"):
            raise RunError(f"the server said {text!r}")
        self._challenge = int(text.split()[1])
        return protocol.connect_request(
            {
                "name": f"p{self._slot}",
                "rate": RATE_BYTES_PER_S,
                "snaps": self._tick_hz,
                "model": "sarge",
                "handicap": 100,
                "protocol": protocol.VERSION,
                "qport": self._qport,
                "challenge": self._challenge,
                "cl_guid": f"{self._slot + 1:032X}",
            }
        )

    def _read(self, message: bytes, traffic: Traffic) -> None:
        reader = Reader(self._code, message)
        self._refills_acknowledged = reader.long()
        while (opcode := reader.byte()) == protocol.SVC_COMMAND:
            number, text = reader.long(), reader.string()
            if text.startswith(b"disconnect"):
                raise RunError(f"player {self._slot} was dropped: {text!r}")
            if number > self._command_number:
                self._command_number, self._command_hash = number, protocol.command_hash(text)
        if opcode == protocol.SVC_SNAPSHOT:
            self._read_snapshot(reader, traffic)
        elif opcode == protocol.SVC_GAMESTATE:
            self._server_id = protocol.read_server_id(reader)
            self._checksum_feed = protocol.find_checksum_feed(self._code, message, self._slot)

    def _read_snapshot(self, reader: Reader, traffic: Traffic) -> None:
        self._time_ms, delta_age, flags = reader.long(), reader.byte(), reader.byte()
        self.in_game = not flags & protocol.SNAPFLAG_NOT_ACTIVE
        traffic.snapshots += 1
        traffic.deltas += delta_age > 0
        traffic.delta_age += delta_age
        traffic.throttled += flags & protocol.SNAPFLAG_RATE_DELAYED != 0
        if self._received % SAMPLE_EVERY:
            return
        reader.skip(reader.byte())  # The mask of visible areas.
        changed = protocol.read_changed_fields(reader)
        moving = "x" in changed or "y" in changed
        self.has_moved |= moving
        traffic.sampled += 1
        traffic.moving += moving
        traffic.turning += "yaw" in changed
        traffic.firing += "weapon_timer" in changed

    def _reply(self, step_ms: int, traffic: Traffic) -> bytes:
        writer, now_ms = Writer(self._code), self._time_ms
        writer.put(self._server_id, 4)
        writer.put(self._received, 4)
        writer.put(self._command_number, 4)

        none_pending = self._refills == self._refills_acknowledged
        if self.in_game and none_pending and self._controls.take_refill(now_ms):
            self._refills += 1
        if self._refills > self._refills_acknowledged:
            writer.put(protocol.CLC_COMMAND, 1)
            writer.put(self._refills, 4)
            writer.string(b"give ammo")

        if self._checksum_feed is not None:
            key = self._checksum_feed ^ self._received ^ self._command_hash ^ now_ms
            writer.put(protocol.CLC_MOVE if self.in_game else protocol.CLC_MOVE_NO_DELTA, 1)
            protocol.write_usercmd(writer, now_ms, self._controls.usercmd(now_ms, step_ms), key)
            traffic.usercmds += 1

        writer.put(protocol.CLC_EOF, 1)
        self._sent += 1
        return protocol.client_header(self._sent, self._qport, self._challenge) + writer.finish()
