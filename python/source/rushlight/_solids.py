"""Exact shapes that are made of others. Openings are closed, and a plane stands for all that is below it."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._arrays import matrix
from ._errors import SettingsError
from ._material import Material
from ._shapes import Shape

_NESTING = 64


@dataclass(frozen=True, init=False)
class _Combined(Shape):
    members: tuple[Shape, ...]

    def __init__(self, *members: Shape) -> None:
        vars(self).update(members=members, _depth=_depth_over(members))


class Union(_Combined):
    """What is in any of the members. It has no faces inside."""

    _kind = "union"


class Intersection(_Combined):
    """What is in all of the members."""

    _kind = "intersection"


class Difference(_Combined):
    """The first member, less all the others."""

    _kind = "difference"


@dataclass(frozen=True)
class Member(Shape):
    """A shape with a 4x4 pose or a material of its own within a solid.

    A cut without a material takes that of what it is cut into.
    """

    shape: Shape
    pose: ArrayLike | None = None
    material: Material | None = None
    _kind = "member"

    def __post_init__(self) -> None:
        vars(self)["_depth"] = _depth_over((self.shape,))

    def _rows(self) -> list[list[float]] | None:
        return None if self.pose is None else matrix(self.pose, "the pose")


def _depth_over(members: tuple[Shape, ...]) -> int:
    """The depth is limited here, since the members are read by recursion."""
    for member in members:
        if not isinstance(member, Shape):
            raise TypeError(f"a member of a solid must be a shape, not {member!r}")
    depth = 1 + max((int(vars(member).get("_depth", 0)) for member in members), default=0)
    if depth > _NESTING:
        raise SettingsError(f"solids nest at most {_NESTING} deep; one solid can take any number of members")
    return depth
