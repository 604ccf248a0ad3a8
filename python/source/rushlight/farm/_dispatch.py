"""Handing a job's pieces to a pool, and writing what comes back."""

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Never

from tqdm.auto import tqdm

from .. import _native
from .._errors import Error, OutOfMemoryError, warn
from ._job import Input, Job, Piece
from ._pool import BACKLOG, LocalPool, Pool, PoolLostError, WorkerKilledError
from ._worker import Subject

if TYPE_CHECKING:
    from distributed import Client

    from ._cluster import ClusterPool


@dataclass
class Summary:
    """How many pictures were written and were there before, and why each input that failed did."""

    written: int = 0
    skipped: int = 0
    failed: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class _Progress:
    """How far one input has got."""

    of: Input
    pictures_due: int
    # The pictures and regions that need no more work, and the warnings that have been given.
    done: set[Path] = field(default_factory=set)
    warned: set[str] = field(default_factory=set)
    weight: int = 0
    is_halted: bool = False
    # It ran out of memory beside other tasks, so its own now run one at a time.
    is_crowded: bool = False


@dataclass
class _Picture:
    input: _Progress
    path: Path
    regions: list[Piece]
    pieces_due: int


def run_job(job: Job, scheduler: "str | Client | None", shows_progress: bool) -> Summary:
    total = len(job.inputs) * job.pictures_per_input
    with (
        contextlib.closing(_pool_of(scheduler)) as pool,
        tqdm(total=total, disable=None if shows_progress else True, unit_scale=True, unit=" pictures") as bar,
    ):
        return _Run(job, pool, bar).finish()


def _pool_of(scheduler: "str | Client | None") -> "LocalPool | ClusterPool":
    if not scheduler:
        return LocalPool()
    from ._cluster import ClusterPool

    return ClusterPool(scheduler)


class _Run:
    def __init__(self, job: Job, pool: Pool, bar: "tqdm[Never]") -> None:
        self.job, self.pool, self.bar = job, pool, bar
        self.summary = Summary()
        self.in_flight: dict[Hashable, tuple[_Picture, Piece]] = {}
        # Inputs that ran out of memory, or had a task on a worker that died. Another may be the cause, so
        # each is tried again alone.
        self.suspects: list[_Progress] = []
        self.are_alone = False

    def finish(self) -> Summary:
        inputs = [_Progress(of, self.job.pictures_per_input) for of in self.job.inputs]
        try:
            self.draw(inputs)
            self.are_alone = True
            for suspect in self.suspects:
                suspect.is_halted = False
                self.draw([suspect])
        except PoolLostError as cause:
            for unfinished in (each for each in inputs if each.pictures_due):
                self.summary.failed.setdefault(str(unfinished.of.source), str(cause))
        return self.summary

    def draw(self, inputs: list[_Progress]) -> None:
        self.pool.look()
        for each in inputs:
            # Large scenes keep the next from being read, but not their own pieces from being drawn.
            while len(self.in_flight) + self.weight() >= BACKLOG * self.pool.threads:
                self.collect_some()
            for _ in self.submit(each):
                while len(self.in_flight) >= (
                    1 if each.is_crowded and self.are_alone else BACKLOG * self.pool.threads
                ):
                    self.collect_some()
        while self.in_flight:
            self.collect_some()

    def weight(self) -> int:
        return sum(each.weight for each in {picture.input for picture, _ in self.in_flight.values()})

    def collect_some(self) -> None:
        for task in self.pool.finished(self.in_flight):
            if task in self.in_flight:
                self.collect(task)

    def submit(self, each: _Progress) -> Iterator[None]:
        """Submits one piece each time it is asked. The scene is read, and sent once, only if one is due."""
        sent: tuple[Subject, str, Any] | None = None
        with self.failing(each):
            for whole in self.job.pictures(each.of):
                if whole.path in each.done:
                    continue
                if self.job.is_done(whole):
                    self.summary.skipped += 1
                    self.bar.update()
                    self.count(each, whole.path)
                    continue
                subject, job_hash, handle = sent = sent or self.send(each)
                self.job.check_not_input(whole, subject.scene)
                regions = self.job.regions(whole, subject.scene, job_hash)
                left = [piece for piece in regions or [whole] if piece.path not in each.done]
                due = [piece for piece in left if not self.job.is_done(piece)]
                picture = _Picture(each, whole.path, regions, len(due))
                self.bar.update((len(left) - len(due)) / max(len(regions), 1))
                self.complete(picture)
                for piece in due:
                    is_only_piece = self.job.pictures_per_input == 1 and not regions
                    self.in_flight[self.pool.submit(handle, piece, is_only_piece)] = (picture, piece)
                    yield
                    if each.is_halted:
                        return

    def send(self, each: _Progress) -> tuple[Subject, str, Any]:
        subject = Subject(self.job.open(each.of), self.job.options)
        each.weight = self.pool.weight(subject)
        each.warned.update(subject.scene._native.warnings())
        return subject, self.job.hash_of(subject.scene), self.pool.send(subject)

    def collect(self, task: Hashable) -> None:
        picture, piece = self.in_flight.pop(task)
        each = picture.input
        with self.failing(each):
            content, messages = self.pool.result(task)
            warn(message for message in messages if message not in each.warned)
            each.warned.update(messages)
            _native.write_output(piece.path, content)
            each.done.add(piece.path)
            picture.pieces_due -= 1
            self.bar.update(1 / max(len(picture.regions), 1))
            self.complete(picture)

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
        self.count(picture.input, picture.path)

    def count(self, each: _Progress, picture: Path) -> None:
        each.pictures_due -= 1
        each.done.add(picture)
        if not each.pictures_due:
            each.done.clear()

    def halt(self, each: _Progress) -> None:
        each.is_halted = True
        for task in [task for task, (picture, _) in self.in_flight.items() if picture.input is each]:
            del self.in_flight[task]
            self.pool.cancel(task)

    @contextlib.contextmanager
    def failing(self, each: _Progress) -> Iterator[None]:
        try:
            yield
        except PoolLostError:
            raise
        except (Error, OSError) as cause:
            each.is_crowded = isinstance(cause, OutOfMemoryError)
            if (each.is_crowded or isinstance(cause, WorkerKilledError)) and not self.are_alone:
                self.suspects.append(each)
            else:
                self.summary.failed.setdefault(str(each.of.source), str(cause))
            self.halt(each)
