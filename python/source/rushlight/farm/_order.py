"""What a job is to draw, and the files that it writes. The names are those of `rushlight render`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from .. import _native
from .._errors import Error, FileError, SettingsError
from .._options import Options, Request, StrPath
from .._scene import Scene

INPUTS = {".rt", ".obj", ".gltf", ".glb", ".stl", ".ply", ".fbx", ".dae", ".3ds", ".usdz"}
OUTPUTS = (".png", ".jpg", ".jpeg", ".ppm", ".bmp", ".exr", ".npy")


class Input(NamedTuple):
    source: str | Scene
    name: str


class Piece(NamedTuple):
    """One task's work: a picture, or a region of one."""

    path: Path
    flags: tuple[str, ...]


def turntable_frames(options: Options) -> range | None:
    """A turntable draws all its frames, unless one is named."""
    count = options.get("turntable")
    return range(count) if count and options.get("frame") is None else None


def pattern(output: str, has_frames: bool) -> str:
    """A folder gets the usual names."""
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        return os.path.join(output, "{name}-{frame}.png" if has_frames else "{name}.png")
    return output


def find(given: Iterable[StrPath | Scene]) -> list[Input]:
    inputs: list[Input] = []
    for source in given:
        if isinstance(source, Scene):
            inputs.append(Input(source, source.files[0].stem if source.files else "scene"))
        elif os.path.isdir(source):
            inputs += _in_folder(Path(source))
        else:
            inputs.append(Input(os.fspath(source), Path(os.fspath(source).removeprefix("demo:")).stem))
    return inputs


def _in_folder(folder: Path) -> list[Input]:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    known = [name for name in names if name.suffix.lower() in INPUTS] or [n for n in names if not n.suffix]
    if not known:
        raise FileError(f"{folder}: there is no model or scene in this folder")
    return [Input(str(folder / name), str(name.with_suffix(""))) for name in known]


@dataclass(frozen=True)
class Order:
    inputs: list[Input]
    output: str
    # None is one picture, at whatever frame the request has.
    frames: Sequence[int] | None
    frame: int | None
    size: tuple[int, int] | None
    split: tuple[int, int] | None
    skip_existing: bool
    request: Request

    def __post_init__(self) -> None:
        self.request.settings()
        if not self.output.lower().endswith(OUTPUTS):
            raise SettingsError(
                f"the farm writes pictures, so {self.output} must end in one of {', '.join(OUTPUTS)}"
            )
        if self.pictures_of_each > 1 and "{frame}" not in self.output:
            raise SettingsError(f"every frame would be written to {self.output}; put {{frame}} in the name")
        if self.split and (
            min(self.split) < 1 or any(flag.startswith("--region") for flag in self.request.flags)
        ):
            raise SettingsError("only a whole picture can be split, and only into regions that have pixels")
        writers: dict[str, Input] = {}
        for this in self.inputs:
            path = self._path(this, self.frame or 0)
            if (other := writers.setdefault(os.path.normcase(os.path.abspath(path)), this)) is not this:
                raise SettingsError(f"{other.source} and {this.source} would both write {path}")
        if len(self.inputs) > 1 and not self.skip_existing:
            self._check_unused({Path(path).resolve() for path in writers if os.path.exists(path)})

    def _check_unused(self, old: set[Path]) -> None:
        """Only reading an input tells what it uses, so that is done for those beside old outputs."""
        folders = {folder for path in old for folder in path.parents}
        for source in (this.source for this in self.inputs if isinstance(this.source, str)):
            if Path(source).resolve().parent not in folders:
                continue
            try:
                files = _native.Scene.open(source, None).files()
            except Error:
                continue  # It is reported when its turn comes.
            if used := old.intersection(file.resolve() for file in files):
                raise SettingsError(f"{used.pop()} is a file that {source} uses; name another output")

    def check(self, scene: Scene) -> None:
        if scene.clips and "{frame}" in self.output and self.frames is None and self.frame is None:
            lengths = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in scene.clips.items())
            raise SettingsError(f"say which frames to draw; its clips are: {lengths}")

    @property
    def pictures_of_each(self) -> int:
        return 1 if self.frames is None else len(self.frames)

    def pictures(self, of: Input) -> Iterable[Piece]:
        if self.frames is None:
            return [Piece(self._path(of, self.frame or 0), ())]
        return (Piece(self._path(of, frame), (f"--frame={frame}",)) for frame in self.frames)

    def regions(self, picture: Piece, scene: Scene, mark: str) -> list[Piece]:
        """They wait in a folder beside the picture until all are there. Without a split there are none.

        The mark tells them from those that a job with other settings left there.
        """
        if not self.split:
            return []
        (width, height), (across, down) = self.size or scene.size, self.split
        folder = picture.path.with_name(picture.path.name + ".parts")
        corners = product(range(0, height, down), range(0, width, across))
        areas = [f"{x},{y},{min(across, width - x)},{min(down, height - y)}" for y, x in corners]
        return [Piece(folder / f"{mark}-{area}.exr", (*picture.flags, f"--region={area}")) for area in areas]

    def is_done(self, piece: Piece) -> bool:
        return self.skip_existing and piece.path.is_file()

    def _path(self, of: Input, frame: int) -> Path:
        extension = Path(of.source).suffix[1:].lower() if isinstance(of.source, str) else ""
        numbered = self.output.replace("{frame}", f"{frame:04}").replace("{ext}", extension)
        return Path(numbered.replace("{name}", of.name))
