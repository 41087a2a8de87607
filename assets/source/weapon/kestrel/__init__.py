"""The Kestrel: a compact automatic, whose magazine lies along its top."""

from kit import Part
from weapon import holds
from weapon.fittings import FIST
from weapon.hands import hand
from weapon.kestrel import ammunition, shell, sights
from weapon.kestrel.far import far
from weapon.shapes import Moulding

PLACES = {
    "muzzle": shell.MUZZLE,
    "port": (0.02, -0.1, 0.02),
    "grip": FIST,
    "magazine_slide": (0, 0.022, 0.11),
    "magazine_reach": (-0.012, 0.085, 0.19),
}


def parts() -> list[Part]:
    body = Moulding("body")
    shell.shell(body)
    sights.bridge(body)
    gloves = [hand(holds.FIRING), hand(holds.SUPPORT)]
    return [body, ammunition.magazine(), *gloves, ammunition.case(), far()]
