"""Writes the demos' meshes into demos/art. Run it with no arguments; it needs NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Profile = list[tuple[float, float]]

ART = Path(__file__).resolve().parent.parent / "demos" / "art"


def unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def numbers(values: Points, decimals: int) -> str:
    return " ".join(f"{round(float(value), decimals) + 0.0:g}" for value in values)


def write(name: str, points: Points, normals: Points, faces: Sequence[Sequence[int]]) -> None:
    """Every point has the normal of the same number."""
    lines = ["# Written by tools/meshes.py"]
    lines += [f"v {numbers(point, 4)}" for point in points.reshape(-1, 3)]
    lines += [f"vn {numbers(normal, 3)}" for normal in normals.reshape(-1, 3)]
    lines += ["f " + " ".join(f"{corner + 1}//{corner + 1}" for corner in face) for face in faces]
    (ART / f"{name}.obj").write_text("\n".join(lines) + "\n")


def write_faceted(name: str, faces: Sequence[Sequence[Points]]) -> None:
    points = np.array([corner for face in faces for corner in face])
    normals = [unit(np.cross(face[1] - face[0], face[2] - face[0])) for face in faces for _ in face]
    ends = np.cumsum([len(face) for face in faces])
    write(
        name,
        points,
        np.array(normals),
        [range(end - len(face), end) for face, end in zip(faces, ends, strict=True)],
    )


def band(lower: int, upper: int, around: int) -> list[list[int]]:
    """The quads between two rings of points."""
    steps = [(step, (step + 1) % around) for step in range(around)]
    return [
        [lower * around + a, lower * around + b, upper * around + b, upper * around + a] for a, b in steps
    ]


def knot(along: int = 132, around: int = 16) -> None:
    """A tube around a trefoil, which stands in the x-z plane."""

    def spine(turn: Points) -> Points:
        x, z = np.sin(turn) + 2 * np.sin(2 * turn), np.cos(turn) - 2 * np.cos(2 * turn)
        return np.stack([x, 1.15 * np.sin(3 * turn), -z], axis=-1) / 3

    turn = np.linspace(0, 2 * np.pi, along, endpoint=False)
    tangent = unit(spine(turn + 1e-4) - spine(turn - 1e-4))
    side = unit(np.cross(tangent, [0.0, 1.0, 0.0]))
    angle = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    normals = side[:, None] * np.cos(angle) + np.cross(tangent, side)[:, None] * np.sin(angle)
    faces = [quad for ring in range(along) for quad in band(ring, (ring + 1) % along, around)]
    write("knot", spine(turn)[:, None] + 0.19 * normals, normals, faces)


def gem() -> None:
    """A round brilliant of radius 1, with its tip at the origin."""

    def at(radius: float, height: float, sixteenths: int) -> Points:
        angle = sixteenths * np.pi / 8
        return np.array([radius * np.cos(angle), radius * np.sin(angle), height])

    girdle, table = 0.86, 1.17
    faces = [[at(0.55, table, step) for step in range(0, 16, 2)]]
    for step in range(0, 16, 2):
        rim = [at(1, girdle, step + offset) for offset in range(3)]
        corner, next_corner = at(0.55, table, step), at(0.55, table, step + 2)
        star, keel = at(0.78, 1.05, step + 1), at(0.36, 0.29, step + 1)
        tip = at(0, 0, 0)
        faces += [[corner, star, next_corner], [corner, rim[0], star], [next_corner, star, rim[2]]]
        faces += [
            [star, rim[0], rim[1]],
            [star, rim[1], rim[2]],
            [keel, rim[1], rim[0]],
            [keel, rim[2], rim[1]],
        ]
        faces += [[tip, keel, rim[0]], [tip, rim[2], keel]]
    write_faceted("gem", faces)


def arc(
    radius: float, height: float, size: float, start: float = -90, end: float = 90, steps: int = 5
) -> Profile:
    """Part of a circle about (radius, height), with angles in degrees from the outward direction."""
    angles = np.radians(np.linspace(start, end, steps))
    return [(radius + size * np.cos(angle), height + size * np.sin(angle)) for angle in angles]


def stem(lower: tuple[float, float], upper: tuple[float, float]) -> Profile:
    """A curve that narrows quickly and then slowly."""
    return [
        (upper[0] + (lower[0] - upper[0]) * (1 - share) ** 2.5, lower[1] + (upper[1] - lower[1]) * share)
        for share in (0, 0.08, 0.2, 0.4, 0.7, 1)
    ]


def turn_on_lathe(name: str, pieces: Sequence[Profile], around: int = 24) -> None:
    """Each piece of the outline is smooth, with a crease where it meets the next."""
    outline: Profile = []
    slopes, faces = [], []
    for piece in pieces:
        first = len(outline)
        outline += piece
        slopes += list(np.gradient(np.array(piece), axis=0))
        faces += [quad for ring in range(first, len(outline) - 1) for quad in band(ring, ring + 1, around)]
    angle = np.linspace(0, 2 * np.pi, around, endpoint=False)
    outward, up = np.stack([np.cos(angle), np.sin(angle), 0 * angle], axis=-1), np.array([0.0, 0.0, 1.0])
    points = np.array([outward * radius + up * height for radius, height in outline])
    write(name, points, unit(np.array([outward * rise - up * run for run, rise in slopes])), faces)


def chessman(name: str, foot: float, neck: tuple[float, float], head: Sequence[Profile]) -> None:
    radius, height = neck
    base = [[(0.0, 0.0), (foot - 0.06, 0.0)], arc(foot - 0.06, 0.06, 0.06), arc(foot - 0.09, 0.15, 0.035)]
    collar = [(radius, height), *arc(radius + 0.07, height + 0.025, 0.025), (0.0, height + 0.06)]
    turn_on_lathe(name, [*base, stem((foot - 0.09, 0.185), neck), collar, *head])


def chess() -> None:
    chessman("pawn", 0.3, (0.075, 0.56), [arc(0, 0.75, 0.16, -70, 90, 9)])
    mitre = [(0.06, 0.86), (0.125, 0.93), (0.155, 1.02), (0.14, 1.11), (0.09, 1.2), (0.02, 1.28)]
    chessman("bishop", 0.33, (0.08, 0.82), [mitre, arc(0, 1.31, 0.045, -70)])
    crown = [[(0.1, 1.13), (0.11, 1.25), (0.15, 1.37), (0.21, 1.46)], [(0.21, 1.46), (0.13, 1.45)]]
    chessman("queen", 0.37, (0.095, 1.08), [*crown, arc(0, 1.4, 0.14, 15), arc(0, 1.585, 0.055, -70)])
    turret = [(0.17, 0.76), (0.235, 0.82), (0.245, 1.03), (0.17, 1.03), (0.17, 0.94), (0.0, 0.94)]
    chessman("rook", 0.35, (0.16, 0.72), [turret[at : at + 2] for at in range(5)])
    square = np.array([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]])
    places = [(x, y, 0) for x in range(-4, 4) for y in range(-4, 4) if (x + y) % 2 == 0]
    write_faceted("squares", [list(square + place) for place in places])


def column() -> None:
    shaft = [(0.36 - 0.06 * share**2, 0.22 + 3.5 * share) for share in np.linspace(0, 1, 6).tolist()]
    echinus = [(0.3, 3.78), (0.33, 3.87), (0.42, 3.95), (0.46, 4.0)]
    turn_on_lathe(
        "column", [arc(0.4, 0.08, 0.08), arc(0.37, 0.19, 0.04), shaft, arc(0.3, 3.75, 0.04), echinus]
    )


if __name__ == "__main__":
    knot()
    gem()
    chess()
    column()
