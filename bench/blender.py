"""Drawing a glTF file with Blender's Cycles, with all of its biases off."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector
from models import Points
from shots import View


@contextmanager
def silenced() -> Iterator[None]:
    """Blender reports its progress on standard output, where the tables go."""
    kept = os.dup(1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


@silenced()
def load(model: Path, view: View, sky: Points) -> None:
    """`sky` is a panorama whose middle lies along -z, with its top row first."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(
        filepath=str(model),
        export_import_convert_lighting_mode="COMPAT",
        disable_bone_shape=True,
        loglevel=40,
    )
    scene = bpy.context.scene
    scene.frame_set(0)
    scene.camera = add_camera(view)
    scene.world = world_of(sky)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = view.side
    scene.render.image_settings.file_format = "OPEN_EXR"
    cycles = scene.cycles
    cycles.pixel_filter_type = "BOX"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "volume", "transparent_max"):
        setattr(cycles, f"{kind}_bounces", 64)


def add_camera(view: View) -> bpy.types.Object:
    eye, target = (Vector((x, -z, y)) for x, y, z in (view.eye, view.target))
    lens = bpy.data.cameras.new("lens")
    lens.angle = math.radians(view.fov)
    lens.clip_start, lens.clip_end = ((eye - target).length * factor for factor in (0.01, 100))
    camera = bpy.data.objects.new("camera", lens)
    camera.matrix_world = Matrix.LocRotScale(eye, (target - eye).to_track_quat("-Z", "Y"), None)
    bpy.context.scene.collection.objects.link(camera)
    return camera


def world_of(sky: Points) -> bpy.types.World:
    height, width, _ = sky.shape
    # Blender's panoramas start at the bottom, and have their middle a quarter turn further.
    texels = np.dstack([np.roll(sky[::-1], -width // 4, axis=1), np.ones((height, width))])
    world = bpy.data.worlds.new("sky")
    nodes = world.node_tree.nodes
    texture = nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.new("sky", width, height, float_buffer=True)
    texture.image.pixels = texels.ravel().tolist()
    world.node_tree.links.new(texture.outputs["Color"], nodes["Background"].inputs["Color"])
    return world


def use_one_thread() -> None:
    """After `load`. What Cycles builds is then kept between frames too."""
    render = bpy.context.scene.render
    render.threads_mode, render.threads, render.use_persistent_data = "FIXED", 1, True


@silenced()
def draw(samples: int, folder: Path, seed: int = 0, denoise: bool = False) -> Points:
    """The light in the picture of what was loaded last."""
    scene = bpy.context.scene
    scene.cycles.samples, scene.render.filepath = samples, str(folder / "cycles.exr")
    scene.cycles.seed, scene.cycles.use_denoising = seed, denoise
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    return np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[::-1, :, :3]
