"""Writes `models/kestrel.glb`. The client finds its meshes and places by name."""

import kit
from weapon import ammunition, hands, shell, sights
from weapon.far import far
from weapon.shapes import Moulding

PLACES = {"muzzle": shell.MUZZLE, "port": (0.02, -0.1, 0.02), "grip": (0, -0.145, -0.035)}


def main() -> None:
    kit.clear()
    body = Moulding("body")
    shell.shell(body)
    sights.bridge(body)
    gloves = [hands.hand(hold) for hold in (hands.FIRING, hands.SUPPORT)]
    for part in (body, ammunition.magazine(), *gloves, ammunition.case(), far()):
        part.build()
    for name, at in PLACES.items():
        kit.add(name, at=at)
    kit.export(kit.ASSETS / "models" / "kestrel.glb")


if __name__ == "__main__":
    main()
