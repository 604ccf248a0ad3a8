"""How far each engine's pictures of glTF files are from those of Cycles. Run it through bench/run."""

import argparse
import hashlib
import json
import os
import statistics
import struct
import subprocess
import tempfile
from pathlib import Path

import blender
import numpy as np
from blender import View
from models import Points
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[1]
MODELS = [ROOT.parent / "shared" / folder for folder in ("cases/formats", "models/public")]
OUTPUT = ROOT / "target" / "fidelity"
SIDE, SAMPLES, FOV = 192, 256, 30.0
ENGINES = {"path": SAMPLES, "whitted": 16, "raster": 4}
SHEET_COLUMNS = 3


def rushlight(*arguments: object) -> str:
    command = [os.environ["RUSHLIGHT"], *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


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


def view_of(model: Path) -> View:
    """From the front, a little to the right and above, and as near as the model's box allows."""
    bounds = json.loads(rushlight("info", "--json", model))["bounds"]
    corners = np.stack(np.meshgrid(*zip(bounds["min"], bounds["max"], strict=True)), -1).reshape(-1, 3)
    target, back = corners.mean(axis=0), np.array([0.36, 0.28, 0.89])
    right = np.cross((0, 1, 0), back)
    axes = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(back, right), back)])
    seen = (corners - target) @ axes.T
    distance = np.max(abs(seen[:, :2]).max(axis=1) / np.tan(np.radians(FOV / 2)) + seen[:, 2])
    return View(target + axes[2] * distance, target, FOV, SIDE)


def ours(model: Path, view: View, folder: Path, *flags: object) -> Points:
    """Cycles has no one-sided surfaces, so culling is off."""
    eye, target = (",".join(map(str, point)) for point in (view.eye, view.target))
    camera = [f"--eye={eye}", f"--target={target}", "--fov", view.fov, "--size", f"{SIDE}x{SIDE}"]
    look = ["--environment", folder / "sky.hdr", "--cull", "off", "--frame", 0, "--strict", "--quiet"]
    rushlight("render", model, *camera, *look, *flags, "-o", folder / "ours.npy")
    return np.asarray(np.load(folder / "ours.npy"), float)


def for_blender(model: Path, folder: Path) -> Path:
    """Blender refuses a GLB that requires what it lacks, and reads no KTX2. It gets copies that have neither."""
    if model.suffix == ".glb":
        (folder / model.name).write_bytes(model.read_bytes().replace(b"extensionsRequired", b"extensionsOptional"))
        return folder / model.name
    if "KHR_texture_basisu" not in (text := model.read_text()):
        return model
    document = json.loads(text)
    document["extensionsRequired"] = []
    for texture in document["textures"]:
        texture.update(texture.pop("extensions", {}).get("KHR_texture_basisu", {}))
    for buffer in document["buffers"]:
        (folder / buffer["uri"]).write_bytes((model.parent / buffer["uri"]).read_bytes())
    for number, image in enumerate(document["images"]):
        packed = (model.parent / image["uri"]).read_bytes()
        width, height = struct.unpack_from("<2I", packed, 20)
        (folder / "picture.ktx2").write_bytes(packed)
        sprite = f"SPRITE\nFILE picture.ktx2\nUNLIT on"
        (folder / "picture.rt").write_text(f"RENDER {width} {height}\nSUPER 1\nSTAGE\n{sprite}")
        image.update(uri=f"{number}.png", mimeType="image/png")
        rushlight("render", folder / "picture.rt", "--background", "transparent", "-qo", folder / image["uri"])
    (folder / model.name).write_text(json.dumps(document))
    return folder / model.name


def theirs(model: Path, view: View, light: Points, folder: Path) -> Points:
    """It is kept for as long as the model, the view, the sky and Blender's settings stay the same."""
    inputs = [model.read_bytes(), light.tobytes(), Path(blender.__file__).read_bytes(), f"{view}{SAMPLES}".encode()]
    kept = OUTPUT / f"{model.stem}-{hashlib.sha1(b''.join(inputs)).hexdigest()[:8]}.npy"
    if not kept.exists():
        blender.load(for_blender(model, folder), view, light)
        np.save(kept, blender.draw(SAMPLES, folder))
    return np.asarray(np.load(kept))


def shown(light: Points) -> Points:
    """From 0 to 255, by Khronos PBR Neutral and the sRGB curve."""
    darkest = np.minimum(light.min(axis=2, keepdims=True), 0.08)
    light = light - (darkest - 6.25 * darkest**2)
    peak = np.maximum(light.max(axis=2, keepdims=True), 0.76)
    new_peak = 1 - 0.24**2 / (peak - 0.52)
    saturation = 1 / (0.15 * (peak - new_peak) + 1)
    light = np.clip(light * new_peak / peak * saturation + new_peak * (1 - saturation), 0, 1)
    return 255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)


def write_sheet(rows: dict[str, list[Points]]) -> Path:
    width = (len(ENGINES) + 1) * SIDE + 8
    sheet = Image.new("RGB", (SHEET_COLUMNS * width, -(-len(rows) // SHEET_COLUMNS) * (SIDE + 8)))
    for number, (name, pictures) in enumerate(rows.items()):
        strip = Image.fromarray(np.hstack(pictures).round().astype(np.uint8))
        for column, label in enumerate([f"Cycles: {name}", *ENGINES]):
            ImageDraw.Draw(strip).text((column * SIDE + 3, 2), label, stroke_width=1, stroke_fill="black")
        sheet.paste(strip, (number % SHEET_COLUMNS * width, number // SHEET_COLUMNS * (SIDE + 8)))
    sheet.save(OUTPUT / "sheet.png")
    return OUTPUT / "sheet.png"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run fidelity")
    parser.add_argument("models", nargs="*", type=Path, metavar="MODEL", help="draw only these files")
    found = [path for folder in MODELS for path in sorted(folder.rglob("*")) if path.suffix in (".gltf", ".glb")]
    models = parser.parse_args().models or found or parser.error("name some glTF files")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    rows: dict[str, list[Points]] = {}
    distances: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        light = write_hdr(folder / "sky.hdr", sky())
        for model in models:
            view = view_of(model)
            peer = shown(theirs(model, view, light, folder))
            own = [shown(ours(model, view, folder, "--engine", name, "--samples", count)) for name, count in ENGINES.items()]
            is_model = ours(model, view, folder, "--pass", "mask") > 0
            errors = [picture - peer for picture in own]
            rows[model.stem] = [peer, *own]
            distances[model.stem] = [float(np.sqrt(np.mean(error**2))) for error in [*errors, errors[0][is_model]]]
    distances["median"] = [statistics.median(column) for column in zip(*distances.values(), strict=True)]
    print("RMS from Cycles, of 255".ljust(32) + "".join(f"{name:>9}" for name in ENGINES) + "  path, on the model")
    for name, row in distances.items():
        print(f"  {name:<30}" + "".join(f"{distance:>9.1f}" for distance in row))
    print(f"\nThe pictures are in {write_sheet(rows)}")


if __name__ == "__main__":
    main()
