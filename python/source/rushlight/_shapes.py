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
class RoundedBox(Box):
    """Its edges are rounded with the radius `rounding`."""

    rounding: float = 0.1
    _kind = "rounded box"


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


@dataclass(frozen=True)
class CutCone(Shape):
    """A closed cone with these radii at its bottom and its top."""

    bottom: float = 1
    top: float = 0.5
    height: float = 1
    _kind = "cut cone"


@dataclass(frozen=True)
class Torus(Shape):
    """A ring that lies flat: a tube of the second radius, along a circle of the first."""

    radius: float = 1
    tube: float = 0.25
    _kind = "torus"


@dataclass(frozen=True)
class Lathe(Shape):
    """A profile of n x 2 radii and heights, turned about the axis, to which its ends are joined.

    A smooth one passes through all its points, and has a corner where one is given twice.
    """

    profile: ArrayLike
    smooth: bool = False
    _kind = "lathe"

    def _points(self) -> list[list[float]]:
        return list(shaped(self.profile, (-1, 2), "the profile").tolist())
