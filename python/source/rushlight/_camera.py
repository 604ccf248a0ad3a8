"""Calibrated cameras."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, direction, floats, matrix, shaped, vectors
from ._errors import SettingsError

Lens = Literal["pinhole", "fisheye", "panorama", "orthographic"]

_IDENTITY = np.eye(4).tolist()


class Camera:
    """A camera in OpenCV's terms: x is right, y is down and z is ahead. It never changes.

    `size` is the width and the height. `intrinsics` is the matrix K, or fx, fy, cx and cy. `pose` is [R | t],
    from the scene to the camera. `distortion` has the coefficients of `cv2.projectPoints`, or for a fisheye
    those of `cv2.fisheye`. Only what lies between `near` and `far` is seen.
    """

    def __init__(
        self,
        size: Sequence[int],
        intrinsics: ArrayLike | None = None,
        pose: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        near: float = 0,
        far: float = math.inf,
        lens: Lens = "pinhole",
    ) -> None:
        if intrinsics is None and lens != "panorama":
            raise SettingsError("a camera needs its intrinsics; Camera.look_at takes a field of view instead")
        lengths = [1.0, 1.0, 0.0, 0.0] if intrinsics is None else four_intrinsics(intrinsics)
        rows = _IDENTITY if pose is None else matrix(pose, "the camera's pose")
        native = _native.Camera(_width_and_height(size), lengths, rows)
        self._native = native.with_optics(lens, _coefficients(distortion), near, far)

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: str | ArrayLike = "y",
        *,
        size: Sequence[int],
        fov: float = 45,
        distortion: ArrayLike | None = None,
        near: float = 0,
        far: float = math.inf,
        lens: Lens = "pinhole",
    ) -> Self:
        """`fov` is vertical, in degrees, and a fisheye's may be up to 360. An orthographic camera shows what
        the pinhole would at the target."""
        start, end, sides = shaped(eye, (3,), "eye"), shaped(target, (3,), "target"), _width_and_height(size)
        if lens == "fisheye" and not 0 < fov <= 360:
            raise SettingsError(f"a fisheye's field of view must be up to 360 degrees, not {fov}")
        native = _native.Camera.look_at(
            start.tolist(), end.tolist(), direction(up, "up"), sides, 90 if lens == "fisheye" else fov
        )
        if lens in ("fisheye", "orthographic"):
            focal, _, cx, cy = native.intrinsics()
            focal = sides[1] / math.radians(fov) if lens == "fisheye" else focal / math.dist(start, end)
            native = _native.Camera(sides, [focal, focal, cx, cy], native.pose())
        return cls._of(native.with_optics(lens, _coefficients(distortion), near, far))

    @classmethod
    def from_opengl(
        cls,
        size: Sequence[int],
        intrinsics: ArrayLike,
        pose: ArrayLike,
        distortion: ArrayLike | None = None,
        near: float = 0,
        far: float = math.inf,
        lens: Lens = "pinhole",
    ) -> Self:
        """With a pose as OpenGL, Blender and NeRF give it: from the camera to the scene, with -z ahead."""
        camera = cls(size, intrinsics, None, distortion, near, far, lens)
        return cls._of(camera._native.with_opengl_pose(matrix(pose, "the camera's pose")))

    @property
    def size(self) -> tuple[int, int]:
        return self._native.size()

    @property
    def intrinsics(self) -> Floats:
        """The 3x3 matrix K."""
        fx, fy, cx, cy = self._native.intrinsics()
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def pose(self) -> Floats:
        """The 4x4 matrix from the scene to the camera."""
        return np.array(self._native.pose())

    @property
    def opengl_pose(self) -> Floats:
        """The 4x4 matrix from a camera with y up and -z ahead to the scene."""
        return np.array(self._native.opengl_pose())

    @property
    def eye(self) -> Floats:
        return self.opengl_pose[:3, 3]

    @property
    def distortion(self) -> Floats:
        return np.array(self._native.distortion())

    @property
    def near(self) -> float:
        return self._native.range()[0]

    @property
    def far(self) -> float:
        return self._native.range()[1]

    @property
    def lens(self) -> Lens:
        return self._native.lens()

    def replace(self, **changes: Any) -> Self:
        """The same camera, but for these arguments of the constructor."""
        arguments = self._arguments()
        if "lens" in changes:
            del arguments["distortion"]
        return type(self)(**(arguments | changes))

    def project(self, points: ArrayLike) -> Floats:
        """The columns and rows of points of the shape (..., 3). Those behind a pinhole are NaN."""
        array = vectors(points, 3, "points")
        return self._native.project(array).reshape(*array.shape[:-1], 2)

    def _arguments(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("size", "intrinsics", "pose", "distortion", "near", "far", "lens")
        }

    @classmethod
    def _of(cls, native: _native.Camera) -> Self:
        camera = cls.__new__(cls)
        camera._native = native
        return camera

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self._arguments().values())

    def __repr__(self) -> str:
        return f"<rushlight.Camera {self.size[0]}x{self.size[1]} {self.lens} at {self.eye.round(3).tolist()}>"


def four_intrinsics(intrinsics: ArrayLike) -> list[float]:
    array = floats(intrinsics, "intrinsics")
    if array.shape == (4,):
        return list(array.tolist())
    (fx, skew, cx), (below, fy, cy), last = shaped(array, (3, 3), "intrinsics").tolist()
    if skew or below or last != [0, 0, 1]:
        raise SettingsError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
    return [fx, fy, cx, cy]


def _coefficients(distortion: ArrayLike | None) -> list[float]:
    return [] if distortion is None else list(floats(distortion, "distortion").ravel())


def _width_and_height(size: Sequence[int]) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        width = height = -1
    if not (0 <= width < 2**32 and 0 <= height < 2**32):
        raise SettingsError(f"size must be a width and a height in pixels, not {size!r}")
    return width, height
