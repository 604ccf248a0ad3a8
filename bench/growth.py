"""Time and memory at ten times the triangles, pixels and lights. Run it through bench/run."""

import math
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import models
import numpy as np
from cost import Command, race
from table import Row, Table


class Load(NamedTuple):
    """A factor on each of the three."""

    shapes: int = 1
    pixels: int = 1
    lights: int = 1


LOADS = {"shapes": Load(shapes=10), "pixels": Load(pixels=10), "lights": Load(lights=10)}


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
                memory = f"{base.mebibytes:.0f} to {cost.mebibytes:.0f} MiB"
                note = f"{cost.seconds / base.seconds:.1f} times as long; {memory}"
                row = Row(
                    f"{case}, 10 times the {what}",
                    "ours on a tenth, ten times",
                    cost.seconds,
                    10 * base.seconds,
                    note,
                )
                table.show("The whole process's CPU time: 1x is linear growth", row)
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
