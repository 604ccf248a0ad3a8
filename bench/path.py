"""Time to equal error beside Mitsuba 3, on one thread each. Run it through bench/run."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np
import path_scenes
from models import Points
from path_scenes import Scene
from table import Row, Table

SIDE = 256
PEER_SAMPLES = 64
OUR_SAMPLES = (4, 8, 12, 16, 24, 32, 40, 48, 64, 80, 96, 128, 192, 256)
# With 1,024 samples, two of Mitsuba's own pictures have blocks that are 4% apart.
CONVERGED_SIDE, CONVERGED_ROUNDS, ROUND_SAMPLES = 128, 16, 1024

Draw = Callable[[int, int], tuple[Points, float]]
"""From samples and a seed to a picture and its seconds."""


@dataclass(frozen=True)
class Trial:
    samples: int
    seconds: float
    error: float
    mean: float

    @property
    def rate(self) -> float:
        """Millions of samples a second."""
        return SIDE * SIDE * self.samples / self.seconds / 1e6


def trial(draw: Draw, samples: int, reference: Points) -> Trial:
    """Both sides are unbiased, so two seeds' difference gives the error, free of any reference's own."""
    (first, seconds), (second, other_seconds) = draw(samples, 1), draw(samples, 2)
    error = np.mean((first - second) ** 2 / 2 / (reference**2 + 0.01))
    return Trial(samples, min(seconds, other_seconds), float(error), float(np.mean(first + second)) / 2)


def mitsuba(scene: Scene, sampler: str, side: int = SIDE) -> Draw:
    loaded = path_scenes.for_mitsuba(scene, sampler, side)

    def draw(samples: int, seed: int) -> tuple[Points, float]:
        # Only the kernels' running counts, and neither tracing nor compiling them.
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            started = time.perf_counter()
            picture = np.array(mi.render(loaded, spp=samples, seed=seed), float)
            whole = time.perf_counter() - started
            kernels = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1e3
        return picture, min(whole, kernels)

    return draw


def rushlight(scene: Scene, folder: Path, side: int = SIDE) -> Draw:
    call = [os.environ["RUSHLIGHT"], "render", *path_scenes.for_rushlight(scene, folder), "--threads", "1"]

    def run(side: int, samples: int, seed: int) -> float:
        flags = ["--size", f"{side}x{side}", "--samples", str(samples), "--seed", str(seed), "--stats"]
        done = subprocess.run(
            [*call, *flags, "-o", folder / "out.npy"], capture_output=True, text=True, check=True
        )
        return float(re.findall(r"render ([0-9.]+) ms", done.stderr)[0]) / 1e3

    # Mitsuba builds its trees while it loads, so ours are left out too.
    preparing = min(run(1, 1, 0) for _ in range(3))

    def draw(samples: int, seed: int) -> tuple[Points, float]:
        seconds = run(side, samples, seed) - preparing
        return np.load(folder / "out.npy").astype(float), seconds

    return draw


def race(scene: Scene, ours: Draw) -> Row:
    reference = ours(PEER_SAMPLES, 0)[0]
    trials = {
        name: trial(mitsuba(scene, name), PEER_SAMPLES, reference) for name in ("independent", "multijitter")
    }
    sampler, peer = min(trials.items(), key=lambda item: item[1].error * item[1].seconds)
    for samples in OUR_SAMPLES:
        if (own := trial(ours, samples, reference)).error <= peer.error:
            break
    else:
        sys.exit(f"{scene.name}: {OUR_SAMPLES[-1]} samples do not reach Mitsuba's error")
    if abs(own.mean / peer.mean - 1) > 0.02:
        sys.exit(f"{scene.name}: the mean light is {own.mean:.4f}, and Mitsuba's is {peer.mean:.4f}")
    rates = f"{own.rate:.2f} against {peer.rate:.2f} million a second"
    note = f"{own.samples} samples against {peer.samples}; {rates}"
    return Row(scene.name, f"Mitsuba, {sampler}", own.seconds, peer.seconds, note)


def converged(scene: Scene, folder: Path) -> Row:
    """Fails unless every channel of every 8x8 block is within 2%, or 0.0001 where it is black."""

    def blocks(draw: Draw) -> tuple[Points, float]:
        pictures, times = zip(*(draw(ROUND_SAMPLES, seed) for seed in range(CONVERGED_ROUNDS)), strict=True)
        shape = (CONVERGED_ROUNDS, CONVERGED_SIDE // 8, 8, CONVERGED_SIDE // 8, 8, 3)
        return np.reshape(pictures, shape).mean(axis=(0, 2, 4)), sum(times)

    own, seconds = blocks(rushlight(scene, folder, CONVERGED_SIDE))
    peer, peer_seconds = blocks(mitsuba(scene, "multijitter", CONVERGED_SIDE))
    worst = float(np.max(abs(own - peer) / np.maximum(peer, 0.005)))
    if worst > 0.02:
        sys.exit(f"{scene.name}: a block is {worst:.2%} from Mitsuba's")
    return Row(
        scene.name, "Mitsuba, multijitter", seconds, peer_seconds, f"the worst block is {worst:.2%} apart"
    )


def main() -> None:
    mi.set_variant("llvm_ad_rgb")
    dr.set_thread_count(1)
    table = Table()
    for make in (path_scenes.cornell_box, path_scenes.mesh_under_sky, path_scenes.hundred_lamps):
        with tempfile.TemporaryDirectory() as folder:
            scene = make()
            ours = rushlight(scene, Path(folder))
            table.count("Time to equal error", race(scene, ours))
            if make is path_scenes.cornell_box and "--quick" not in sys.argv:
                table.show(f"{CONVERGED_ROUNDS * ROUND_SAMPLES} samples each", converged(scene, Path(folder)))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
