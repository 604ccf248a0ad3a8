"""Keeping a node for each of MuJoCo's lights."""

from collections.abc import Callable

import mujoco
import numpy as np

from .. import FixedFunction, Light, Node, PointLight, Scene, SpotLight, SunLight
from ._records import Record, records

Kind = mujoco.mjtLightType
# MuJoCo's, in a scene that has no light.
_AMBIENT = 0.3


class Lights:
    def __init__(self, source: mujoco.MjvScene, scene: Scene, warn: Callable[[str], None]) -> None:
        self._source, self._scene, self._warn = source, scene, warn
        self._all = records(source.lights, "mjvLight")
        self._nodes: list[Node] = []
        self._known: list[bytes] | None = None

    def follow(self) -> None:
        lights = self._all[: self._source.nlight]
        now = [light.tobytes() for light in lights]
        if self._known is None or len(now) != len(self._known):
            for node in self._nodes:
                node.remove()
            self._nodes, self._known = [self._scene.add(SunLight()) for _ in now], [b""] * len(now)
            self._scene.set_ambient(np.full(3, 0.0 if now else _AMBIENT))
        for node, light, new, old in zip(self._nodes, lights, now, self._known, strict=True):
            if new == old:
                continue
            node.visible = light["dir"].any() and np.isfinite(light["dir"] + light["pos"]).all()
            if node.visible:
                node.set_light(self._converted(light))
                node.pose = np.column_stack([np.eye(3), light["pos"]])
        self._known = now

    def _converted(self, light: Record) -> Light:
        kind, diffuse = Kind(light["type"]), np.maximum(light["diffuse"].astype(float), 0)
        if kind not in (Kind.mjLIGHT_DIRECTIONAL, Kind.mjLIGHT_SPOT):
            self._warn(f"lights of the type {kind.name}, and neither does MuJoCo's own")
            return SunLight(0)
        is_sun, peak = kind == Kind.mjLIGHT_DIRECTIONAL, max(diffuse.max(), 1)
        terms = FixedFunction(
            ambient=np.maximum(light["ambient"], 0).tolist(),
            specular=np.maximum(light["specular"], 0).tolist(),
            attenuation=(1, 0, 0)
            if is_sun or not light["attenuation"].any()
            else light["attenuation"].tolist(),
            exponent=float(light["exponent"]),
        )
        shared = {
            "colour": diffuse / peak,
            "direction": light["dir"],
            "shadows": bool(light["castshadow"]),
            "fixed_function": terms,
        }
        if is_sun:
            return SunLight(peak, **shared)
        # OpenGL takes a cutoff of 180 degrees for no spot at all.
        return (
            SpotLight(peak, outer_angle=float(light["cutoff"]), **shared)
            if light["cutoff"] < 180
            else PointLight(peak, **shared)
        )
