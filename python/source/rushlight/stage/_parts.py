"""What stands on a stage, and what looks at it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

from ._values import Colour, ImageLike, Point


class Part:
    __slots__ = ()

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A field that a pickle of an earlier release lacks gets its default."""
        for own in fields(self):  # type: ignore[arg-type]
            default = own.default_factory() if callable(own.default_factory) else own.default
            setattr(self, own.name, state[1].get(own.name, default))


@dataclass(slots=True)
class Sprite(Part):
    """`position` is its centre. With `frames` and no `rect`, the picture is one row of frames."""

    image: ImageLike
    position: Point
    _: KW_ONLY
    normal_map: ImageLike | None = None
    green_down: bool = False
    size: Point | None = None
    repeat: bool = False
    rotation: float = 0
    flip: tuple[bool, bool] = (False, False)
    nearest: bool = False
    unlit: bool = False
    casts_shadow: bool = False
    height: float = math.inf
    depth: float = math.inf
    layer: int = 0
    rect: tuple[int, int, int, int] | None = None
    frames: int = 1
    rate: float = 10
    tint: Colour = (1, 1, 1)
    opacity: float = 1
    additive: bool = False
    emission_map: ImageLike | None = None
    gloss: float = 0


@dataclass(slots=True)
class Circle:
    radius: float


@dataclass(slots=True)
class Polygon:
    corners: Sequence[Point]


@dataclass(slots=True)
class Line:
    points: Sequence[Point]


@dataclass(slots=True)
class Occluder(Part):
    shape: Circle | Polygon | Line
    position: Point = (0, 0)
    _: KW_ONLY
    colour: Colour | None = None
    height: float = math.inf
    tint: Colour = (0, 0, 0)
    layer: int = 0
    depth: float = math.inf

    @classmethod
    def _of(cls, given: dict[str, Any]) -> Self:
        kind, extent = given["shape"]
        return cls(**given | {"shape": {"Circle": Circle, "Polygon": Polygon, "Line": Line}[kind](extent)})


@dataclass(slots=True)
class Light(Part):
    """It has a cone along `direction` only if `angle` is under 180.

    With `sun`, it shines along `direction` from so many degrees above the horizon, alike everywhere.
    """

    position: Point = (0, 0)
    _: KW_ONLY
    height: float = 60
    colour: Colour = (1, 1, 1)
    intensity: float = 1
    radius: float = 600
    falloff: tuple[float, float, float] = (0.4, 3, 20)
    size: float = 0
    direction: Point = (1, 0)
    angle: float = 180
    sun: float | None = None
    texture: ImageLike | None = None
    casts_shadows: bool = True
    # Those that it lights, or None for all.
    layers: Collection[int] | None = None
    # The layers whose things cast no shadow of it.
    ignores: Collection[int] = ()


@dataclass(slots=True)
class Camera(Part):
    """`offset` is the point at the picture's top left. It zooms and turns about the picture's middle."""

    offset: Point = (0, 0)
    _: KW_ONLY
    zoom: float = 1
    rotation: float = 0
    snaps: bool = True


@dataclass(slots=True)
class Viewer(Part):
    """Whose sight `pass_="visibility"` shows. It sees through the layers that it `ignores`."""

    position: Point
    _: KW_ONLY
    range: float = math.inf
    ignores: Collection[int] = ()
