"""Batches of rays."""

import math
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, side_by_side, vectors
from ._options import RenderOptions, native_settings, plain_values
from ._scene import SceneLike, as_scene


class _Hits(NamedTuple):
    distance: Floats
    # The primitives in the file's order, and then the meshes.
    body: NDArray[np.int64]
    # Within that mesh; -1 on a primitive.
    triangle: NDArray[np.int64]


class Hits(_Hits):
    """An item for each ray. Where it hits nothing, the distance is infinite, `body` and `triangle` are -1,
    and the rest is 0. It unpacks as those three."""

    # That of the nearest node that has one, at or above the surface.
    id: NDArray[np.uint32]
    # Unit vectors that face the ray: the one that lights the surface, and the triangle's own.
    normal: NDArray[np.float32]
    face_normal: NDArray[np.float32]
    # The weights of the triangle's three corners; 0 on a primitive.
    barycentrics: NDArray[np.float32]
    uv: NDArray[np.float32]


class RayCaster:
    """Traces rays against every surface of a scene as it is then, from either side.

    Origins and directions have the shape (..., 3), and broadcast. A direction may have any length. Rays pass
    surfaces that are less opaque than `alpha_cutoff`; with 0.5 they see what the data passes do.
    """

    def __init__(
        self,
        scene: SceneLike,
        *,
        threads: int = 0,
        frame: int | None = None,
        fps: float | None = None,
        clip: str | int | None = None,
        alpha_cutoff: float = 0,
    ) -> None:
        self.scene, self.threads, self.alpha_cutoff = as_scene(scene), threads, alpha_cutoff
        self.frame, self.fps, self.clip = frame, fps, clip
        self._native = _native.RayCaster()

    def first_hits(self, origins: ArrayLike, directions: ArrayLike, *, within: ArrayLike = math.inf) -> Hits:
        """Where each ray first meets the scene, no farther than `within`."""
        rays = _rays(origins, directions, within)
        columns, shape = self._native.first_hits(self.scene._native, self._settings(), rays), rays.shape[:-1]
        hits = Hits(*(columns[name].reshape(shape) for name in Hits._fields))
        for name, row in {
            "id": (),
            "normal": (3,),
            "face_normal": (3,),
            "barycentrics": (3,),
            "uv": (2,),
        }.items():
            setattr(hits, name, columns[name].reshape((*shape, *row)))
        return hits

    def any_hits(
        self, origins: ArrayLike, directions: ArrayLike, *, within: ArrayLike = math.inf
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything, which is quicker."""
        rays = _rays(origins, directions, within)
        return self._native.any_hits(self.scene._native, self._settings(), rays).reshape(rays.shape[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._options()), (self.scene,)

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("threads", "frame", "fps", "clip", "alpha_cutoff")}

    def _settings(self) -> _native.Settings:
        return native_settings(plain_values(cast(RenderOptions, self._options())))


def _rays(origins: ArrayLike, directions: ArrayLike, within: ArrayLike) -> Floats:
    reach = np.asarray(within, dtype=np.float64)[..., None]
    return side_by_side(vectors(origins, 3, "origins"), vectors(directions, 3, "directions"), reach)
