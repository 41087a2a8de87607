"""The Puffin: a stubby grenade launcher, with a drum in an open frame and a ladder sight."""

from kit import Part
from weapon import holds
from weapon.fittings import FIST
from weapon.hands import hand
from weapon.puffin import ammunition, shell, sights
from weapon.puffin.far import far
from weapon.shapes import Moulding

PLACES = {
    "muzzle": shell.MUZZLE,
    "port": (0.032, -0.094, -0.12),
    "grip": FIST,
    "magazine_slide": (-0.07, -0.02, 0),
    "magazine_reach": (-0.04, -0.012, 0.135),
}


def parts() -> list[Part]:
    body = Moulding("body")
    shell.shell(body)
    sights.ladder(body)
    gloves = [hand(holds.FIRING), hand(holds.SUPPORT.ahead(shell.FOREGRIP_AHEAD))]
    return [body, ammunition.magazine(), *gloves, far()]
