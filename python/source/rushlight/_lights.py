"""Lights, at the origin of their node."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, InitVar, dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Colour
from ._spelling import with_color


@dataclass(frozen=True, kw_only=True)
class FixedFunction:
    """What OpenGL 2 knows of a light beside its diffuse colour."""

    ambient: Sequence[float] = (0, 0, 0)
    specular: Sequence[float] = (0, 0, 0)
    # At a distance d, the light is divided by a + b d + c d^2.
    attenuation: Sequence[float] = (1, 0, 0)
    # Within a spot's outer angle, it is multiplied by the cosine to this power.
    exponent: float = 0


@dataclass(frozen=True)
class Light:
    """Intensities are in candela, or for a sun in lux. About 3 lux show white as white."""

    intensity: float = 1
    _: KW_ONLY
    colour: Colour = "FFFFFF"
    color: InitVar[Colour | None] = None
    # Which way it shines, in the node's space.
    direction: str | ArrayLike = "-z"
    # Of a point or a spot, which softens its shadows. A sun's is in degrees.
    radius: float = 0
    # The distance at which a point or a spot has faded to nothing.
    range: float = math.inf
    shadows: bool = True
    # It makes the light one of OpenGL 2's, whose diffuse term is its colour times its intensity.
    fixed_function: FixedFunction | None = None
    _kind: ClassVar[str] = "point"

    def __post_init__(self, color: Colour | None) -> None:
        vars(self)["colour"] = _arrays.colour_floats(self.colour, "colour")
        vars(self)["direction"] = tuple(map(float, _arrays.direction(self.direction, "direction")))


@with_color
@dataclass(frozen=True)
class PointLight(Light):
    """It shines every way."""


@with_color
@dataclass(frozen=True, kw_only=True)
class SpotLight(Light):
    """It fades between two angles from its direction, in degrees."""

    inner_angle: float = 0
    outer_angle: float = 45
    _kind = "spot"


@with_color
@dataclass(frozen=True)
class SunLight(Light):
    """It is infinitely far away."""

    _kind = "sun"


@with_color
@dataclass(frozen=True, kw_only=True)
class AreaLight(Light):
    """A rectangle that glows on one side. Only the path tracer takes it exactly."""

    width: float = 1
    height: float = 1
    _kind = "area"
