"""Spreading files, frames and regions over a Dask cluster. It needs the extra `rushlight[farm]`."""

import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from .._errors import warn
from .._options import RenderOptions, StrPath, plain_values
from .._scene import Scene
from ._dispatch import Summary, run_job
from ._job import Job

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Summary", "render"]


def render(
    inputs: StrPath | Scene | Iterable[StrPath],
    output: StrPath,
    *,
    scheduler: "str | Client | None" = None,
    frames: Iterable[int] | int | None = None,
    split: tuple[int, int] | None = None,
    skip_existing: bool = False,
    root: StrPath | None = None,
    progress: bool = True,
    **options: Unpack[RenderOptions],
) -> Summary:
    """Draws files, folders or a Scene into pictures named by `output`, with {name} and {frame} filled in.

    Without a scheduler it uses this machine's cores. `split` cuts each picture into regions of that
    width and height. An input that fails is a warning and is listed in the summary, and the others go on.
    """
    if isinstance(frames, int):
        frames = range(frames)
    elif frames is not None and not isinstance(frames, range):
        frames = list(dict.fromkeys(map(operator.index, frames)))
    job = Job(
        [inputs] if isinstance(inputs, str | os.PathLike | Scene) else inputs,
        os.fspath(output),
        plain_values(options),
        frames=frames,
        size=options.get("size"),
        split=split,
        skip_existing=skip_existing,
        root=root,
    )
    summary = run_job(job, scheduler, progress)
    warn(f"{name} failed: {cause.removeprefix(f'{name}: ')}" for name, cause in summary.failed.items())
    return summary
