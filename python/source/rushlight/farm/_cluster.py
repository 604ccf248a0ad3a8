"""The pool of a Dask cluster's workers. Retries are Dask's."""

import contextlib
import pickle
import sys
import time
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError
from typing import Any

from distributed import Client, Future, KilledWorker, as_completed
from distributed.comm.addressing import get_address_host_port

import rushlight

from .._errors import Error, SettingsError, warn
from . import _worker
from ._job import Piece
from ._pool import BACKLOG, TASK_BYTES, PoolLostError, WorkerKilledError
from ._worker import Drawn, Subject

# Seconds between looks at the cluster while no task ends.
PATIENCE = 1.0


class ClusterPool:
    def __init__(self, scheduler: str | Client) -> None:
        if isinstance(scheduler, str):
            # Dask never ends the program after an address that it cannot read.
            try:
                get_address_host_port(scheduler)
            except (ValueError, NotImplementedError):
                raise SettingsError(f"{scheduler} is not an address such as tcp://head:8786") from None
        self._is_own = isinstance(scheduler, str)
        self._client = Client(scheduler, set_as_default=False) if isinstance(scheduler, str) else scheduler
        self._completed = as_completed(loop=self._client.loop)
        self._threads: dict[str, int] = {}
        self._places: dict[Future[Drawn], str | None] = {}
        self.threads, self._is_waiting = 1, False

    def look(self) -> None:
        with self._reaching():
            known, self._threads = self._threads, self._client.nthreads()
            if new := [worker for worker in self._threads if worker not in known]:
                self._check_versions(new)
        if not self._threads and not self._is_waiting:
            warn(["the cluster has no workers, so the job waits for one"])
        self._is_waiting = not self._threads
        self.threads = max(sum(self._threads.values()), 1)

    def _check_versions(self, workers: list[str]) -> None:
        # A nested function is sent as code, so that a worker can run it whatever it has installed.
        def version() -> str:
            import importlib

            try:
                importlib.import_module("rushlight.farm._worker")
            except ImportError:
                return "none, or an earlier one"
            return str(importlib.import_module("rushlight").__version__)

        for worker, found in self._client.run(version, workers=workers, on_error="ignore").items():
            if found != rushlight.__version__:
                raise Error(
                    f"Rushlight's version is {rushlight.__version__} here, and on {worker} it is {found}"
                )

    def weight(self, subject: Subject) -> int:
        # Each thread may have a scene of its own, however large.
        return min(sys.getsizeof(subject) // TASK_BYTES, BACKLOG - 1)

    def send(self, subject: Subject) -> "Future[Subject]":
        # Scattered data dies with its worker. The scheduler keeps a task's input, and can send it again.
        packed = pickle.dumps(subject)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # It names no worker: if all died, Dask would keep it waiting for that one.
            return self._submit(None, _worker.unpack, packed)

    def submit(self, handle: "Future[Subject]", piece: Piece, is_only_piece: bool) -> "Future[Drawn]":
        # Left to itself, Dask would give every piece to the one worker that has the scene.
        worker = None if is_only_piece else self._idlest()
        task = self._submit(worker, _worker.draw, handle, piece.options, piece.path.name)
        self._places[task] = worker
        self._completed.add(task)
        return task

    def _idlest(self) -> str | None:
        tasks = Counter(self._places.values())
        return min(self._threads, key=lambda worker: tasks[worker] / self._threads[worker], default=None)

    def _submit(self, worker: str | None, *call: Any) -> "Future[Any]":
        place: dict[str, Any] = {"workers": [worker], "allow_other_workers": True} if worker else {}
        with self._reaching():
            task: Future[Any] = self._client.submit(*call, pure=False, **place)
        return task

    def finished(self, tasks: "Collection[Future[Drawn]]") -> "list[Future[Drawn]]":
        deadline = time.monotonic() + PATIENCE
        while not self._completed.has_ready() and time.monotonic() < deadline:
            time.sleep(0.002)
        ended = [task for task in self._completed.next_batch(block=False) if task in tasks]
        # A worker that has just joined is checked before anything that it drew is kept.
        self.look()
        return ended

    def result(self, task: "Future[Drawn]") -> Drawn:
        del self._places[task]
        try:
            with self._reaching():
                return task.result()
        except KilledWorker:
            raise WorkerKilledError("it kills the workers that draw it") from None

    def cancel(self, task: "Future[Drawn]") -> None:
        del self._places[task]
        with contextlib.suppress(PoolLostError), self._reaching():
            task.cancel()

    def close(self) -> None:
        for task in list(self._places):
            self.cancel(task)
        if self._is_own:
            self._client.close()

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        lost = PoolLostError("the scheduler was lost; --skip-existing resumes")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except Error:
            raise
        except (OSError, CancelledError):
            raise lost from None
