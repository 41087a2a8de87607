"""The Shrike: a stubby shotgun, with a shielded barrel and a ghost ring."""

from kit import Part
from weapon import holds
from weapon.fittings import FIST
from weapon.hands import hand
from weapon.shapes import Moulding
from weapon.shrike import ammunition, shell, sights
from weapon.shrike.far import far

PLACES = {
    "muzzle": shell.MUZZLE,
    "port": (0.028, -0.066, -0.14),
    "grip": FIST,
    "magazine_slide": (0, -0.06, 0),
    "magazine_reach": (-0.004, -0.035, 0.072),
}


def parts() -> list[Part]:
    body = Moulding("body")
    shell.shell(body)
    sights.irons(body)
    gloves = [hand(holds.FIRING), hand(holds.SUPPORT.ahead(shell.FOREGRIP_AHEAD))]
    return [body, ammunition.magazine(), *gloves, ammunition.case(), far()]
