"""What there is to draw."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Colour, colour_floats, direction, floats, matrix
from ._errors import SettingsError, suggestion, warn
from ._info import Info, info_of
from ._lights import Light
from ._material import Material, TextureLike, as_texture
from ._mesh import Mesh
from ._native import Scene as NativeScene
from ._native import Settings as NativeSettings
from ._node import Node, checked_id, checked_material, native_node
from ._options import (
    Environment,
    StrPath,
    as_environment,
    built_in,
    check_exists,
    limits,
)
from ._shapes import Shape

# The name of a constructor of `_native.Scene`, and its arguments.
Recipe = tuple[str, tuple[Any, ...]]


class _Stage(Protocol):
    occluders: Any


class _Trimesh(Protocol):
    def export(self, *arguments: Any, **keywords: Any) -> Any: ...


class Scene:
    """A scene, a model or a demo. A new one is empty, and is framed and lit as a model is.

    It can be pickled. One that has been changed takes all that it holds along. One that is still as it was
    opened takes its files, as they are on the disk at that time.
    """

    _native: NativeScene
    _recipe: Callable[[], Recipe]

    def __init__(self, *, up: str | ArrayLike = "y") -> None:
        axis = direction(up, "up")
        self._native, self._recipe = NativeScene.empty(axis), lambda: ("empty", (axis,))

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        root: StrPath | None = None,
        timeout: float | None = None,
        max_memory: int | str | None = None,
    ) -> Self:
        """Reads a file or `demo:NAME`. With a root, it can use only the files under that folder."""
        return cls._opened(path, root, limits(timeout, max_memory))

    @classmethod
    def _opened(cls, path: StrPath, root: StrPath | None, limits: NativeSettings | None) -> Self:
        name = os.fspath(path)
        if not name.startswith("demo:"):
            check_exists(name)
        scene = cls._made("open", (name, root), limits)._with_warnings()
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
    def from_files(
        cls,
        main: str,
        files: Mapping[str, bytes],
        *,
        timeout: float | None = None,
        max_memory: int | str | None = None,
    ) -> Self:
        """Reads the scene or model called `main` from files in memory."""
        return cls._made("from_files", (main, dict(files)), limits(timeout, max_memory))._with_warnings()

    @classmethod
    def from_mesh(
        cls,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        material: Material | None = None,
    ) -> Self:
        """A Mesh by itself, with y up."""
        mesh, scene = (
            Mesh(vertices, faces, normals=normals, colours=colours, colors=colors, uvs=uvs),
            cls.__new__(cls),
        )
        scene._native, scene._recipe = mesh._native.copy(), lambda: ("from_mesh", mesh._arrays)
        if material is not None:
            scene.nodes[0].material = material
        return scene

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
    def variants(self) -> list[str]:
        """The names of the looks that a glTF model offers, for the option `variant`."""
        return self._native.variants()

    @property
    def hints(self) -> list[str]:
        """What may make a scene file look other than its author meant."""
        return self._native.hints()

    @property
    def files(self) -> list[Path]:
        """Those that it was read from, the main one first."""
        return self._native.files()

    def add(
        self,
        content: "SceneLike | Mesh | Shape | Light | None" = None,
        *,
        pose: ArrayLike | None = None,
        id: int | None = None,
        name: str | None = None,
        parent: Node | None = None,
        material: Material | None = None,
    ) -> Node:
        """Adds a node with this under it, or an empty one to hang others from.

        `pose` is any affine 4x4 matrix, from the node to its parent. Another scene comes as it is now, in its
        own axes, and shares its meshes and textures. A material takes the place of all its own.
        """
        if isinstance(content, type | Node):
            raise TypeError(f"expected a scene, a path, a mesh, a shape or a light, not {content!r}")
        other: NativeScene | None
        if isinstance(content, Mesh):
            other, material = content._native, material or content.material
        else:
            other = (
                None if content is None or isinstance(content, Shape | Light) else as_scene(content)._native
            )
        addition = {
            "scene": other,
            "shape": content if isinstance(content, Shape) else None,
            "light": content if isinstance(content, Light) else None,
            "pose": None if pose is None else matrix(pose, "the pose"),
            "id": checked_id(id),
            "name": name,
            "parent": None if parent is None else native_node(parent),
            "material": None if material is None else checked_material(material),
        }
        return Node(self, _native.Node.add(self._native, addition))

    def remove(self, node: Node) -> None:
        """Takes it, and all under it, out of the scene."""
        native_node(node).remove(self._native)

    def set_poses(self, nodes: Iterable[Node], poses: ArrayLike) -> None:
        """Gives N nodes their poses from an array of N x 4 x 4: all of them, or after an error none."""
        natives, array = [native_node(node) for node in nodes], floats(poses, "poses")
        if array.shape != (len(natives), 4, 4) and (natives or array.size):
            raise SettingsError(f"poses must have the shape ({len(natives)}, 4, 4), not {array.shape}")
        _native.Node.set_poses(self._native, natives, array)

    @property
    def nodes(self) -> list[Node]:
        """All of them, in the order in which they were added."""
        return [Node(self, native) for native in _native.Node.find(self._native, None)]

    def find_all(self, name: str) -> list[Node]:
        """The nodes that have this name. Those of a glTF file have the names that it gives them."""
        return [Node(self, native) for native in _native.Node.find(self._native, name)]

    def find(self, name: str) -> Node:
        """The first node that has this name."""
        for node in self.find_all(name):
            return node
        names = [node.name for node in self.nodes if node.name]
        raise SettingsError(f"no node is called {name!r}{suggestion(name, names)}")

    def copy(self) -> Self:
        """A scene that changes apart from this one. Its `set_poses` and `remove` take this one's nodes."""
        scene = type(self).__new__(type(self))
        scene._native, scene._recipe = self._native.copy(), self._recipe
        return scene

    def set_environment(self, environment: StrPath | Environment | None) -> None:
        """The light around it: a panorama, or a name such as "studio". None leaves it to the materials."""
        if environment is None:
            self._native.set_environment(None)
        else:
            self._native.set_environment(built_in(environment) or as_environment(environment)._native)

    def set_background(self, colour: Colour) -> None:
        """The colour where nothing is hit. It hides the environment from the camera."""
        self._native.set_background([round(value * 255) for value in colour_floats(colour, "the background")])

    def set_skybox(self, texture: TextureLike | None) -> None:
        """A cube map that the camera sees where nothing is hit. It gives no light."""
        self._native.set_skybox(None if texture is None else as_texture(texture)._native)

    def set_ambient(self, colour: Colour) -> None:
        """Light that reaches every surface alike."""
        self._native.set_ambient(colour_floats(colour, "the ambient light"))

    def set_fog(
        self,
        colour: Colour | None,
        distance: float = 50,
        *,
        height: float = math.inf,
        base: float = 0,
        scatter: float = 1,
    ) -> None:
        """Fills it with fog of this colour, or with None clears that.

        After `distance`, 37% of a thing still shows. That holds at the level `base`, and the fog thins to 37%
        with each rise of `height`. `scatter` says how brightly lights show in it, in the path tracer.
        """
        self._native.set_fog(
            None if colour is None else (colour_floats(colour, "the fog"), distance, height, base, scatter)
        )

    def number_objects(self) -> None:
        """Gives the ids 1, 2 and so on to the topmost nodes that have shapes."""
        self._native.number_objects()

    def fit_unit_box(self) -> None:
        """Moves, turns and scales everything, so that z is up and it just fits the box from -0.5 to 0.5."""
        self._native.fit_unit_box()

    def info(self) -> Info:
        """Counts and measures it."""
        return info_of(self._native.info())

    @classmethod
    def _made(
        cls, constructor: str, arguments: tuple[Any, ...], limits: NativeSettings | None = None
    ) -> Self:
        scene = cls.__new__(cls)
        scene._native = getattr(NativeScene, constructor)(*arguments, *([limits] if limits else []))
        # An unpacked scene is packed anew, and need not keep its bytes.
        recipe = (constructor, () if constructor == "unpack" else arguments)
        scene._recipe = lambda: recipe
        return scene

    def _with_warnings(self) -> Self:
        warn(self._native.warnings())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        packed = self._native.pack()
        return self._made, self._recipe() if packed is None else ("unpack", (packed,))

    def __copy__(self) -> Self:
        return self.copy()

    def __sizeof__(self) -> int:
        return self._native.memory()

    def __repr__(self) -> str:
        return f"<rushlight.Scene {self.files[0]}>" if self.files else "<rushlight.Scene>"


# A Scene, a path, `demo:NAME`, a Stage or a trimesh object.
SceneLike: TypeAlias = Scene | StrPath | _Stage | _Trimesh


def as_scene(source: SceneLike, limits: NativeSettings | None = None) -> Scene:
    """A file is read within the quota of `limits`."""
    if isinstance(source, Scene):
        return source
    if isinstance(source, str | os.PathLike):
        return Scene._opened(source, None, limits)
    if hasattr(source, "occluders"):
        return Scene._made("from_stage", (source,))
    if type(source).__module__.startswith("trimesh"):
        return Scene.from_trimesh(source)
    raise TypeError(f"expected a Scene, a path, a Stage or a trimesh object, not {type(source).__name__}")
