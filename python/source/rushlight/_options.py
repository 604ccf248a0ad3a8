"""The options of a render. The library's table of options checks their values, as it does for flags."""

import difflib
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import colour_bytes
from ._errors import SettingsError

StrPath = str | os.PathLike[str]


class Environment:
    """A panorama of light: an HDR, EXR or other picture, by longitude and latitude."""

    def __init__(self, name: str, content: bytes) -> None:
        self._file = (name, content)
        self._native = _native.Environment(name, content)

    @classmethod
    def open(cls, path: StrPath) -> Self:
        """Reads a file, once for any number of pictures."""
        return cls(os.fspath(path), Path(path).read_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._file


class Options(TypedDict, total=False):
    """Named like flags of `rushlight render`. One that is left out, or None, comes from the scene's file."""

    engine: Literal["raster", "whitted", "path"]
    size: tuple[int, int]
    samples: int
    seed: int
    pass_: Literal["colour", "depth", "normal", "mask", "albedo"]
    background: str | ArrayLike
    shading: Literal["flat", "smooth"]
    cull: bool
    shadows: bool
    wireframe: bool
    rays: int
    region: tuple[int, int, int, int]
    environment: StrPath | Environment
    exposure: float
    occlusion: bool
    ground: bool
    colour: str | ArrayLike
    time: float
    noise: float
    denoise: bool
    bounces: int
    frame: int
    fps: float
    turntable: int
    clip: str | int
    eye: ArrayLike
    target: ArrayLike
    up: str | ArrayLike
    fov: float
    aperture: float
    azimuth: float
    elevation: float
    zoom: float
    camera: int
    intrinsics: ArrayLike
    pose: ArrayLike
    ortho: bool
    device: Literal["cpu", "gpu", "auto"]
    threads: int
    simd: str


# Options as plain values that can go to another machine: see `plain_values`.
Values = dict[str, Any]


def plain_values(options: Options) -> Values:
    """Turns each option that is given into a bool, a number, a string, a flat list or an Environment."""
    return {name: _plain(name, value) for name, value in options.items() if value is not None}


def native_settings(values: Values) -> _native.Settings:
    return _native.Settings(
        {name: value._native if isinstance(value, Environment) else value for name, value in values.items()}
    )


def _plain(name: str, value: Any) -> Any:
    known = Options.__annotations__
    if name not in known:
        hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, n=1))
        raise TypeError(f"there is no option {name!r}{hint}")
    if known[name] is bool:
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    if name == "environment":
        return value if value in ("studio", "none") else _environment(value)
    if isinstance(value, str):
        return value
    array = colour_bytes(value, name) if name in ("background", "colour") else np.asarray(value)
    if name == "intrinsics" and array.shape == (3, 3):
        if array[0, 1] or array[2, 0] or array[2, 1]:
            raise SettingsError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        array = array[[0, 1, 0, 1], [0, 1, 2, 2]]
    # Other kinds of number, such as Decimal, are read from their text.
    items = [item if isinstance(item, int | float) else str(item) for item in array.ravel().tolist()]
    return items[0] if len(items) == 1 else items


def _environment(given: StrPath | Environment) -> Environment:
    if isinstance(given, Environment):
        return given
    return _opened(os.path.abspath(given), os.stat(given).st_mtime_ns)


@lru_cache(maxsize=1)
def _opened(path: str, _changed: int) -> Environment:
    return Environment.open(path)
