"""Exact shapes, about the origin of their node. An axis or a normal is along the scene's up."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from ._arrays import floats, shaped


class Shape:
    """The base of the shapes."""

    _kind: ClassVar[str]


@dataclass(frozen=True)
class Sphere(Shape):
    radius: float = 1
    _kind = "sphere"


@dataclass(frozen=True)
class Hemisphere(Shape):
    """An open dome."""

    radius: float = 1
    _kind = "hemisphere"


@dataclass(frozen=True)
class Box(Shape):
    """With these sides along x, y and z, or with one for all."""

    size: ArrayLike = 1
    _kind = "box"

    def _sides(self) -> list[float]:
        sides = floats(self.size, "size")
        return list(sides.repeat(3) if sides.ndim == 0 else shaped(sides, (3,), "size"))


@dataclass(frozen=True)
class Plane(Shape):
    """An endless floor."""

    _kind = "plane"


@dataclass(frozen=True)
class Rectangle(Shape):
    """A floor whose width is along x."""

    width: float = 1
    length: float = 1
    _kind = "rectangle"


@dataclass(frozen=True)
class Disk(Shape):
    radius: float = 1
    _kind = "disk"


@dataclass(frozen=True)
class Cylinder(Shape):
    radius: float = 1
    height: float = 1
    caps: bool = True
    _kind = "cylinder"


@dataclass(frozen=True)
class Cone(Shape):
    """It points up."""

    radius: float = 1
    height: float = 1
    caps: bool = True
    _kind = "cone"


@dataclass(frozen=True)
class Capsule(Shape):
    """A tube of this height, and a dome on each end of it."""

    radius: float = 1
    height: float = 1
    _kind = "capsule"
