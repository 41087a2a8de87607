"""Flat cards with a cut-out picture: leaves, and the mesh of a fence."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import bpy
from mathutils import Vector
from PIL import Image

from kit import TO_BLENDER, Point, linear, material
from palette import Color
from props.shape import Shape

Stencil = Callable[[], Image.Image]


class Cards(Shape):
    """Seen from both sides. The picture is white all over, and the corners carry the colour."""

    def __init__(self, name: str, substance: str, stencil: Stencil) -> None:
        super().__init__(name, f"{substance} {stencil.__name__}", smooth=180)
        self.stencil = stencil
        self.uvs: list[float] = []
        self.normals: list[float] = []

    def card(
        self,
        corners: Sequence[Point],
        normals: Sequence[Point],
        colors: Sequence[Color],
        tiles: Point = (1, 1),
    ) -> None:
        """The corners run anticlockwise from the picture's lower left."""
        self.faces.append([len(self.points) + index for index in range(4)])
        self.points += [self.frame @ Vector(corner) for corner in corners]
        self.colors += [[*linear(color), 1] for color in colors]
        self.uvs += [0, 0, tiles[0], 0, tiles[0], tiles[1], 0, tiles[1]]
        turn = (TO_BLENDER @ self.frame).to_3x3()
        for normal in normals:
            self.normals.extend((turn @ Vector(normal)).normalized())

    def build(self) -> Any:
        if self.material not in bpy.data.materials:
            cut_out(material(self.material), self.stencil())
        made = super().build()
        made.data.uv_layers.new().data.foreach_set("uv", self.uvs)
        normals = made.data.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT")
        normals.data.foreach_set("vector", self.normals)
        return made


def cut_out(surface: Any, stencil: Image.Image) -> None:
    picture, file = Image.new("RGBA", stencil.size, "white"), io.BytesIO()
    picture.putalpha(stencil)
    picture.save(file, "PNG", optimize=True)
    image = bpy.data.images.new(surface.name, *stencil.size, alpha=True)
    image.pack(data=file.getvalue(), data_len=file.tell())
    image.source = "FILE"

    surface.use_backface_culling = False
    nodes, links = surface.node_tree.nodes, surface.node_tree.links
    texture, rounding = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMath")
    texture.image, rounding.operation = image, "ROUND"
    inputs = nodes["Principled BSDF"].inputs
    links.new(texture.outputs["Color"], inputs["Base Color"])
    links.new(texture.outputs["Alpha"], rounding.inputs[0])
    links.new(rounding.outputs[0], inputs["Alpha"])
