"""Builds models out of simple coloured shapes, and exports them as glTF.

Everything is given in the game's coordinates: metres, Y up, and forward along -Z.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import bpy  # isort: skip. It provides the two modules below.
import bmesh
from mathutils import Matrix, Vector

from palette import Color

ASSETS = Path(__file__).resolve().parent.parent
TO_BLENDER = Matrix.Rotation(math.pi / 2, 4, "X")

Point = Sequence[float]


def place(at: Point = (0, 0, 0), yaw: float = 0, pitch: float = 0, roll: float = 0) -> Matrix:
    """Angles are degrees, about Y, X and Z."""
    matrix = Matrix.Translation(at)
    for angle, axis in ((yaw, "Y"), (pitch, "X"), (roll, "Z")):
        matrix @= Matrix.Rotation(math.radians(angle), 4, axis)
    return matrix


def along(start: Point, end: Point) -> Matrix:
    """Puts the origin at `start`, with the Y axis towards `end`."""
    turn = Vector((0, 1, 0)).rotation_difference(Vector(end) - Vector(start))
    return Matrix.Translation(start) @ turn.to_matrix().to_4x4()


def linear(color: Color) -> list[float]:
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]


class Part:
    """One object with one material. Faces that meet at less than `smooth` degrees are rounded."""

    def __init__(self, name: str, material: str = "paint", smooth: float = 0) -> None:
        self.name, self.material, self.smooth = name, material, smooth
        self.points: list[Vector] = []
        self.faces: list[list[int]] = []
        self.colors: list[list[float]] = []
        # Both apply to the shapes that are added next.
        self.frame = Matrix.Identity(4)
        self.alpha = 1.0

    def solid(
        self,
        points: Iterable[Point],
        faces: Iterable[Sequence[int]],
        color: Color,
        bevel: float = 0,
    ) -> Self:
        """A closed shape. Its faces may be wound either way."""
        shape = bmesh.new()
        corners = [shape.verts.new(self.frame @ Vector(point)) for point in points]
        for face in faces:
            shape.faces.new([corners[index] for index in face])
        bmesh.ops.remove_doubles(shape, verts=corners, dist=1e-6)
        bmesh.ops.recalc_face_normals(shape, faces=shape.faces)
        if bevel:
            sharp = [edge for edge in shape.edges if edge.calc_face_angle(0) > math.radians(40)]
            bmesh.ops.bevel(shape, geom=sharp, offset=bevel, affect="EDGES", clamp_overlap=True)
        shape.verts.index_update()
        self.sheet(
            [v.co for v in shape.verts], [[v.index for v in f.verts] for f in shape.faces], color
        )
        shape.free()
        return self

    def sheet(self, points: Iterable[Point], faces: Iterable[Sequence[int]], color: Color) -> Self:
        """Faces exactly as given, anticlockwise from outside. `frame` does not apply."""
        first = len(self.points)
        self.points += [Vector(point) for point in points]
        for face in faces:
            self.faces.append([first + index for index in face])
            self.colors += [[*linear(color), self.alpha]] * len(face)
        return self

    def loft(self, rings: Sequence[Sequence[Point]], color: Color, bevel: float = 0) -> Self:
        """A skin over rings of equally many points, closed at both ends."""
        n = len(rings[0])
        loops = [range(i * n, i * n + n) for i in range(len(rings))]
        walls = [[a[k - 1], a[k], b[k], b[k - 1]] for a, b in pairwise(loops) for k in range(n)]
        points = [point for ring in rings for point in ring]
        return self.solid(points, [loops[0], *walls, loops[-1]], color, bevel)

    def slab(
        self, outline: Sequence[Point], x: float, width: float, color: Color, bevel: float = 0
    ) -> Self:
        """An outline of (z, y) points, given a width about `x`."""
        sides = (x - width / 2, x + width / 2)
        return self.loft([[(side, y, z) for z, y in outline] for side in sides], color, bevel)

    def box(self, centre: Point, size: Point, color: Color, bevel: float = 0) -> Self:
        corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
        outline = [(centre[2] + z * size[2], centre[1] + y * size[1]) for z, y in corners]
        return self.slab(outline, centre[0], size[0], color, bevel)

    def lathe(self, at: Matrix, profile: Sequence[Point], color: Color, sides: int = 12) -> Self:
        """A profile of (radius, height) points, turned about the Y axis of `at`."""
        angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
        rings = [
            [at @ Vector((r * math.cos(a), y, r * math.sin(a))) for a in angles] for r, y in profile
        ]
        return self.loft(rings, color)

    def tube(self, start: Point, end: Point, radius: float, color: Color, sides: int = 12) -> Self:
        length = math.dist(start, end)
        return self.lathe(along(start, end), [(radius, 0), (radius, length)], color, sides)

    def build(self) -> Any:
        """Adds it to the scene, and returns Blender's object."""
        mesh = bpy.data.meshes.new(self.name)
        mesh.from_pydata([TO_BLENDER @ point for point in self.points], [], self.faces)
        paint = mesh.color_attributes.new("paint", "FLOAT_COLOR", "CORNER")
        paint.data.foreach_set("color", [channel for color in self.colors for channel in color])
        mesh.color_attributes.active_color = paint
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=math.radians(self.smooth))
        mesh.materials.append(material(self.material))
        return add(self.name, mesh)


def material(name: str) -> Any:
    """White and matt, so that the vertex colours show as they are."""
    if name not in bpy.data.materials:
        made = bpy.data.materials.new(name)
        made.use_backface_culling = True
        inputs = made.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (1, 1, 1, 1)
        inputs["Roughness"].default_value = 0.9
    return bpy.data.materials[name]


def add(name: str, data: Any = None, at: Point = (0, 0, 0)) -> Any:
    """Adds an object to the scene. Without data it is an empty, which marks a place."""
    made = bpy.data.objects.new(name, data)
    made.location = TO_BLENDER @ Vector(at)
    bpy.context.scene.collection.objects.link(made)
    return made


def clear() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def export(path: Path, **options: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.export_scene.gltf(filepath=str(path), export_vertex_color="ACTIVE", **options)
