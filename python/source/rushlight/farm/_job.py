"""What a job is to draw, as tasks. The planner of `rushlight render` finds its inputs and names its files."""

import os
import pickle
import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from .. import _native
from .._errors import SettingsError, warn
from .._options import Environment, StrPath, Values, native_settings
from .._scene import Scene


class Input(NamedTuple):
    source: str | Scene
    name: str

    def for_planner(self) -> tuple[str, str]:
        return (self.source if isinstance(self.source, str) else "", self.name)


class Piece(NamedTuple):
    """One task's work: a picture, or a region of one. Its options override the job's."""

    path: Path
    options: Values


def _find(source: StrPath | Scene) -> list[Input]:
    if isinstance(source, Scene):
        return [Input(source, source.files[0].stem if source.files else "scene")]
    is_folder, (found, passed_over) = os.path.isdir(source), _native.find_inputs(source)
    warn(passed_over)
    return [Input(str(Path(path)) if is_folder else path, name) for path, name in found]


def _first_and_last(frames: Sequence[int]) -> tuple[int, int]:
    # A range may be too long to go through.
    candidates = (frames[0], frames[-1]) if isinstance(frames, range) else frames
    first, last = min(candidates), max(candidates)
    if first < 0 or last >= 2**64:
        raise SettingsError("frames must be whole numbers from 0 up")
    return first, last


class Job:
    """Making one checks it, so that a mistake shows before a cluster starts."""

    def __init__(
        self,
        inputs: Iterable[StrPath | Scene],
        output: str,
        options: Values,
        *,
        frames: Sequence[int] | None,
        size: Sequence[int] | str | None,
        split: tuple[int, int] | None,
        skip_existing: bool,
        root: StrPath | None,
    ) -> None:
        self.inputs = [found for source in inputs for found in _find(source)]
        self.options, self._output, self._split, self._root = options, output, split, root
        self._size = [int(side) for side in re.findall(r"\d+", size)] if isinstance(size, str) else size
        self._skip_existing, environment = skip_existing, options.get("environment")
        self._plan = _native.BatchPlan(
            [of.for_planner() for of in self.inputs],
            os.path.join(output, "") if os.path.isdir(output) else output,
            _first_and_last(frames) if frames else None,
            skip_existing,
            (root, environment._file[0] if isinstance(environment, Environment) else None),
            native_settings(options),
        )
        if not self._plan.writes_pictures():
            raise SettingsError(f"the farm writes pictures, and neither movies nor streams such as {output}")
        if split and (min(split) < 1 or "region" in options):
            raise SettingsError("only a whole picture can be split, and only into regions that have pixels")
        if frames is None and (turntable := self._plan.frames()):
            frames = range(turntable[0], turntable[1] + 1)
        # None is one picture, at whatever frame the options have.
        self._frames = frames

    def open(self, of: Input) -> Scene:
        source = of.source
        scene = (
            source
            if isinstance(source, Scene)
            else Scene._opened(source, self._root, native_settings(self.options))
        )
        if scene.clips and "{frame}" in self._output and self._frames is None and "frame" not in self.options:
            lengths = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in scene.clips.items())
            raise SettingsError(f"say which frames to draw; its clips are: {lengths}")
        return scene

    def check_not_input(self, picture: Piece, scene: Scene) -> None:
        self._plan.check_not_input(picture.path, scene._native)

    @property
    def pictures_per_input(self) -> int:
        return 1 if self._frames is None else len(self._frames)

    def pictures(self, of: Input) -> Iterable[Piece]:
        if self._frames is None:
            return [Piece(self._plan.path(of.for_planner(), None), {})]
        return (Piece(self._plan.path(of.for_planner(), frame), {"frame": frame}) for frame in self._frames)

    def hash_of(self, scene: Scene) -> str:
        """It tells a split picture's parts from those that a job with other settings left there."""
        return f"{zlib.crc32(pickle.dumps((scene, self.options))):08x}" if self._split else ""

    def regions(self, picture: Piece, scene: Scene, job_hash: str) -> list[Piece]:
        """A split picture's parts, which wait in a folder beside it until all are there."""
        if not self._split:
            return []
        (width, height), (across, down) = self._size or self.options.get("seen_by", scene).size, self._split
        folder = picture.path.with_name(picture.path.name + ".parts")
        corners = product(range(0, height, down), range(0, width, across))
        areas = [[x, y, min(across, width - x), min(down, height - y)] for y, x in corners]
        return [
            Piece(folder / f"{job_hash}-{','.join(map(str, area))}.exr", {**picture.options, "region": area})
            for area in areas
        ]

    def is_done(self, piece: Piece) -> bool:
        return self._skip_existing and piece.path.is_file()
