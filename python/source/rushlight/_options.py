"""The options of a render. The library's table of options checks their values, as it does for flags."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Colour, colour_bytes, matrix
from ._camera import Camera, Lens, four_intrinsics
from ._errors import MissingFileError, suggestion

StrPath = str | os.PathLike[str]
Pass = Literal[
    "colour",
    "color",
    "linear",
    "albedo",
    "depth",
    "normal",
    "position",
    "id",
    "mask",
    "uv",
    "flow",
    "light",
    "visibility",
]


def check_exists(path: StrPath) -> None:
    if not os.path.lexists(path):
        raise MissingFileError(f"{os.fspath(path)}: there is no such file")


class Environment:
    """A panorama of light: an HDR, EXR or other picture, by longitude and latitude."""

    def __init__(
        self, name: str, content: bytes, *, timeout: float | None = None, max_memory: int | str | None = None
    ) -> None:
        self._file = (name, content)
        self._native = _native.Environment(name, content, limits(timeout, max_memory))

    @classmethod
    def open(
        cls, path: StrPath, *, timeout: float | None = None, max_memory: int | str | None = None
    ) -> Self:
        """Reads a file, once for any number of pictures."""
        check_exists(path)
        return cls(os.fspath(path), Path(path).read_bytes(), timeout=timeout, max_memory=max_memory)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._file

    def __sizeof__(self) -> int:
        return len(self._file[1]) + self._native.memory()


class Options(TypedDict, total=False):
    """Named like the flags that `render` and `view` share. One that is left out, or None, is the file's."""

    quality: Literal["draft", "good", "best"] | None
    engine: Literal["raster", "whitted", "path"] | None
    size: Sequence[int] | str | None
    samples: int | None
    seed: int | None
    pass_: Pass | None
    background: Colour | None
    shading: Literal["flat", "smooth"] | None
    cull: bool | None
    shadows: bool | None
    reflections: bool | None
    wireframe: bool | None
    edges: bool | None
    rays: int | None
    region: Sequence[int] | str | None
    axes: Literal["scene", "camera"] | None
    environment: StrPath | Environment | None
    exposure: float | None
    tone: Literal["neutral", "aces", "agx", "linear"] | None
    variant: str | None
    occlusion: bool | None
    ground: bool | None
    colour: Colour | None
    time: float | None
    noise: float | None
    denoise: bool | None
    clamp: float | None
    regularise: bool | None
    bounces: int | None
    frame: int | None
    fps: float | None
    turntable: int | None
    clip: str | int | None
    eye: ArrayLike | None
    target: ArrayLike | None
    up: str | ArrayLike | None
    fov: float | None
    aperture: float | None
    azimuth: float | None
    elevation: float | None
    zoom: float | None
    camera: int | Camera | None
    intrinsics: ArrayLike | None
    pose: ArrayLike | None
    ortho: bool | None
    lens: Lens | None
    distortion: ArrayLike | None
    near: float | None
    far: float | None
    device: Literal["cpu", "gpu", "auto"] | None
    threads: int | None
    simd: str | None


class RenderOptions(Options, total=False):
    """All the keywords of a render: those, the ones of two words, the limits, and another spelling."""

    environment_rotation: float | None
    glass_alpha: bool | None
    ground_strength: float | None
    ground_reflection: float | None
    still_lights: bool | None
    alpha_cutoff: float | None
    depth_unit: float | None
    z_channel: bool | None
    point_size: float | str | None
    point_shape: Literal["square", "disc", "sphere"] | None
    eye_dome: bool | None
    colour_by: str | ArrayLike | None
    colour_map: (
        Literal["viridis", "magma", "plasma", "cividis", "turbo", "blue-red", "grey", "classes"] | None
    )
    colour_range: ArrayLike | None
    colour_bar: bool | None
    edge_colour: Colour | None
    edge_width: float | None
    edge_angle: float | None
    timeout: float | None
    max_memory: int | str | None
    color: Colour | None


# Options as plain values that can go to another machine: see `plain_values`.
Values = dict[str, Any]


def plain_values(options: Options | RenderOptions) -> Values:
    """Turns each option that is given into a scalar, a flat list, a Camera or an Environment."""
    values = {name: _plain(name, value) for name, value in options.items() if value is not None}
    if "environment" in values and not built_in(values["environment"]):
        values["environment"] = as_environment(
            values["environment"], values.get("timeout"), values.get("max_memory")
        )
    if "color" in values and "colour" in values:
        raise TypeError("color and colour are the same option, so give only one")
    renamed = {
        "color": "colour",
        "camera": "seen_by" if isinstance(values.get("camera"), Camera) else "camera",
    }
    return {renamed.get(name, name): value for name, value in values.items()}


def native_settings(values: Values) -> _native.Settings:
    return _native.Settings(
        {
            name: value._native if isinstance(value, Environment | Camera) else value
            for name, value in values.items()
        }
    )


def limits(timeout: float | None, max_memory: int | str | None) -> _native.Settings:
    return native_settings(plain_values(RenderOptions(timeout=timeout, max_memory=max_memory)))


def _plain(name: str, value: Any) -> Any:
    known = RenderOptions.__annotations__
    if name not in known:
        raise TypeError(f"there is no option {name!r}{suggestion(name, known)}")
    if known[name] == bool | None:
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    if name == "environment":
        return value
    is_colour = name in ("background", "colour", "color", "edge_colour")
    if isinstance(value, str if is_colour else str | int | float | Camera):
        return value
    array = colour_bytes(value, name) if is_colour else np.asarray(value)
    if name == "intrinsics":
        return four_intrinsics(array)
    if name == "pose" and array.ndim > 1:
        array = np.array(matrix(array, "the camera's pose"))
    # Other kinds of number, such as Decimal, are read from their text.
    items = [item if isinstance(item, int | float) else str(item) for item in array.ravel().tolist()]
    return items[0] if len(items) == 1 else items


def built_in(given: StrPath | Environment) -> _native.Environment | None:
    """The environment that a name such as "studio" or "sky:40,-35" stands for."""
    is_text = isinstance(given, str) and given.isascii()
    return _native.Environment.named(str(given)) if is_text else None


def as_environment(
    given: StrPath | Environment, timeout: float | None = None, max_memory: int | str | None = None
) -> Environment:
    if isinstance(given, Environment):
        return given
    check_exists(given)
    return _opened(os.path.abspath(given), os.stat(given).st_mtime_ns, timeout, max_memory)


@lru_cache(maxsize=1)
def _opened(path: str, _changed: int, timeout: float | None, max_memory: int | str | None) -> Environment:
    return Environment.open(path, timeout=timeout, max_memory=max_memory)
