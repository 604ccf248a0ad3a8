"""Model files that the suites make for themselves."""

import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Points = NDArray[np.float64]
Faces = NDArray[np.int64]
FbxValue = int | np.int64 | str | NDArray[Any]

FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read_obj(path: Path) -> tuple[Points, Faces]:
    """The vertices and faces of an OBJ file of triangles."""
    lines = [line.split() for line in path.read_text().splitlines()]
    points = [[float(word) for word in words[1:4]] for words in lines if words[:1] == ["v"]]
    faces = [[int(word.split("/")[0]) - 1 for word in words[1:4]] for words in lines if words[:1] == ["f"]]
    return np.array(points), np.array(faces)


def unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def face_normals(triangles: Points) -> Points:
    return unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))


def write_stl(path: Path, batches: Iterable[Points]) -> None:
    """Writes batches of triangles as a binary STL."""
    with path.open("wb") as file:
        file.write(bytes(84))
        count = 0
        for triangles in batches:
            facets = np.zeros(len(triangles), FACET)
            facets["normal"], facets["corners"] = face_normals(triangles), triangles
            file.write(facets.tobytes())
            count += len(triangles)
        file.seek(80)
        file.write(struct.pack("<I", count))


def bumpy_sphere(triangle_count: int) -> Iterator[Points]:
    """A closed surface of about so many triangles, band by band from pole to pole."""
    rings = round((triangle_count / 4) ** 0.5)
    longitude = np.linspace(0, 2 * np.pi, 2 * rings, endpoint=False)

    def ring(number: int) -> Points:
        z = np.cos(np.pi * number / (rings + 1))
        x, y = np.sqrt(1 - z * z) * np.array([np.cos(longitude), np.sin(longitude)])
        radius = 1 + 0.06 * np.sin(11 * x) * np.sin(11 * y) * np.sin(11 * z)
        return np.asarray(np.stack([x * radius, y * radius, z * radius], axis=1))

    for band in range(rings + 1):
        upper, lower = ring(band), ring(band + 1)
        next_upper, next_lower = np.roll(upper, -1, axis=0), np.roll(lower, -1, axis=0)
        if band < rings:
            yield np.stack([upper, lower, next_lower], axis=1)
        if band > 0:
            yield np.stack([upper, next_lower, next_upper], axis=1)


def write_cloud(path: Path, count: int) -> None:
    """Writes a binary PLY of coloured points, strewn over a bumpy sphere in no order."""
    dice = np.random.default_rng(0)
    directions = unit(dice.normal(size=(count, 3)))
    points = np.zeros(count, [("position", "<f4", 3), ("colour", "u1", 3)])
    points["position"] = directions * (1 + 0.06 * np.sin(11 * directions).prod(axis=1, keepdims=True))
    points["colour"] = directions * 127 + 128
    names = [*(f"float {axis}" for axis in "xyz"), "uchar red", "uchar green", "uchar blue"]
    properties = "".join(f"property {name}\n" for name in names)
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}end_header\n"
    path.write_bytes(header.encode() + points.tobytes())


def write_splats(path: Path, count: int) -> None:
    """Writes the usual PLY of Gaussian splats, of degree 3, which just cover a sphere."""
    dice = np.random.default_rng(0)
    sizes = {"f_dc_": 3, "f_rest_": 45, "scale_": 3, "rot_": 4}
    names = ["x", "y", "z", "opacity", *(f"{name}{at}" for name, size in sizes.items() for at in range(size))]
    numbers = dice.standard_normal((count, len(names)), np.float32)
    numbers[:, :3] = unit(numbers[:, :3].astype(np.float64))
    numbers[:, 7:52] *= 0.05
    numbers[:, 52:55] = numbers[:, 52:55] / 2 + np.log(3 / count**0.5)
    properties = "".join(f"property float {name}\n" for name in names)
    with path.open("wb") as file:
        file.write(
            f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}end_header\n".encode()
        )
        numbers.astype("<f4", copy=False).tofile(file)


def write_textured_glb(path: Path, points: Points, faces: Faces, side: int = 2048, seed: int = 0) -> None:
    """Writes a mesh with a square, mottled JPEG projected onto it from the front."""
    normals = np.zeros_like(points)
    np.add.at(normals, faces, face_normals(points[faces])[:, None])
    uvs = (points - points.min(axis=0))[:, :2] / np.ptp(points, axis=0)[:2]
    jpeg = io.BytesIO()
    mottle = np.random.default_rng(seed).integers(64, 256, (128, 128, 3), np.uint8)
    Image.fromarray(mottle).resize((side, side)).save(jpeg, "JPEG", quality=90)

    positions = points.astype("<f4")
    arrays = [positions, unit(normals).astype("<f4"), uvs.astype("<f4"), faces.astype("<u4")]
    binary, views = b"", []
    for part in [*(array.tobytes() for array in arrays), jpeg.getvalue()]:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(part)})
        binary += part + bytes(-len(part) % 4)
    floats = {"componentType": 5126, "count": len(points)}
    bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 4, "mimeType": "image/jpeg"}],
        "accessors": [
            {"bufferView": 0, "type": "VEC3", **floats, **bounds},
            {"bufferView": 1, "type": "VEC3", **floats},
            {"bufferView": 2, "type": "VEC2", **floats},
            {"bufferView": 3, "type": "SCALAR", "componentType": 5125, "count": faces.size},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_3mf(path: Path, points: Points, faces: Faces) -> None:
    """As a slicer writes it, with nine digits for each number."""
    vertices = "".join(f'<vertex x="{x:.9g}" y="{y:.9g}" z="{z:.9g}"/>\n' for x, y, z in points)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>\n' for a, b, c in faces)
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    package = "http://schemas.openxmlformats.org/package/2006"
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        link = f'<Relationship Id="rel0" Target="/3D/3dmodel.model" Type="{schemas}/2013/01/3dmodel"/>'
        archive.writestr(
            "_rels/.rels", f'<Relationships xmlns="{package}/relationships">{link}</Relationships>'
        )
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{package}/content-types"/>')
        archive.writestr(
            "3D/3dmodel.model",
            f'<?xml version="1.0" encoding="UTF-8"?><model unit="millimeter" xmlns="{schemas}/core/2015/02">'
            f'<resources><object id="1" type="model">{mesh}</object></resources>'
            '<build><item objectid="1"/></build></model>',
        )


class FbxRecord(NamedTuple):
    name: str
    values: Sequence[FbxValue] = ()
    children: Sequence["FbxRecord"] = ()

    def encode(self, offset: int) -> bytes:
        """A record starts with the place of its end in the file. Its children end in a record of zeros."""
        values = b"".join(map(_fbx_value, self.values))
        body = self.name.encode() + values
        for child in self.children:
            body += child.encode(offset + 13 + len(body))
        body += bytes(13 if self.children else 0)
        return (
            struct.pack("<3IB", offset + 13 + len(body), len(self.values), len(values), len(self.name)) + body
        )


def _fbx_value(value: FbxValue) -> bytes:
    if isinstance(value, np.int64):
        return struct.pack("<cq", b"L", value)
    if isinstance(value, int):
        return struct.pack("<ci", b"I", value)
    if isinstance(value, str):
        return struct.pack("<cI", b"S", len(value)) + value.encode()
    packed = zlib.compress(value.tobytes())
    return (
        struct.pack("<c3I", b"d" if value.dtype == np.float64 else b"i", value.size, 1, len(packed)) + packed
    )


def write_fbx(path: Path, points: Points, faces: Faces) -> None:
    """Binary, with compressed arrays. A face's last index is written as its complement."""
    root, mesh, node = np.arange(3, dtype=np.int64)
    arrays = [
        FbxRecord("Vertices", [points.astype(np.float64)]),
        FbxRecord("PolygonVertexIndex", [(faces.astype(np.int64) ^ [0, 0, -1]).astype(np.int32)]),
    ]
    objects = [
        FbxRecord("Geometry", [mesh, "mesh\0\1Geometry", "Mesh"], arrays),
        FbxRecord("Model", [node, "mesh\0\1Model", "Mesh"], [FbxRecord("Version", [232])]),
    ]
    up = FbxRecord("P", ["UpAxis", "int", "Integer", "", 1])
    content = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for record in [
        FbxRecord("FBXHeaderExtension", [], [FbxRecord("FBXVersion", [7400])]),
        FbxRecord("GlobalSettings", [], [FbxRecord("Version", [1000]), FbxRecord("Properties70", [], [up])]),
        FbxRecord("Objects", [], objects),
        FbxRecord(
            "Connections", [], [FbxRecord("C", ["OO", *pair]) for pair in [(node, root), (mesh, node)]]
        ),
    ]:
        content += record.encode(len(content))
    path.write_bytes(content + bytes(13))
