"""Drawing."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, Unpack, overload

from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import floats
from ._camera import Camera
from ._errors import SettingsError, warn
from ._frames import Frames, Label
from ._node import Node
from ._options import Pass, RenderOptions, native_settings, plain_values
from ._picture import Picture
from ._scene import Scene, SceneLike, as_scene
from ._surface import as_surface

_Out = TypeVar("_Out")
# It is given how much is done, from 0 to 1, some twenty times a second and at the end. An exception from it
# ends the render.
OnProgress = Callable[[float], object]
# A pose for each of some nodes: as a mapping, or as the two arguments of `Scene.set_poses`.
Poses = Mapping[Node, ArrayLike] | tuple[Iterable[Node], ArrayLike]


class Renderer:
    """Draws pictures, keeping its threads and what it prepared for the last scene.

    Unless it `warns`, a picture's warnings are only in its report.
    """

    def __init__(self, warns: bool = True) -> None:
        self._native, self._warns = _native.Renderer(), warns

    @overload
    def render(
        self,
        scene: SceneLike,
        *,
        out: None = None,
        progress: OnProgress | None = None,
        **options: Unpack[RenderOptions],
    ) -> Picture: ...
    @overload
    def render(
        self,
        scene: SceneLike,
        *,
        out: _Out,
        progress: OnProgress | None = None,
        **options: Unpack[RenderOptions],
    ) -> _Out: ...
    def render(
        self,
        scene: SceneLike,
        *,
        out: Any = None,
        progress: OnProgress | None = None,
        **options: Unpack[RenderOptions],
    ) -> Any:
        """Draws a Scene, a path, `demo:NAME`, a Stage or a trimesh object.

        With `out`, which is a pygame Surface, an array of bytes or an RGBA buffer, it fills and returns that.
        """
        values = options.get("colour_by")
        is_array = values is not None and not isinstance(values, str)
        settings = native_settings(plain_values(options | {"colour_by": "value"} if is_array else options))
        scene = as_scene(scene, settings)
        if values is not None and is_array:
            scene = _with_values(scene, values)
        if out is not None:
            self._finish(
                self._native.render_into(scene._native, settings, as_surface(out), progress), progress
            )
            return out
        picture = self._native.render(scene._native, settings, progress)
        self._finish(picture.warnings(), progress)
        is_data = str(options.get("pass_")).lower() in ("depth", "normal", "linear", "position", "uv", "flow")
        return Picture(picture, is_data)

    def capture(
        self,
        scene: SceneLike,
        cameras: Camera | Iterable[Camera],
        passes: Pass | Sequence[Pass] = "colour",
        *,
        labels: bool = False,
        out: Mapping[str, NDArray[Any]] | None = None,
        next_poses: Poses | None = None,
        next_scene: SceneLike | None = None,
        next_cameras: Camera | Iterable[Camera] | None = None,
        progress: OnProgress | None = None,
        **options: Unpack[RenderOptions],
    ) -> Frames:
        """Takes every pass with every camera. The cameras are spread over the threads.

        `out` has arrays to fill again, such as an earlier capture's. Flow leads to `next_poses`, to
        `next_scene`, which is an edited copy of the scene, and to `next_cameras`; and to the next frame if a
        frame is given.
        """
        names, values = [passes] if isinstance(passes, str) else passes, plain_values(options)
        for name, argument in [("pass_", "passes"), ("camera", "cameras"), ("region", "whole pictures")]:
            if options.get(name) is not None:
                raise SettingsError(f"a capture takes {argument}, and no {name}")
        settings = native_settings(values)
        scene = as_scene(scene, settings)
        after = None if next_scene is None else as_scene(next_scene, settings)
        if next_poses is not None:
            after = (after or scene).copy()
            after.set_poses(
                *((next_poses, list(next_poses.values())) if isinstance(next_poses, Mapping) else next_poses)
            )
        has_alpha = str(values.get("background")).lower() == "transparent"
        frames = Frames._blank(_listed(cameras), names, has_alpha, out or {})
        request = {
            "cameras": [camera._native for camera in frames.cameras],
            "passes": list(names),
            "labels": labels,
            "next_scene": after and after._native,
            "next_cameras": None
            if next_cameras is None
            else [camera._native for camera in _listed(next_cameras)],
        }
        notes = self._native.capture(scene._native, request, settings, list(frames.values()), progress)
        if labels:
            frames.labels = [{label[0]: Label(*label) for label in own} for own, _ in notes]
        self._finish({warning: None for _, own in notes for warning in own}, progress)
        return frames

    @property
    def progress(self) -> float:
        """How much of the current or last render is done, from 0 to 1."""
        return self._native.fraction()

    def cancel(self) -> None:
        """From another thread: ends the render in progress, if there is one, with a CancelledError."""
        self._native.cancel()

    def stop(self) -> None:
        """Makes the path tracer finish the render in progress with the samples that it has."""
        self._native.stop()

    def _finish(self, warnings: Iterable[str], progress: OnProgress | None) -> None:
        warn(warnings if self._warns else ())
        if progress:
            progress(1.0)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._warns,)


def _with_values(scene: Scene, values: ArrayLike) -> Scene:
    """A copy whose vertices have these, one top node after another."""
    scene, rest = scene.copy(), floats(values, "colour_by").ravel()
    counts = {node: len(node.vertices) for node in scene.nodes if node.parent is None}
    if sum(counts.values()) != len(rest):
        raise SettingsError(f"colour_by has {len(rest)} values for {sum(counts.values())} vertices")
    for node, count in counts.items():
        node.set_values("value", rest[:count])
        rest = rest[count:]
    return scene


def _listed(cameras: Camera | Iterable[Camera]) -> list[Camera]:
    listed = [cameras] if isinstance(cameras, Camera) else list(cameras)
    for camera in listed:
        if not isinstance(camera, Camera):
            raise TypeError(f"expected a Camera, not {type(camera).__name__}")
    return listed


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.renderer = Renderer()


OWN = _PerThread()


@overload
def render(
    scene: SceneLike,
    *,
    out: None = None,
    progress: OnProgress | None = None,
    **options: Unpack[RenderOptions],
) -> Picture: ...
@overload
def render(
    scene: SceneLike, *, out: _Out, progress: OnProgress | None = None, **options: Unpack[RenderOptions]
) -> _Out: ...
def render(
    scene: SceneLike, *, out: Any = None, progress: OnProgress | None = None, **options: Unpack[RenderOptions]
) -> Any:
    """Draws a Scene, a path, `demo:NAME`, a Stage or a trimesh object, with this thread's own Renderer.

    For many pictures of one file or mesh, make a Scene of it first.
    """
    return OWN.renderer.render(scene, out=out, progress=progress, **options)


def capture(
    scene: SceneLike,
    cameras: Camera | Iterable[Camera],
    passes: Pass | Sequence[Pass] = "colour",
    *,
    labels: bool = False,
    out: Mapping[str, NDArray[Any]] | None = None,
    next_poses: Poses | None = None,
    next_scene: SceneLike | None = None,
    next_cameras: Camera | Iterable[Camera] | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[RenderOptions],
) -> Frames:
    """`Renderer.capture`, with this thread's own Renderer."""
    return OWN.renderer.capture(
        scene,
        cameras,
        passes,
        labels=labels,
        out=out,
        next_poses=next_poses,
        next_scene=next_scene,
        next_cameras=next_cameras,
        progress=progress,
        **options,
    )
