"""Builds the props that are named, or all of them."""

import argparse
from functools import partial

from kit import ASSETS, clear, export
from palette import PINE, RUST
from props import berms, clutter, country, devices, fence, freight, lanes, plants, skyline, towers
from props.colors import SLATE
from props.depot import depot
from props.enclosure import enclosure
from props.firing_line import firing_line
from props.grounds import grounds
from props.model import Maker, Model
from props.pickup import pickup
from props.store import store

PROPS: dict[str, Maker] = {
    "tree": plants.broadleaf,
    "bush": plants.bush,
    "hills": country.hills,
    "range-woods": country.range_woods,
    "arena-woods": country.arena_woods,
    "berms": berms.berms,
    "crate": clutter.crate,
    "ammo-case": clutter.ammo_case,
    "barrels": clutter.barrels,
    "tyres": clutter.tyres,
    "pallets": clutter.pallets,
    "sandbags": clutter.sandbags,
    "rocks": clutter.rocks,
    "picnic-table": clutter.picnic_table,
    "container-pine": partial(freight.container, color=PINE, name="ALDER"),
    "container-rust": partial(freight.container, color=RUST, name="KITE"),
    "container-steel": partial(freight.container, color=SLATE, name="TERN", length=5),
    "container-cube": partial(freight.container, color=SLATE, name="", length=2.4, high=2.5),
    "barrier": freight.barrier,
    "generator": freight.generator,
    "base": lanes.base,
    "plinth": lanes.plinth,
    "paper-frame": lanes.paper_frame,
    **{f"rail-{m}": partial(lanes.rail, length=m) for m in (9, 13, 17)},
    **{f"board-{m}": partial(lanes.distance_board, metres=m) for m in (10, 25, 50, 75, 100)},
    "lamp": lanes.lamp,
    "flag": lanes.flag,
    "radio": devices.radio,
    "post": devices.post,
    "mirror-frame": devices.mirror_frame,
    "screen-housing": devices.screen_housing,
    "camera-pole": devices.camera_pole,
    "firing-line": firing_line,
    "water-tower": towers.water_tower,
    "watch-tower": towers.watch_tower,
    "store": store,
    "grounds": grounds,
    "pickup": pickup,
    "depot": depot,
    "enclosure": enclosure,
    "warehouse": skyline.warehouse,
    "silos": skyline.silos,
    "crane": skyline.crane,
    "fence": fence.fence,
    "gateway": fence.gateway,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m props", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PROPS))
    names = parser.parse_args().names or list(PROPS)
    if unknown := [name for name in names if name not in PROPS]:
        parser.error(f"there is no prop named {unknown[0]}: --help lists them")
    for name in names:
        clear()
        model = Model()
        PROPS[name](model)
        model.build()
        export(ASSETS / f"maps/props/{name}.glb", export_normals=not model.is_faceted())


if __name__ == "__main__":
    main()
