"""Finished pictures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._camera import Camera
from ._options import StrPath


@dataclass(frozen=True)
class Report:
    """What a render says about itself."""

    warnings: list[str]
    # For each pixel, on average.
    samples: int
    # Whether `Renderer.stop` ended it early.
    is_partial: bool
    # The GPU that drew it, or None if the processor did.
    adapter: str | None
    threads: int
    rays: int
    triangles: int


class Picture:
    """Height x width, and x channels if there are several. NumPy takes it as its `array`."""

    def __init__(self, native: _native.Picture, is_data: bool) -> None:
        self._native = native
        self._is_data = is_data

    @cached_property
    def report(self) -> Report:
        """The warnings and counts of the render that made it."""
        return Report(**self._native.report())

    @cached_property
    def camera(self) -> Camera | None:
        """The one that drew it. A 2D stage and a starfield have none."""
        native = self._native.camera()
        return None if native is None else Camera._of(native)

    @cached_property
    def array(self) -> NDArray[Any]:
        """`pixels` for colour, albedo and mask, uint32 for ids, and `linear` for the other passes."""
        if (ids := self._native.ids()) is not None:
            return ids.reshape(self.shape)
        return self.linear if self._is_data else self.pixels

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A new array of the bytes that a PNG file would hold. Data gets false colours."""
        pixels = self._native.bytes().reshape(*self.shape[:2], -1)
        return pixels if pixels.shape[2] > 1 else pixels[..., 0]

    @property
    def linear(self) -> NDArray[np.float32]:
        """A new array of the floats that an NPY file would hold. Colours are not tone mapped."""
        return self._native.linear().reshape(self.shape)

    @property
    def shape(self) -> tuple[int, ...]:
        """That of its arrays."""
        shape = self._native.shape()
        return shape if shape[2] > 1 else shape[:2]

    @property
    def corner(self) -> tuple[int, int] | None:
        """The column and row at which it starts in the whole picture, if it is a region."""
        return self._native.corner()

    def save(self, path: StrPath) -> None:
        """Writes it, whole or not at all, in the format that the extension names."""
        self._native.save(path)

    def encode(self, extension: str = "png") -> bytes:
        """The bytes of a file of it."""
        return self._native.encode(f"picture.{extension}")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype=dtype) if copy else np.asarray(self.array, dtype=dtype)

    def _repr_png_(self) -> bytes:
        return self.encode()

    def __repr__(self) -> str:
        return f"<rushlight.Picture {self.shape[1]}x{self.shape[0]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            self._unpickled,
            (self._native.encode_exactly(), self._is_data),
            {"report": self.report, "camera": self.camera},
        )

    @classmethod
    def _unpickled(cls, content: bytes, is_data: bool) -> Self:
        return cls(_native.Picture.from_file("picture.exr", content), is_data)


def _native_of(picture: Picture) -> _native.Picture:
    if not isinstance(picture, Picture):
        raise TypeError(f"expected a Picture, as render gives, not {type(picture).__name__}")
    return picture._native


def merge(parts: Iterable[Picture]) -> Picture:
    """Joins the regions of one render. Gaps, and parts of other renders, are errors."""
    listed = list(parts)
    return Picture(_native.Picture.merge([_native_of(part) for part in listed]), listed[0]._is_data)


def save_movie(
    path: StrPath, pictures: Iterable[Picture], *, fps: float = 30, frames: int | None = None
) -> None:
    """Writes a .gif, .apng or .webp file. If told how many frames will come, it keeps none in memory."""
    if frames is None:
        pictures = list(pictures)
        frames = len(pictures)
    movie = _native.Movie(path, frames, fps)
    for picture in pictures:
        movie.add(_native_of(picture))
    movie.finish()
