"""Random meshes for the denoiser's scenes. Each fits roughly in the cube from -1 to 1."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Mesh:
    points: Array
    normals: Array
    uvs: Array
    triangles: NDArray[np.int64]

    def placed(self, scale: ArrayLike, at: ArrayLike = 0, turn: Array | None = None) -> "Mesh":
        turn = np.eye(3) if turn is None else turn
        points = (self.points * np.asarray(scale)) @ turn.T + np.asarray(at)
        return replace(self, points=points, normals=unit((self.normals / np.asarray(scale)) @ turn.T))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def rotation(random: Generator, tilt: float) -> Array:
    """Any turn about y, after a tilt of up to this many radians."""
    a, b = random.uniform(0, 2 * np.pi), random.uniform(0, tilt)
    about_y = np.array([[np.cos(a), 0, np.sin(a)], [0, 1, 0], [-np.sin(a), 0, np.cos(a)]])
    return np.asarray(about_y @ [[1, 0, 0], [0, np.cos(b), -np.sin(b)], [0, np.sin(b), np.cos(b)]])


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes[:-1])])
    return Mesh(
        np.vstack([mesh.points for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.uvs for mesh in meshes]),
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
    )


def surface(grid: Array) -> Mesh:
    """Through a grid of points. Its front is the side that faces outward."""
    normals = np.cross(np.gradient(grid, axis=0), np.gradient(grid, axis=1))
    if np.sum(normals * grid) < 0:
        return surface(grid[::-1])
    rows, columns, _ = grid.shape
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    uvs = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))).reshape(-1, 2)
    triangles = np.dstack([a, b, c, a, c, d]).reshape(-1, 3)
    return Mesh(grid.reshape(-1, 3), unit(normals).reshape(-1, 3), uvs, triangles)


def revolved(radii: Array, heights: Array, ribs: Array | None = None) -> Mesh:
    angles = np.linspace(0, 2 * np.pi, 33 if ribs is None else len(ribs))
    reach = np.maximum(radii, 1e-3)[:, None] * (1 if ribs is None else ribs)
    x, z = reach * np.cos(angles), reach * np.sin(angles)
    return surface(np.dstack([x, np.broadcast_to(heights[:, None], x.shape), z]))


def waves(random: Generator, points: Array, frequency: float) -> Array:
    """A smooth random function of position, mostly within 1 of 0."""
    phases = points @ random.normal(0, frequency, (points.shape[-1], 8)) + random.uniform(0, 7, 8)
    return np.asarray(np.sin(phases).sum(axis=-1) / 4)


CARD = surface(np.array([[[-1.0, -1, 1], [-1, 1, 1]], [[1, -1, 1], [1, 1, 1]]]))
BOX = joined(
    [
        surface(np.roll(CARD.points.reshape(2, 2, 3) * [1, 1, side], axis, axis=2))
        for axis in range(3)
        for side in (-1, 1)
    ]
)


def box(_: Generator) -> Mesh:
    return BOX


def directions(rows: int) -> Array:
    down, around = np.meshgrid(
        np.linspace(0.001, np.pi - 0.001, rows), np.linspace(0, 2 * np.pi, 2 * rows), indexing="ij"
    )
    return np.dstack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])


def ball(random: Generator) -> Mesh:
    """From a sphere to a rounded box."""
    toward, power = directions(32), random.choice([2, 2, 4, 12])
    return surface(toward / np.linalg.norm(toward, power, axis=2, keepdims=True))


def sculpture(random: Generator) -> Mesh:
    toward = directions(56)
    fine = abs(waves(random, toward, random.uniform(4, 12))) * random.uniform(0, 0.15)
    return surface(toward * (0.8 + 0.25 * waves(random, toward, 1.8) + fine)[..., None])


def ring(random: Generator) -> Mesh:
    around, tube = np.linspace(0, 2 * np.pi, 17), random.uniform(0.03, 0.4)
    return revolved(1 - tube + tube * np.cos(around), tube * np.sin(around))


def vessel(random: Generator) -> Mesh:
    """A vase, a cup or a turned leg, which may be hollow and fluted."""
    heights = np.linspace(-1, 1, 28)
    radii = np.clip(0.5 + 0.45 * waves(random, heights[:, None], random.uniform(1, 5)), 0.08, 1)
    depth = random.choice([2, 14, 25])
    ribs = 1 + 0.04 * np.cos(np.linspace(0, 32 * np.pi, 97)) if random.random() < 0.25 else None
    inner, down = radii[: -depth - 1 : -1] * random.uniform(0.8, 0.95), heights[: -depth - 1 : -1]
    return revolved(np.r_[0, radii[0] * 0.95, radii, inner, 0], np.r_[-1, -1, heights, down, down[-1]], ribs)


def frame(random: Generator) -> Mesh:
    """A table, a shelf or a lattice."""
    thick, count = random.uniform(0.01, 0.08), random.integers(2, 7)
    posts = [
        BOX.placed([thick, 1, thick], [x, 0, z]) for x in np.linspace(-0.9, 0.9, count) for z in (-0.9, 0.9)
    ]
    boards = [BOX.placed([1, thick, 1], [0, y, 0]) for y in np.linspace(1, -0.6, random.integers(1, 4))]
    return joined(posts + boards)


def bush(random: Generator) -> Mesh:
    """Leaves or twigs."""
    size = np.array([random.uniform(0.005, 0.2), random.uniform(0.1, 0.5), 1e-3])
    leaves = range(random.integers(20, 150))
    return joined([CARD.placed(size, random.normal(0, 0.35, 3), rotation(random, 3)) for _ in leaves])


def cloth(random: Generator) -> Mesh:
    flat = np.dstack(np.meshgrid(np.linspace(-1, 1, 48), np.linspace(-1, 1, 48), indexing="ij"))
    return surface(np.dstack([flat, 0.15 * waves(random, flat * [1, random.random()], 7)]))


SOLIDS: list[Callable[[Generator], Mesh]] = [box, ball, ball, sculpture, sculpture, ring, vessel, vessel]
OTHERS: list[Callable[[Generator], Mesh]] = [box, frame, frame, bush, cloth]
