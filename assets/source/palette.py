"""The game's colours, as sRGB. The saturated ones are kept for targets and players."""

Color = tuple[float, float, float]


def rgb(code: int) -> Color:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


def mix(a: Color, b: Color, share: float) -> Color:
    red, green, blue = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue


INK = rgb(0x1B212A)
STEEL = rgb(0x485461)
OLIVE = rgb(0x6C704E)
LEAF = rgb(0x7F9450)
SAND = rgb(0xD2B688)
TIMBER = rgb(0x8A6240)
RUST = rgb(0xA2593F)
PINE = rgb(0x3F8585)
PAPER = rgb(0xF6F0E1)

BRASS = rgb(0xF2B632)
ORANGE = rgb(0xF2601C)
TEAL = rgb(0x5CD6C4)
