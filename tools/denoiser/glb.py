"""Writing a glTF file."""

import io
import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from solids import Array, Mesh, unit

Json = dict[str, Any]
FLOAT, UNSIGNED_INT = 5126, 5125


class Glb:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.lights: list[Json] = []
        self.binary = bytearray()

    def add(self, kind: str, item: Json) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, content: bytes) -> int:
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(content)})

    def accessor(self, values: NDArray[Any]) -> int:
        kind, width = ("<u4", "SCALAR") if values.ndim == 1 else ("<f4", f"VEC{values.shape[1]}")
        layout = {"componentType": UNSIGNED_INT if values.ndim == 1 else FLOAT, "type": width}
        view = self.view(values.astype(kind).tobytes())
        return self.add("accessors", {"bufferView": view, "count": len(values), **layout})

    def texture(self, texels: Array) -> Json:
        file = io.BytesIO()
        Image.fromarray((np.clip(texels, 0, 1) * 255).astype(np.uint8)).save(file, "png", compress_level=0)
        image = self.add("images", {"bufferView": self.view(file.getvalue()), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image})}

    def mesh(self, mesh: Mesh, material: int, repeat: float = 1) -> None:
        arrays = {"POSITION": mesh.points, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs * repeat}
        primitive = {
            "attributes": {name: self.accessor(values) for name, values in arrays.items()},
            "indices": self.accessor(mesh.triangles.ravel()),
            "material": material,
        }
        self.add("nodes", {"mesh": self.add("meshes", {"primitives": [primitive]})})

    def light(self, light: Json, at: Array) -> None:
        """It points at the origin."""
        x, y, z = unit(at)
        turn = unit(np.array([-y, x, 0, 1 + z]))
        extensions = {"KHR_lights_punctual": {"light": len(self.lights)}}
        self.add("nodes", {"translation": at, "rotation": turn, "extensions": extensions})
        self.lights.append(light)

    def save(self, path: Path) -> None:
        document = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": list(range(len(self.lists["nodes"])))}],
            "buffers": [{"byteLength": len(self.binary)}],
            "extensions": {"KHR_lights_punctual": {"lights": self.lights}} if self.lights else {},
            **self.lists,
        }
        text = json.dumps(document, default=lambda array: array.tolist()).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        )
        path.write_bytes(
            struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary
        )
