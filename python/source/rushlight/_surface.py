"""A caller's own pixels, which a render fills."""

import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import SettingsError


class Surface(NamedTuple):
    bytes: NDArray[np.uint8]
    size: tuple[int, ...] | None
    # The bytes from one row to the next, if rows are not packed.
    pitch: int | None
    # For each byte of a pixel, which of red, green, blue and alpha it takes.
    order: list[int]


def as_surface(out: Any) -> Surface:
    if hasattr(out, "get_shifts"):
        return _of_pygame(out)
    try:
        array = np.asarray(memoryview(out))
    except TypeError:
        raise TypeError(
            f"out must be an array, a buffer or a pygame Surface, not {type(out).__name__}"
        ) from None
    if array.dtype != np.uint8 or array.shape[2:] not in ((), (3,), (4,)):
        raise SettingsError(
            f"out must be uint8 of the shape (height, width, 3 or 4), not {array.dtype} {array.shape}"
        )
    if not array.flags.carray:
        raise SettingsError("out must be writeable, and contiguous in C's order")
    if array.ndim < 2:
        return Surface(array.ravel(), None, None, [0, 1, 2, 3])
    return Surface(array.ravel(), array.shape[1::-1], None, list(range((*array.shape, 1)[2])))


def _of_pygame(surface: Any) -> Surface:
    length = surface.get_bytesize()
    if length < 3:
        raise SettingsError(f"out must be a Surface of 24 or 32 bits, not {surface.get_bitsize()}")
    shifts = surface.get_shifts()[:3]
    order = [shifts.index(8 * place) if 8 * place in shifts else 3 for place in range(length)]
    order = order if sys.byteorder == "little" else order[::-1]
    return Surface(
        np.frombuffer(surface.get_buffer(), np.uint8), surface.get_size(), surface.get_pitch(), order
    )
