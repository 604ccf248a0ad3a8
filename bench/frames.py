"""Colour and depth of the bunny from Python, beside pyrender on llvmpipe. Run it through bench/run."""

import os
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import models
import numpy as np
import pyrender
import rushlight
import trimesh
from numpy.typing import NDArray
from table import Row, Table

SIZE = (640, 480)
FOCAL = 800.0
FRAMES = 20
Frame = tuple[NDArray[Any], NDArray[Any]]


def placement(frame: int) -> models.Points:
    """From a camera that looks along its -z to the scene."""
    turn = 2 * np.pi * frame / FRAMES
    sine, cosine = np.sin(turn), np.cos(turn)
    return np.array([[cosine, 0, sine, 4 * sine], [0, 1, 0, 0], [-sine, 0, cosine, 4 * cosine], [0, 0, 0, 1]])


def with_rushlight(points: models.Points, faces: models.Faces, samples: int) -> Callable[[int], Frame]:
    scene = rushlight.Scene.from_mesh(points, faces)
    lens = (FOCAL, FOCAL, (SIZE[0] - 1) / 2, (SIZE[1] - 1) / 2)

    def draw(frame: int) -> Frame:
        pose = np.diag([1, -1, -1, 1]) @ np.linalg.inv(placement(frame))
        view = rushlight.Options(size=SIZE, intrinsics=lens, pose=pose, cull=True, samples=samples)
        depth = view.copy()
        depth["pass_"] = "depth"
        return rushlight.render(scene, **view).array, rushlight.render(scene, **depth).array

    return draw


def with_pyrender(points: models.Points, faces: models.Faces) -> Callable[[int], Frame]:
    scene, renderer = pyrender.Scene(ambient_light=[0.2] * 3), pyrender.OffscreenRenderer(*SIZE)
    scene.add(pyrender.Mesh.from_trimesh(trimesh.Trimesh(points, faces, process=False)))
    camera = scene.add(pyrender.IntrinsicsCamera(FOCAL, FOCAL, SIZE[0] / 2, SIZE[1] / 2, znear=0.5, zfar=20))
    scene.add(pyrender.DirectionalLight(intensity=3), parent_node=camera)

    def draw(frame: int) -> Frame:
        scene.set_pose(camera, placement(frame))
        colour, depth = renderer.render(scene)
        return colour, depth

    return draw


def agreement(ours: Frame, theirs: Frame) -> float:
    """The share of the bunny's pixels whose depths agree to 1%."""
    covered = (ours[1] > 0) | (theirs[1] > 0)
    share = float(np.isclose(ours[1], theirs[1], rtol=0.01)[covered].mean())
    if share < 0.97 or covered.mean() < 0.1 or min(side[0][covered].std() for side in (ours, theirs)) < 5:
        sys.exit(f"the frames do not show the same shaded bunny: {share:.1%} of the depths agree")
    return share


def seconds_a_frame(draw: Callable[[int], Frame]) -> float:
    started = time.perf_counter()
    for frame in range(FRAMES):
        draw(frame)
    return (time.perf_counter() - started) / FRAMES


def main() -> None:
    points, faces = models.read_obj(Path(os.environ["BUNNY_OBJ"]))
    points = (points - points.mean(axis=0)) * 2 / np.ptp(points, axis=0).max()
    table, theirs = Table(), with_pyrender(points, faces)
    # pyrender's frame buffer has four samples a pixel.
    for samples, add in [(4, table.count), (1, table.show)]:
        ours = with_rushlight(points, faces, samples)
        note = f"{agreement(ours(3), theirs(3)):.1%} of the depths agree"
        own, peer = map(min, zip(*[map(seconds_a_frame, (ours, theirs)) for _ in range(5)], strict=True))
        row = Row(f"bunny, {samples} samples", f"pyrender {version('pyrender')}, llvmpipe", own, peer, note)
        add("Colour and depth at 640x480, on every core" if samples == 4 else "Without anti-aliasing", row)
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
