"""A geom's material, and the model's textures."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from .. import Material, Texture
from ._parts import Geom, Part
from ._records import Record

# Their 2D textures lie where MuJoCo's own texture coordinates put them. Those of other geoms are projected
# along z.
_BUILT_IN = (
    Geom.mjGEOM_SPHERE,
    Geom.mjGEOM_ELLIPSOID,
    Geom.mjGEOM_CAPSULE,
    Geom.mjGEOM_CYLINDER,
    Geom.mjGEOM_BOX,
)
_FLAT = (Geom.mjGEOM_PLANE, Geom.mjGEOM_TRIANGLE, Geom.mjGEOM_DISC)
_LINES = (Geom.mjGEOM_LINE, Geom.mjGEOM_LINEBOX)
# MuJoCo takes a geom for opaque from this alpha on, and shows a plane from behind with so much of its alpha.
OPAQUE, FROM_BEHIND = 0.995, 0.3


def _widened(pixels: NDArray[np.uint8], axis: int) -> NDArray[np.uint8]:
    """A small side grows to a power of two, so that checks and faces stay sharp in every mip level."""
    old = pixels.shape[axis]
    new = 1 << (old - 1).bit_length()
    if new == old or new > 512:
        return pixels
    edges = np.arange(new + 1)[:, None] * old / new
    overlaps = np.diff(np.clip(edges - np.arange(old), 0, 1), axis=0) * new / old
    return np.rint(np.moveaxis(np.tensordot(overlaps, pixels, (1, axis)), 0, axis)).astype(
        np.uint8, order="C"
    )


class Materials:
    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        self._textures: dict[int, Texture] = {}

    def texture(self, index: int) -> Texture:
        if index not in self._textures:
            model = self._model
            shape = (model.tex_height[index], model.tex_width[index], model.tex_nchannel[index])
            pixels = model.tex_data[model.tex_adr[index] :][: np.prod(shape)].reshape(shape)
            pixels = pixels.copy() if shape[2] >= 3 else pixels[..., :1].repeat(3, axis=2)
            is_flat = model.tex_type[index] == mujoco.mjtTexture.mjTEXTURE_2D
            if is_flat and model.tex_colorspace[index] == mujoco.mjtColorSpace.mjCOLORSPACE_SRGB:
                # OpenGL decodes such a texture, and MuJoCo never encodes the picture again.
                encoded = np.arange(256) / 255
                linear = np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
                pixels[..., :3] = np.rint(linear * 255).astype(np.uint8)[pixels[..., :3]]
            faces = pixels.reshape(
                6 if shape[0] == 6 * shape[1] and not is_flat else 1, -1, *pixels.shape[1:]
            )
            self._textures[index] = Texture(np.concatenate(_widened(_widened(faces, 1), 2)), repeats=is_flat)
        return self._textures[index]

    def is_flat_texture(self, geom: Record) -> bool:
        return bool(
            geom["texid"] >= 0 and self._model.tex_type[geom["texid"]] == mujoco.mjtTexture.mjTEXTURE_2D
        )

    def of(self, geom: Record, part: Part | None, is_mirror: bool, is_behind: bool) -> Material:
        kind, rgba = Geom(geom["type"]), np.clip(np.nan_to_num(geom["rgba"]), 0, 1).astype(float)
        alpha = rgba[3] * (FROM_BEHIND if is_behind else 1)
        material = Material(
            rgba[:3],
            model="fixed-function",
            emission=np.clip(rgba[:3] * geom["emission"], 0, 1),
            specular_colour=np.full(3, np.clip(float(geom["specular"]), 0, 1)),
            shininess=np.clip(geom["shininess"], 0, 1) * 128,
            reflectance=min(geom["reflectance"], 1) if is_mirror and part and part.may_mirror else 0,
            # MuJoCo blends what is not opaque twice: from front to back, and from back to front.
            opacity=1 if alpha >= OPAQUE else 1 - (1 - alpha) ** 2,
            one_sided=kind not in _FLAT,
            solid=False,
            shadows=bool(geom["castshadow"])
            and geom["category"] != mujoco.mjtCatBit.mjCAT_DECOR
            and kind not in _LINES,
        )
        if geom["texid"] >= 0:
            material.texture = self.texture(geom["texid"])
            material.alpha_cutoff = 0 if alpha >= OPAQUE else None
            if part and not geom["texcoord"]:
                self._lay_texture(material, geom, part)
        return material

    def _lay_texture(self, material: Material, geom: Record, part: Part) -> None:
        kind, size = Geom(geom["type"]), geom["size"].astype(float)
        if not self.is_flat_texture(geom):
            stretch = size if geom["texuniform"] else np.ones(3)
            material.mapping, material.texture_scale = "cube", (stretch * part.cube_axes).tolist()
            material.texture_offset = [0, 0, -part.cube_centre * stretch[2]]
            return
        halves = np.where(size[:2] > 0, size[:2], 1)
        repeats = geom["texrepeat"] * (halves if geom["texuniform"] else 1)
        if kind in _BUILT_IN or (kind == Geom.mjGEOM_PLANE and size[:2].all()):
            material.texture_scale = repeats.tolist()
            return
        lengths = np.array(part.scale[:2]) @ [*size, 1]
        material.mapping, material.texture_offset = "planar", [0.5, 0.5]
        material.texture_scale = (repeats * lengths / halves * [0.5, -0.5]).tolist()
