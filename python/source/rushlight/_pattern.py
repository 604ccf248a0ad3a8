"""Patterns that fill space, and so need no picture and no texture coordinates."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, InitVar, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from ._arrays import Colour, colour_floats, floats, shaped
from ._spelling import with_color


@with_color
@dataclass(frozen=True)
class Pattern:
    """It goes from a material's own colour and roughness to these. None leaves the material's as it is."""

    kind: Literal["checker", "stripes", "gradient", "noise", "marble", "wood", "hills"]
    colour: Colour | None = "000000"
    _: KW_ONLY
    color: InitVar[Colour | None] = None
    roughness: float | None = None
    # How much higher the other parts seem to stand, as a share of its size.
    bump: float = 0
    # Of one of its cells, along x, y and z, or one number for all.
    size: float | Sequence[float] = 1
    # Degrees about x, then y, then z.
    rotation: Sequence[float] = (0, 0, 0)
    origin: Sequence[float] = (0, 0, 0)
    # How much noise bends it. By default it is 1 for marble and wood, and otherwise 0.
    turbulence: float | None = None

    def __post_init__(self, color: Colour | None) -> None:
        size = floats(self.size, "size")
        triples: dict[str, ArrayLike] = {
            "size": size.repeat(3) if size.ndim == 0 else size,
            "rotation": self.rotation,
            "origin": self.origin,
        }
        vars(self).update(
            {name: tuple(shaped(value, (3,), name).tolist()) for name, value in triples.items()},
            colour=None if self.colour is None else colour_floats(self.colour, "colour"),
        )
