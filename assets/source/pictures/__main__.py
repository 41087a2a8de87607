"""Writes every picture to `assets/pictures`."""

from pathlib import Path

from . import particles, ramp, targets

FOLDER = Path(__file__).resolve().parents[2] / "pictures"
PICTURES = {
    "particles": particles.atlas,
    "ramp": ramp.ramp,
    "silhouette": targets.silhouette,
    "no-shoot": targets.no_shoot,
    "box": targets.box,
    "paper": targets.paper,
}

FOLDER.mkdir(exist_ok=True)
for name, draw in PICTURES.items():
    draw().save(FOLDER / f"{name}.png", optimize=True)
