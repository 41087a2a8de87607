"""Reads and writes Quake III messages: bytes in the fixed Huffman code, among raw bits.

A message is held as one integer, lowest bit first, since Python shifts faster than it indexes.
"""

from openarena.huffman import LONGEST_WORD_BITS, FixedCode

WORD_MASK = (1 << LONGEST_WORD_BITS) - 1


class Reader:
    """Past the end of the message, every bit reads as 0."""

    __slots__ = ("_bits", "_decode", "used_bits")

    def __init__(self, code: FixedCode, message: bytes, skip_bits: int = 0) -> None:
        self._decode = code.decode
        self._bits = int.from_bytes(message, "little") >> skip_bits
        self.used_bits = skip_bits

    def raw(self, bits: int) -> int:
        value = self._bits & ((1 << bits) - 1)
        self._bits >>= bits
        self.used_bits += bits
        return value

    def byte(self) -> int:
        value, length = self._decode[self._bits & WORD_MASK]
        self._bits >>= length
        self.used_bits += length
        return value

    def long(self) -> int:
        byte = self.byte
        return byte() | byte() << 8 | byte() << 16 | byte() << 24

    def string(self) -> bytes:
        text = bytearray()
        while byte := self.byte():
            text.append(byte)
        return bytes(text)

    def skip(self, size: int) -> None:
        """Passes over `size` bytes."""
        for _ in range(size):
            self.byte()


class Writer:
    __slots__ = ("_bits", "_encode", "_used_bits")

    def __init__(self, code: FixedCode) -> None:
        self._encode = code.encode
        self._bits = self._used_bits = 0

    def flag(self, on: bool) -> None:
        self._bits |= on << self._used_bits
        self._used_bits += 1

    def put(self, value: int, size: int) -> None:
        """Writes the lowest `size` bytes of `value`, which may be negative."""
        encode, bits, used = self._encode, self._bits, self._used_bits
        for _ in range(size):
            word, length = encode[value & 0xFF]
            bits |= word << used
            used += length
            value >>= 8
        self._bits, self._used_bits = bits, used

    def string(self, text: bytes) -> None:
        self.put(int.from_bytes(text, "little"), len(text) + 1)

    def finish(self) -> bytes:
        return self._bits.to_bytes(self._used_bits // 8 + 1, "little")
