"""Keeping a node for each part of each geom."""

from collections.abc import Callable

import mujoco
import numpy as np
from numpy.typing import NDArray

from .. import Mesh, Node, Scene, SettingsError
from . import _deformables
from ._materials import OPAQUE, Materials
from ._parts import Catalogue, Geom, Part
from ._records import Records, byte_columns, records

# A geom's nodes are made again when one of these changes. So they are when its size does, if it is textured
# or round and flat.
_LOOK = ["type", "dataid", "category", "texid", "texuniform", "texcoord", "texrepeat", "castshadow"]
_LOOK += ["rgba", "emission", "specular", "shininess", "reflectance"]
_SPECK, _FARTHEST = 1e-9, 1e9
_PLANE, _BOX, _DISC = int(Geom.mjGEOM_PLANE), int(Geom.mjGEOM_BOX), int(Geom.mjGEOM_DISC)
_SKIN, _FLEX = int(Geom.mjGEOM_SKIN), int(Geom.mjGEOM_FLEX)


class Geoms:
    """A geom's id is its place in MuJoCo's scene, plus 1. Only geoms whose look changes cost any Python."""

    def __init__(
        self, model: mujoco.MjModel, source: mujoco.MjvScene, scene: Scene, warn: Callable[[str], None]
    ) -> None:
        self._model, self._source, self._scene, self._warn = model, source, scene, warn
        self.materials, self._catalogue = Materials(model), Catalogue(model)
        self._all = records(source.geoms, "mjvGeom")
        self._bytes = self._all.view(np.uint8).reshape(-1, self._all.itemsize)
        self._columns = byte_columns(self._all.dtype, ["size", *_LOOK])
        self._looks = np.empty((0, len(self._columns) + 2), np.uint8)
        self._parts: list[list[tuple[Node, Part]]] = []
        self._deformed: dict[int, Node] = {}
        self._can_deform = bool(model.nskin or model.nflex)
        self._planes: list[int] = []
        self._are_behind: list[bool] = []
        self._look_bytes: bytes | None = None
        self._list_parts()

    @property
    def shown(self) -> Records:
        return self._all[: self._source.ngeom]

    def follow(self, eye: NDArray[np.float64]) -> None:
        geoms = self.shown
        # Most frames change only poses, and a comparison of bytes finds that out soonest.
        look_bytes = self._bytes[: len(geoms)].take(self._columns, axis=1).tobytes()
        if look_bytes != self._look_bytes or self._sides(geoms, eye) != self._are_behind:
            self._follow_looks(geoms, eye)
            self._look_bytes = look_bytes
        if self._can_deform:
            self._deform(geoms)

        turns = geoms["mat"].take(self._owners, axis=0).reshape(-1, 3, 3)
        self._poses[:, :3, :3] = turns * self._scales
        self._poses[:, :3, 3] = geoms["pos"].take(self._owners, axis=0) + turns[:, :, 2] * self._lifts
        try:
            self._scene.set_poses(self._nodes, self._poses)
        except SettingsError:
            self._shrink_the_unplaced()
            self._scene.set_poses(self._nodes, self._poses)

    def _shrink_the_unplaced(self) -> None:
        """A simulation that has diverged, or not yet begun, must not end the program that watches it."""
        self._warn("geoms that have no place: is mj_forward missing, or has the simulation diverged?")
        self._poses[~(np.abs(self._poses) < _FARTHEST).all(axis=(1, 2))] = 0
        self._poses[np.abs(np.linalg.det(self._poses)) < _SPECK**3] = np.diag([_SPECK, _SPECK, _SPECK, 1])

    def _follow_looks(self, geoms: Records, eye: NDArray[np.float64]) -> None:
        self._planes = np.flatnonzero(geoms["type"] == _PLANE).tolist()
        self._are_behind = self._sides(geoms, eye)
        looks = self._looks_of(geoms)
        if looks.tobytes() != self._looks.tobytes():
            self._remake(geoms, looks)
        # A size of 0 would flatten a shape, which a pose may not.
        sizes = np.maximum(geoms["size"][self._owners], 1e-7)
        lengths = (self._weights @ sizes[:, :, None])[:, :, 0] + self._constants
        self._scales, self._lifts = lengths[:, None, :3], lengths[:, 3:]

    def _sides(self, geoms: Records, eye: NDArray[np.float64]) -> list[bool]:
        """Whether the eye is behind each plane."""
        return [(eye - geoms[at]["pos"]).dot(geoms[at]["mat"][2::3]) < 0 for at in self._planes]

    def _looks_of(self, geoms: Records) -> NDArray[np.uint8]:
        """For each geom: its size and look as bytes, whether it mirrors, and whether its back is seen."""
        kinds, looks = geoms["type"], np.zeros((len(geoms), self._looks.shape[1]), np.uint8)
        looks[:, :-2] = self._bytes[: len(geoms), self._columns]
        is_plane = kinds == _PLANE
        # The first 12 bytes are the size, which only scales the other geoms.
        looks[(geoms["texid"] < 0) & ~is_plane & (kinds != _DISC), :12] = 0
        is_behind = np.zeros(len(geoms), bool)
        is_behind[self._planes] = self._are_behind
        may_mirror = (
            (geoms["reflectance"] > 0) & (is_plane | (kinds == _BOX)) & (geoms["rgba"][:, 3] >= OPAQUE)
        )
        # MuJoCo has one mirror at most.
        looks[(may_mirror & ~is_behind).nonzero()[0][:1], -2] = 1
        looks[:, -1] = is_behind
        return looks

    def _remake(self, geoms: Records, looks: NDArray[np.uint8]) -> None:
        kept = min(len(looks), len(self._looks))
        changed = [
            *(looks[:kept] != self._looks[:kept]).any(axis=1).nonzero()[0],
            *range(kept, max(len(looks), len(self._parts))),
        ]
        self._parts += [[] for _ in range(len(self._parts), len(looks))]
        for index in changed:
            for node, _ in self._parts[index]:
                node.remove()
            self._drop_deformed(index)
            self._parts[index] = (
                self._make(geoms, index, *looks[index, -2:].astype(bool)) if index < len(looks) else []
            )
        del self._parts[len(looks) :]
        self._looks = looks
        self._list_parts()

    def _make(self, geoms: Records, index: int, is_mirror: bool, is_behind: bool) -> list[tuple[Node, Part]]:
        geom = geoms[index]
        parts = self._catalogue.parts(geom, self.materials.is_flat_texture(geom), is_mirror)
        if parts is None:
            self._warn(f"geoms of the type {Geom(geom['type']).name}")
        return [
            (
                self._scene.add(
                    part.content, id=index + 1, material=self.materials.of(geom, part, is_mirror, is_behind)
                ),
                part,
            )
            for part in parts or []
        ]

    def _list_parts(self) -> None:
        self._nodes = [node for parts in self._parts for node, _ in parts]
        self._owners = np.repeat(np.arange(len(self._parts)), [len(parts) for parts in self._parts])
        lengths = np.reshape(
            [[*part.scale, part.lift] for parts in self._parts for _, part in parts], (-1, 4, 4)
        )
        self._weights, self._constants = lengths[:, :, :3].copy(), lengths[:, :, 3].copy()
        self._poses = np.tile(np.eye(4), (len(self._nodes), 1, 1))

    def _deform(self, geoms: Records) -> None:
        """Skins and flexes have their vertices in the scene's own axes."""
        for index in np.flatnonzero(np.isin(geoms["type"], [_SKIN, _FLEX])).tolist():
            geom, source = geoms[index], self._source
            mesh: Mesh | None
            if geom["type"] == _FLEX:
                self._drop_deformed(index)
                mesh = _deformables.flex(source, geom)
            elif index in self._deformed:
                self._deformed[index].set_vertices(*_deformables.skin_vertices(source, geom["objid"]))
                continue
            else:
                mesh = _deformables.skin(self._model, source, geom["objid"])
            if mesh:
                material = self.materials.of(geom, None, False, False)
                self._deformed[index] = self._scene.add(mesh, id=index + 1, material=material)

    def _drop_deformed(self, index: int) -> None:
        if index in self._deformed:
            self._deformed.pop(index).remove()
