"""One hall with pillars, cut into any number of triangles, to show what triangles alone cost."""

import base64
import itertools
import json
import math
import struct
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float, float]
HALF_M, HEIGHT_M = 30.0, 4.0
FLOAT = 5126


def write_hall(path: Path, cell_m: float) -> None:
    """Every face is cut into squares of about `cell_m`."""
    corners = list(_face((-HALF_M, 0, -HALF_M), (0, 0, 2 * HALF_M), (2 * HALF_M, 0, 0), cell_m))
    corners += _walls(0, 0, HALF_M, cell_m)
    for x, z in itertools.product(range(-24, 25, 12), repeat=2):
        corners += _walls(x, z, 1, cell_m)
    data = b"".join(struct.pack("<3f", *corner) for corner in corners)
    places = itertools.product(range(-18, 19, 12), repeat=2)
    nodes = [{"mesh": 0}, *({"name": "spawn", "translation": [x, 0, z]} for x, z in places)]
    bounds = {"min": [-HALF_M, 0, -HALF_M], "max": [HALF_M, HEIGHT_M, HALF_M]}
    accessor = {"bufferView": 0, "componentType": FLOAT, "count": len(corners), "type": "VEC3"}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    scene = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | bounds],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    path.write_text(json.dumps(scene))


def _walls(x: float, z: float, half: float, cell_m: float) -> Iterator[Point]:
    for (ax, az), (bx, bz) in itertools.pairwise([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]):
        along = ((bx - ax) * half, 0, (bz - az) * half)
        yield from _face((x + ax * half, 0, z + az * half), along, (0, HEIGHT_M, 0), cell_m)


def _face(origin: Point, u: Point, v: Point, cell_m: float) -> Iterator[Point]:
    columns, rows = (round(math.hypot(*side) / cell_m) for side in (u, v))
    for column, row in itertools.product(range(columns), range(rows)):
        for right, up in (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1):
            s, t = (column + right) / columns, (row + up) / rows
            x, y, z = (origin[axis] + u[axis] * s + v[axis] * t for axis in range(3))
            yield x, y, z
