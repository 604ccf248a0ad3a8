"""Handing a job's pieces to Dask, and writing what comes back. Scheduling and retries are Dask's."""

import contextlib
import pickle
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Never

from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from distributed.comm.addressing import get_address_host_port
from tqdm.auto import tqdm

from .. import _native
from .._errors import Error, SettingsError, warn
from .._options import Values, native_settings
from .._render import OWN
from .._scene import Scene, as_scene
from ._job import Input, Job, Piece

# Tasks waiting for each of the cluster's threads. A bound keeps memory flat however large the job.
BACKLOG = 4


@dataclass
class Summary:
    """How many pictures were written and were there before, and why each input that failed did."""

    written: int = 0
    skipped: int = 0
    failed: dict[str, str] = field(default_factory=dict)


@dataclass
class _Picture:
    of: Input
    path: Path
    regions: list[Piece]
    pieces_due: int


def run_job(job: Job, scheduler: str | Client | None, shows_progress: bool) -> Summary:
    total = len(job.inputs) * job.pictures_per_input
    with (
        _connected(scheduler) as client,
        tqdm(total=total, disable=None if shows_progress else True, unit_scale=True, unit=" pictures") as bar,
    ):
        return _Run(job, client, bar).finish()


@contextlib.contextmanager
def _connected(scheduler: str | Client | None) -> Iterator[Client]:
    if isinstance(scheduler, str):
        # Dask never ends the program after an address that it cannot read.
        try:
            get_address_host_port(scheduler)
        except (ValueError, NotImplementedError):
            raise SettingsError(f"{scheduler} is not an address such as tcp://head:8786") from None
    with contextlib.ExitStack() as own:
        # Rendering releases the GIL, so threads of one process do, and share each scene.
        address = scheduler or own.enter_context(
            LocalCluster(
                processes=False,
                n_workers=1,
                threads_per_worker=CPU_COUNT,
                memory_limit=None,
                protocol="tcp://",
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
            )
        )
        yield (
            address
            if isinstance(address, Client)
            else own.enter_context(Client(address, set_as_default=False))
        )


def _draw(payload: tuple[Scene, Values], piece_options: Values, name: str) -> tuple[bytes, list[str]]:
    """Runs on a worker. That has a task for each of its threads, so a task uses one by default."""
    scene, options = payload
    settings = native_settings({"threads": 1} | options | piece_options)
    picture = OWN.renderer._native.render(scene._native, settings)
    return picture.encode(name), picture.warnings()


class _Run:
    def __init__(self, job: Job, client: Client, bar: "tqdm[Never]") -> None:
        self.job, self.client, self.bar = job, client, bar
        self.summary = Summary()
        self.in_flight: dict[Future[tuple[bytes, list[str]]], tuple[_Picture, Piece]] = {}

    def finish(self) -> Summary:
        tasks = (task for of in self.job.inputs for task in self.tasks(of))
        if not self.client.nthreads():
            warn(["the cluster has no workers yet, so the job waits for one"])
        completed = as_completed(loop=self.client.loop)
        while True:
            threads = max(sum(self.client.nthreads().values()), 1)
            completed.update(list(islice(tasks, max(BACKLOG * threads - len(self.in_flight), 0))))
            if not self.in_flight:
                return self.summary
            for task in completed.next_batch():
                picture, piece = self.in_flight.pop(task)
                with self.failing(picture.of):
                    content, messages = task.result()
                    warn(messages)
                    _native.write_output(piece.path, content)
                    picture.pieces_due -= 1
                    self.bar.update(1 / max(len(picture.regions), 1))
                    self.complete(picture)

    def tasks(self, of: Input) -> Iterator["Future[tuple[bytes, list[str]]]"]:
        """Submits each piece as it is asked for. The scene is read, and sent once, only if one is due."""
        sent = None
        with self.failing(of):
            for whole in self.job.pictures(of):
                if self.job.is_done(whole):
                    self.summary.skipped += 1
                    self.bar.update()
                    continue
                scene, job_hash, payload = sent = sent or self.send(of)
                self.job.check_not_input(whole, scene)
                regions = self.job.regions(whole, scene, job_hash)
                due = [piece for piece in regions or [whole] if not self.job.is_done(piece)]
                picture = _Picture(of, whole.path, regions, len(due))
                self.bar.update(1 - len(due) / max(len(regions), 1))
                self.complete(picture)
                for piece in due:
                    if str(of.source) in self.summary.failed:
                        return
                    task = self.client.submit(_draw, payload, piece.options, piece.path.name, pure=False)
                    self.in_flight[task] = (picture, piece)
                    yield task

    def send(self, of: Input) -> tuple[Scene, str, "Future[tuple[Scene, Values]]"]:
        """The scene, a hash of it and the options, and both on the cluster."""
        scene = as_scene(of.source)
        self.job.check(scene)
        payload = pickle.dumps((scene, self.job.options))
        # Scattered data dies with its worker. The scheduler keeps a task's input, and can send it again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return scene, f"{zlib.crc32(payload):08x}", self.client.submit(pickle.loads, payload, pure=False)

    def complete(self, picture: _Picture) -> None:
        if picture.pieces_due > 0:
            return
        if paths := [region.path for region in picture.regions]:
            parts = [_native.Picture.from_file(str(path), path.read_bytes()) for path in paths]
            _native.Picture.merge(parts).save(picture.path)
            for path in paths[0].parent.glob("????????-*,*,*,*.exr"):
                path.unlink()
            with contextlib.suppress(OSError):
                paths[0].parent.rmdir()
        self.summary.written += 1

    @contextlib.contextmanager
    def failing(self, of: Input) -> Iterator[None]:
        try:
            yield
        except (Error, OSError, KilledWorker) as cause:
            self.summary.failed.setdefault(str(of.source), str(cause))
