"""Builds Quake III's two Huffman codes: adaptive for connecting, and fixed for play.

A code word is a string of 0s and 1s here. On the wire, its first bit is the lowest.
"""

import json
import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from openarena import RunError

# No word of the fixed code is longer, so one look-up of this many bits decodes a byte.
LONGEST_WORD_BITS = 11
# The first two of the engine's 256 byte counts (msg_hData), by which the table is found.
FIRST_COUNTS = struct.pack("<2i", 250315, 41193)


@dataclass(slots=True, eq=False)
class _Node:
    weight: int
    parent: "_Node | None"
    # Which child of its parent it is: 0 or 1.
    side: int
    rank: int

    def path(self) -> str:
        return self.parent.path() + str(self.side) if self.parent else ""


class AdaptiveCode:
    """The FGK adaptive Huffman code, with Quake III's way of breaking ties."""

    def __init__(self) -> None:
        # The leaf that announces a byte not seen before. It ranks last, and is not listed.
        self._escape = _Node(weight=0, parent=None, side=0, rank=0)
        # Heaviest first.
        self._ranked: list[_Node] = []
        self._leaves: dict[int, _Node] = {}

    def word(self, byte: int) -> str:
        if byte in self._leaves:
            return self._leaves[byte].path()
        return self._escape.path() + format(byte, "08b")

    def count(self, byte: int) -> None:
        """Adapts the code to one more occurrence of `byte`."""
        if byte in self._leaves:
            self._bump(self._leaves[byte])
            return
        escape = self._escape
        fork = _Node(weight=1, parent=escape.parent, side=escape.side, rank=len(self._ranked))
        leaf = self._leaves[byte] = _Node(weight=1, parent=fork, side=1, rank=fork.rank + 1)
        self._ranked += [fork, leaf]
        escape.parent, escape.side = fork, 0
        if fork.parent:
            self._bump(fork.parent)

    def _bump(self, node: _Node) -> None:
        """Moves `node` ahead of its equals, then adds one to its weight and its ancestors'."""
        top = node.rank
        while top and self._ranked[top - 1].weight == node.weight:
            top -= 1
        if top != node.rank:
            first = self._ranked[top]
            if first is not node.parent:
                first.parent, node.parent = node.parent, first.parent
                first.side, node.side = node.side, first.side
            self._trade_ranks(first, node)
        node.weight += 1
        if node.parent:
            self._bump(node.parent)
            if node.parent.rank == node.rank + 1:
                self._trade_ranks(node, node.parent)

    def _trade_ranks(self, a: _Node, b: _Node) -> None:
        a.rank, b.rank = b.rank, a.rank
        self._ranked[a.rank], self._ranked[b.rank] = a, b


def compress(data: bytes) -> bytes:
    """The length of `data`, then `data` in the adaptive code."""
    code, bits = AdaptiveCode(), ""
    for byte in data:
        bits += code.word(byte)
        code.count(byte)
    return struct.pack(">H", len(data)) + _wire_value(bits).to_bytes(len(bits) // 8 + 1, "little")


@dataclass(frozen=True, slots=True)
class FixedCode:
    """The code of every message in play, as two look-up tables."""

    # For each byte: its word and the word's length.
    encode: tuple[tuple[int, int], ...]
    # For each value of the next LONGEST_WORD_BITS bits: the byte and its word's length.
    decode: tuple[tuple[int, int], ...]

    @classmethod
    def of_engine(cls, engine: Path) -> Self:
        """Trains the code on the byte counts inside the engine's executable, as the engine does."""
        words = _cached_words(_byte_counts(engine))
        encode = tuple((_wire_value(word), len(word)) for word in words)
        decode = [(0, LONGEST_WORD_BITS)] * (1 << LONGEST_WORD_BITS)
        for byte, (word, length) in enumerate(encode):
            assert length <= LONGEST_WORD_BITS
            for index in range(word, len(decode), 1 << length):
                decode[index] = (byte, length)
        return cls(encode, tuple(decode))


def _wire_value(bits: str) -> int:
    return int(bits[::-1], 2)


def _byte_counts(engine: Path) -> list[int]:
    image = engine.read_bytes()
    start = image.find(FIRST_COUNTS)
    if start < 0:
        raise RunError(f"no Huffman table found in {engine}")
    return list(struct.unpack_from("<256i", image, start))


def _train(counts: list[int]) -> list[str]:
    code = AdaptiveCode()
    for byte, count in enumerate(counts):
        for _ in range(count):
            code.count(byte)
    return [code.word(byte) for byte in range(len(counts))]


def _cached_words(counts: list[int]) -> list[str]:
    """Training is slow, so its result is kept. A cache that fails costs only time."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdover"
    cache = folder / "openarena-huffman.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = json.loads(cache.read_text())
        if saved["counts"] == counts:
            return list(saved["words"])
    words = _train(counts)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps({"counts": counts, "words": words}))
    return words
