"""The pictures and colours that the parts of a stage take."""

import os
from functools import lru_cache
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import _arrays, _native
from .._options import StrPath, check_exists

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = str | tuple[float, float, float]


class Image:
    """A picture for sprites, from an array of height x width x 3 or 4: bytes, or floats from 0 to 1."""

    def __init__(self, pixels: ArrayLike) -> None:
        rgba = _arrays.rgba_bytes(pixels)
        self._native = _native.Image(rgba.shape[1], rgba.shape[0], rgba.tobytes())

    @classmethod
    def open(cls, path: StrPath) -> Self:
        return cls._of(_native.Image.open(path))

    @classmethod
    def _of(cls, native: _native.Image) -> Self:
        image = cls.__new__(cls)
        image._native = native
        return image

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self._native.size()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (np.frombuffer(self._native.rgba(), np.uint8).reshape(*self.size[::-1], 4),)


ImageLike: TypeAlias = Image | StrPath


def as_image(given: ImageLike) -> Image:
    """Sprites that name one file share its pixels."""
    if isinstance(given, Image):
        return given
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"expected an Image or a path, not {type(given).__name__}")
    check_exists(given)
    return _opened(os.path.abspath(given), os.stat(given).st_mtime_ns)


@lru_cache(maxsize=256)
def _opened(path: str, _changed: int) -> Image:
    return Image.open(path)


def as_colour(given: Any) -> tuple[float, ...]:
    """As options take it, except that floats may pass 1, and that whole numbers up to 1 are fractions."""
    if hasattr(given, "normalize"):
        return tuple(given.normalize()[:3])  # It is pygame's Color.
    if not isinstance(given, str):
        numbers = _arrays.shaped(given, (3,), "a colour")
        if np.asarray(given).dtype.kind not in "iu" or numbers.max() <= 1:
            return tuple(numbers.tolist())
    return _arrays.colour_floats(given, "a colour")


def plain(fields: Any, images: dict[str, Image]) -> Any:
    """What the library gives, with tuples for lists. `images` keeps one Image for each of its pictures."""
    if isinstance(fields, _native.Image):
        return images.setdefault(fields.key(), Image._of(fields))
    if isinstance(fields, dict):
        return {name: plain(value, images) for name, value in fields.items()}
    return tuple(plain(item, images) for item in fields) if isinstance(fields, list | tuple) else fields
