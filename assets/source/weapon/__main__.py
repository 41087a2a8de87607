"""Writes each weapon to `models/NAME.glb`. The client finds its meshes and places by name.

`magazine_slide` and `magazine_reach` are not places but offsets, for the reload: how the magazine
moves to come free, and how the support hand moves from its hold to the seated magazine.
"""

import kit
from weapon import heron, kestrel, shrike

WEAPONS = {
    "kestrel": (kestrel.parts, kestrel.PLACES),
    "heron": (heron.parts, heron.PLACES),
    "shrike": (shrike.parts, shrike.PLACES),
}


def main() -> None:
    for weapon, (parts, places) in WEAPONS.items():
        kit.clear()
        for part in parts():
            part.build()
        for name, at in places.items():
            kit.add(name, at=at)
        kit.export(kit.ASSETS / "models" / f"{weapon}.glb")


if __name__ == "__main__":
    main()
