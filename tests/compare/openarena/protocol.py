"""Knows as much of ioquake3's protocol as a client needs to join and play, and holds no state."""

import re
import struct

from openarena import RunError
from openarena.bits import Reader, Writer
from openarena.huffman import FixedCode, compress

VERSION = 71

# Begins a packet of the handshake, which belongs to no connection yet.
OUT_OF_BAND = b"\xff" * 4
CHALLENGE_REQUEST = OUT_OF_BAND + b"getchallenge 1 Quake3Arena"

# Any other packet from the server begins with a sequence number and a checksum.
SERVER_HEADER_BYTES = 8
# Set in the sequence number of a fragment, whose header goes on with its offset and size.
FRAGMENT_BIT = 1 << 31
FRAGMENT_HEADER = struct.Struct("<HH")
# The size of every fragment but the last.
FULL_FRAGMENT_BYTES = 1300
# A client's packet begins with a sequence number, its qport and a checksum.
CLIENT_HEADER = struct.Struct("<IHI")

# The engine's svc_ops_e and clc_ops_e. They are not enums, which are slower to look up.
SVC_GAMESTATE, SVC_COMMAND, SVC_SNAPSHOT, SVC_EOF = 2, 5, 7, 8
CLC_MOVE, CLC_MOVE_NO_DELTA, CLC_COMMAND, CLC_EOF = 2, 3, 4, 5
SNAPFLAG_RATE_DELAYED, SNAPFLAG_NOT_ACTIVE = 1, 2

# Enough of a gamestate to hold its last ten bytes, however they are coded.
GAMESTATE_TAIL_BYTES = 20

# The first fields of a player's state, with their sizes in bytes. A float's size varies.
FLOAT = 0
PLAYER_STATE = (
    ("time", 4),
    ("x", FLOAT),
    ("y", FLOAT),
    ("bob", 1),
    ("velocity_x", FLOAT),
    ("velocity_y", FLOAT),
    ("yaw", FLOAT),
    ("pitch", FLOAT),
    ("weapon_timer", 2),
)
# A float that is a small whole number travels as this many raw bits and one byte.
WHOLE_FLOAT_RAW_BITS = 5

# The fields of a command after its time, in order, each as a value and a size in bytes.
Usercmd = tuple[tuple[int, int], ...]


def connect_request(userinfo: dict[str, int | str]) -> bytes:
    pairs = "".join(f"\\{key}\\{value}" for key, value in userinfo.items())
    return OUT_OF_BAND + b"connect " + compress(f'"{pairs}"'.encode())


def client_header(sequence: int, qport: int, challenge: int) -> bytes:
    return CLIENT_HEADER.pack(sequence, qport, (challenge ^ sequence * challenge) & 0xFFFFFFFF)


def command_hash(text: bytes) -> int:
    """The engine's MSG_HashKey: a server command's part in the key that masks a usercmd."""
    total = sum(byte * (119 + index) for index, byte in enumerate(text[:32]))
    return total ^ total >> 10 ^ total >> 20


def read_server_id(gamestate: Reader) -> int:
    """Finds the ID in a gamestate's second configstring, the system info."""
    gamestate.long()  # The number of the last server command.
    for _ in range(2):
        gamestate.skip(3)  # The configstring's opcode and index.
        info = gamestate.string()
    found = re.search(rb"\\sv_serverid\\(-?\d+)", info)
    if found is None:
        raise RunError("the gamestate has no server ID")
    return int(found[1])


def find_checksum_feed(code: FixedCode, gamestate: bytes, slot: int) -> int:
    """A gamestate ends in EOF, slot, feed, EOF. Searching for that saves parsing its baselines."""
    tail = gamestate[-GAMESTATE_TAIL_BYTES:]
    for skip_bits in range(len(tail) * 8):
        reader = Reader(code, tail, skip_bits)
        if reader.byte() == SVC_EOF and reader.long() == slot:
            feed = reader.long()
            if reader.byte() == SVC_EOF and reader.used_bits // 8 + 1 == len(tail):
                return feed
    raise RunError("the gamestate has no checksum feed")


def read_changed_fields(player_state: Reader) -> set[str]:
    """Which fields of PLAYER_STATE a snapshot changes."""
    changed = set()
    for name, size in PLAYER_STATE[: player_state.byte()]:
        if not player_state.raw(1):
            continue
        changed.add(name)
        if size != FLOAT:
            player_state.skip(size)
        elif player_state.raw(1):  # All 32 bits follow.
            player_state.skip(4)
        else:
            player_state.raw(WHOLE_FLOAT_RAW_BITS)
            player_state.byte()
    return changed


def write_usercmd(writer: Writer, time_ms: int, usercmd: Usercmd, key: int) -> None:
    """Writes a list of one command, as a change from a command of zeros."""
    writer.put(1, 1)
    writer.flag(False)  # The time is not relative.
    writer.put(time_ms, 4)
    writer.flag(True)  # Some field differs.
    for value, size in usercmd:
        writer.flag(value != 0)
        if value:
            writer.put(value ^ key, size)
