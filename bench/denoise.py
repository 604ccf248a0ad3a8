"""Our denoiser beside Intel's Open Image Denoise, on the same samples. Run it through bench/run."""

import hashlib
import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import plain_scenes
import pyoidn
from models import Points
from PIL import Image, ImageDraw
from shots import ROOT, gltf_files, render_seconds, rushlight, shown, sky, write_hdr

OUTPUT = ROOT / "target" / "denoise"
SIDE, COUNTS, REFERENCE_SAMPLES = 256, (4, 16, 64), 512
TIMED_SIDE = 512
# Channels of `--evidence`.
ALBEDOS, FAR_ALBEDO, NORMAL, FAR_NORMAL, COVERAGE = (
    slice(9, 15),
    slice(15, 18),
    slice(18, 21),
    slice(21, 24),
    26,
)

PARLOUR = """AMBIENT E8F0FF;BACKGROUND FFFFFF
ENVIRONMENT none
CAMERA;LOC 1.3 1.2 2.2;DIR -0.3 0.5 -0.6;UP 0 1 0;FOV 42
MATERIAL;NAME DEFAULT;DIFFUSE D0C8B8;ROUGHNESS 0.9
MATERIAL;NAME floor;DIFFUSE 907050;ROUGHNESS 0.3
OBJECT;FILE {SheenChair};ROTATE 0 -15 0;LOC -0.5 0 -0.6
OBJECT;FILE {GlassVaseFlowers};SCALE 3;LOC 0.5 0.35 -0.7
OBJECT;FILE {DamagedHelmet};SCALE 0.2;LOC 0.2 0.18 0.3
PRIMITIVE;TYPE box;SIZE 0.7 0.35 0.5;LOC 0.55 0.175 -0.7
PRIMITIVE;TYPE box;SIZE 4 0.1 5;LOC 0 -0.05 0.7;MATERIAL floor
"""
# The centres and sizes of its walls, which leave a window on the left.
PARLOUR_WALLS = [
    ("0 2.45 0.7", "4 0.1 5"),
    ("0 1.2 -1.45", "4 2.4 0.1"),
    ("0 1.2 2.85", "4 2.4 0.1"),
    ("1.85 1.2 0.7", "0.1 2.4 5"),
    ("-1.55 0.4 0.7", "0.1 0.8 5"),
    ("-1.55 2.25 0.7", "0.1 0.5 5"),
    ("-1.55 1.4 -1.1", "0.1 1.2 0.8"),
    ("-1.55 1.4 1.8", "0.1 1.2 2.4"),
]


def scenes(folder: Path) -> dict[str, list[object]]:
    """The arguments that draw each. None has a mesh, a texture or a sky of the training set."""
    files = gltf_files()
    write_hdr(folder / "sky.hdr", sky())
    walls = "".join(f"PRIMITIVE;TYPE box;LOC {centre};SIZE {size}\n" for centre, size in PARLOUR_WALLS)
    (folder / "parlour.rt").write_text((PARLOUR + walls).replace(";", "\n").format(**files))
    outdoors = ["--environment", folder / "sky.hdr"]
    return {
        "Cornell box": ["demo:cornell"],
        "bare room": [*plain_scenes.for_rushlight(plain_scenes.window_room(), folder)],
        "parlour": [folder / "parlour.rt", "--exposure=3.3"],
        "still life": ["demo:still-life"],
        "glass vases": [files["GlassVaseFlowers"], "--zoom=1.1", *outdoors],
        "helmet": [files["DamagedHelmet"], "--zoom=1.3", *outdoors],
        "toy car": [files["ToyCar"], "--zoom=1.5", *outdoors],
        "barn lamp": [files["AnisotropyBarnLamp"], "--zoom=1.2", *outdoors],
    }


def draw(scene: list[object], folder: Path, samples: int, *flags: object, side: int = SIDE) -> Points:
    engine = [] if "--engine" in scene else ["--engine=path"]
    size = [f"--size={side}x{side}", f"--samples={samples}"]
    rushlight("render", *scene, *engine, *size, *flags, "-qo", folder / "light.npy")
    return np.asarray(np.load(folder / "light.npy"), float)


def references(name: str, scene: list[object], folder: Path) -> Points:
    """Two independent ones. They are kept for as long as a few plain samples give the same bytes."""
    key = hashlib.sha1(draw(scene, folder, 2).tobytes()).hexdigest()[:8]
    kept = OUTPUT / f"{name}-{REFERENCE_SAMPLES}-{key}.npy"
    if not kept.exists():
        np.save(kept, [draw(scene, folder, REFERENCE_SAMPLES, f"--seed={seed}") for seed in (1, 2)])
    return np.asarray(np.load(kept))


def psnr(light: Points, pair: Points) -> float:
    """The product of the differences from two references has none of their own noise in its mean."""
    first, second = (shown(light) - shown(reference) for reference in pair)
    return float(10 * np.log10(255**2 / np.mean(first * second)))


def peer_inputs(noisy: Points, evidence: Points) -> list[list[Points]]:
    """With the guides of the first surface, and with those that pass glass and mirrors."""
    background = (1 - evidence[..., COVERAGE, None]) * noisy
    first = evidence[..., ALBEDOS].reshape(*noisy.shape[:2], 2, 3).sum(axis=2)
    guides = [(first, evidence[..., NORMAL]), (evidence[..., FAR_ALBEDO], evidence[..., FAR_NORMAL])]
    return [[noisy, np.clip(albedo + background, 0, 1), normal] for albedo, normal in guides]


def peer(inputs: list[Points], trusts_guides: bool = False) -> Points:
    colour, albedo, normal = (np.ascontiguousarray(picture, np.float32) for picture in inputs)
    return np.asarray(
        pyoidn.denoise(colour, albedo=albedo, normal=normal, hdr=True, clean_aux=trusts_guides), float
    )


def times(scene: list[object], folder: Path) -> tuple[float, float]:
    """Ours is all that `--denoise` adds to a render, and the peer's is its filter alone."""
    flags = [
        *scene,
        "--engine=path",
        f"--size={TIMED_SIDE}x{TIMED_SIDE}",
        "--samples=4",
        "-o",
        folder / "light.npy",
    ]
    denoised, plain = (min(render_seconds(*flags, *more) for _ in range(3)) for more in (["--denoise"], []))
    noisy = draw(scene, folder, 4, "--evidence", folder / "evidence.npy", side=TIMED_SIDE)
    inputs, seconds = peer_inputs(noisy, np.load(folder / "evidence.npy"))[0], []
    for _ in range(3):
        started = time.perf_counter()
        peer(inputs)
        seconds.append(time.perf_counter() - started)
    return denoised - plain, min(seconds)


def write_sheet(samples: int, rows: list[list[Points]]) -> None:
    sheet = Image.fromarray(
        np.vstack([np.hstack([shown(light) for light in row]) for row in rows]).round().astype(np.uint8)
    )
    for column, label in enumerate([f"{samples} samples", "ours", "Open Image Denoise", "reference"]):
        ImageDraw.Draw(sheet).text((column * SIDE + 3, 2), label, stroke_width=1, stroke_fill="black")
    sheet.save(OUTPUT / f"sheet-{samples}.png")


def main() -> None:
    os.environ["OIDN_NUM_THREADS"] = "1"
    OUTPUT.mkdir(parents=True, exist_ok=True)
    leads: dict[int, list[float]] = {samples: [] for samples in COUNTS}
    sheets: dict[int, list[list[Points]]] = {samples: [] for samples in COUNTS}
    print("PSNR in dB       samples   noisy    ours    peer    lead  light kept: ours, peer")
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        for name, scene in scenes(folder).items():
            pair = references(name, scene, folder)
            for samples in COUNTS:
                noisy = draw(scene, folder, samples, "--evidence", folder / "evidence.npy")
                own = draw(scene, folder, samples, "--denoise")
                choices = peer_inputs(noisy, np.load(folder / "evidence.npy"))
                tried = [peer(inputs, trusts) for inputs in choices for trusts in (False, True)]
                best = tried[np.argmax([psnr(light, pair) for light in tried])]
                before, ours, theirs = (psnr(light, pair) for light in (noisy, own, best))
                leads[samples].append(ours - theirs)
                sheets[samples].append([noisy, own, best, pair.mean(axis=0)])
                scores = "".join(f"{score:>8.2f}" for score in (before, ours, theirs, ours - theirs))
                kept = ", ".join(f"{light.mean() / pair.mean():.1%}" for light in (own, best))
                print(f"  {name:<14}{samples:>8}{scores}  {kept}", flush=True)
        own_time, peer_time = times(["demo:cornell"], folder)
    for samples in COUNTS:
        write_sheet(samples, sheets[samples])
        print(f"Mean lead with {samples} samples: {statistics.mean(leads[samples]):+.2f} dB")
    print(f"Mean lead: {statistics.mean(lead for some in leads.values() for lead in some):+.2f} dB")
    print(f"At {TIMED_SIDE}x{TIMED_SIDE} on one thread: {own_time:.2f} s against {peer_time:.2f} s")
    print(f"The pictures are in {OUTPUT}")


if __name__ == "__main__":
    main()
