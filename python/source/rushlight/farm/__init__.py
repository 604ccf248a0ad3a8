"""Spreading files, frames and regions over a Dask cluster. It needs the extra `rushlight[farm]`."""

import operator
import os
from collections.abc import Iterable
from typing import Unpack

from distributed import Client

from .._errors import warn
from .._options import Options, Request, StrPath
from .._scene import Scene
from . import _dispatch, _order
from ._dispatch import Summary

__all__ = ["Summary", "render"]


def render(
    inputs: StrPath | Scene | Iterable[StrPath],
    output: StrPath,
    *,
    scheduler: str | Client | None = None,
    frames: Iterable[int] | int | None = None,
    split: tuple[int, int] | None = None,
    skip_existing: bool = False,
    progress: bool = True,
    **options: Unpack[Options],
) -> Summary:
    """Draws files, folders or a Scene into pictures named by `output`, with {name} and {frame} filled in.

    Without a scheduler it starts a cluster on this machine. `split` cuts each picture into regions of that
    width and height. An input that fails is a warning and is listed in the summary, and the others go on.
    """
    if frames is None:
        frames = _order.turntable_frames(options)
    elif isinstance(frames, int):
        frames = range(frames)
    elif not isinstance(frames, range):
        frames = list(dict.fromkeys(map(operator.index, frames)))
    order = _order.Order(
        inputs=_order.find([inputs] if isinstance(inputs, str | os.PathLike | Scene) else inputs),
        output=_order.pattern(os.fspath(output), has_frames=frames is not None),
        frames=frames,
        frame=options.get("frame"),
        size=options.get("size"),
        split=split,
        skip_existing=skip_existing,
        request=Request.of(options),
    )
    summary = _dispatch.carry_out(order, scheduler, progress)
    warn(f"{name} failed: {cause}" for name, cause in summary.failed.items())
    return summary
