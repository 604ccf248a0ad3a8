"""Solids against POV-Ray, as whole processes on one thread, with one sample in each pixel.

Run it through bench/run. The pictures are left in target/povray.
"""

import os
import sys
from pathlib import Path

import numpy as np
from cost import Command, race
from PIL import Image
from povray_scenes import FLOOR, HEIGHT, SCENES, WIDTH, Text, files, plate
from table import Row, Table

LEAST_AGREEMENT = 0.995


def commands(name: str, things: list[Text], with_alpha: bool = False) -> list[Command]:
    """Timed pictures are not compressed, so that the time is that of tracing."""
    for suffix, text in zip(("rt", "pov"), files(things), strict=True):
        Path(f"{name}.{suffix}").write_text(text)
    ours = ["--background=transparent", f"-o{name}-ours.png"] if with_alpha else [f"-o{name}-ours.ppm"]
    theirs = ["+UA", "+FN"] if with_alpha else ["+FP"]
    return [
        [os.environ["RUSHLIGHT"], "render", f"{name}.rt", "--threads=1", "--samples=1", "--quiet", *ours],
        ["povray", f"+I{name}.pov", f"+W{WIDTH}", f"+H{HEIGHT}", "+WT1", "-A", "-D", "-GA", *theirs],
    ]


def agreement(name: str, things: list[Text]) -> float:
    """The share of pixels that both cover or both leave, without the floor. Glass counts as covered."""
    opaque = [thing._replace(theirs=thing.theirs.replace("M_glass", "M_red")) for thing in things]
    race(commands(name, opaque, with_alpha=True), 1)
    ours, theirs = (np.asarray(Image.open(f"{name}{end}.png"))[..., 3] > 127 for end in ("-ours", ""))
    return float(np.mean(ours == theirs))


def main() -> None:
    folder, table = Path(__file__).parent.parent / "target/povray", Table()
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for case, make in SCENES.items():
        share = agreement(f"{make.__name__}-silhouette", make())
        if share < LEAST_AGREEMENT:
            sys.exit(f"{case}: the silhouettes agree on only {share:.2%} of the pixels")
        ours, theirs = race(commands(make.__name__, [FLOOR, *make()]), 3)
        row = Row(case, "POV-Ray 3.7", ours.seconds, theirs.seconds, f"silhouettes agree on {share:.3%}")
        table.count("The whole process's CPU time", row)
    plates = [
        commands(f"holes-{across}", [FLOOR, *plate(across, down)])[0] for across, down in ((40, 25), (10, 10))
    ]
    many, few = race(plates, 5)
    table.show("Ten times the holes", Row("1,000 holes", "ours, with 100", many.seconds, few.seconds))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
