"""What a capture gives."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._camera import Camera
from ._errors import SettingsError

# The type of each pass, and the shape of one pixel.
_LAYOUTS: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
    "colour": (np.uint8, (3,)),
    "color": (np.uint8, (3,)),
    "linear": (np.float32, (3,)),
    "albedo": (np.float32, (3,)),
    "depth": (np.float32, ()),
    "normal": (np.float32, (3,)),
    "position": (np.float32, (3,)),
    "id": (np.uint32, ()),
    "mask": (np.bool_, ()),
    "uv": (np.float32, (2,)),
    "flow": (np.float32, (2,)),
}


class Label(NamedTuple):
    """What a picture shows of the surfaces that have one id."""

    id: int
    pixels: int
    # The left column, the top row, the width and the height, as in COCO. It is None if no pixel shows it.
    box: tuple[int, int, int, int] | None
    # Those pixels, out of the ones that would show it if nothing else were in the scene.
    visible_fraction: float


class Frames(dict[str, NDArray[Any]]):
    """For each pass, an array of cameras x height x width, and x channels if there are several."""

    cameras: Sequence[Camera] = ()
    # If they were asked for: for each camera, the label of every id in the scene.
    labels: Sequence[dict[int, Label]] = ()

    @classmethod
    def _blank(
        cls,
        cameras: Sequence[Camera],
        passes: Sequence[str],
        has_alpha: bool,
        out: Mapping[str, NDArray[Any]],
    ) -> "Frames":
        sizes = {camera.size for camera in cameras}
        if len(sizes) != 1:
            raise SettingsError(f"a capture needs cameras of one size, and has {sorted(sizes) or 'none'}")
        (width, height), frames = sizes.pop(), cls()
        frames.cameras = cameras
        for name in passes:
            if name not in _LAYOUTS or name in frames:
                fault = "is asked for twice" if name in frames else f"is not one of {', '.join(_LAYOUTS)}"
                raise SettingsError(f"the pass {name!r} {fault}")
            kind, pixel = _LAYOUTS[name]
            shape = (len(cameras), height, width, *((4,) if kind is np.uint8 and has_alpha else pixel))
            frames[name] = _reused(name, out[name], kind, shape) if name in out else np.empty(shape, kind)
        if out and any(np.may_share_memory(*pair) for pair in combinations(frames.values(), 2)):
            raise SettingsError("each pass needs an array of its own in out")
        return frames


def _reused(name: str, array: NDArray[Any], kind: type[np.generic], shape: tuple[int, ...]) -> NDArray[Any]:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"out[{name!r}] must be a NumPy array, not {type(array).__name__}")
    if array.dtype != kind or array.shape != shape:
        raise SettingsError(
            f"out[{name!r}] must be {kind.__name__} of the shape {shape}, not {array.dtype} {array.shape}"
        )
    if not array.flags.carray:
        raise SettingsError(f"out[{name!r}] must be writeable, and contiguous in C's order")
    return array
