"""What `rushlight info` says of a scene."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class NodeInfo(NamedTuple):
    """Its parent is a place in the same list, and its triangles are without those of its children."""

    name: str | None
    parent: int | None
    triangles: int


class CameraInfo(NamedTuple):
    """Its field of view is vertical and in degrees. An orthographic camera has none."""

    name: str | None
    eye: list[float]
    target: list[float]
    fov: float | None


class ValueInfo(NamedTuple):
    """One that its points or vertices have, for the option `colour_by`."""

    name: str
    least: float
    greatest: float


@dataclass(frozen=True)
class Info:
    """What `rushlight info` says. The unit is in metres, and only a closed mesh has a volume."""

    triangles: int
    points: int
    primitives: int
    meshes: int
    lights: int
    sprites: int
    occluders: int
    area: float
    bounds: tuple[list[float], list[float]] | None
    closed: bool = False
    volume: float | None = None
    unit: float | None = None
    nodes: tuple[NodeInfo, ...] = ()
    materials: tuple[str, ...] = ()
    cameras: tuple[CameraInfo, ...] = ()
    splats: int = 0
    values: tuple[ValueInfo, ...] = ()


def info_of(fields: dict[str, Any]) -> Info:
    lists: dict[str, Any] = {
        "nodes": tuple(map(NodeInfo._make, fields["nodes"])),
        "materials": tuple(fields["materials"]),
        "cameras": tuple(map(CameraInfo._make, fields["cameras"])),
        "values": tuple(ValueInfo(name, *ends) for name, ends in fields["values"]),
    }
    return Info(**fields | lists)
