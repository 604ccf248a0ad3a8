"""Time and memory at ten times the triangles, pixels, lights, textures and points.

Run it through bench/run.
"""

import math
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import models
import numpy as np
from cost import Command, Cost, race
from table import Row, Table


class Load(NamedTuple):
    """A factor on each of the three."""

    shapes: int = 1
    pixels: int = 1
    lights: int = 1


LOADS = {"shapes": Load(shapes=10), "pixels": Load(pixels=10), "lights": Load(lights=10)}

TITLE = "The whole process's CPU time: 1x is linear growth"


def world(folder: Path, load: Load) -> str:
    """A ball of 100,000 triangles on a floor, under four lights, with shadows."""
    ball, count = folder / f"ball-{load.shapes}.stl", 4 * load.lights
    if not ball.exists():
        models.write_stl(ball, models.bumpy_sphere(100_000 * load.shapes))
    turns = [2 * math.pi * number / count for number in range(count)]
    lights = [
        f"LIGHT\nLOC {5 * math.cos(turn)} {5 * math.sin(turn)} 6\nINTENSITY {0.4 / count}\n" for turn in turns
    ]
    return (
        f"CAMERA\nLOC 0 -5 2\nPRIMITIVE\nTYPE plane\nLOC 0 0 -1\nNORMAL 0 0 1\nOBJECT\nFILE {ball.name}\n"
        + "".join(lights)
    )


def stage(_folder: Path, load: Load) -> str:
    """200 posts under 20 lights."""
    dice = np.random.default_rng(1)
    posts = [
        f"OCCLUDER\nLOC {x} {y}\nRADIUS 2\n" for x, y in dice.random((200 * load.shapes, 2)) * (1600, 900)
    ]
    lights = [
        f"LIGHT\nLOC {x} {y}\nRADIUS 100\n" for x, y in dice.random((20 * load.lights, 2)) * (1600, 900)
    ]
    return "STAGE\n" + "".join(posts + lights)


def command(folder: Path, text: str, load: Load, flags: list[str]) -> Command:
    scene = folder / "{}-{}-{}.rt".format(*load)
    scene.write_text(text)
    size = "x".join(str(round(side * math.sqrt(load.pixels))) for side in (960, 540))
    picture = scene.with_suffix(".png")
    return [
        os.environ["RUSHLIGHT"],
        "render",
        scene,
        "--strict",
        "--threads",
        "1",
        "--size",
        size,
        "-o",
        picture,
        *flags,
    ]


def gallery(folder: Path, count: int) -> Path:
    """A wall of squares that fills the view, each a model with a 4K texture of its own."""
    corners = np.array([[0.0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    across = math.ceil(math.sqrt(count))
    text = "ENGINE raster\nSUPER 4\nENVIRONMENT studio\n"
    text += f"CAMERA\nLOC 0 0 {across / 2}\nDIR 0 0 0\nUP 0 1 0\nFOV 90\n"
    for number in range(count):
        model = folder / f"painting-{number}.glb"
        if not model.exists():
            models.write_textured_glb(model, corners, np.array([[0, 1, 2], [0, 2, 3]]), 4096, number)
        y, x = (place - across / 2 for place in divmod(number, across))
        text += f"OBJECT\nFILE {model.name}\nLOC {x} {y} 0\n"
    (scene := folder / f"gallery-{count}.rt").write_text(text)
    return scene


def cloud(folder: Path, count: int) -> Path:
    models.write_cloud(path := folder / f"cloud-{count}.ply", count)
    return path


def capture(folder: Path, count: int) -> Path:
    models.write_splats(path := folder / f"splats-{count}.ply", count)
    return path


def row_of(case: str, base: Cost, grown: Cost) -> Row:
    note = (
        f"{grown.seconds / base.seconds:.1f} times as long; {base.mebibytes:.0f} to {grown.mebibytes:.0f} MiB"
    )
    return Row(case, "ours on a tenth, ten times", grown.seconds, 10 * base.seconds, note)


def main() -> None:
    cases: list[tuple[str, Callable[[Path, Load], str], list[str]]] = [
        *((name, world, ["--engine", name, "--samples", "1"]) for name in ("raster", "whitted", "path")),
        ("stage", stage, []),
    ]
    table = Table()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case, describe, flags in cases:
            loads = [Load(), *LOADS.values()]
            base, *grown = race(
                [command(folder, describe(folder, load), load, flags) for load in loads], rounds=3
            )
            for what, cost in zip(LOADS, grown, strict=True):
                table.show(TITLE, row_of(f"{case}, 10 times the {what}", base, cost))
        for case, make, count in [
            ("forty 4K textures", gallery, 40),
            ("ten million points", cloud, 10_000_000),
            ("two million splats", capture, 2_000_000),
        ]:
            flags = ["--strict", "--size", "512x512", "-o", str(folder / "large.png")]
            calls = [
                [os.environ["RUSHLIGHT"], "render", str(make(folder, count // share)), *flags]
                for share in (10, 1)
            ]
            table.show(TITLE, row_of(case, *race(calls, rounds=3)))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
