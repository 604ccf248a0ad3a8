"""The denoiser's scenes: products, yards and rooms, each made from a seed."""

from pathlib import Path

import finishes
import numpy as np
from glb import Glb, Json
from numpy.random import Generator
from patterns import log_uniform, sky
from solids import BOX, OTHERS, SOLIDS, Array, ball, rotation, unit

View = tuple[Array, Array, float]
"""The eye, the target, and the field of view in degrees."""


def furnish(random: Generator, file: Glb, count: int, reach: Array, sizes: tuple[float, float]) -> Array:
    """Scatters things on the plane y = 0, and some above it. Returns their centres and sizes."""
    materials = [finishes.opaque(random, file) for _ in range(min(count + 1, 7))]
    of_glass, things = random.choice([0, 0, 0.15, 0.6]), []
    for _ in range(count):
        is_glass = random.random() < of_glass
        makers = SOLIDS if is_glass else SOLIDS + OTHERS
        scale = log_uniform(random, *sizes) * (random.uniform(0.4, 1.2, 3) if random.random() < 0.6 else 1)
        mesh = makers[random.integers(len(makers))](random)
        mesh = mesh.placed(scale, turn=rotation(random, random.choice([0, 0, 2])))
        at = random.uniform([-1, 0, -1], 1) * reach * [1, random.random() < 0.3, 1]
        at[1] += 0.002 - mesh.points[:, 1].min()
        material = finishes.glass(random, file) if is_glass else int(random.choice(materials))
        file.mesh(mesh.placed(1, at), material, log_uniform(random, 0.3, 3))
        things.append([*at, np.max(scale)])
    return np.array(things)


def add_floor(random: Generator, file: Glb, size: float) -> None:
    floor = BOX.placed([size, 0.1, size], [0, -0.1, 0])
    file.mesh(floor, finishes.opaque(random, file, is_wall=True), size * log_uniform(random, 0.2, 1.5))


def add_punctual_light(random: Generator, file: Glb, at: Array, kind: str) -> None:
    strength = log_uniform(random, 0.5, 6) * (1 if kind == "directional" else float(at @ at))
    light: Json = {"type": kind, "intensity": strength, "color": random.uniform(0.7, 1, 3)}
    file.light(light | ({"spot": {"outerConeAngle": random.uniform(0.2, 0.7)}} if kind == "spot" else {}), at)


def from_above(random: Generator) -> Array:
    return unit(np.array([random.normal(), random.uniform(0.1, 1.3), random.normal()]))


def in_the_open(random: Generator, file: Glb) -> View:
    is_product = random.random() < 0.65
    if is_product:
        things = furnish(random, file, int(random.integers(2, 9)), np.array([0.8, 0.9, 0.8]), (0.25, 0.9))
    else:
        things = furnish(random, file, int(random.integers(15, 45)), np.array([3, 0.6, 3]), (0.1, 0.9))
    if not is_product or random.random() < 0.5:
        add_floor(random, file, log_uniform(random, 3, 20))
    for _ in range(random.choice([0, 0, 0, 1, 2])):
        add_punctual_light(
            random, file, from_above(random) * 5, random.choice(["directional", "point", "spot"])
        )
    if random.random() < 0.2:
        size = log_uniform(random, 0.1, 1)
        bulb = ball(random).placed(size, from_above(random) * 4)
        file.mesh(bulb, finishes.lamp(random, file, log_uniform(random, 5, 40) / size**2))
    target, fov = things[random.integers(len(things)), :3], random.uniform(20, 45)
    # Most views are close, since a training picture stands for a small part of a real one.
    distance, span = random.uniform(4, 7), log_uniform(random, 0.5, 1.8 if is_product else 3)
    fov = min(fov, np.degrees(2 * np.arctan(span / distance)))
    return target + from_above(random) * distance, target + random.normal(0, 0.25, 3), fov


def room(random: Generator, file: Glb) -> View:
    half_x, height, half_z = random.uniform([1.8, 2.2, 1.8], [4, 3.5, 4])
    add_floor(random, file, 6)
    paints = [finishes.opaque(random, file, is_wall=True) for _ in range(random.integers(1, 4))]
    windows = random.choice([0, 1, 1, 1, 2])

    def slab(low: list[float], high: list[float], paint: int, order: list[int]) -> None:
        start, end = np.array(low)[order], np.array(high)[order]
        file.mesh(BOX.placed(abs(end - start) / 2, (start + end) / 2), paint, 2)

    slab(
        [-half_x - 0.2, height, -half_z - 0.2],
        [half_x + 0.2, height + 0.2, half_z + 0.2],
        paints[0],
        [0, 1, 2],
    )
    for number, wall in enumerate(random.permutation(4)):
        along, out, order = (half_x, half_z, [0, 1, 2]) if wall < 2 else (half_z, half_x, [2, 1, 0])
        inner, outer = np.array([out, out + 0.15]) * (-1) ** wall
        left, right = (
            np.array([-1, 1]) * random.uniform(0.2, 0.7) * along + random.uniform(-0.25, 0.25) * along
        )
        sill, top, paint = (
            random.uniform(0.1, 1.1),
            height - random.uniform(0.2, 0.5),
            int(random.choice(paints)),
        )
        pieces = [(-along - 0.15, 0.0, left, height), (right, 0.0, along + 0.15, height)]
        pieces += [(left, 0, right, sill), (left, top, right, height)]
        pieces += [
            (x - 0.02, sill, x + 0.02, top) for x in np.linspace(left, right, random.integers(2, 6))[1:-1]
        ]
        for x0, y0, x1, y1 in pieces if number < windows else [(-along - 0.15, 0, along + 0.15, height)]:
            slab([x0, y0, inner], [x1, y1, outer], paint, order)

    inside = np.array([half_x - 0.3, height - 0.6, half_z - 0.3])
    things = furnish(random, file, int(random.integers(8, 36)), inside, (0.08, 0.7))
    for _ in range(random.choice([0, 0, 0, 1]) if windows else random.integers(1, 4)):
        at, size = random.uniform([-1, 0.5, -1], 1) * inside, log_uniform(random, 0.04, 0.5)
        kind = random.integers(5)
        if kind == 0:
            add_punctual_light(random, file, at / 1.5, random.choice(["point", "spot"]))
            continue
        shape = ball(random).placed(size / 2, at) if kind == 1 else BOX.placed([size, 0.02, size], at)
        shape = shape.placed(1, [0, (height - 0.02 - at[1]) * (kind > 2), 0])
        file.mesh(shape, finishes.lamp(random, file, log_uniform(random, 0.3, 3) / size**2))
    if windows and random.random() < 0.3:
        add_punctual_light(random, file, from_above(random), "directional")
    eyes = random.uniform([-1, 0.3, -1], 1, (8, 3)) * inside
    clearances = (np.linalg.norm(eyes[:, None] - things[:, :3], axis=2) - 1.5 * things[:, 3]).min(axis=1)
    eye = eyes[clearances.argmax()]
    target = things[random.integers(len(things)), :3] * random.uniform(0.5, 1) + [0, random.random() ** 2, 0]
    return eye, target, random.uniform(22, 75)


def write_scene(seed: int, folder: Path) -> list[str]:
    """Returns the arguments with which `rushlight render` draws it."""
    random, file = np.random.default_rng(seed), Glb()
    is_room = random.random() < 0.42
    eye, target, fov = (room if is_room else in_the_open)(random, file)
    file.save(folder / "scene.glb")
    light = sky(random) * (0.05 if random.random() < 0.08 else 1)
    # A sun makes a room so noisy that its targets teach little, so most rooms have none.
    light = np.minimum(light, 5 * np.median(light)) if is_room and random.random() < 0.7 else light
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    texels = np.dstack([np.ldexp(light, 8 - exponent), exponent + 128]).astype(np.uint8)
    header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n".format(*light.shape)
    (folder / "sky.hdr").write_bytes(header.encode() + texels.tobytes())
    flags = {"eye": ",".join(map(str, eye)), "target": ",".join(map(str, target)), "fov": fov}
    flags["bounces"] = 5 if is_room else 12
    flags["environment"] = "studio" if random.random() < 0.15 else str(folder / "sky.hdr")
    for chance, name, value in [
        (0.4, "background", random.choice(["FFFFFF", "808890", "202226"])),
        (0.08, "aperture", log_uniform(random, 0.01, 0.15)),
        (0.4, "clamp", log_uniform(random, 3, 20) * (0.1 if is_room else 1)),
    ]:
        if random.random() < chance:
            flags[name] = value
    switches = ["--regularise"] * (random.random() < 0.45)
    return [str(folder / "scene.glb"), *switches, *(f"--{name}={value}" for name, value in flags.items())]
