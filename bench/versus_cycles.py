"""Time to equal error beside Blender's Cycles, on one thread each. Run it through bench/run."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import blender
import numpy as np
import plain_scenes
import trials
from models import Points
from shots import View, gltf_files, sky, view_of, write_hdr
from table import Row, Table

PRODUCTS = ("DamagedHelmet", "SheenChair", "GlassVaseFlowers")
SIDE, PEER_SAMPLES = 192, 32
FINISHED_SIDE, FINISHED_SAMPLES = 512, 16


def flags(model: Path, view: View, folder: Path) -> list[object]:
    """Cycles has no one-sided surfaces, so culling is off."""
    return [model, *view.flags()[:-1], "--engine=path", "--cull=off", "--environment", folder / "sky.hdr"]


def cycles(model: Path, view: View, light: Points, folder: Path) -> trials.Draw:
    blender.load(model, view, light)
    blender.use_one_thread()

    def timed(samples: int, seed: int) -> tuple[Points, float]:
        started = time.process_time()
        return blender.draw(samples, folder, seed), time.process_time() - started

    # A frame of one sample stands for all that is not tracing, and that sample is counted back in.
    overhead = min(timed(1, 0)[1] for _ in range(3))

    def draw(samples: int, seed: int) -> tuple[Points, float]:
        picture, seconds = timed(samples, seed)
        return picture, (seconds - overhead) * samples / (samples - 1)

    return draw


def race(name: str, model: Path, view: View, light: Points, folder: Path) -> Row:
    light = write_hdr(folder / "sky.hdr", light)
    ours = trials.rushlight(flags(model, view, folder), SIDE, folder)
    reference = ours(128, 0)[0]
    peer = trials.trial(cycles(model, view, light, folder), PEER_SAMPLES, reference)
    # Blender's materials differ a little from glTF's, as the fidelity suite shows.
    seconds, note = trials.matched(name, ours, peer, reference, 0.05)
    return Row(name, "Cycles", seconds, peer.seconds, note)


def process_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def finished_picture(model: Path, folder: Path) -> Row:
    """Each side is a process of its own, which reads the model and writes a denoised picture."""
    write_hdr(folder / "sky.hdr", sky())
    look = [
        f"--size={FINISHED_SIDE}x{FINISHED_SIDE}",
        f"--samples={FINISHED_SAMPLES}",
        "--denoise",
        "--threads=1",
    ]
    arguments = [*flags(model, view_of(model, FINISHED_SIDE), folder), *look, "-qo", folder / "ours.exr"]
    own = process_seconds(os.environ["RUSHLIGHT"], "render", *arguments)
    peer = process_seconds(sys.executable, __file__, "--finish", model, folder)
    return Row(model.stem, "Cycles, Open Image Denoise", own, peer, f"{FINISHED_SAMPLES} samples each")


def finish_in_cycles(model: Path, folder: Path) -> None:
    blender.load(model, view_of(model, FINISHED_SIDE), sky())
    blender.use_one_thread()
    blender.draw(FINISHED_SAMPLES, folder, denoise=True)


def main() -> None:
    if sys.argv[1:2] == ["--finish"]:
        return finish_in_cycles(*map(Path, sys.argv[2:]))
    table, files, title = Table(), gltf_files(), "Time to equal error"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for product in PRODUCTS:
            table.count(title, race(product, files[product], view_of(files[product], SIDE), sky(), folder))
        room = plain_scenes.window_room()
        assert room.sky is not None
        view = View(np.array([0, 0, plain_scenes.DISTANCE]), np.zeros(3), plain_scenes.FOV, SIDE)
        table.count(
            title, race(room.name, Path(plain_scenes.for_rushlight(room, folder)[0]), view, room.sky, folder)
        )
        whole = f"The whole process, to a denoised picture of {FINISHED_SIDE}x{FINISHED_SIDE}"
        table.show(whole, finished_picture(files[PRODUCTS[0]], folder))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
