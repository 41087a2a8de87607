"""A prop being made. It sorts shapes into objects whose names tell the game what they stop."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mathutils import Matrix

from kit import TO_BLENDER, Point, add, material, place
from palette import INK
from props.cards import Cards, Stencil
from props.shape import Shape

# What a shape stops.
EVERYTHING, BULLETS, PLAYERS, NOTHING = "solid", "bulletsonly", "playersonly", "nocollide"
HULL = "invisible playersonly"
# Degrees between faces: a lathe's sides are rounded and its rims are not; or all is rounded.
ROUND, SOFT = 62, 180
GLASS_ALPHA = 0.22
# Metres between layers of paint. Two fit under a bullet hole, which the game lifts by 2 mm.
COAT = 0.0009

Maker = Callable[["Model"], None]


class Model:
    def __init__(self, distant: bool = False) -> None:
        """A `distant` model is out of everyone's reach, and stops nothing."""
        self.distant = distant
        self.frame = Matrix.Identity(4)
        self.shapes: dict[tuple[str, str, float], Shape] = {}
        self.stencils: dict[Stencil, Cards] = {}
        self.copied: list[tuple[Model, list[Matrix]]] = []

    @contextmanager
    def at(
        self, at: Point = (0, 0, 0), yaw: float = 0, pitch: float = 0, roll: float = 0
    ) -> Iterator[None]:
        """Moves everything that is added meanwhile."""
        before = self.frame
        self.follow(before @ place(at, yaw, pitch, roll))
        yield
        self.follow(before)

    def follow(self, frame: Matrix) -> None:
        self.frame = frame
        for shape in (*self.shapes.values(), *self.stencils.values()):
            shape.frame = frame

    def part(self, surface: str, stops: str = BULLETS, smooth: float = 0) -> Shape:
        """`surface` is the material's name, such as "wood planks"."""
        key = (surface, stops, smooth)
        if key not in self.shapes:
            self.shapes[key] = Shape(f"{surface} {NOTHING if self.distant else stops}", *key[::2])
            self.shapes[key].frame = self.frame
        return self.shapes[key]

    def paint(self) -> Shape:
        """For lettering and markings, which lie one `COAT` or two off a surface."""
        return self.part("paint", NOTHING)

    def cards(self, substance: str, stencil: Stencil, stops: str = NOTHING) -> Cards:
        if stencil not in self.stencils:
            self.stencils[stencil] = Cards(f"cards {stops}", substance, stencil)
            self.stencils[stencil].frame = self.frame
        return self.stencils[stencil]

    def hull(self, substance: str, base: Point, size: Point) -> None:
        """The plain box that players meet in place of a detailed shape."""
        self.part(substance, HULL).block(base, size, INK)

    def copies(self, make: Maker, places: Iterable[Matrix], distant: bool = False) -> None:
        """Another model in several places, stored once."""
        other = Model(distant or self.distant)
        make(other)
        self.copied.append((other, [self.frame @ at for at in places]))

    def is_faceted(self) -> bool:
        """If so it needs no normals, which halves its file."""
        smooth = self.stencils or any(shape.smooth for shape in self.shapes.values())
        return not smooth and all(other.is_faceted() for other, _ in self.copied)

    def build(self) -> list[Any]:
        """Adds it to the scene, and returns Blender's objects."""
        parts = [*self.shapes.items()]
        kept = [shape for (_, stops, _), shape in parts if stops != HULL or not self.distant]
        made = [shape.build() for shape in (*kept, *self.stencils.values()) if shape.faces]
        if any(surface == "glass" for (surface, _, _), _ in parts):
            inputs = material("glass").node_tree.nodes["Principled BSDF"].inputs
            inputs["Alpha"].default_value, inputs["Roughness"].default_value = GLASS_ALPHA, 0.1
        for other, places in self.copied:
            for original in other.build():
                own = original.matrix_basis.copy()
                for index, at in enumerate(places):
                    copy = add(original.name, original.data) if index else original
                    copy.matrix_basis = TO_BLENDER @ at @ TO_BLENDER.inverted() @ own
                    made.append(copy)
        return made


def sized(at: Point, yaw: float, scale: float) -> Matrix:
    return place(at, yaw) @ Matrix.Scale(scale, 4)
