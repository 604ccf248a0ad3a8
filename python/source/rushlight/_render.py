"""Drawing."""

import threading
from typing import Any, Unpack

from . import _native
from ._errors import warn
from ._options import Options, native_settings, plain_values
from ._picture import Picture
from ._scene import as_scene


class Renderer:
    """Draws pictures, keeping its threads and what it prepared for the last scene."""

    def __init__(self) -> None:
        self._native = _native.Renderer()

    def render(self, scene: object, **options: Unpack[Options]) -> Picture:
        """Draws a Scene, a path, `demo:NAME`, a Stage or a trimesh object."""
        settings = native_settings(plain_values(options))
        picture = self._native.render(as_scene(scene)._native, settings)
        warn(picture.warnings())
        return Picture(picture, is_data=str(options.get("pass_")).lower() in ("depth", "normal"))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.renderer = Renderer()


OWN = _PerThread()


def render(scene: object, **options: Unpack[Options]) -> Picture:
    """Draws a Scene, a path, `demo:NAME`, a Stage or a trimesh object, with this thread's own Renderer.

    For many pictures of one file or mesh, make a Scene of it first.
    """
    return OWN.renderer.render(scene, **options)
