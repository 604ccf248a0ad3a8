"""Makes the denoiser's weights: it draws the scenes that its folder lacks, and trains on them all."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import network
import numpy as np
import torch
from network import Layer, brightness
from pairs import SIDE, draw_scene, example
from torch import Tensor
from torch.nn import functional as f

ROOT = Path(__file__).resolve().parents[2]
MUON_RATE, ADAM_RATE, MOMENTUM, DECAY = 0.008, 0.002, 0.94, 0.04
LOGIT_PENALTY = 1e-4


def display_slope(light: Tensor) -> Tensor:
    """Roughly how much a display value changes with the light."""
    return 0.5 * (light + 0.02) ** -0.5 * (light + 1) ** -0.75


def softened_square(error: Tensor, knee: float) -> Tensor:
    """For each example, the mean of a loss that is the square below the knee, and linear above it."""
    return (2 * knee * ((error**2 + knee**2).sqrt() - knee)).mean((1, 2, 3))


def loss_of(result: Tensor, target: Tensor) -> Tensor:
    """Weights follow the result, since weights that followed the target's noise would darken the picture."""
    (colour, coverage), (true_colour, noise, true_coverage) = result.split(3, 1), target.split(3, 1)
    # A firefly in the result must not excuse itself.
    level = torch.minimum(colour.detach(), f.max_pool2d(true_colour, 3, 1, 1))
    level = 0.75 * level + 0.25 * brightness(level)
    error, slope = colour - true_colour, display_slope(level)
    total = softened_square(error * slope, 0.1) + 0.1 * softened_square(coverage - true_coverage, 1)
    # Errors in the means of blocks are what shows as blotches, flicker and lost light.
    for side in (4, 16):
        total = total + softened_square(
            f.avg_pool2d(error, side) * display_slope(f.avg_pool2d(level, side)), 0.1
        )
    # Each picture counts in proportion to its own error, as it does in a mean of PSNRs.
    scale = torch.maximum(total - 0.8 * softened_square(noise * slope, 0.1), 0.2 * total).detach() + 3e-5
    return (total / scale).mean()


def orthogonalised(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration, with the coefficients of Muon (Jordan et al., 2024)."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def train(scenes: list[Path], steps: int, output: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random, losses = np.random.default_rng(0), []
    layers: list[Layer] = [
        (weights.contiguous(memory_format=torch.channels_last).requires_grad_(), biases.requires_grad_())
        for weights, biases in network.untrained()
    ]
    heads = [weights for index, (weights, _) in enumerate(layers) if network.is_head(layers, index)]
    hidden = [weights for index, (weights, _) in enumerate(layers) if not network.is_head(layers, index)]
    adam = torch.optim.Adam([*heads, *(biases for _, biases in layers)], betas=(0.9, 0.98))
    momenta = [torch.zeros_like(weights) for weights in hidden]
    for step in range(steps):
        # Small crops give more variety for the time. Whole pictures teach the coarse levels.
        count, side = (6, 64) if step % 3 else (3, SIDE)
        pairs = [example(random, scenes[index], side) for index in random.integers(len(scenes), size=count)]
        evidence, target = (torch.stack(part).contiguous() for part in zip(*pairs, strict=True))
        result, logits = network.denoised(layers, evidence)
        # A tap whose logit has run far below the others' would never come back.
        loss = loss_of(result, target) + LOGIT_PENALTY * sum(level.square().mean() for level in logits)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([part for layer in layers for part in layer], 1)
        pace = min((step + 1) / 50, 1 - step / steps)
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        adam.zero_grad()
        with torch.no_grad():
            for weights, momentum in zip(hidden, momenta, strict=True):
                ahead = momentum.lerp_(weights.grad, 1 - MOMENTUM).lerp(weights.grad, 1 - MOMENTUM)
                weights -= (
                    (orthogonalised(ahead.flatten(1)).view_as(ahead) + DECAY * weights) * MUON_RATE * pace
                )
                weights.grad = None
        losses.append(loss.item())
        if (step + 1) % 250 == 0 or step + 1 == steps:
            print(f"step {step + 1} of {steps}: loss {np.mean(losses[-250:]):.3f}", file=sys.stderr)
            network.save(layers, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rushlight", type=Path, default=ROOT / "target/release/rushlight")
    parser.add_argument("--folder", type=Path, default=ROOT / "target/denoiser", help="for the drawn scenes")
    parser.add_argument("--output", type=Path, default=ROOT / "src/engines/path/denoise/weights.bin")
    parser.add_argument("--scenes", type=int, default=384)
    parser.add_argument("--steps", type=int, default=21_000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    scenes = [arguments.folder / f"{seed}.npy" for seed in range(arguments.scenes)]
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        missing = [seed for seed, path in enumerate(scenes) if not path.exists()]
        list(pool.map(lambda seed: draw_scene(seed, arguments.rushlight, scenes[seed]), missing))
    train(scenes, arguments.steps, arguments.output)


if __name__ == "__main__":
    main()
