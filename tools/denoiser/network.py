"""The denoiser in PyTorch. src/engines/path/denoise does the same on lanes, and has the reasons."""

from pathlib import Path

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
ALBEDO_FLOORS = (0.001, 0.02)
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
            biases[OWN_TAPS // 2 :: KERNEL] = 1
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


def neighbours(values: Tensor, mode: str) -> list[Tensor]:
    padded, (height, width) = f.pad(values, (1, 1, 1, 1), mode), values.shape[-2:]
    return [padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)]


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
        return f.conv2d(values, weights, biases, padding=weights.shape[-1] // 2)

    skips = [convolved(convolved(inputs.contiguous(memory_format=torch.channels_last)).relu_()).relu_()]
    for _ in WIDTHS[1:]:
        skips.append(convolved(f.avg_pool2d(skips[-1], 2)).relu_())
    values, logits = skips.pop(), []
    while True:
        values = convolved(values).relu_()
        logits.append(convolved(values).contiguous())
        if not skips:
            return logits
        values = doubled(convolved(values).relu_()) + skips.pop()


def weighted_sum(taps: list[Tensor], logits: Tensor) -> Tensor:
    weights = logits.softmax(1).split(1, 1)
    total = taps[0] * weights[0]
    for tap, weight in zip(taps[1:], weights[1:], strict=True):
        total = total.addcmul_(tap, weight)
    return total


def bilinear_logits(height: int, width: int) -> Tensor:
    """A diagonal tap counts three times as much for each axis on which it stays in the same coarse cell."""
    down, across = (
        torch.stack([torch.arange(side) % 2, 1 - torch.arange(side) % 2]) for side in (height, width)
    )
    thirds = (down[:, None, :, None] + across[None, :, None, :]).reshape(4, height, width)
    return torch.cat([torch.zeros(OWN_TAPS, height, width), thirds * torch.tensor(3.0).log()])


def denoised(layers: list[Layer], evidence: Tensor) -> Tensor:
    """The colour and the coverage."""
    logits, lobes = logits_of(layers, features(evidence)), lobes_of(evidence)
    batch = len(evidence)
    levels = [torch.stack([torch.cat(lobe, 1) for lobe in lobes], 1).flatten(0, 1)]
    for _ in WIDTHS[1:]:
        levels.append(f.avg_pool2d(levels[-1], 2))
    filtered = None
    for level, own in zip(reversed(levels), logits, strict=True):
        kernels, taps = (
            own[:, : 2 * KERNEL].reshape(2 * batch, KERNEL, *own.shape[2:]),
            neighbours(level, "constant"),
        )
        if filtered is None:
            filtered = weighted_sum(taps, kernels[:, :OWN_TAPS])
            continue
        around = neighbours(doubled(filtered), "constant")
        taps += [around[tap] for tap in (0, 2, 6, 8)]
        filtered = weighted_sum(taps, kernels[:, :ALL_TAPS] + bilinear_logits(*own.shape[2:]))
    assert filtered is not None
    radiance, albedo = filtered.split(3, 1)
    colour = (radiance / (albedo + 1e-12) * levels[0][:, 3:]).unflatten(0, (batch, 2)).sum(1) + evidence[
        :, EMITTED
    ]
    pixels = torch.cat([colour, evidence[:, COVERAGE]], 1)
    return weighted_sum(neighbours(pixels, "replicate"), logits[-1][:, 2 * KERNEL :][:, :OWN_TAPS])
