"""Training pairs: a scene's evidence at one count of samples, and the mean of all its other counts.

That target is noisy too, but its noise is independent and has a mean of 0 (Lehtinen et al., 2018).
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from layouts import write_scene
from network import COVERAGE, FAR_NORMAL, LIGHT, NORMAL, SAMPLES, colour_of
from numpy.random import Generator
from torch import Tensor

SIDE = 128
COUNTS = [4, 8, 16, 32, 64, 128]
# How often the input has from 1 to 3 samples, and each of those counts.
SHARES = [0.08, 0.22, 0.12, 0.24, 0.12, 0.16, 0.06]


def draw_scene(seed: int, rushlight: Path, path: Path) -> None:
    """Saves its evidence by count, channel, row and column, scaled to be well exposed."""
    with tempfile.TemporaryDirectory() as name:
        folder, drawn = Path(name), []
        call = [
            str(rushlight),
            "render",
            *write_scene(seed, folder),
            "--engine=path",
            "--threads=1",
            "--quiet",
        ]
        for number, count in enumerate([1 + seed % 3, *COUNTS]):
            flags = [f"--size={SIDE}x{SIDE}", f"--samples={count}", f"--seed={8 * seed + number}"]
            files = ["--evidence", f"{folder}/evidence.npy", "-o", f"{folder}/picture.ppm"]
            subprocess.run([*call, *flags, *files], check=True)
            drawn.append(np.load(folder / "evidence.npy").transpose(2, 0, 1))
    evidence = np.stack(drawn)
    covered = evidence[-1, :9].sum(axis=0)[evidence[-1, COVERAGE][0] > 0.5] / 3
    evidence[:, LIGHT] *= 0.4 / max(np.quantile(np.append(covered, 0), 0.75), 1e-3)
    np.save(path, evidence.clip(-6e4, 6e4).astype(np.float16))


def example(random: Generator, scene: Path, side: int) -> tuple[Tensor, Tensor]:
    """A random crop, in a random exposure, orientation and order of red, green and blue.

    The target has the colour, something as noisy as that colour but with a mean of 0, and the coverage.
    """
    top, left = random.integers(SIDE - side + 1, size=2)
    crop = np.load(scene, mmap_mode="r")[..., top : top + side, left : left + side]
    stack, chosen = torch.from_numpy(crop.copy()).float(), random.choice(len(SHARES), p=SHARES)
    counts, pixels = stack[:, SAMPLES].clone(), torch.cat([colour_of(stack), stack[:, COVERAGE]], 1)
    counts[chosen] = 0
    mean, largest = (pixels * counts).sum(0) / counts.sum(0), -2 if chosen == len(COUNTS) else -1
    noise = (pixels[largest] - mean)[:3] * (counts[largest] / (counts.sum(0) - counts[largest])).sqrt()
    target = torch.cat([mean[:3], noise, mean[3:]])
    evidence, order, exposure = (
        stack[chosen],
        torch.from_numpy(random.permutation(3)),
        2 ** random.normal(0, 0.9),
    )
    evidence[:18] = evidence[:18].unflatten(0, (6, 3))[:, order].flatten(0, 1)
    evidence[LIGHT] *= exposure
    target[:6] = target[:6].unflatten(0, (2, 3))[:, order].flatten(0, 1) * exposure
    for axis in range(2):
        if random.random() < 0.5:
            evidence, target = evidence.flip(2 - axis), target.flip(2 - axis)
            evidence[[NORMAL.start + axis, FAR_NORMAL.start + axis]] *= -1
    if random.random() < 0.5:
        evidence, target = evidence.mT.clone(), target.mT
        across, down = [NORMAL.start, FAR_NORMAL.start], [NORMAL.start + 1, FAR_NORMAL.start + 1]
        evidence[across + down] = evidence[down + across]
    return evidence, target
