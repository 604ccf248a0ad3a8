"""The skybox, and the haze in which an endless floor meets it."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from .. import Material, Node, Scene, Texture
from ._materials import Materials
from ._meshes import lathe
from ._parts import Geom
from ._records import Records

# MuJoCo's sky is a cylinder whose radius is this fraction of the far plane's distance. It hides the floor
# beyond.
RADIUS = 0.7
_PLANE = int(Geom.mjGEOM_PLANE)


class Sky:
    def __init__(self, model: mujoco.MjModel, scene: Scene, materials: Materials) -> None:
        boxes = np.flatnonzero(model.tex_type == mujoco.mjtTexture.mjTEXTURE_SKYBOX)
        self._scene, self._texture = scene, materials.texture(boxes[0]) if len(boxes) else None
        self._has_endless_floor = bool(
            ((model.geom_type == _PLANE) & ~model.geom_size[:, :2].any(axis=1)).any()
        )
        self._is_shown = False
        self._haze = self._add_haze(model) if self._texture and self._has_endless_floor else None

    @property
    def cuts_floor(self) -> bool:
        return self._is_shown and self._has_endless_floor

    def show(self, is_shown: bool) -> None:
        if self._texture and is_shown != self._is_shown:
            self._scene.set_skybox(self._texture if is_shown else None)
            self._is_shown = is_shown

    def place_haze(self, is_shown: bool, geoms: Records, eye: NDArray[np.float64], far: float) -> None:
        """Around the eye, from the floor up to its height."""
        if self._haze is None:
            return
        floors = geoms[(geoms["type"] == _PLANE) & ~geoms["size"][:, :2].any(axis=1)]
        axes = floors[0]["mat"].reshape(3, 3) if len(floors) else np.eye(3)
        height = (eye - floors[0]["pos"]) @ axes[:, 2] if len(floors) else 0
        self._haze.visible = is_shown and self._is_shown and height > 1e-6
        if self._haze.visible:
            radius = far * RADIUS * 0.999
            self._haze.pose = np.column_stack([axes * [radius, radius, height], eye - axes[:, 2] * height])

    def _add_haze(self, model: mujoco.MjModel) -> Node:
        """A cone that leans outward. It is clear at both rims, and densest at the sky's foot."""
        width = float(np.clip(model.vis.map.haze, 0, 0.99))
        densest = width / (1 + width)
        alpha = np.interp(np.arange(256) / 255, [0, max(densest, 1e-6), 1], [0, 1, 0])
        fade = Texture(np.stack(np.broadcast_arrays(1.0, 1.0, 1.0, alpha[:, None]), -1), repeats=False)
        colour = np.clip(model.vis.rgba.haze[:3], 0, 1)
        glow = Material(
            "000000",
            model="fixed-function",
            emission=colour,
            specular_colour="000000",
            texture=fade,
            shadows=False,
        )
        return self._scene.add(lathe([1 - width, 1], [0, 1], [[-1, 0], [-1, 0]], [0, 1]), material=glow)
