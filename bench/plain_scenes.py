"""Scenes of bare triangles in plain materials, which peers have too."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import models
import numpy as np
from models import Points
from PIL import Image

Colour = tuple[float, float, float]
BLACK: Colour = (0.0, 0.0, 0.0)
FOV = 39.3077
DISTANCE = 3.9
METAL_ROUGHNESS = 0.3

SQUARE = np.array([[[-1, -1, 0], [1, -1, 0], [1, 1, 0]], [[-1, -1, 0], [1, 1, 0], [-1, 1, 0]]], float)
CUBE = np.concatenate(
    [
        np.roll((SQUARE + np.array([0, 0, 1])) * [1, side, side], axis, axis=2)
        for axis in range(3)
        for side in (1, -1)
    ]
)


@dataclass(frozen=True)
class Surface:
    triangles: Points
    albedo: Colour
    light: Colour = BLACK
    finish: Literal["matt", "metal", "glass"] = "matt"
    picture: Image.Image | None = None  # In place of a matt surface's albedo.

    @property
    def uvs(self) -> Points:
        """The picture is projected at a slant, so that it varies on every wall."""
        return np.asarray(self.triangles @ np.array([[0.5, 0], [0, 0.5], [0.3, 0.4]]))


@dataclass(frozen=True)
class Scene:
    name: str
    surfaces: list[Surface]
    sky: Points | None = None


def window_room() -> Scene:
    """A furnished room around the camera, lit only by an overcast sky through one window."""

    def box(low: Colour, high: Colour, albedo: Colour = (0.7, 0.68, 0.64)) -> Surface:
        return Surface((CUBE + 1) / 2 * np.subtract(high, low) + low, albedo)

    wood, ball = (0.35, 0.2, 0.1), np.concatenate(list(models.bumpy_sphere(20_000)))
    surfaces = [
        box((-1.8, -1.1, -1.6), (1.8, -1, 4.3), (0.4, 0.3, 0.2)),
        box((-1.8, 1.3, -1.6), (1.8, 1.4, 4.3)),
        box((-1.8, -1, -1.6), (1.8, 1.3, -1.5)),
        box((-1.8, -1, 4.2), (1.8, 1.3, 4.3)),
        box((1.7, -1, -1.5), (1.8, 1.3, 4.2), (0.3, 0.45, 0.55)),
        box((-1.8, -1, -1.5), (-1.7, 1.3, -1)),
        box((-1.8, -1, 0.4), (-1.7, 1.3, 4.2)),
        box((-1.8, -1, -1), (-1.7, -0.2, 0.4)),
        box((-1.8, 0.9, -1), (-1.7, 1.3, 0.4)),
        box((-1.77, -0.2, -0.32), (-1.73, 0.9, -0.28)),
        box((-0.9, -0.36, -0.7), (0.5, -0.3, 0.2), wood),
        *(box((x, -1, z), (x + 0.06, -0.36, z + 0.06), wood) for x in (-0.85, 0.39) for z in (-0.65, 0.09)),
        *(box((0.5, y, -1.5), (1.6, y + 0.04, -1.2), wood) for y in (-0.5, 0, 0.5)),
        Surface(ball * 0.25 + [-0.2, -0.06, -0.25], (0.7, 0.15, 0.1)),
        Surface(ball * 0.3 + [1, -0.71, 0.3], (0.8, 0.8, 0.8)),
    ]
    down = np.linspace(0, 1, 64)[:, None, None]
    sky = np.interp(down, [0, 0.48, 0.52, 1], [16, 11, 3, 3]) * np.ones((64, 128, 1)) * [0.9, 1.0, 1.15]
    return Scene("a room with a window", surfaces, sky)


def for_rushlight(scene: Scene, folder: Path) -> list[str]:
    """Writes the scene as glTF, and returns the arguments that draw it."""
    arrays = [array for surface in scene.surfaces for array in (surface.triangles, surface.uvs)]
    blobs = [array.astype("<f4").tobytes() for array in arrays]
    offsets = itertools.accumulate(map(len, blobs), initial=0)
    numbers = range(len(scene.surfaces))
    pictures = [surface.picture for surface in scene.surfaces if surface.picture]
    for number, picture in enumerate(pictures):
        picture.save(folder / f"{number}.png")
    attributes = [
        {"POSITION": 2 * number} | ({"TEXCOORD_0": 2 * number + 1} if surface.picture else {})
        for number, surface in enumerate(scene.surfaces)
    ]
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": number} for number in numbers],
        "meshes": [
            {"primitives": [{"attributes": attributes[number], "material": number}]} for number in numbers
        ],
        "materials": [material(surface, pictures) for surface in scene.surfaces],
        "accessors": [
            {
                "bufferView": view,
                "componentType": 5126,
                "type": f"VEC{array.shape[2]}",
                "count": 3 * len(array),
            }
            for view, array in enumerate(arrays)
        ],
        "textures": [{"source": number} for number in range(len(pictures))],
        "images": [{"uri": f"{number}.png"} for number in range(len(pictures))],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at, "byteLength": len(blob)}
            for at, blob in zip(offsets, blobs, strict=False)
        ],
        "buffers": [{"uri": "scene.bin", "byteLength": sum(map(len, blobs))}],
    }
    (folder / "scene.bin").write_bytes(b"".join(blobs))
    (folder / "scene.gltf").write_text(json.dumps(gltf))
    light = ["--environment", "none", "--background", "000000"]
    if scene.sky is not None:
        np.save(folder / "sky.npy", scene.sky.astype("f4"))
        light = ["--environment", str(folder / "sky.npy")]
    camera = ["--eye", f"0,0,{DISTANCE}", "--target", "0,0,0", "--fov", str(FOV)]
    return [str(folder / "scene.gltf"), "--engine", "path", *camera, *light]


def material(surface: Surface, pictures: list[Image.Image]) -> dict[str, object]:
    strength = max(*surface.light, 1)
    base: dict[str, Any] = {"baseColorFactor": [*surface.albedo, 1], "metallicFactor": 0}
    extensions: dict[str, Any] = {"KHR_materials_emissive_strength": {"emissiveStrength": strength}}
    match surface.finish:
        case "matt":
            extensions["KHR_materials_specular"] = {"specularFactor": 0}
        case "metal":
            base |= {"metallicFactor": 1, "roughnessFactor": METAL_ROUGHNESS}
        case "glass":
            base["roughnessFactor"] = 0
            extensions["KHR_materials_transmission"] = {"transmissionFactor": 1}
            extensions["KHR_materials_volume"] = {"thicknessFactor": 1}
    if surface.picture:
        base |= {
            "baseColorFactor": [1, 1, 1, 1],
            "baseColorTexture": {"index": pictures.index(surface.picture)},
        }
    emission = [part / strength for part in surface.light]
    return {"pbrMetallicRoughness": base, "emissiveFactor": emission, "extensions": extensions}
