"""What can be seen from where."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _native, _options, _scene
from ._stage import Stage
from ._values import Point


@dataclass(frozen=True)
class Hit:
    """Where a ray ends. It names an occluder, a sprite or a map, by its place in the stage's list."""

    point: Point
    distance: float
    normal: Point
    occluder: int | None
    sprite: int | None
    map: int | None = None


class Sightlines:
    """Answers questions of sight and light about a Stage or a 2D Scene, as it was when this was made."""

    def __init__(self, stage: Stage | _scene.Scene | _options.StrPath) -> None:
        self._native = _native.Sightlines(_scene.as_scene(stage)._native)

    def ignoring(self, layers: Iterable[int]) -> Self:
        """The same for one who sees through these layers, such as its own body's."""
        other = copy.copy(self)
        other._native = self._native.ignoring(layers)
        return other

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

    def region(self, viewer: Point) -> NDArray[np.float64]:
        """The corners of the polygon that is seen from a point."""
        return self._native.region(viewer).reshape(-1, 2)

    def first_hit(self, origin: Point, direction: Point) -> Hit | None:
        found = self._native.first_hit(origin, direction)
        return Hit(**found) if found else None
