"""What each type of geom is made of."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from .. import Cone, Cylinder, Hemisphere, Mesh, Scene, Shape, Sphere
from . import _meshes
from ._records import Record

Geom = mujoco.mjtGeom
# A length, as the weights of a geom's three sizes and of 1.
Length = NDArray[np.float64]
X, Y, Z, ONE = np.eye(4)
ZERO = np.zeros(4)
_RADIUS = (X + Y) / 2
_SIDES = [(axis, sign) for axis in range(3) for sign in (-1, 1)]
# An endless plane is drawn this many times as far as the far plane.
ENDLESS = 1.05


class Part(NamedTuple):
    """A shape of unit size, which is scaled and then lifted along z."""

    content: Shape | Mesh | Scene
    scale: tuple[Length, Length, Length] = (X, Y, Z)
    lift: Length = ZERO
    # Where the middle of a cube map is along z, in the unit shape's own lengths.
    cube_centre: float = 0
    # The signs that take the axes of an upturned shape to the geom's.
    cube_axes: tuple[int, int, int] = (1, 1, 1)
    may_mirror: bool = False


class Catalogue:
    """Makes each shape once, for all the geoms that use it."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        self._made: dict[Hashable, Any] = {}

    def parts(self, geom: Record, needs_uvs: bool, is_mirror: bool) -> list[Part] | None:
        """`None` for a type that is not known. Round shapes are exact, unless they need MuJoCo's own UVs."""
        dataid, real_size = int(geom["dataid"]), (ONE, ONE, ONE)
        match Geom(geom["type"]):
            case Geom.mjGEOM_PLANE:
                reach = ONE * ENDLESS * self._model.vis.map.zfar * self._model.stat.extent
                scale = (X if geom["size"][0] > 0 else reach, Y if geom["size"][1] > 0 else reach, ONE)
                return [Part(self._once(_meshes.box_sides, ((2, 1),), 0), scale, may_mirror=True)]
            case Geom.mjGEOM_BOX if is_mirror:
                lid, others = (
                    self._once(_meshes.box_sides, tuple(sides)) for sides in (_SIDES[5:], _SIDES[:5])
                )
                return [Part(lid, may_mirror=True), Part(others)]
            case Geom.mjGEOM_BOX:
                return [Part(self._once(_meshes.box_sides, tuple(_SIDES)))]
            case Geom.mjGEOM_SPHERE | Geom.mjGEOM_ELLIPSOID:
                return [Part(self._once(_meshes.zone, -1, 1) if needs_uvs else Sphere())]
            case Geom.mjGEOM_CYLINDER if geom["texid"] >= 0:
                return [
                    Part(self._once(_meshes.tube)),
                    *(Part(self._once(_meshes.ring, 0, up, up)) for up in (1, -1)),
                ]
            case Geom.mjGEOM_CYLINDER:
                return [Part(Cylinder(1, 2))]
            case Geom.mjGEOM_CAPSULE:
                domes = [
                    self._once(_meshes.zone, *span) if needs_uvs else self._once(_dome, sum(span))
                    for span in [(0, 1), (-1, 0)]
                ]
                middle = Part(self._once(_meshes.tube) if needs_uvs else Cylinder(1, 2, caps=False))
                return [
                    middle,
                    Part(domes[0], (X, Y, _RADIUS), Z, -1),
                    Part(domes[1], (X, Y, _RADIUS), -Z, 1, (1, -1, -1)),
                ]
            case Geom.mjGEOM_MESH | Geom.mjGEOM_SDF:
                return (
                    [Part(self._once(_meshes.model_mesh, self._model, dataid), real_size)]
                    if dataid >= 0
                    else []
                )
            case Geom.mjGEOM_HFIELD:
                return (
                    [Part(self._once(_meshes.height_field, self._model, dataid), real_size)]
                    if dataid >= 0
                    else []
                )
            case Geom.mjGEOM_ARROW | Geom.mjGEOM_ARROW1 as kind:
                flare = 1.75 if kind == Geom.mjGEOM_ARROW else 1
                return [
                    Part(Cylinder(), (X, Y, Z / 3), Z / 6),
                    Part(Cone(), (X * flare, Y * flare, Z / 6), Z * 5 / 12),
                ]
            case Geom.mjGEOM_ARROW2:
                head = Part(Cone(), (X * 1.75, Y * 1.75, Z / 6), Z * 5 / 12)
                tail = head._replace(scale=(X * 1.75, Y * -1.75, Z / -6), lift=-head.lift)
                return [Part(Cylinder(caps=False), (X, Y, Z * 2 / 3)), head, tail]
            case Geom.mjGEOM_LINE:
                return [Part(self._once(_line), (ONE, ONE, Z))]
            case Geom.mjGEOM_LINEBOX:
                return [Part(self._once(_meshes.box_edges))]
            case Geom.mjGEOM_TRIANGLE:
                return [Part(self._once(_triangle), (X, Y, ONE))]
            case Geom.mjGEOM_DISC:
                return [Part(_meshes.ring(geom["size"][1] / max(geom["size"][0], 1e-12)), (X, X, ONE))]
            case Geom.mjGEOM_NONE | Geom.mjGEOM_LABEL | Geom.mjGEOM_FLEX | Geom.mjGEOM_SKIN:
                return []
        return None

    def _once(self, make: Callable[..., Mesh | Scene], *arguments: Any) -> Any:
        key = (make, *arguments)
        if key not in self._made:
            self._made[key] = make(*arguments)
        return self._made[key]


def _dome(side: int) -> Scene:
    scene = Scene(up="z")
    scene.add(Hemisphere(), pose=np.diag([1, side, side, 1]))
    return scene


def _line() -> Mesh:
    return Mesh([[0, 0, 0], [0, 0, 1]], lines=[[0, 1]])


def _triangle() -> Mesh:
    return Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
