"""Writes the weapons and projectiles to `models/NAME.glb`. The client finds their parts by name.

`magazine_slide` and `magazine_reach` are not places but offsets, for the reload: how the magazine
moves to come free, and how the support hand moves from its hold to the seated magazine.
"""

import kit
from weapon import condor, heron, kestrel, projectiles, puffin, shrike

MODELS = {
    "kestrel": (kestrel.parts, kestrel.PLACES),
    "heron": (heron.parts, heron.PLACES),
    "shrike": (shrike.parts, shrike.PLACES),
    "condor": (condor.parts, condor.PLACES),
    "puffin": (puffin.parts, puffin.PLACES),
    "projectiles": (projectiles.parts, {}),
}


def main() -> None:
    for model, (parts, places) in MODELS.items():
        kit.clear()
        for part in parts():
            part.build()
        for name, at in places.items():
            kit.add(name, at=at)
        kit.export(kit.ASSETS / "models" / f"{model}.glb")


if __name__ == "__main__":
    main()
