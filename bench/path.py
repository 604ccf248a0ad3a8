"""Time to equal error beside Mitsuba 3, on one thread each. Run it through bench/run."""

import sys
import tempfile
import time
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np
import path_scenes
import plain_scenes
import trials
from models import Points
from plain_scenes import Scene
from table import Row, Table
from trials import Draw, matched, trial

SIDE = 256
PEER_SAMPLES = 64
# The orthogonal sampler takes the square of a prime.
SAMPLERS = {"orthogonal": 49} | dict.fromkeys(
    ["independent", "stratified", "multijitter", "ldsampler"], PEER_SAMPLES
)
# With 1,024 samples, two of Mitsuba's own pictures have blocks that are 4% apart.
CONVERGED_SIDE, CONVERGED_ROUNDS, ROUND_SAMPLES = 128, 16, 1024


def mitsuba(scene: Scene, sampler: str, side: int = SIDE, compensates: bool = False) -> Draw:
    loaded = path_scenes.for_mitsuba(scene, sampler, side, compensates)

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
    return trials.rushlight(plain_scenes.for_rushlight(scene, folder), side, folder)


def race(scene: Scene, ours: Draw) -> Row:
    reference = ours(PEER_SAMPLES, 0)[0]
    tried = {
        name + ", MIS" * compensates: trial(mitsuba(scene, name, SIDE, compensates), samples, reference)
        for name, samples in SAMPLERS.items()
        for compensates in {False, scene.sky is not None}
    }
    sampler, peer = min(tried.items(), key=lambda item: item[1].error * item[1].seconds)
    seconds, note = matched(scene.name, ours, peer, reference, 0.02)
    return Row(scene.name, f"Mitsuba, {sampler}", seconds, peer.seconds, note)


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
    for make in (
        path_scenes.cornell_box,
        path_scenes.mesh_under_sky,
        path_scenes.hundred_lamps,
        path_scenes.gloss,
        path_scenes.glass,
        path_scenes.textures,
    ):
        with tempfile.TemporaryDirectory() as folder:
            scene = make()
            ours = rushlight(scene, Path(folder))
            table.count("Time to equal error", race(scene, ours))
            if make is path_scenes.cornell_box and "--quick" not in sys.argv:
                table.show(f"{CONVERGED_ROUNDS * ROUND_SAMPLES} samples each", converged(scene, Path(folder)))
    with tempfile.TemporaryDirectory() as folder:
        room = plain_scenes.window_room()
        table.show("Where only we aim at the window", race(room, rushlight(room, Path(folder))))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
