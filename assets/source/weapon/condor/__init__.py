"""The Condor: a rocket launcher with a flared muzzle, whose magazine slants out to the left."""

from kit import Part
from weapon import holds
from weapon.condor import ammunition, shell, sights
from weapon.condor.far import far
from weapon.fittings import FIST
from weapon.hands import hand
from weapon.shapes import Moulding

PLACES = {
    "muzzle": shell.MUZZLE,
    "port": shell.EXHAUST,
    "grip": (FIST[0], FIST[1] - shell.DROP, FIST[2]),
    "magazine_slide": ammunition.SLIDE,
    "magazine_reach": (-0.118, -0.022, 0.105),
}


def parts() -> list[Part]:
    body = Moulding("body")
    shell.shell(body)
    ammunition.well(body)
    sights.irons(body)
    firing = holds.FIRING.ahead(0, shell.DROP)
    support = holds.SUPPORT.ahead(shell.FOREGRIP_AHEAD, shell.DROP)
    return [body, ammunition.magazine(), hand(firing), hand(support), far()]
