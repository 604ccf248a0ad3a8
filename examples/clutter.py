"""Writes a data set of models that lie about on a floor, with COCO annotations. It needs Pillow.

python examples/clutter.py duck.glb mug.obj --frames 200 --out clutter
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rushlight as rl
from numpy.typing import NDArray
from PIL import Image

SIZE, FOV, SAMPLES = (320, 240), 45, 4
Floats = NDArray[np.float64]


class Layout(NamedTuple):
    """One frame's arrangement. The models stand on the floor, and y is up."""

    places: Floats
    turns: Floats  # In radians.
    eye: Floats
    sun: Floats  # The way that its light travels.


class Frame(NamedTuple):
    colour: NDArray[np.uint8]
    depth: NDArray[np.float32]
    normal: NDArray[np.float32]
    ids: NDArray[np.uint32]
    labels: Iterable[rl.Label]


def random_layout(random: np.random.Generator, models: int) -> Layout:
    # Each model takes a cell of a grid, so that none reaches into another.
    side = int(np.ceil(np.sqrt(models * 1.5)))
    cells = np.stack(np.divmod(random.permutation(side * side)[:models], side), axis=1)
    x, z = (cells - (side - 1) / 2 + random.uniform(-0.1, 0.1, cells.shape)).T * 1.2
    around, above = random.uniform(0, 2 * np.pi), random.uniform(0.3, 0.8)
    towards_eye = np.array([np.cos(around) * np.cos(above), np.sin(above), np.sin(around) * np.cos(above)])
    sun = np.array([random.uniform(-1, 1), -1.2, random.uniform(-1, 1)])
    turns = random.uniform(0, 2 * np.pi, models)
    return Layout(np.stack([x, np.zeros(models), z], axis=1), turns, towards_eye * (1.3 * side + 1), sun)


def standing_pose(model: rl.Scene) -> Floats:
    """Makes a model one unit long, and stands it on the origin."""
    low, high = np.array(model.info().bounds)
    pose = np.diag([*[1 / (high - low).max()] * 3, 1])
    pose[:3, 3] = -pose[0, 0] * np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    return pose


def poses_of(layout: Layout) -> Floats:
    poses = np.tile(np.eye(4), (len(layout.places), 1, 1))
    poses[:, 0, 0] = poses[:, 2, 2] = np.cos(layout.turns)
    poses[:, 0, 2], poses[:, 2, 0] = np.sin(layout.turns), -np.sin(layout.turns)
    poses[:, :3, 3] = layout.places
    return poses


def draw(files: list[Path], layouts: Iterable[Layout], threads: int = 0) -> Iterator[Frame]:
    """Each frame's arrays are filled again by the next. The models have the ids 1, 2 and so on."""
    scene, models = rl.Scene(), [rl.Scene.open(file) for file in files]
    nodes = [scene.add(model, id=id) for id, model in enumerate(models, 1)]
    standing = np.array([standing_pose(model) for model in models])
    scene.add(rl.Plane(), material=rl.Material("8C8478", roughness=0.9))
    scene.set_environment("studio")
    sun, frames = scene.add(rl.SunLight()), None
    for layout in layouts:
        scene.set_poses(nodes, poses_of(layout) @ standing)
        sun.set_light(rl.SunLight(3, direction=layout.sun))
        frames = rl.capture(
            scene,
            rl.Camera.look_at(layout.eye, (0, 0, 0), size=SIZE, fov=FOV),
            ["colour", "depth", "normal", "id"],
            labels=True,
            out=frames,
            samples=SAMPLES,
            shadows=True,
            occlusion=False,
            ground=False,
            threads=threads,
        )
        colour, depth, normal, ids = (array[0] for array in frames.values())
        yield Frame(colour, depth, normal, ids, frames.labels[0].values())


def run_lengths(mask: NDArray[np.bool_]) -> dict[str, Any]:
    """COCO's plain form of a mask: runs down the columns, of which the first is empty pixels."""
    edges = np.flatnonzero(np.diff(mask.ravel(order="F"), prepend=False))
    return {"size": mask.shape, "counts": np.diff(edges, prepend=0, append=mask.size).tolist()}


def write(folder: Path, names: list[str], frames: Iterable[Frame]) -> None:
    """Annotations wait in a file, so that a long data set takes no more memory than a short one."""
    for part in ("colour", "depth", "normal"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with (folder / "annotations.json").open("w") as coco, tempfile.TemporaryFile("w+") as annotations:
        categories = [{"id": id, "name": name} for id, name in enumerate(names, 1)]
        coco.write(f'{{"info": {{}}, "categories": {json.dumps(categories)}, "images": [')
        count = 0
        for number, frame in enumerate(frames):
            Image.fromarray(frame.colour).save(folder / f"colour/{number:06}.jpg", quality=95)
            np.save(folder / f"depth/{number:06}.npy", frame.depth)
            np.save(folder / f"normal/{number:06}.npy", frame.normal)
            image = {
                "id": number,
                "file_name": f"colour/{number:06}.jpg",
                "width": SIZE[0],
                "height": SIZE[1],
            }
            coco.write("," * (number > 0) + json.dumps(image))
            by_columns = np.asfortranarray(frame.ids)
            for label in (label for label in frame.labels if label.pixels):
                count += 1
                annotation = {
                    "id": count,
                    "image_id": number,
                    "category_id": label.id,
                    "bbox": label.box,
                    "area": label.pixels,
                    "visible_fraction": label.visible_fraction,
                    "segmentation": run_lengths(by_columns == label.id),
                    "iscrowd": 0,
                }
                annotations.write("," * (count > 1) + json.dumps(annotation))
        coco.write('], "annotations": [')
        annotations.seek(0)
        shutil.copyfileobj(annotations, coco)
        coco.write("]}\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Writes a data set of models on a floor, with COCO annotations."
    )
    parser.add_argument("models", nargs="+", type=Path, help="model files that have y up")
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("clutter"))
    given = parser.parse_args()
    random = np.random.default_rng(given.seed)
    layouts = (random_layout(random, len(given.models)) for _ in range(given.frames))
    write(given.out, [file.stem for file in given.models], draw(given.models, layouts))


if __name__ == "__main__":
    main()
