"""Time to equal error, between two path tracers that are both unbiased."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from models import Points
from shots import render_seconds

OUR_SAMPLES = (2, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 192, 256)

Draw = Callable[[int, int], tuple[Points, float]]
"""From samples and a seed to a picture and its seconds."""


@dataclass(frozen=True)
class Trial:
    samples: int
    seconds: float
    error: float
    mean: float
    pixels: int

    @property
    def rate(self) -> float:
        """Millions of samples a second."""
        return self.pixels * self.samples / self.seconds / 1e6


def trial(draw: Draw, samples: int, reference: Points) -> Trial:
    """Two seeds' difference gives the error, free of any reference's own."""
    (first, seconds), (second, other_seconds) = draw(samples, 1), draw(samples, 2)
    error = np.mean((first - second) ** 2 / 2 / (reference**2 + 0.01))
    return Trial(
        samples,
        min(seconds, other_seconds),
        float(error),
        float(np.mean(first + second)) / 2,
        first[..., 0].size,
    )


def rushlight(arguments: Sequence[object], side: int, folder: Path) -> Draw:
    def run(side: int, samples: int, seed: int) -> float:
        flags = [f"--size={side}x{side}", f"--samples={samples}", f"--seed={seed}"]
        return render_seconds(*arguments, *flags, "-o", folder / "out.npy")

    # The peers' building of trees is not timed, so ours is left out too.
    preparing = min(run(1, 1, 0) for _ in range(3))

    def draw(samples: int, seed: int) -> tuple[Points, float]:
        seconds = run(side, samples, seed) - preparing
        return np.load(folder / "out.npy").astype(float), seconds

    return draw


def matched(name: str, ours: Draw, peer: Trial, reference: Points, tolerance: float) -> tuple[float, str]:
    """Our seconds to the peer's error, and a note. The mean light must agree within this fraction."""
    for samples in OUR_SAMPLES:
        if (own := trial(ours, samples, reference)).error <= peer.error:
            break
    else:
        sys.exit(f"{name}: {OUR_SAMPLES[-1]} samples do not reach the peer's error")
    if abs(own.mean / peer.mean - 1) > tolerance:
        sys.exit(f"{name}: the mean light is {own.mean:.4f}, and the peer's is {peer.mean:.4f}")
    rates = f"{own.rate:.2f} against {peer.rate:.2f} million a second"
    return own.seconds, f"{own.samples} samples against {peer.samples}; {rates}"
