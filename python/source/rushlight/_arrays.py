"""Checking the arrays that callers give."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import SettingsError

Floats = NDArray[np.float64]
# "RRGGBB", three whole numbers up to 255, or three floats up to 1.
Colour = str | ArrayLike


def floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as cause:
        raise SettingsError(f"{name} must be an array of numbers: {cause}") from None


def shaped(values: ArrayLike, shape: tuple[int, ...], name: str) -> Floats:
    """A length of -1 stands for any."""
    array = floats(values, name)
    if array.shape != shape and not (shape[0] == -1 and array.shape[1:] == shape[1:]):
        raise SettingsError(f"{name} must have the shape {str(shape).replace('-1', 'n')}, not {array.shape}")
    return array


def matrix(values: ArrayLike, name: str) -> list[list[float]]:
    """The rows of a 4x4 matrix, whose last may be left out."""
    array = floats(values, name)
    if array.shape == (4, 3):
        raise SettingsError(f"{name} is transposed: it has the shape (4, 3), and needs (3, 4) or (4, 4)")
    rows: list[list[float]] = (array if array.shape == (3, 4) else shaped(array, (4, 4), name)).tolist()
    return [*rows, [0.0, 0.0, 0.0, 1.0]][:4]


def direction(value: str | ArrayLike, name: str) -> list[float]:
    """From three numbers, or the name of an axis such as "z" or "-y"."""
    if not isinstance(value, str):
        return list(shaped(value, (3,), name))
    axis = value.lower().removeprefix("-")
    if axis not in ("x", "y", "z"):
        raise SettingsError(f'{name} must be "x", "y", "z" or three numbers, not {value!r}')
    return [(-1.0 if value.startswith("-") else 1.0) * (axis == other) for other in "xyz"]


def indices(values: ArrayLike, length: int, name: str) -> NDArray[np.uint32]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" or array.shape[1:] != (length,):
        raise SettingsError(
            f"{name} must be integers of the shape (n, {length}), not {array.dtype} {array.shape}"
        )
    narrow = array.astype(np.uint32, order="C")
    if np.any(narrow != array):
        raise SettingsError(f"an index of the {name} is out of range")
    return narrow


def colour_floats(colour: Colour, name: str) -> tuple[float, float, float]:
    if isinstance(colour, str):
        digits = re.fullmatch(r"#?([0-9a-f]{6})", colour.strip(), re.IGNORECASE)
        if not digits:
            raise SettingsError(f'{name} must be six hexadecimal digits, such as "D04020", not {colour!r}')
        colour = list(bytes.fromhex(digits[1]))
    elif np.asarray(colour).dtype.kind == "i" and np.max(colour, initial=0) == 1:
        raise SettingsError(f"{name} is in bytes, so {colour} would be nearly black; write 1.0 or 255 for 1")
    steps = 255 if np.asarray(colour).dtype.kind in "iu" else 1
    red, green, blue = (shaped(colour, (3,), name) / steps).tolist()
    if not all(0 <= value <= 1.0001 for value in (red, green, blue)):
        raise SettingsError(f"{name} must be whole numbers from 0 to 255, or floats from 0 to 1")
    return red, green, blue


def rgba_bytes(pixels: ArrayLike) -> NDArray[np.uint8]:
    given = colour_bytes(pixels, "pixels")
    if given.shape[2:] not in ((3,), (4,)):
        raise SettingsError(f"pixels must have the shape (height, width, 3 or 4), not {given.shape}")
    return np.pad(given, [(0, 0), (0, 0), (0, 4 - given.shape[2])], constant_values=255)


def vectors(values: ArrayLike, length: int, name: str) -> Floats:
    array = floats(values, name)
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
