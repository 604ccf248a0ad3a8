"""What a job is to draw, and the files that it writes. The names are those of `rushlight render`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from .._errors import FileError, SettingsError
from .._options import Request, StrPath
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
    frame: int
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
            path = self._path(this, self.frame)
            if (other := writers.setdefault(os.path.normcase(os.path.abspath(path)), this)) is not this:
                raise SettingsError(f"{other.source} and {this.source} would both write {path}")

    @property
    def pictures_of_each(self) -> int:
        return 1 if self.frames is None else len(self.frames)

    def pictures(self, of: Input) -> Iterable[Piece]:
        if self.frames is None:
            return [Piece(self._path(of, self.frame), ())]
        return (Piece(self._path(of, frame), (f"--frame={frame}",)) for frame in self.frames)

    def regions(self, picture: Piece, scene: Scene) -> list[Piece]:
        """They wait in a folder beside the picture until all are there. Without a split there are none."""
        if not self.split:
            return []
        (width, height), (across, down) = self.size or scene.size, self.split
        folder = picture.path.with_name(picture.path.name + ".parts")
        corners = product(range(0, height, down), range(0, width, across))
        areas = [f"{x},{y},{min(across, width - x)},{min(down, height - y)}" for y, x in corners]
        return [Piece(folder / f"{area}.exr", (*picture.flags, f"--region={area}")) for area in areas]

    def is_done(self, piece: Piece) -> bool:
        return self.skip_existing and piece.path.is_file()

    def _path(self, of: Input, frame: int) -> Path:
        return Path(self.output.replace("{frame}", f"{frame:04}").replace("{name}", of.name))
