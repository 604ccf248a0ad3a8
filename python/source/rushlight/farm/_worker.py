"""What runs on a worker, be it a thread of this process or a machine of a cluster."""

import pickle
import sys
import threading
from typing import Any, NamedTuple

from .. import _native
from .._errors import CancelledError
from .._options import Values, native_settings
from .._render import OnProgress
from .._scene import Scene


class Drawn(NamedTuple):
    content: bytes
    warnings: list[str]


class Subject:
    """A scene and a job's options. What is prepared for drawing it goes when it does."""

    def __init__(self, scene: Scene, options: Values) -> None:
        self.scene, self.options = scene, options
        self._renderers: dict[int, _native.Renderer] = {}

    def draw(
        self, piece_options: Values, name: str, threads: int = 1, watch: OnProgress | None = None
    ) -> Drawn:
        settings = native_settings({"threads": threads} | self.options | piece_options)
        renderer = self._renderers.setdefault(threading.get_ident(), _native.Renderer())
        picture = renderer.render(self.scene._native, settings, watch)
        return Drawn(picture.encode(name), picture.warnings())

    def cancel(self) -> None:
        for renderer in list(self._renderers.values()):
            renderer.cancel()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.scene, self.options)

    def __sizeof__(self) -> int:
        return sum(map(sys.getsizeof, [self.scene, *self.options.values()]))


def unpack(packed: bytes) -> Subject:
    subject: Subject = pickle.loads(packed)
    return subject


def draw(subject: Subject, piece_options: Values, name: str) -> Drawn:
    """A worker has read the scene anew, and may have met warnings that the client did not."""
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()

    def watch(_done: float) -> None:
        # Dask only marks a running task that nobody wants any more.
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise CancelledError("the task was cancelled")

    content, warnings = subject.draw(piece_options, name, watch=watch)
    return Drawn(content, subject.scene._native.warnings() + warnings)
