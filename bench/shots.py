"""What the suites that compare pictures share: running the program, a sky, a camera and a tone map."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from models import Points

ROOT = Path(__file__).resolve().parents[1]
MODELS = [ROOT.parent / "shared" / folder for folder in ("cases/formats", "models/public")]
FOV = 30.0


@dataclass(frozen=True)
class View:
    """In glTF's axes, where y is up."""

    eye: Points
    target: Points
    fov: float  # Degrees.
    side: int

    def flags(self) -> list[str]:
        eye, target = (",".join(map(str, point)) for point in (self.eye, self.target))
        return [f"--eye={eye}", f"--target={target}", f"--fov={self.fov}", f"--size={self.side}x{self.side}"]


def gltf_files() -> dict[str, Path]:
    """Others' models, which are kept beside the project, by name."""
    paths = (path for folder in MODELS for path in sorted(folder.rglob("*")))
    return {path.stem: path for path in paths if path.suffix in (".gltf", ".glb")}


def rushlight(*arguments: object) -> str:
    command = [os.environ["RUSHLIGHT"], *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def render_seconds(*arguments: object) -> float:
    """Of `rushlight render` on one thread, without reading and writing."""
    command = [os.environ["RUSHLIGHT"], "render", *map(str, arguments), "--threads=1", "--stats"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(re.findall(r"render ([0-9.]+) ms", done.stderr)[0]) / 1e3


def sky() -> Points:
    """A blue dome over a brown floor, with a warm and a cool lamp in front and a strip behind."""
    down, around = (np.mgrid[:128, :256] + 0.5) * np.pi / 128
    x, y, z = -np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)
    height = np.clip(y * 4 + 0.5, 0, 1)[..., None]
    light: Points = np.array([0.2, 0.16, 0.12]) * (1 - height) + np.array([0.35, 0.45, 0.6]) * height
    for toward, degrees, colour in [
        ((-0.5, 0.6, 0.62), 16, (12, 10.5, 9)),
        ((0.9, 0.25, 0.36), 22, (2.5, 3, 3.5)),
        ((0.2, 0.7, -0.69), 12, (7, 7, 7)),
    ]:
        angle = np.degrees(np.arccos(np.clip(np.dstack([x, y, z]) @ toward / np.linalg.norm(toward), -1, 1)))
        light += np.clip((degrees - angle) / 3, 0, 1)[..., None] * colour
    return light


def write_hdr(path: Path, light: Points) -> Points:
    """Returns the light as the file has rounded it."""
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    digits = np.floor(np.ldexp(light, 8 - exponent))
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {light.shape[0]} +X {light.shape[1]}\n"
    path.write_bytes(header.encode() + np.dstack([digits, exponent + 128]).astype(np.uint8).tobytes())
    return np.asarray(np.ldexp(digits, exponent - 8))


def view_of(model: Path, side: int) -> View:
    """From the front, a little to the right and above, and as near as the model's box allows."""
    bounds = json.loads(rushlight("info", "--json", model))["bounds"]
    corners = np.stack(np.meshgrid(*zip(bounds["min"], bounds["max"], strict=True)), -1).reshape(-1, 3)
    target, back = corners.mean(axis=0), np.array([0.36, 0.28, 0.89])
    right = np.cross((0, 1, 0), back)
    axes = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(back, right), back)])
    seen = (corners - target) @ axes.T
    distance = np.max(abs(seen[:, :2]).max(axis=1) / np.tan(np.radians(FOV / 2)) + seen[:, 2])
    return View(target + axes[2] * distance, target, FOV, side)


def shown(light: Points) -> Points:
    """From 0 to 255, by Khronos PBR Neutral and the sRGB curve."""
    darkest = np.minimum(light.min(axis=2, keepdims=True), 0.08)
    light = light - (darkest - 6.25 * darkest**2)
    peak = np.maximum(light.max(axis=2, keepdims=True), 0.76)
    new_peak = 1 - 0.24**2 / (peak - 0.52)
    saturation = 1 / (0.15 * (peak - new_peak) + 1)
    light = np.clip(light * new_peak / peak * saturation + new_peak * (1 - saturation), 0, 1)
    return np.asarray(255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light))
