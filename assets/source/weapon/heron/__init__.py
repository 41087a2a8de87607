"""The Heron: a marksman's rifle in wood, with a long barrel and an open tube for a sight."""

from kit import Part
from weapon import holds
from weapon.fittings import FIST
from weapon.hands import hand
from weapon.heron import ammunition, shell, sights
from weapon.heron.far import far
from weapon.shapes import Moulding

PLACES = {
    "muzzle": shell.MUZZLE,
    "port": (0.024, -0.068, -0.14),
    "grip": FIST,
    "magazine_slide": (0, -0.06, 0),
    "magazine_reach": (-0.006, -0.062, 0.105),
}


def parts() -> list[Part]:
    body = Moulding("body")
    shell.shell(body)
    sights.tube(body)
    gloves = [hand(holds.FIRING), hand(holds.CRADLE)]
    return [body, ammunition.magazine(), *gloves, ammunition.case(), far()]
