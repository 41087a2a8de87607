"""animate.py OUT.webp FRAME.png...: joins the pictures of `holdover screenshot --frames`."""

import sys

from PIL import Image

# As the game takes them.
FRAMES_PER_S = 20


def main(out: str, *paths: str) -> None:
    first, *rest = (Image.open(path).convert("RGB") for path in paths)
    first.save(out, save_all=True, append_images=rest, duration=1000 // FRAMES_PER_S, quality=60)


if __name__ == "__main__":
    main(*sys.argv[1:])
