"""How far each engine's pictures of glTF files are from those of Cycles. Run it through bench/run."""

import argparse
import hashlib
import json
import statistics
import struct
import tempfile
from pathlib import Path

import blender
import numpy as np
from models import Points
from PIL import Image, ImageDraw
from shots import ROOT, View, gltf_files, rushlight, shown, sky, view_of, write_hdr

OUTPUT = ROOT / "target" / "fidelity"
SIDE, SAMPLES = 192, 256
ENGINES = {"path": SAMPLES, "whitted": 16, "raster": 4}
SHEET_COLUMNS = 3


def ours(model: Path, view: View, folder: Path, *flags: object) -> Points:
    """Cycles has no one-sided surfaces, so culling is off."""
    look = ["--environment", folder / "sky.hdr", "--cull", "off", "--frame", 0, "--strict", "--quiet"]
    rushlight("render", model, *view.flags(), *look, *flags, "-o", folder / "ours.npy")
    return np.asarray(np.load(folder / "ours.npy"), float)


def for_blender(model: Path, folder: Path) -> Path:
    """Blender refuses a GLB that requires what it lacks, and reads no KTX2, so it gets a copy."""
    if model.suffix == ".glb":
        (folder / model.name).write_bytes(
            model.read_bytes().replace(b"extensionsRequired", b"extensionsOptional")
        )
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
        sprite = "SPRITE\nFILE picture.ktx2\nUNLIT on"
        (folder / "picture.rt").write_text(f"RENDER {width} {height}\nSUPER 1\nSTAGE\n{sprite}")
        image.update(uri=f"{number}.png", mimeType="image/png")
        rushlight(
            "render", folder / "picture.rt", "--background", "transparent", "-qo", folder / image["uri"]
        )
    (folder / model.name).write_text(json.dumps(document))
    return folder / model.name


def theirs(model: Path, view: View, light: Points, folder: Path) -> Points:
    """It is kept for as long as the model, the view, the sky and Blender's settings stay the same."""
    inputs = [
        model.read_bytes(),
        light.tobytes(),
        Path(blender.__file__).read_bytes(),
        f"{view}{SAMPLES}".encode(),
    ]
    kept = OUTPUT / f"{model.stem}-{hashlib.sha1(b''.join(inputs)).hexdigest()[:8]}.npy"
    if not kept.exists():
        blender.load(for_blender(model, folder), view, light)
        np.save(kept, blender.draw(SAMPLES, folder))
    return np.asarray(np.load(kept))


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
    models = parser.parse_args().models or gltf_files().values() or parser.error("name some glTF files")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    rows: dict[str, list[Points]] = {}
    distances: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        light = write_hdr(folder / "sky.hdr", sky())
        for model in models:
            view = view_of(model, SIDE)
            peer = shown(theirs(model, view, light, folder))
            own = [
                shown(ours(model, view, folder, "--engine", name, "--samples", count))
                for name, count in ENGINES.items()
            ]
            is_model = ours(model, view, folder, "--pass", "mask") > 0
            errors = [picture - peer for picture in own]
            rows[model.stem] = [peer, *own]
            distances[model.stem] = [
                float(np.sqrt(np.mean(error**2))) for error in [*errors, errors[0][is_model]]
            ]
    distances["median"] = [statistics.median(column) for column in zip(*distances.values(), strict=True)]
    print(
        "RMS from Cycles, of 255".ljust(32)
        + "".join(f"{name:>9}" for name in ENGINES)
        + "  path, on the model"
    )
    for name, row in distances.items():
        print(f"  {name:<30}" + "".join(f"{distance:>9.1f}" for distance in row))
    print(f"\nThe pictures are in {write_sheet(rows)}")


if __name__ == "__main__":
    main()
