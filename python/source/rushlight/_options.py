"""The options of a render. They become the command line's flags, so that both mean the same."""

import difflib
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypedDict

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
    """The flags of `rushlight render`. One that is left out, or None, comes from the scene's file."""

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


class Request(NamedTuple):
    """Options in a form that can go to another machine."""

    flags: tuple[str, ...]
    environment: Environment | None

    @classmethod
    def of(cls, options: Options) -> Self:
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        environment = None
        if given.get("environment", "none") not in ("studio", "none"):
            environment = _environment(given.pop("environment"))
        return cls(tuple(flag for name, value in given.items() for flag in _flags(name, value)), environment)

    def with_flags(self, *flags: str) -> Self:
        return self._replace(flags=self.flags + flags)

    def settings(self) -> _native.Settings:
        return _native.Settings(self.flags, self.environment._native if self.environment else None)


def _environment(given: StrPath | Environment) -> Environment:
    if isinstance(given, Environment):
        return given
    return _opened(os.path.abspath(given), os.stat(given).st_mtime_ns)


@lru_cache(maxsize=1)
def _opened(path: str, _changed: int) -> Environment:
    return Environment.open(path)


def _flags(name: str, value: Any) -> list[str]:
    known = Options.__annotations__
    if name not in known:
        hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, n=1))
        raise TypeError(f"there is no option {name!r}{hint}")
    if known[name] is not bool:
        return [f"--{name.rstrip('_')}={_text(name, value)}"]
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    if name in ("cull", "shadows"):
        return [f"--{name}={'on' if value else 'off'}"]
    return [f"--{name}"] if value else []


def _text(name: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if name in ("background", "colour"):
        return colour_bytes(value, name).tobytes().hex()
    numbers = np.asarray(value)
    if name == "intrinsics" and numbers.shape == (3, 3):
        if numbers[0, 1] or numbers[2, 0] or numbers[2, 1]:
            raise SettingsError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        numbers = numbers[[0, 1, 0, 1], [0, 1, 2, 2]]
    return ("x" if name == "size" else ",").join(map(str, numbers.ravel().tolist()))
