"""One side of the cluttered data set: `data_set.py FRAMES FOLDER MODEL...` prints its time and memory.

With a package that cannot change a scene, it writes and opens a scene file for each frame, and casts rays for
the ids.
"""

import json
import resource
import runpy
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import rushlight as rl
from numpy.typing import NDArray

example = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "examples" / "clutter.py")))


def words(vector: Iterable[float]) -> str:
    return " ".join(map(str, vector))


def scene_text(files: list[Path], layout: Any, standing: NDArray[np.float64]) -> str:
    objects = "".join(
        f"OBJECT\nFILE {file.resolve()}\n"
        f"SCALE {scale}\nROTATE 0 {np.degrees(turn)} 0\nLOC {words(pose[:3, 3])}\n"
        for file, scale, turn, pose in zip(
            files, standing[:, 0, 0], layout.turns, example.poses_of(layout) @ standing, strict=True
        )
    )
    return (
        f"ENGINE raster\nRENDER {words(example.SIZE)}\nSUPER {example.SAMPLES}\nENVIRONMENT studio\n"
        f"CAMERA\nLOC {words(layout.eye)}\nDIR 0 0 0\nUP 0 1 0\nFOV {example.FOV}\n"
        f"LIGHT\nTYPE sun\nINTENSITY 0.28\nDIR {words(layout.sun)}\n"
        "MATERIAL\nNAME floor\nDIFFUSE 8C8478\nROUGHNESS 0.9\n"
        "PRIMITIVE\nTYPE plane\nNORMAL 0 1 0\nMATERIAL floor\n"
    ) + objects


def pixel_rays(eye: NDArray[np.float64]) -> NDArray[np.float64]:
    (width, height), ahead = example.SIZE, -eye / np.linalg.norm(eye)
    right = np.cross(ahead, [0, 1, 0]) / np.hypot(ahead[0], ahead[2])
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)
    focal = height / 2 / np.tan(np.radians(example.FOV / 2))
    return np.asarray(
        np.stack([x, y, np.full_like(x, focal)], axis=-1) @ [right, np.cross(ahead, right), ahead]
    )


def labels_of(ids: NDArray[np.uint32], count: int) -> Iterator[SimpleNamespace]:
    """Without the visible fractions, which would take a scene for each model."""
    for id in range(1, count + 1):
        mask = ids == id
        x, y = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (0, 1))
        if x:
            box = (x[0], y[0], x[-1] + 1 - x[0], y[-1] + 1 - y[0])
            yield SimpleNamespace(id=id, pixels=int(mask.sum()), box=box, visible_fraction=None)


def draw_from_files(files: list[Path], layouts: Iterable[Any], folder: Path) -> Iterator[Any]:
    models = [rl.Scene.open(file) for file in files]
    standing = np.array([example.standing_pose(model) for model in models])
    meshes = [model.info().meshes for model in models]
    id_of_body = np.array([0, *np.repeat(np.arange(1, len(files) + 1), meshes), 0], dtype=np.uint32)
    for layout in layouts:
        (folder / "frame.rt").write_text(scene_text(files, layout, standing))
        scene = rl.Scene.open(folder / "frame.rt")
        colour = rl.render(scene, threads=1).array
        depth, normal = (
            rl.render(scene, threads=1, pass_="depth"),
            rl.render(scene, threads=1, pass_="normal"),
        )
        ids = id_of_body[rl.RayCaster(scene, threads=1).first_hits(layout.eye, pixel_rays(layout.eye)).body]
        yield example.Frame(colour, depth.array, normal.array, ids, labels_of(ids, len(files)))


def main() -> None:
    count, folder, files = int(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]]
    random, marks = np.random.default_rng(0), []

    def layouts() -> Iterator[Any]:
        for _ in range(count):
            marks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
            yield example.random_layout(random, len(files))

    started = time.perf_counter()
    can_change = hasattr(rl, "capture")
    frames = (
        example.draw(files, layouts(), threads=1) if can_change else draw_from_files(files, layouts(), folder)
    )
    example.write(folder, [file.stem for file in files], frames)
    print(json.dumps([(time.perf_counter() - started) / count, marks[count // 10], marks[-1]]))


if __name__ == "__main__":
    main()
