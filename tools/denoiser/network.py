"""The denoiser in PyTorch. src/engines/path/denoise does the same on lanes, and has the reasons."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as f

# The channels of the evidence.
DIFFUSE, REST, EMITTED, DIFFUSE_ALBEDO, REST_ALBEDO, FAR_ALBEDO, NORMAL, FAR_NORMAL = (
    slice(first, first + 3) for first in range(0, 24, 3)
)
DEPTH, ROUGHNESS, COVERAGE, SAMPLES = (slice(first, first + 1) for first in (24, 25, 26, 31))
ERRORS, HALF_DIFFERENCES = slice(27, 29), slice(29, 31)
# Those that are in proportion to the light.
LIGHT = [*range(9), *range(27, 31)]

WIDTHS = [32, 32, 48, 64, 64]
KERNEL, OWN_TAPS, ALL_TAPS = 16, 9, 13
DIAGONALS = (0, 2, 6, 8)
ALBEDO_FLOORS = (0.001, 0.02)
MOST_STOPS = 8
WEIGHT_STEPS = 4096

Layer = tuple[Tensor, Tensor]
"""A convolution's weights and biases."""


def shapes() -> list[tuple[int, int, int]]:
    """Each layer's inputs, outputs and side, in the order in which they run."""
    layers = [(32, WIDTHS[0], 1)]
    layers += [(inputs, outputs, 3) for inputs, outputs in zip([WIDTHS[0], *WIDTHS], WIDTHS, strict=False)]
    for level, width in reversed(list(enumerate(WIDTHS))):
        layers += [(width, width, 3), (width, KERNEL * (2 if level else 3), 1)]
        layers += [(width, WIDTHS[level - 1], 3)] if level else []
    return layers


def is_head(layers: list[Layer], index: int) -> bool:
    return index > 0 and bool(layers[index][0].shape[-1] == 1)


def untrained() -> list[Layer]:
    layers = [
        (torch.randn(outputs, inputs, side, side) * (1.5 / inputs) ** 0.5 / side, torch.zeros(outputs))
        for inputs, outputs, side in shapes()
    ]
    for index, (weights, biases) in enumerate(layers):
        if is_head(layers, index):
            weights *= 0.05
            # It starts with wide kernels, since a level that falls out of use early stops learning.
            biases.view(-1, KERNEL)[:2, :OWN_TAPS] = -1
    layers[-1][1][2 * KERNEL + OWN_TAPS // 2] = 5
    return layers


def save(layers: list[Layer], path: Path) -> None:
    """Each layer's weights by row, column, input and output, and then its biases."""
    values = torch.cat(
        [part.flatten() for weights, biases in layers for part in (weights.permute(2, 3, 1, 0), biases)]
    )
    path.write_bytes(
        (values.detach() * WEIGHT_STEPS).round().clamp(-32767, 32767).numpy().astype("<i2").tobytes()
    )


def brightness(colour: Tensor) -> Tensor:
    return colour.mean(1, keepdim=True)


def colour_of(evidence: Tensor) -> Tensor:
    return evidence[:, DIFFUSE] + evidence[:, REST] + evidence[:, EMITTED]


def lobes_of(evidence: Tensor) -> list[tuple[Tensor, Tensor]]:
    """The radiance and the albedo of each."""
    parts = zip((DIFFUSE, REST), (DIFFUSE_ALBEDO, REST_ALBEDO), ALBEDO_FLOORS, strict=True)
    return [
        (evidence[:, light], evidence[:, albedo] + floor * evidence[:, COVERAGE])
        for light, albedo, floor in parts
    ]


def features(evidence: Tensor) -> Tensor:
    def logarithm(light: Tensor) -> Tensor:
        return (light.clamp(max=1e4) + 0.004).log2() / 3 + 1

    def root(fraction: Tensor) -> Tensor:
        return fraction.clamp(0, 1).sqrt()

    def local_mean(values: Tensor) -> Tensor:
        return f.avg_pool2d(f.pad(values, (1, 1, 1, 1), "replicate"), 3, 1)

    lobes, depth = lobes_of(evidence), evidence[:, DEPTH]
    radiances = torch.cat([brightness(light) for light, _ in lobes], 1)
    albedos = torch.cat([brightness(albedo) for _, albedo in lobes], 1) + 1e-9
    lights, bend = radiances / albedos, local_mean(depth) - depth
    step = lights - local_mean(lights)
    noise = local_mean(evidence[:, ERRORS] / albedos) + 0.002 * local_mean(lights) + 1e-6
    albedo_parts = [
        evidence[:, DIFFUSE_ALBEDO],
        brightness(evidence[:, REST_ALBEDO]),
        evidence[:, FAR_ALBEDO],
    ]
    return torch.cat(
        [
            *(logarithm(light / (albedo + 1e-9)) for light, albedo in lobes),
            logarithm(colour_of(evidence)),
            root(torch.cat(albedo_parts, 1)) * 2 - 1,
            evidence[:, NORMAL] * 1.5,
            evidence[:, FAR_NORMAL] * 1.5,
            evidence[:, ROUGHNESS] * 2 - 1,
            evidence[:, COVERAGE] * 2 - 1,
            root(evidence[:, ERRORS] / (radiances + 1e-4)) * 3 - 1.5,
            root(evidence[:, HALF_DIFFERENCES].abs() / (radiances + 1e-4)) * 3 - 1,
            evidence[:, SAMPLES].clamp(max=256).log2() / 3 - 1,
            2 * bend / (bend.abs() + 0.02 * depth + 1e-30),
            3 * step / (step.abs() + 2 * noise),
        ],
        1,
    )


def doubled(values: Tensor) -> Tensor:
    return f.interpolate(values, scale_factor=2.0)


def logits_of(layers: list[Layer], inputs: Tensor) -> list[Tensor]:
    """For each level, from the coarsest."""
    remaining = iter(layers)

    def convolved(values: Tensor) -> Tensor:
        weights, biases = next(remaining)
        if weights.shape[-1] == 1:
            return f.linear(values.movedim(1, 3), weights.flatten(1), biases).movedim(3, 1)
        return f.conv2d(values, weights, biases, padding=1)

    skips = [convolved(convolved(inputs.contiguous(memory_format=torch.channels_last)).relu()).relu_()]
    for _ in WIDTHS[1:]:
        skips.append(convolved(f.avg_pool2d(skips[-1], 2)).relu_())
    values, logits = skips.pop(), []
    while True:
        values = convolved(values).relu_()
        logits.append(convolved(values).contiguous())
        if not skips:
            return logits
        values = doubled(convolved(values).relu_()) + skips.pop()


class WeightedTaps(torch.autograd.Function):  # type: ignore[misc]
    """A weighted sum of some of each pixel's nine neighbours. Autograd would copy the values for each."""

    @staticmethod
    def forward(context: Any, padded: Tensor, weights: Tensor, taps: Sequence[int]) -> Tensor:
        context.save_for_backward(padded, weights)
        context.taps = taps
        total = torch.zeros_like(shifted(padded, 0), memory_format=torch.contiguous_format)
        for tap, weight in zip(taps, weights.split(1, 1), strict=True):
            total.addcmul_(shifted(padded, tap), weight)
        return total

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        padded, weights = context.saved_tensors
        of_values, of_weights = torch.zeros_like(padded), []
        for tap, weight in zip(context.taps, weights.split(1, 1), strict=True):
            shifted(of_values, tap).addcmul_(gradient, weight)
            of_weights.append((gradient * shifted(padded, tap)).sum(1))
        return of_values, torch.stack(of_weights, 1), None


def shifted(padded: Tensor, tap: int) -> Tensor:
    height, width = padded.shape[-2:]
    return padded[..., tap // 3 : height - 2 + tap // 3, tap % 3 : width - 2 + tap % 3]


def weighted_sum(values: Tensor, weights: Tensor, taps: Sequence[int], border: str = "constant") -> Tensor:
    return WeightedTaps.apply(f.pad(values, (1, 1, 1, 1), border), weights, taps)


def bilinear_logits(height: int, width: int) -> Tensor:
    """A diagonal tap counts three times as much for each axis on which it stays in the same coarse cell."""
    down, across = (
        torch.stack([torch.arange(side) % 2, 1 - torch.arange(side) % 2]) for side in (height, width)
    )
    thirds = (down[:, None, :, None] + across[None, :, None, :]).reshape(4, height, width)
    return torch.cat([torch.zeros(OWN_TAPS, height, width), thirds * torch.tensor(3.0).log()])


def shading(logits: Tensor) -> Tensor:
    grey, warm, green = logits.split(1, 1)
    stops = torch.cat([grey + warm / 4, grey + green / 4, grey - warm / 4], 1)
    return stops.clamp(-MOST_STOPS, MOST_STOPS).exp2()


def denoised(layers: list[Layer], evidence: Tensor) -> tuple[Tensor, list[Tensor]]:
    """The colour with the coverage, and the logits of all levels but the finest."""
    *coarser, finest = logits_of(layers, features(evidence))
    of_lobes, of_edges = finest.split(2 * KERNEL, 1)
    # From here on, each lobe is a picture of the batch.
    logits = [both.reshape(-1, KERNEL, *both.shape[2:]).split(ALL_TAPS, 1) for both in [*coarser, of_lobes]]
    radiance, albedo = (torch.stack(both, 1).flatten(0, 1) for both in zip(*lobes_of(evidence), strict=True))
    guess = albedo * shading(logits[-1][1])
    levels = [torch.cat([radiance, guess], 1)]
    for _ in WIDTHS[1:]:
        levels.append(f.avg_pool2d(levels[-1], 2))
    filtered = weighted_sum(levels.pop(), logits[0][0][:, :OWN_TAPS].softmax(1), range(OWN_TAPS))
    for kernels, _ in logits[1:]:
        own, coarse = (kernels + bilinear_logits(*kernels.shape[2:])).softmax(1).split(OWN_TAPS, 1)
        from_coarser = weighted_sum(doubled(filtered), coarse, DIAGONALS)
        filtered = weighted_sum(levels.pop(), own, range(OWN_TAPS)) + from_coarser
    mean_radiance, mean_guess = filtered.split(3, 1)
    lobes = (mean_radiance / (mean_guess + 1e-12) * guess).unflatten(0, (-1, 2))
    pixels = torch.cat([lobes.sum(1) + evidence[:, EMITTED], evidence[:, COVERAGE]], 1)
    return weighted_sum(pixels, of_edges[:, :OWN_TAPS].softmax(1), range(OWN_TAPS), "replicate"), coarser
