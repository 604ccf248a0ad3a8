"""A thousand thumbnails in one call, and the farm beside a local render. Run it through bench/run."""

import filecmp
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import models
from cost import Command, measure
from rushlight import Scene, farm, render
from table import Row, Table

RUSHLIGHT = Path(sys.executable).with_name("rushlight")
MODELS = 1000
FRAMES = 24


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def thumbnails(folder: Path) -> Row:
    """Beside ten times the time of a hundred, so that 1x is linear growth."""
    for count in (MODELS // 10, MODELS):
        (folder / str(count)).mkdir()
        for number in range(count):
            models.write_stl(
                folder / f"{count}/{number}.stl", models.bumpy_sphere(2000 + 180 * (number % 100))
            )

    def timed(count: int) -> tuple[float, float]:
        command: Command = [
            RUSHLIGHT,
            "render",
            folder / str(count),
            "--size=256x256",
            f"-o{folder}/out{count}/",
        ]
        started = time.perf_counter()
        memory = measure(command).mebibytes
        return time.perf_counter() - started, memory

    (few, little), (many, much) = (min(timed(count) for _ in range(3)) for count in (MODELS // 10, MODELS))
    if len(list(folder.glob(f"out{MODELS}/*.png"))) != MODELS:
        sys.exit("some thumbnails are missing")
    note = f"{MODELS / many:.0f} models a second in {much:.0f} MiB; a tenth of them take {little:.0f} MiB"
    return Row(f"{MODELS} STL files, 256x256", "ours on 100, ten times", many, 10 * few, note)


def on_farm(folder: Path) -> Row:
    """Starting and stopping the local cluster are included."""
    scene = Scene.open("demo:cornell")
    trial = min(seconds(lambda: render(scene, size=(256, 256), samples=8, threads=1)) for _ in range(3))
    samples = round(8 / trial)
    flags = [f"--frames=0..{FRAMES - 1}", "--size=256x256", f"--samples={samples}", "--quiet"]

    def alone() -> None:
        subprocess.run(
            [RUSHLIGHT, "render", "demo:cornell", *flags, f"-o{folder}/alone/{{frame}}.png"], check=True
        )

    def farmed() -> None:
        shutil.rmtree(folder / "farm", ignore_errors=True)
        output = folder / "farm/{frame}.png"
        farm.render(scene, output, frames=range(FRAMES), size=(256, 256), samples=samples, progress=False)

    ours, local = map(min, zip(*[(seconds(farmed), seconds(alone)) for _ in range(2)], strict=True))
    if not all(
        filecmp.cmp(path, folder / "farm" / path.name, shallow=False) for path in folder.glob("alone/*")
    ):
        sys.exit("the farm's frames differ")
    return Row(f"{FRAMES} tasks of a second", "rushlight render", ours, local, f"{ours / local - 1:+.1%}")


if __name__ == "__main__":
    table = Table()
    with tempfile.TemporaryDirectory() as name:
        table.show("One call, on every core", thumbnails(Path(name)))
        table.show("The farm on this machine", on_farm(Path(name)))
    table.report("--json" in sys.argv)
