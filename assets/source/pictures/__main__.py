"""Writes every picture to `assets/pictures`, the textures in `assets/trenchbroom`, and the icon."""

from pathlib import Path

from . import editor, icon, particles, ramp, targets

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

TEXTURES = FOLDER.parent / "trenchbroom" / "textures"
TEXTURES.mkdir(parents=True, exist_ok=True)
for name, texture in editor.textures().items():
    texture.save(TEXTURES / f"{name}.png", optimize=True)

icon.icon().save(FOLDER.parent / "icon.png", optimize=True)
icon.icon().save(FOLDER.parent / "icon.ico")
