"""What there is to draw."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import colour_bytes, vectors
from ._errors import MissingFileError, SettingsError, warn
from ._native import Scene as NativeScene
from ._options import StrPath

# The name of a constructor of `_native.Scene`, and its arguments.
Recipe = tuple[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Info:
    """What `rushlight info` says."""

    triangles: int
    points: int
    primitives: int
    meshes: int
    lights: int
    sprites: int
    occluders: int
    area: float
    bounds: tuple[list[float], list[float]] | None


class Scene:
    """A scene, a model or a demo. It never changes.

    It can be pickled. One that was opened takes its files along, as they are on the disk at that time.
    """

    _native: NativeScene
    _recipe: Callable[[], Recipe]

    def __init__(self) -> None:
        raise TypeError("use Scene.open, from_text, from_files, from_mesh or from_trimesh")

    @classmethod
    def open(cls, path: StrPath, *, root: StrPath | None = None) -> Self:
        """Reads a file or `demo:NAME`. With a root, it can use only the files under that folder."""
        name = os.fspath(path)
        if not (name.startswith("demo:") or os.path.lexists(name)):
            raise MissingFileError(f"{name}: there is no such file")
        scene = cls._made("open", (name, root))._with_warnings()
        if places := {str(file): file.absolute() for file in scene._native.files()}:
            scene._recipe = lambda: (
                "from_files",
                (name, {key: at.read_bytes() for key, at in places.items()}),
            )
        return scene

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Reads the scene language. The text can refer to no file."""
        return cls.from_files("scene", {"scene": text.encode()})

    @classmethod
    def from_files(cls, main: str, files: Mapping[str, bytes]) -> Self:
        """Reads the scene or model called `main` from files in memory."""
        return cls._made("from_files", (main, dict(files)))._with_warnings()

    @classmethod
    def from_mesh(
        cls,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colours: ArrayLike | None = None,
    ) -> Self:
        """Triangles, or points if there are no faces, with y up.

        Normals and colours have a row for each vertex. Colours are sRGB bytes, or floats from 0 to 1.
        """
        none = np.empty((0, 3), dtype=np.uint8)
        corners = np.asarray(none if faces is None else faces)
        if corners.dtype.kind not in "iu" or corners.shape[1:] != (3,):
            raise SettingsError(
                f"faces must be integers of the shape (n, 3), not {corners.dtype} {corners.shape}"
            )
        indices = corners.astype(np.uint32)
        if np.any(indices != corners):
            raise SettingsError("an index of a face is out of range")
        rgb = colour_bytes(none if colours is None else colours, "colours")
        if rgb.shape[1:] not in ((3,), (4,)):
            raise SettingsError(f"colours must have the shape (n, 3), not {rgb.shape}")
        arrays = (
            vectors(vertices, 3, "vertices"),
            indices,
            vectors(none if normals is None else normals, 3, "normals"),
            rgb[:, :3],
        )
        return cls._made("from_mesh", tuple(array.copy(order="C") for array in arrays))

    @classmethod
    def from_trimesh(cls, geometry: Any) -> Self:
        """A mesh, a point cloud or a scene of the library trimesh, with its colours and textures."""
        if not hasattr(geometry, "vertices") or geometry.visual.kind == "texture":
            return cls.from_files("trimesh.glb", {"trimesh.glb": geometry.export(file_type="glb")})
        visual, faces = geometry.visual, getattr(geometry, "faces", None)
        if visual.kind == "face":
            corners = geometry.triangles.reshape(-1, 3)
            colours = np.repeat(visual.face_colors, 3, axis=0)
            return cls.from_mesh(corners, np.arange(len(corners)).reshape(-1, 3), colours=colours)
        has_colours = visual.kind == "vertex" and len(visual.vertex_colors) > 0
        return cls.from_mesh(geometry.vertices, faces, colours=visual.vertex_colors if has_colours else None)

    @property
    def size(self) -> tuple[int, int]:
        """The width and height that it asks for."""
        return self._native.size()

    @property
    def clips(self) -> dict[str, float]:
        """The length in seconds of each glTF animation."""
        return dict(self._native.clips())

    @property
    def files(self) -> list[Path]:
        """Those that it was read from, the main one first."""
        return self._native.files()

    def info(self) -> Info:
        """Counts and measures it."""
        return Info(**self._native.info())

    @classmethod
    def _made(cls, constructor: str, arguments: tuple[Any, ...]) -> Self:
        scene = cls.__new__(cls)
        scene._native = getattr(NativeScene, constructor)(*arguments)
        scene._recipe = lambda: (constructor, arguments)
        return scene

    def _with_warnings(self) -> Self:
        warn(self._native.warnings())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._made, self._recipe()

    def __repr__(self) -> str:
        return f"<rushlight.Scene {self.files[0]}>" if self.files else "<rushlight.Scene>"


def as_scene(source: object) -> Scene:
    if isinstance(source, Scene):
        return source
    if isinstance(source, str | os.PathLike):
        return Scene.open(source)
    if hasattr(source, "occluders"):
        return Scene._made("from_stage", (source,))
    if type(source).__module__.startswith("trimesh"):
        return Scene.from_trimesh(source)
    raise TypeError(f"expected a Scene, a path, a Stage or a trimesh object, not {type(source).__name__}")
