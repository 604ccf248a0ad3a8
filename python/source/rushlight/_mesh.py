"""Meshes from arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import colour_bytes, indices, shaped, vectors
from ._errors import SettingsError
from ._material import Material


class Mesh:
    """Triangles, lines, or with neither points. Every node that it is added as shares it.

    Normals, colours and texture coordinates have a row for each vertex. Colours are sRGB bytes, or floats
    from 0 to 1, and texture coordinates start at a texture's top left. Without normals, faces that meet at
    under 40 degrees are smoothed.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        lines: ArrayLike | None = None,
        material: Material | None = None,
    ) -> None:
        none = np.empty((0, 3), dtype=np.uint8)
        rgb = colour_bytes(next(given for given in (colours, colors, none) if given is not None), "colours")
        if rgb.shape[1:] not in ((3,), (4,)):
            raise SettingsError(f"colours must have the shape (n, 3), not {rgb.shape}")
        self.material = material
        self._arrays = (
            vectors(vertices, 3, "vertices").copy(),
            indices(none if faces is None else faces, 3, "faces"),
            vectors(none if normals is None else normals, 3, "normals").copy(),
            rgb[:, :3].copy(),
            shaped(none[:, :2] if uvs is None else uvs, (-1, 2), "uvs").astype(np.float32),
            indices(none[:, :2] if lines is None else lines, 2, "lines"),
        )
        self._native = _native.Scene.from_mesh(*self._arrays)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.material, self._arrays

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.material, self._arrays = state
        self._native = _native.Scene.from_mesh(*self._arrays)
