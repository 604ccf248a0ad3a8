"""What moving, labelling and threads cost a capture, and the cluttered example beside the first release.

Run it through bench/run, with ten model files in place of the made-up ones if you like.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import rushlight as rl
from models import bumpy_sphere, write_textured_glb
from table import Row, Table

FRAMES, ROUNDS, DATA_SET, BASELINE_FRAMES = 10, 9, 2000, 40
Work = Callable[[int], object]


def made_up_models(folder: Path) -> Iterator[Path]:
    for number in range(10):
        corners = np.concatenate(list(bumpy_sphere(2000 * (number + 1)))).reshape(-1, 3)
        points, faces = np.unique(corners, axis=0, return_inverse=True)
        write_textured_glb(folder / f"{number}.glb", points, faces.reshape(-1, 3), side=1024)
        yield folder / f"{number}.glb"


def race(case: str, ours: Work, peer: str, theirs: Work) -> Row:
    def seconds(work: Work) -> float:
        started = time.perf_counter()
        for frame in range(FRAMES):
            work(frame)
        return (time.perf_counter() - started) / FRAMES

    own, other = map(min, zip(*((seconds(ours), seconds(theirs)) for _ in range(ROUNDS)), strict=True))
    return Row(case, peer, own, other, f"costs {own / other:.2f} times as much")


def crowd(name: str, models: list[rl.Scene], table: Table) -> None:
    """A hundred models on a floor under a sun."""
    scene = rl.Scene()
    nodes = [scene.add(models[number % len(models)], id=number + 1) for number in range(100)]
    scene.add(rl.Plane(), material=rl.Material("8C8478"))
    scene.add(rl.SunLight(2, direction=(1, -2, -1)))
    lengths = np.array([np.ptp(np.array(model.info().bounds), axis=0).max() for model in models])
    poses = np.tile(np.eye(4), (FRAMES, 100, 1, 1))
    poses[..., :3, :3] /= np.resize(lengths, 100)[:, None, None]
    poses[..., [0, 2], 3] = np.stack(np.divmod(np.arange(100), 10), axis=1) * 1.2 - 5.4
    poses[..., :3, 3] += np.random.default_rng(0).uniform(0, 0.1, (FRAMES, 100, 3)) + np.array([0, 0.5, 0])
    scene.set_poses(nodes, poses[0])
    eyes = [(11 * np.cos(turn), 7, 11 * np.sin(turn)) for turn in np.arange(16) * np.pi / 8]

    def capture(
        cameras: list[rl.Camera], passes: list[rl.Pass], options: rl.RenderOptions, moves: bool = False
    ) -> Work:
        own, renderer = scene.copy(), rl.Renderer()
        out = renderer.capture(own, cameras, passes, **options)

        def work(frame: int) -> None:
            if moves:
                own.set_poses(nodes, poses[frame])
            renderer.capture(own, cameras, passes, out=out, **options)

        return work

    for size, shadows in [((128, 128), False), ((128, 128), True), ((320, 240), True)]:
        cameras = [rl.Camera.look_at(eye, (0, 0, 0), size=size) for eye in eyes]
        case = f"{name}, {size[0]}x{size[1]}" + ", shadows" * shadows
        plain = rl.RenderOptions(samples=4, shadows=shadows, occlusion=False, ground=False, threads=1)

        still = capture(cameras[:1], ["colour"], plain)
        table.show(
            "Moving 100 models",
            race(case, capture(cameras[:1], ["colour"], plain, True), "a still frame", still),
        )
        labelled = capture(cameras[:1], ["colour", "depth", "normal", "id"], plain)
        table.show("Colour, depth, normal and id", race(case, labelled, "colour alone", still))
        if size == (128, 128):
            two, one = (
                capture(cameras, ["colour"], plain | {"threads": threads}, True) for threads in (2, 1)
            )
            table.show("16 cameras on two threads", race(case, two, "one thread", one))


def data_set(python: str, frames: int, files: list[Path]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            python,
            "-W",
            "ignore",
            Path(__file__).with_name("data_set.py"),
            str(frames),
            folder,
            *files,
        ]
        return list(json.loads(subprocess.check_output(list(map(str, command)))))


def main() -> None:
    table = Table()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(name) for name in sys.argv[1:] if name != "--json"] or list(
            made_up_models(Path(folder))
        )
        crowd("models", [rl.Scene.open(file) for file in files], table)
        # With so little to draw, the cost of moving shows most.
        pebble = np.concatenate(list(bumpy_sphere(100))).reshape(-1, 3)
        crowd("pebbles", [rl.Scene.from_mesh(pebble, np.arange(len(pebble)).reshape(-1, 3))], table)
        ours, early, late = data_set(sys.executable, DATA_SET, files)
        theirs = data_set(os.environ["BASELINE_PYTHON"], BASELINE_FRAMES, files)[0]
    memory = f"{early:.0f} MB after {DATA_SET // 10} frames, {late:.0f} MB after {DATA_SET}"
    table.count(
        "The cluttered example",
        Row(f"{len(files)} models", "a scene file a frame, 71611fc", ours, theirs, memory),
    )
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
