"""A model file to a PNG, whole process and default settings, beside f3d. Run it through bench/run."""

import argparse
import os
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import models
import numpy as np
from cost import Command, race
from PIL import Image
from table import Row, Table

SIDE = 512
PUBLIC_MODELS = Path(__file__).resolve().parents[2] / "shared" / "models" / "public"
F3D_SCRIPT = f"""
import sys, time, f3d
started = time.perf_counter()
engine = f3d.Engine.create_osmesa()
engine.window.size = {SIDE}, {SIDE}
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save(sys.argv[2])
with open(sys.argv[2] + ".times", "a") as times:
    print(time.perf_counter() - started, file=times)
"""


def rushlight(model: Path, picture: Path) -> Command:
    return [os.environ["RUSHLIGHT"], "render", model, "--size", f"{SIDE}x{SIDE}", "-o", picture]


def f3d(model: Path, picture: Path) -> Command:
    return [sys.executable, "-c", F3D_SCRIPT, model, picture]


def check_drawn(picture: Path) -> None:
    """Stops unless a shaded shape stands out from the background, which is each row's first pixel."""
    pixels = np.asarray(Image.open(picture).convert("RGB"), dtype=np.int16)
    shape = pixels[np.abs(pixels - pixels[:, :1]).max(axis=2) > 16]
    if pixels.shape != (SIDE, SIDE, 3) or len(shape) < 0.01 * SIDE**2 or len(np.unique(shape, axis=0)) < 8:
        sys.exit(f"{picture.name} does not show a shaded model in {SIDE}x{SIDE} pixels")


def usual_models(folder: Path) -> list[Path]:
    """An OBJ, a textured GLB, an STL, a 3MF and an FBX. The bunny stands in for any that is missing."""
    obj = Path(os.environ["BUNNY_OBJ"])
    glb = PUBLIC_MODELS / "gltf" / "DamagedHelmet" / "DamagedHelmet.glb"
    stl = PUBLIC_MODELS / "stl" / "featuretype.STL"
    points, faces = models.read_obj(obj)
    models.write_3mf(folder / "bunny.3mf", points, faces)
    models.write_fbx(folder / "bunny.fbx", points, faces)
    if not (glb.is_file() and stl.is_file()):
        glb, stl = folder / "bunny.glb", folder / "bunny.stl"
        models.write_textured_glb(glb, points, faces)
        models.write_stl(stl, [points[faces]])
    return [obj, glb, stl, folder / "bunny.3mf", folder / "bunny.fbx"]


def beside_f3d(model: Path, folder: Path, table: Table) -> None:
    our_picture, their_picture = (folder / f"{model.name}-{side}.png" for side in ("rushlight", "f3d"))
    ours, theirs = race([rushlight(model, our_picture), f3d(model, their_picture)], rounds=5)
    check_drawn(our_picture)
    check_drawn(their_picture)
    note = f"{ours.mebibytes:.0f} MiB against {theirs.mebibytes:.0f}"
    name, peer = model.name, f"f3d {version('f3d')}, OSMesa"
    started = min(map(float, Path(f"{their_picture}.times").read_text().split()))
    table.count("The whole process's CPU time", Row(name, peer, ours.seconds, theirs.seconds, note))
    table.count("Its wall time, on all cores", Row(name, peer, ours.wall_seconds, theirs.wall_seconds))
    table.count("The same, with f3d already imported", Row(name, peer, ours.wall_seconds, started))


def with_edges(model: Path, folder: Path) -> Row:
    plain = [*rushlight(model, folder / "top.png"), "--views", "top", "--ortho"]
    edged, bare = race([[*plain, "--edges"], plain], rounds=9)
    return Row(model.name, "ours without edges", edged.seconds, bare.seconds, "")


def growth(folder: Path) -> Row:
    """Ten million triangles beside ten times the time of one million: 1x is linear growth."""
    spheres = {folder / f"sphere-{millions}M.stl": millions * 10**6 for millions in (1, 10)}
    for path, triangle_count in spheres.items():
        models.write_stl(path, models.bumpy_sphere(triangle_count))
    small, large = race([rushlight(path, path.with_suffix(".png")) for path in spheres], rounds=3)
    for path in spheres:
        check_drawn(path.with_suffix(".png"))
    note = f"{large.mebibytes:.0f} MiB; 1 million take {small.mebibytes:.0f}"
    return Row(
        "10 million triangles", "ours on 1 million, ten times", large.seconds, 10 * small.seconds, note
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run thumbnail")
    parser.add_argument("--json", action="store_true", help="print the counted rows as JSON")
    parser.add_argument("models", nargs="*", type=Path, metavar="MODEL", help="time only these files")
    arguments = parser.parse_intermixed_args()
    table = Table()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        chosen = arguments.models or usual_models(folder)
        for model in chosen:
            beside_f3d(model, folder, table)
        for model in chosen[:3]:
            table.show("From above, with edges", with_edges(model, folder))
        if not arguments.models:
            table.show("A large binary STL", growth(folder))
    table.report(arguments.json)


if __name__ == "__main__":
    main()
