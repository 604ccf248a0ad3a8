"""A canvas with a colour and a height at each point, which is saved as a picture and its normal map."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]

ART = Path(__file__).resolve().parent.parent / "demos" / "art"
FINE = 2  # Samples along each side of a pixel.
MOON = np.array([-0.45, -0.55, 0.7])


def rgb(digits: str) -> Field:
    return np.asarray(np.array(list(bytes.fromhex(digits))) / 255.0)


def step(start: float, end: float, values: Field) -> Field:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def mix(under: Field, over: Field, share: Field) -> Field:
    return under + (over - under) * share[..., None]


def bevel(depth: Field, width: float) -> Field:
    """A quarter circle, which rises from 0 at a shape's edge to `width` that far inside."""
    return np.asarray(width * np.sqrt(1 - (1 - np.clip(depth / width, 0, 1)) ** 2))


def blur(values: Field, across: float, down: float) -> Field:
    """A Gaussian blur that wraps around, so that tiles have no seam."""
    rows, columns = np.fft.fftfreq(values.shape[0])[:, None], np.fft.rfftfreq(values.shape[1])
    gain = np.exp(-2 * (np.pi * FINE) ** 2 * ((columns * across) ** 2 + (rows * down) ** 2))
    return np.fft.irfft2(np.fft.rfft2(values) * gain, values.shape)


class Relief:
    """Lengths are pixels from the centre, with y down. A shape is a field of depths: positive inside it."""

    def __init__(self, width: int, height: int, seed: int) -> None:
        across, down = ((np.arange(side * FINE) + 0.5) / FINE - side / 2 for side in (width, height))
        self.x: Field = across[None, :] + 0 * down[:, None]
        self.y: Field = 0 * across[None, :] + down[:, None]
        self.radius: Field = np.hypot(self.x, self.y)
        self.angle: Field = np.arctan2(self.y, self.x)
        self.premultiplied: Field = np.zeros((*self.x.shape, 3))
        self.alpha: Field = np.zeros_like(self.x)
        self.height: Field = np.zeros_like(self.x)
        self.dice = np.random.default_rng(seed)

    def noise(self, across: float, down: float | None = None) -> Field:
        """Seamless, with a deviation of 1 and features about this large."""
        values = blur(self.dice.standard_normal(self.x.shape), across, down or across)
        return np.asarray((values - values.mean()) / values.std())

    def lots(self, pieces: Field) -> Field:
        """A random number from 0 to 1 for each piece. Pieces are numbered by the field's whole part."""
        return np.asarray(self.dice.random(4096)[np.floor(pieces).astype(int) % 4096])

    def box(self, half_width: float, half_height: float) -> Field:
        return np.asarray(np.minimum(half_width - np.abs(self.x), half_height - np.abs(self.y)))

    def turned(self, x: float, y: float, angle: float) -> tuple[Field, Field]:
        """The coordinates along and across a line through a point."""
        cosine, sine = np.cos(angle), np.sin(angle)
        return (self.x - x) * cosine + (self.y - y) * sine, (self.y - y) * cosine - (self.x - x) * sine

    def paint(self, cover: Field, colour: Field) -> None:
        self.premultiplied = mix(self.premultiplied, colour, cover)
        self.alpha += (1 - self.alpha) * cover

    def lay(self, shape: Field, colour: Field, height: Field, shade: float = 0) -> None:
        """Puts a shape on top, and darkens what is within about `shade` of it."""
        cover = np.clip(shape * FINE + 0.5, 0, 1)
        if shade:
            self.paint(0.48 * step(-shade, 0, shape) ** 2, rgb("04050A"))
        self.paint(cover, colour)
        self.height += (height - self.height) * cover

    def normals(self) -> Field:
        slopes = [np.roll(self.height, 1, axis) - np.roll(self.height, -1, axis) for axis in (1, 0)]
        normals = np.dstack([*np.clip(np.array(slopes) * FINE / 2, -2.5, 2.5), np.ones_like(self.x)])
        return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))

    def emboss(self, strength: float) -> None:
        """Paints in the moon's shading, since ambient light alone shows no relief."""
        self.premultiplied *= 1 + strength * (self.normals() @ MOON / MOON[2] - 1)[..., None]

    def save(self, name: str, *, lit: bool = True, colours: int = 64) -> None:
        alpha = shrink(self.alpha[..., None])
        colour = shrink(self.premultiplied) / np.maximum(alpha, 1e-6) * (alpha > 0.002)
        if alpha.min() > 0.999:
            write_indexed(name, colour, colours)
        else:
            coarse = np.round(colour * 51) / 51  # Fewer values compress better.
            picture(np.dstack([coarse, alpha])).save(ART / f"{name}.png", optimize=True)
        if lit:
            green_up = shrink(self.normals()) * [1, -1, 1]
            write_indexed(f"{name}-normal", green_up / 2 + 0.5, colours)


def shrink(values: Field) -> Field:
    return np.asarray(values.reshape(len(values) // FINE, FINE, -1, FINE, values.shape[2]).mean(axis=(1, 3)))


def picture(values: Field) -> Image.Image:
    return Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8))


def write_indexed(name: str, values: Field, colours: int) -> None:
    indexed = picture(values).quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=30)
    indexed.save(ART / f"{name}.png", optimize=True)
