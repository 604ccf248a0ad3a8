"""What draws a job's pieces, and the pool of this machine's own threads."""

import os
import sys
from collections.abc import Collection, Hashable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from .._errors import Error
from ._job import Piece
from ._worker import Drawn, Subject

# Tasks waiting for each thread. A bound keeps memory flat however large the job.
BACKLOG = 4
# A scene takes the place of one task for so many of its bytes, so that few large ones are in memory at once.
TASK_BYTES = 4 << 20


class WorkerKilledError(Error):
    """Workers died while they had this task, though another may be the cause."""


class PoolLostError(Error):
    """Nothing more can be drawn."""


class Pool(Protocol):
    threads: int

    def look(self) -> None:
        """Finds out which workers there are. `finished` does so too."""

    def weight(self, subject: Subject) -> int:
        """How many tasks' places it takes while it is there."""

    def send(self, subject: Subject) -> Any:
        """Returns a handle for `submit`. The subject is dropped with it."""

    def submit(self, handle: Any, piece: Piece, is_only_piece: bool) -> Hashable: ...

    def finished(self, tasks: Collection[Any]) -> list[Any]:
        """Waits until some of the tasks have ended."""

    def result(self, task: Any) -> Drawn: ...

    def cancel(self, task: Any) -> None: ...


class LocalPool:
    """Rendering releases the GIL, so threads of this process do, and share each scene. No port is opened."""

    def __init__(self) -> None:
        self.threads = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._executor = ThreadPoolExecutor(self.threads)
        self._subjects: dict[Future[Drawn], Subject] = {}

    def look(self) -> None:
        pass

    def weight(self, subject: Subject) -> int:
        return sys.getsizeof(subject) // TASK_BYTES

    def send(self, subject: Subject) -> Subject:
        return subject

    def submit(self, handle: Subject, piece: Piece, is_only_piece: bool) -> Future[Drawn]:
        # A large scene keeps other inputs waiting, so it gets their threads.
        threads = min(max(self.weight(handle) // BACKLOG, 1), self.threads) if is_only_piece else 1
        task = self._executor.submit(handle.draw, piece.options, piece.path.name, threads)
        self._subjects[task] = handle
        return task

    def finished(self, tasks: Collection[Future[Drawn]]) -> list[Future[Drawn]]:
        return list(wait(tasks, return_when=FIRST_COMPLETED).done)

    def result(self, task: Future[Drawn]) -> Drawn:
        del self._subjects[task]
        return task.result()

    def cancel(self, task: Future[Drawn]) -> None:
        subject = self._subjects.pop(task)
        # A render that is only about to start cannot be cancelled yet.
        while not (task.cancel() or wait([task], timeout=0.02).done):
            subject.cancel()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        for task in list(self._subjects):
            self.cancel(task)
