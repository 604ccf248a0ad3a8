"""The nodes of a scene."""

import operator
from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, floats, matrix, shaped
from ._errors import SettingsError
from ._lights import Light
from ._material import Material


class _Owner(Protocol):
    _native: _native.Scene


class Node:
    """A place in a scene, which `Scene.add` gives. What is under it moves, hides and goes with it."""

    __slots__ = ("_native", "_owner", "_scene")

    def __init__(self, owner: _Owner, native: _native.Node) -> None:
        self._owner, self._scene, self._native = owner, owner._native, native

    @property
    def pose(self) -> Floats:
        """From the node to its parent: any affine 4x4 matrix. Change it by assigning a whole one."""
        return _read_only(np.array(self._native.pose(self._scene)))

    @pose.setter
    def pose(self, pose: ArrayLike) -> None:
        self._native.set_pose(self._scene, matrix(pose, "the pose"))

    @property
    def pose_in_scene(self) -> Floats:
        """From the node to the scene, at the `time` of a node above it."""
        return _read_only(np.array(self._native.pose_in_scene(self._scene)))

    @property
    def parent(self) -> Self | None:
        """With a new one, the node keeps its pose, which is then from that parent."""
        parent = self._native.parent(self._scene)
        return None if parent is None else type(self)(self._owner, parent)

    @parent.setter
    def parent(self, parent: Self | None) -> None:
        self._native.set_parent(self._scene, None if parent is None else native_node(parent))

    @property
    def children(self) -> list[Self]:
        return [type(self)(self._owner, child) for child in self._native.children(self._scene)]

    @property
    def name(self) -> str | None:
        return self._native.name(self._scene)

    @name.setter
    def name(self, name: str | None) -> None:
        self._native.set_name(self._scene, name)

    @property
    def id(self) -> int:
        """A surface has the id of the nearest node at or above it whose id is not 0."""
        return self._native.id(self._scene)

    @id.setter
    def id(self, id: int | None) -> None:
        self._native.set_id(self._scene, checked_id(id))

    @property
    def visible(self) -> bool:
        return self._native.is_visible(self._scene)

    @visible.setter
    def visible(self, is_visible: bool) -> None:
        self._native.set_visible(self._scene, bool(is_visible))

    @property
    def time(self) -> float | None:
        """The moment in seconds of the animations under it. With None they follow the frame."""
        return self._native.time(self._scene)

    @time.setter
    def time(self, seconds: float | None) -> None:
        self._native.set_time(self._scene, seconds)

    @property
    def clip(self) -> str | None:
        """Which animation plays under it, by name or number. With None it is the frame's, or the first."""
        return self._native.clip(self._scene)

    @clip.setter
    def clip(self, clip: str | int | None) -> None:
        self._native.set_clip(self._scene, None if clip is None else str(clip))

    @property
    def materials(self) -> tuple[Material, ...]:
        """Each material at or under it, once. Setting a field of one changes it for this node alone."""
        natives = enumerate(self._native.materials(self._scene))
        return tuple(Material._of(native, partial(self._change_material, index)) for index, native in natives)

    @materials.setter
    def materials(self, materials: Sequence[Material]) -> None:
        self._native.set_materials(self._scene, [checked_material(material) for material in materials])

    @property
    def material(self) -> Material:
        """Its only material. Assigning one replaces all that it has."""
        materials = self.materials
        if len(materials) != 1:
            raise SettingsError(f"the node has {len(materials)} materials; use materials or change_materials")
        return materials[0]

    @material.setter
    def material(self, material: Material) -> None:
        self._native.set_material(self._scene, checked_material(material))

    def change_materials(self, **changes: Any) -> None:
        """Sets these fields in each of its materials, and leaves the rest, such as their textures."""
        self.materials = [material.replace(**changes) for material in self.materials]

    def _change_material(self, index: int, name: str, value: Any) -> None:
        materials = list(self.materials)
        materials[index] = materials[index].replace(**{name: value})
        self.materials = materials

    def set_light(self, light: Light) -> None:
        """Puts this light in place of the one that it has."""
        self._native.set_light(self._scene, light)

    @property
    def vertices(self) -> Floats:
        """Those of the meshes at and under it, one mesh after another, in its own space and at rest."""
        return _read_only(self._native.vertices(self._scene).reshape(-1, 3))

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self.set_vertices(vertices)

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Without normals, new ones are made that keep the creases."""
        given = None if normals is None else shaped(normals, (-1, 3), "normals")
        self._native.set_vertices(self._scene, shaped(vertices, (-1, 3), "vertices"), given)

    def set_values(self, name: str, values: ArrayLike) -> None:
        """Gives each of its vertices a value with this name, for the option `colour_by`. NaN is none."""
        self._native.set_values(self._scene, name, floats(values, "values").astype(np.float32).ravel())

    @property
    def faces(self) -> NDArray[np.uint32]:
        """The triangles that index its vertices."""
        return self._native.triangles(self._scene).reshape(-1, 3)

    def remove(self) -> None:
        """Takes it, and all under it, out of the scene."""
        self._native.remove(self._scene)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native)

    def __reduce__(self) -> tuple[Any, ...]:
        self._native.id(self._scene)
        return self._at, (self._owner, _native.Node.find(self._scene, None).index(self._native))

    @classmethod
    def _at(cls, owner: _Owner, index: int) -> Self:
        return cls(owner, _native.Node.find(owner._native, None)[index])

    def __repr__(self) -> str:
        try:
            return f"<rushlight.Node name={self.name!r} id={self.id}>"
        except SettingsError:
            return "<rushlight.Node, removed>"


def native_node(node: Node) -> _native.Node:
    if not isinstance(node, Node):
        raise TypeError(f"expected a Node, not {type(node).__name__}")
    return node._native


def checked_material(material: Material) -> Material:
    if not isinstance(material, Material):
        raise TypeError(f"expected a Material, not {type(material).__name__}")
    return material


def checked_id(id: int | None) -> int:
    number = operator.index(id or 0)
    if not 0 <= number < 2**32:
        raise SettingsError(f"an id must be from 0 to {2**32 - 1}, not {number}")
    return number


def _read_only(array: Floats) -> Floats:
    """It is a copy, so writing to it would change nothing, in silence."""
    array.flags.writeable = False
    return array
