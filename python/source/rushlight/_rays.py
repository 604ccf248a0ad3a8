"""Batches of rays."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, side_by_side, vectors
from ._scene import as_scene


class Hits(NamedTuple):
    """An item for each ray. Where it hits nothing, the distance is infinite and the numbers are -1."""

    distance: Floats
    # The primitives in the file's order, and then the meshes.
    body: NDArray[np.int64]
    # Within that mesh; -1 on a primitive.
    triangle: NDArray[np.int64]


class RayCaster:
    """Traces rays against every surface of a scene at rest, from either side.

    Origins and directions have the shape (..., 3), and broadcast. A direction may have any length.
    """

    def __init__(self, scene: object, *, threads: int = 0) -> None:
        self._arguments = (as_scene(scene), threads)
        self._native = _native.RayCaster(self._arguments[0]._native, threads)

    def first_hits(self, origins: ArrayLike, directions: ArrayLike, *, within: ArrayLike = math.inf) -> Hits:
        """Where each ray first meets the scene, no farther than `within`."""
        rays = _rays(origins, directions, within)
        (distance, body, triangle), shape = self._native.first_hits(rays), rays.shape[:-1]
        return Hits(distance.reshape(shape), body.reshape(shape), triangle.reshape(shape))

    def any_hits(
        self, origins: ArrayLike, directions: ArrayLike, *, within: ArrayLike = math.inf
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything, which is quicker."""
        rays = _rays(origins, directions, within)
        return self._native.any_hits(rays).reshape(rays.shape[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        scene, threads = self._arguments
        return partial(type(self), threads=threads), (scene,)


def _rays(origins: ArrayLike, directions: ArrayLike, within: ArrayLike) -> Floats:
    reach = np.asarray(within, dtype=np.float64)[..., None]
    return side_by_side(vectors(origins, 3, "origins"), vectors(directions, 3, "directions"), reach)
