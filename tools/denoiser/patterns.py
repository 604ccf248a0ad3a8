"""Random textures and skies for the denoiser's scenes."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter
from solids import Array, unit, waves

SIDE = 256


def log_uniform(random: Generator, least: float, most: float) -> float:
    return float(np.exp(random.uniform(np.log(least), np.log(most))))


def colour(random: Generator) -> Array:
    """Linear, and most often pale."""
    tint = 1 - random.random(3) ** 0.7 * random.choice([0.1, 0.4, 0.97])
    return np.asarray(
        tint / tint.max() * random.choice([0.04, 0.2, 0.5, 0.7, 0.85]) * random.uniform(0.8, 1.1)
    )


def clouds(random: Generator) -> Array:
    """Noise whose spectrum falls by a power, and which may be stretched like a wood's grain."""
    down, across = np.meshgrid(*[np.fft.fftfreq(SIDE, 1 / SIDE)] * 2)
    spectrum = (np.hypot(down * random.choice([1, 1, 8]), across) + 2) ** -random.uniform(0.6, 2.2)
    noise = np.fft.ifft2(np.fft.fft2(random.normal(size=(SIDE, SIDE))) * spectrum).real
    return np.asarray(np.clip((noise - noise.mean()) / noise.std() / 5 + 0.5, 0, 1))


def marble(random: Generator) -> Array:
    return np.asarray(abs(np.sin(clouds(random) * random.uniform(4, 20))) ** random.uniform(0.2, 2))


def tiles(random: Generator) -> Array:
    """Bricks, planks, stripes or a chequer."""
    rows, columns = random.choice([1, 2, 4, 8, 16]), random.choice([2, 4, 8, 16])
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE * np.array([rows, columns])[:, None, None]
    if random.random() < 0.3:
        return np.asarray((np.floor(x) + np.floor(y)) % 2)
    x = (x + np.floor(y) * random.choice([0, 0.5])) % columns
    shades = random.uniform(0.5, 1, (rows, columns))[y.astype(int), x.astype(int)]
    return np.asarray(shades * (np.minimum(x % 1 / columns, y % 1 / rows) > random.uniform(0.004, 0.02)))


def marks(random: Generator) -> Array:
    """Blots, lines and boxes, as on a label."""
    picture = Image.new("L", (SIDE, SIDE), 128)
    pen = ImageDraw.Draw(picture)
    for _ in range(int(log_uniform(random, 10, 400))):
        x, y = random.uniform(-10, SIDE, 2)
        corners = (x, y, x + log_uniform(random, 2, 80), y + log_uniform(random, 2, 80))
        strokes: list[Callable[..., None]] = [pen.ellipse, pen.rectangle, pen.line]
        strokes[random.integers(3)](corners, int(random.integers(256)))
    return np.asarray(
        np.asarray(picture.filter(ImageFilter.GaussianBlur(float(random.choice([0, 0.7, 2]))))) / 255
    )


def pattern(random: Generator) -> Array:
    """From 0 to 1."""
    main = [clouds, clouds, marble, tiles, tiles, marks][random.integers(6)](random)
    return np.asarray(main + (clouds(random) - main) * random.choice([0, 0.2, 0.5]))


def painted(random: Generator) -> Array:
    """In sRGB, with an alpha that has holes."""
    first = colour(random)
    second = colour(random) if random.random() < 0.5 else first * random.uniform(0.2, 0.8)
    paint = first + (second - first) * pattern(random)[..., None]
    if random.random() < 0.3:
        paint = np.where(pattern(random)[..., None] > 0.6, colour(random), paint)
    return np.dstack([paint ** (1 / 2.2), pattern(random) > 0.4])


def bumps(random: Generator) -> Array:
    down, across = np.gradient(pattern(random) * log_uniform(random, 0.3, 8))
    return unit(np.dstack([-across, down, np.ones_like(down)])) / 2 + 0.5


def sky(random: Generator) -> Array:
    """A panorama: an overcast or a sunny day, or a studio with some lamps."""
    down, around = (np.mgrid[:96, :192] + 0.5) * np.pi / 96
    toward = np.dstack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    above = np.clip(toward[..., 1:2] * log_uniform(random, 1, 30) + 0.5, 0, 1)
    light = above * random.uniform(0.6, 1, 3) + (1 - above) * random.uniform(0.6, 1, 3) * random.random()
    light *= np.exp(waves(random, toward, log_uniform(random, 1, 12)) * random.choice([0, 0.3, 1.5]))[
        ..., None
    ]
    for _ in range(random.choice([0, 1, 1, 2, 3, 5])):
        lamp, size = unit(random.normal([0, 0.7, 0], [1, 0.5, 1])), log_uniform(random, 0.03, 0.6)
        power = random.choice([2, 20])
        apart = np.linalg.norm(toward - lamp, power, axis=2, keepdims=True) / size
        strength = log_uniform(random, 0.3, 8) / size**2
        light += np.clip((1 - apart) * 5, 0, 1) * strength * random.uniform(0.7, 1, 3)
    return np.asarray(light / light.mean() * 0.6, float)
