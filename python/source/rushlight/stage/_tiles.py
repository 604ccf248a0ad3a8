"""Tile sets and tile maps."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _native
from .._errors import SettingsError
from ._parts import Occluder
from ._values import Colour, Image, ImageLike, Point, as_image, plain

# A cell's number may have these bits too, as in Tiled. The diagonal flip comes first, and swaps x and y.
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


@dataclass(frozen=True)
class Tile:
    """A rectangle of a sheet: its left, top, width and height."""

    image: ImageLike
    rect: tuple[int, int, int, int]
    _: KW_ONLY
    normal_map: ImageLike | None = None
    offset: Point = (0, 0)
    # If it is animated: the number of each tile that shows in its place, and for how many seconds.
    frames: Sequence[tuple[int, float]] = ()
    # Measured from its top left.
    occluders: Sequence[Occluder] = ()


class Tileset:
    """Tiles by their numbers, which start at 1. It never changes, but another can be made of its tiles."""

    def __init__(self, tiles: Mapping[int, Tile]) -> None:
        self._native = _native.Tileset(dict(tiles))

    @classmethod
    def from_sheet(
        cls,
        image: ImageLike,
        tile_size: int | tuple[int, int],
        *,
        normal_map: ImageLike | None = None,
        walls: Iterable[int] | Mapping[int, float] = (),
    ) -> Self:
        """Cuts a sheet into tiles, row by row. The normal map of a file is looked for beside it.

        `walls` are the numbers of the tiles that cast shadows, or a height for each of those.
        """
        sheet, normals = as_image(image)._native, None
        if normal_map is not None:
            normals = as_image(normal_map)._native
        elif not isinstance(image, Image):
            normals = _native.Image.normal_map_beside(image)
        heights = dict(walls) if isinstance(walls, Mapping) else dict.fromkeys(walls, math.inf)
        return cls._of(_native.Tileset.from_sheet(sheet, normals, _size(tile_size, "tile_size"), heights))

    @classmethod
    def _of(cls, native: _native.Tileset) -> Self:
        tileset = cls.__new__(cls)
        tileset._native = native
        return tileset

    @cached_property
    def tiles(self) -> Mapping[int, Tile]:
        return MappingProxyType(
            {
                number: Tile(**own | {"occluders": tuple(map(Occluder._of, own["occluders"]))})
                for number, own in plain(self._native.tiles(), {}).items()
            }
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self.tiles),)


class TileMap:
    """One layer of tiles, from an array of rows x columns of their numbers. A cell with 0 is empty.

    `map[row, column]` reads or changes a cell. Cells are as large as the first tile, unless `cell_size` says.
    """

    _LOOKS = ("position", "layer", "tint", "opacity", "unlit", "gloss", "casts_shadow", "depth")
    __slots__ = ("_cells", *_LOOKS)

    def __init__(
        self,
        tileset: Tileset,
        cells: ArrayLike,
        cell_size: int | tuple[int, int] | None = None,
        *,
        position: Point = (0, 0),
        layer: int = 0,
        tint: Colour = (1, 1, 1),
        opacity: float = 1,
        unlit: bool = False,
        gloss: float = 0,
        casts_shadow: bool = True,
        depth: float = math.inf,
    ) -> None:
        if not isinstance(tileset, Tileset):
            raise TypeError(f"expected a Tileset, not {type(tileset).__name__}")
        if np.ndim(cells) != 2:
            raise SettingsError(f"cells must have the shape (rows, columns), not {np.shape(cells)}")
        numbers = _arrays.indices(cells, np.shape(cells)[1], "cells")
        size = next((tile.rect[2:] for tile in tileset.tiles.values()), 1) if cell_size is None else cell_size
        self._cells = _native.Cells(
            tileset._native, _size(size, "cell_size"), numbers.shape[1], numbers.ravel()
        )
        self.position, self.layer, self.tint, self.opacity = position, layer, tint, opacity
        self.unlit, self.gloss, self.casts_shadow, self.depth = unlit, gloss, casts_shadow, depth

    @classmethod
    def _of(cls, given: dict[str, Any]) -> Self:
        made = cls.__new__(cls)
        made._cells = given["cells"]
        for name in cls._LOOKS:
            setattr(made, name, given[name])
        return made

    @property
    def tileset(self) -> Tileset:
        return Tileset._of(self._cells.tileset())

    @property
    def cell_size(self) -> tuple[int, int]:
        return self._cells.cell_size()

    @property
    def shape(self) -> tuple[int, int]:
        """Its rows and columns."""
        return self._cells.shape()

    @property
    def cells(self) -> NDArray[np.uint32]:
        """A copy that cannot be written to."""
        numbers = self._cells.numbers().reshape(self.shape)
        numbers.flags.writeable = False
        return numbers

    def __getitem__(self, cell: tuple[int, int]) -> int:
        return self._cells.get(*self._place_of(cell))

    def __setitem__(self, cell: tuple[int, int], number: int) -> None:
        self._cells.set(*self._place_of(cell), number)

    def _place_of(self, cell: tuple[int, int]) -> tuple[int, int]:
        (row, column), (rows, columns) = cell, self.shape
        if not (-rows <= row < rows and -columns <= column < columns):
            raise IndexError(f"a map of {rows} rows and {columns} columns has no cell {cell}")
        return row % rows, column % columns

    def __reduce__(self) -> tuple[Any, ...]:
        looks = {name: getattr(self, name) for name in self._LOOKS}
        return type(self), (self.tileset, self.cells, self.cell_size), (None, looks)


def _size(given: int | tuple[int, int], name: str) -> list[int]:
    sides = np.asarray(given)
    if (
        sides.dtype.kind not in "iu"
        or sides.shape not in ((), (2,))
        or not 0 < sides.min() <= sides.max() < 2**32
    ):
        raise SettingsError(f"{name} must be one or two whole numbers of 1 or more, not {given!r}")
    return [int(side) for side in np.broadcast_to(sides, 2)]
