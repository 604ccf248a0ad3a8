"""Checking the arrays that callers give."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import SettingsError

Floats = NDArray[np.float64]


def vectors(values: ArrayLike, length: int, name: str) -> Floats:
    array = np.asarray(values, dtype=np.float64, order="C")
    if array.shape[-1:] != (length,):
        raise SettingsError(f"{name} must have the shape (..., {length}), not {array.shape}")
    return array


def side_by_side(*arrays: Floats) -> Floats:
    """Joins arrays along their last axis, broadcasting the others."""
    try:
        shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    except ValueError as cause:
        raise SettingsError(str(cause)) from None
    spread = [np.broadcast_to(array, (*shape, array.shape[-1])) for array in arrays]
    return np.ascontiguousarray(np.concatenate(spread, axis=-1))


def colour_bytes(values: ArrayLike, name: str) -> NDArray[np.uint8]:
    """A copy, from whole numbers up to 255 or from floats up to 1."""
    array: NDArray[Any] = np.asarray(values)
    scaled = array if array.dtype.kind in "iu" else np.rint(array * 255.0)
    if not np.all((scaled >= 0) & (scaled <= 255)):
        raise SettingsError(f"{name} must be whole numbers from 0 to 255, or floats from 0 to 1")
    return np.array(scaled, dtype=np.uint8, order="C")
