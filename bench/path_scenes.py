"""The scenes of the path suite, as triangles that both sides are given."""

import itertools
from dataclasses import replace
from typing import Any

import mitsuba as mi
import models
import numpy as np
from PIL import Image
from plain_scenes import BLACK, CUBE, DISTANCE, FOV, METAL_ROUGHNESS, SQUARE, Colour, Scene, Surface


def cornell_box() -> Scene:
    """Mitsuba's own."""
    box = mi.cornell_box()
    surfaces = []
    for shape in box.values():
        if isinstance(shape, dict) and shape["type"] in ("rectangle", "cube"):
            matrix = np.array(shape["to_world"].matrix, float).reshape(4, 4)
            triangles = (SQUARE if shape["type"] == "rectangle" else CUBE) @ matrix[:3, :3].T + matrix[:3, 3]
            light = shape["emitter"]["radiance"]["value"] if "emitter" in shape else BLACK
            surfaces.append(Surface(triangles, box[shape["bsdf"]["id"]]["reflectance"]["value"], light))
    return Scene("Cornell box", surfaces)


def mesh_under_sky(triangles: int = 1_000_000) -> Scene:
    mesh = np.concatenate(list(models.bumpy_sphere(triangles)))
    floor = SQUARE[..., [1, 2, 0]] * 6 - [0, 1.05, 0]
    down, across = np.meshgrid(np.linspace(0, 1, 256), np.linspace(0, 1, 512), indexing="ij")
    sun = 300 * np.exp(-(((down - 0.25) / 0.02) ** 2) - ((across - 0.85) / 0.014) ** 2)
    sky = (0.8 - 0.5 * abs(down - 0.5))[..., None] * [0.5, 0.7, 1.0] + sun[..., None] * [1.0, 0.9, 0.7]
    return Scene("mesh under a sky", [Surface(mesh, (0.8, 0.5, 0.3)), Surface(floor, (0.5, 0.5, 0.5))], sky)


def hundred_lamps() -> Scene:
    """The Cornell box, with a grid of coloured lamps under its ceiling in place of its light."""
    surfaces = [surface for surface in cornell_box().surfaces if surface.light == BLACK]
    colours = np.random.default_rng(1).uniform(0.2, 1, (100, 3)) ** 2 * 40
    for (x, z), (red, green, blue) in zip(
        itertools.product(np.linspace(-0.9, 0.9, 10), repeat=2), colours, strict=True
    ):
        surfaces.append(Surface(SQUARE[..., [0, 2, 1]] * 0.02 + [x, 0.9, z], BLACK, (red, green, blue)))
    return Scene("a hundred emitters", surfaces)


def gloss() -> Scene:
    """The Cornell box, with a floor and blocks of brushed metal."""
    light, floor, *walls, small, large = cornell_box().surfaces
    metal = [replace(surface, albedo=(0.9, 0.9, 0.9), finish="metal") for surface in (floor, small, large)]
    return Scene("gloss", [light, *walls, *metal])


def glass() -> Scene:
    """A lump of glass over a floor, under the sky."""
    scene = mesh_under_sky(20_000)
    lump, floor = scene.surfaces
    return Scene("glass", [replace(lump, albedo=(1, 1, 1), finish="glass"), floor], scene.sky)


def textures() -> Scene:
    """The Cornell box, with a mottled picture of its own on each surface."""
    light, *others = cornell_box().surfaces
    mottles = np.random.default_rng(2).integers(120, 240, (len(others), 64, 64, 3), np.uint8)
    pictures = [Image.fromarray(mottle).resize((1024, 1024)) for mottle in mottles]
    textured = [replace(surface, picture=picture) for surface, picture in zip(others, pictures, strict=True)]
    return Scene("textures", [light, *textured])


def for_mitsuba(scene: Scene, sampler: str, side: int, compensates: bool) -> Any:
    """With `compensates`, the sky is sampled only where it is brighter than its mean, as ours is."""
    description = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": -1},
        "sensor": {
            "type": "perspective",
            "fov": FOV,
            "to_world": mi.ScalarTransform4f().look_at([0, 0, DISTANCE], [0, 0, 0], [0, 1, 0]),
            "sampler": {"type": sampler},
            "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        },
    }
    for number, surface in enumerate(scene.surfaces):
        properties = mi.Properties()
        properties["bsdf"] = mi.load_dict(bsdf(surface))
        if surface.light != BLACK:
            properties["emitter"] = mi.load_dict({"type": "area", "radiance": rgb(surface.light)})
        count = len(surface.triangles)
        mesh = mi.Mesh(
            f"surface{number}", 3 * count, count, props=properties, has_vertex_texcoords=bool(surface.picture)
        )
        parameters = mi.traverse(mesh)
        parameters["vertex_positions"] = surface.triangles.astype("f4").ravel()
        parameters["faces"] = np.arange(3 * count, dtype="u4")
        if surface.picture:
            parameters["vertex_texcoords"] = surface.uvs.astype("f4").ravel()
        parameters.update()
        description[f"surface{number}"] = mesh
    if scene.sky is not None:
        # Mitsuba's panoramas start where ours have their middle.
        turned = np.roll(scene.sky, scene.sky.shape[1] // 2, axis=1)
        description["sky"] = {
            "type": "envmap",
            "bitmap": mi.Bitmap(turned.astype("f4")),
            "mis_compensation": compensates,
        }
    return mi.load_dict(description)


def bsdf(surface: Surface) -> dict[str, object]:
    if surface.finish == "glass":
        return {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}
    if surface.finish == "metal":
        lobe = {"distribution": "ggx", "alpha": METAL_ROUGHNESS**2}
        return {"type": "roughconductor", "specular_reflectance": rgb(surface.albedo), **lobe}
    if surface.picture:
        texture = {"type": "bitmap", "bitmap": mi.Bitmap(np.array(surface.picture))}
        return {"type": "diffuse", "reflectance": texture}
    return {"type": "diffuse", "reflectance": rgb(surface.albedo)}


def rgb(colour: Colour) -> dict[str, object]:
    return {"type": "rgb", "value": list(colour)}
