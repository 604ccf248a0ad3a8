"""2D scenes: sprites, occluders and lights, and what can be seen from where.

Lengths are pixels from the top left, with y down. Angles are degrees, clockwise. Colours go from 0 to 1.
The fields stand for the keys of the stage language, and are checked when the stage is used.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native, _options, _scene

__all__ = ["Circle", "Hit", "Image", "Light", "Line", "Occluder", "Polygon", "Sightlines", "Sprite", "Stage"]

_Point = tuple[float, float]
_Colour = tuple[float, float, float]


class Image:
    """A picture for sprites, from an array of height x width x 3 or 4: bytes, or floats from 0 to 1."""

    def __init__(self, pixels: ArrayLike) -> None:
        self._rgba = _arrays.rgba_bytes(pixels)
        self._native = _native.Image(self._rgba.shape[1], self._rgba.shape[0], self._rgba.tobytes())

    @classmethod
    def open(cls, path: _options.StrPath) -> Self:
        height, width, rgba = _native.Image.read(path)
        return cls(np.frombuffer(rgba, dtype=np.uint8).reshape(height, width, 4))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._rgba,)


@dataclass(slots=True)
class Sprite:
    image: Image
    position: _Point
    _: KW_ONLY
    normal_map: Image | None = None
    green_down: bool = False
    size: _Point | None = None
    repeat: bool = False
    rotation: float = 0
    flip: tuple[bool, bool] = (False, False)
    nearest: bool = False
    unlit: bool = False
    casts_shadow: bool = False
    height: float = math.inf


@dataclass(slots=True)
class Circle:
    radius: float


@dataclass(slots=True)
class Polygon:
    corners: Sequence[_Point]


@dataclass(slots=True)
class Line:
    points: Sequence[_Point]


@dataclass(slots=True)
class Occluder:
    shape: Circle | Polygon | Line
    position: _Point = (0, 0)
    _: KW_ONLY
    colour: _Colour | None = None
    height: float = math.inf
    tint: _Colour = (0, 0, 0)


@dataclass(slots=True)
class Light:
    """It has a cone along `direction` only if `angle` is under 180."""

    position: _Point
    _: KW_ONLY
    height: float = 60
    colour: _Colour = (1, 1, 1)
    intensity: float = 1
    radius: float = 600
    falloff: tuple[float, float, float] = (0.4, 3, 20)
    size: float = 0
    direction: _Point = (1, 0)
    angle: float = 180


@dataclass(slots=True)
class Stage:
    """Give it to `rushlight.render`, and change it between frames as you like."""

    size: tuple[int, int]
    _: KW_ONLY
    floor: _Colour = (1, 1, 1)
    ambient: _Colour = (0, 0, 0)
    rays: int = 0
    sprites: list[Sprite] = field(default_factory=list)
    occluders: list[Occluder] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)


@dataclass(frozen=True)
class Hit:
    """Where a ray ends. It names either an occluder or a sprite, by its place in the stage's list."""

    point: _Point
    distance: float
    normal: _Point
    occluder: int | None
    sprite: int | None


class Sightlines:
    """Answers questions of sight and light about a Stage or a 2D Scene, as it was when this was made."""

    def __init__(self, stage: "Stage | _scene.Scene | _options.StrPath") -> None:
        self._native = _native.Sightlines(_scene.as_scene(stage)._native)

    def can_see(self, viewers: ArrayLike, targets: ArrayLike) -> NDArray[np.bool_]:
        """Whether nothing lies between them. Both have the shape (..., 2), and broadcast."""
        pairs = _arrays.side_by_side(
            _arrays.vectors(viewers, 2, "viewers"), _arrays.vectors(targets, 2, "targets")
        )
        return self._native.can_see(pairs).reshape(pairs.shape[:-1])

    def light_at(self, points: ArrayLike) -> NDArray[np.float64]:
        """The red, green and blue light on flat floor at points of the shape (..., 2)."""
        array = _arrays.vectors(points, 2, "points")
        return self._native.light_at(array).reshape(*array.shape[:-1], 3)

    def region(self, viewer: _Point) -> NDArray[np.float64]:
        """The corners of the polygon that is seen from a point."""
        return self._native.region(viewer).reshape(-1, 2)

    def first_hit(self, origin: _Point, direction: _Point) -> Hit | None:
        found = self._native.first_hit(origin, direction)
        return Hit(**found) if found else None
