"""The meshes of MuJoCo's shapes, with its texture coordinates."""

from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import Mesh

Array = NDArray[Any]

_SLICES = 32
# Without texture coordinates, MuJoCo gives a corner its face's normal if its own has a smaller cosine to
# that.
_CREASE_COSINE = 0.8


def grid_faces(rows: int, columns: int) -> Array:
    """Two triangles for each cell of a grid. They face up if x grows with columns and y with rows."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1, 1)
    return np.reshape(corner + np.array([[columns, 0, columns + 1], [columns + 1, 0, 1]]), (-1, 3))


def lathe(radii: ArrayLike, heights: ArrayLike, normals: ArrayLike, v: ArrayLike) -> Mesh:
    """A profile from the bottom up, turned about z. Each of its normals has an outward and an upward part."""
    u = np.linspace(0, 1, _SLICES + 1)

    def turned(outward: ArrayLike, upward: ArrayLike) -> Array:
        around = np.reshape(outward, (-1, 1)) * np.exp(2j * np.pi * u)
        return np.stack(
            np.broadcast_arrays(around.real, around.imag, np.reshape(upward, (-1, 1))), -1
        ).reshape(-1, 3)

    uvs = np.stack(np.meshgrid(u, np.asarray(v)), -1).reshape(-1, 2)
    faces = grid_faces(np.size(v), len(u))
    return Mesh(turned(radii, heights), faces, normals=turned(*np.transpose(normals)), uvs=uvs)


def zone(lowest: float, highest: float) -> Mesh:
    """A unit sphere between two latitudes, in quarter turns. A texture covers it once."""
    latitudes = np.linspace(lowest, highest, 17) * np.pi / 2
    profile = np.stack([np.cos(latitudes), np.sin(latitudes)], -1)
    return lathe(profile[:, 0], profile[:, 1], profile, np.linspace(1, 0, len(profile)))


def tube() -> Mesh:
    return lathe([1, 1], [-1, 1], [[1, 0], [1, 0]], [1, 0])


def ring(inner: float, side: int = 1, height: float = 0) -> Mesh:
    """A flat one whose outer radius is 1, facing up or, with a side of -1, down."""
    around = np.exp(2j * np.pi * np.linspace(0, 1, _SLICES + 1)) * np.array([[1], [inner]])[::side]
    flat = np.stack([around.real, around.imag], -1).reshape(-1, 2)
    return Mesh(np.insert(flat, 2, height, axis=1), grid_faces(2, _SLICES + 1), uvs=(flat + 1) / 2)


def box_sides(sides: list[tuple[int, int]], reach: float = 1) -> Mesh:
    """Squares from -1 to 1. Each is this far along an axis, in the direction of a sign."""
    uvs = np.array([[0, 1], [1, 1], [0, 0], [1, 0]])
    vertices = [np.insert(uvs * [2.0, -2.0] + [-1, 1], axis, sign * reach, axis=1) for axis, sign in sides]
    outward = [
        grid_faces(2, 2)[:, :: -sign if axis == 1 else sign] + 4 * n for n, (axis, sign) in enumerate(sides)
    ]
    return Mesh(np.concatenate(vertices), np.concatenate(outward), uvs=np.tile(uvs, (len(sides), 1)))


def box_edges() -> Mesh:
    corners = np.array([[corner >> axis & 1 for axis in range(3)] for corner in range(8)]) * 2 - 1
    return Mesh(corners, lines=[[low, low | bit] for low in range(8) for bit in (1, 2, 4) if not low & bit])


def faceted(triangles: Array) -> Mesh:
    return of_corners(triangles, np.repeat(_face_normals(triangles), 3, axis=1))


def of_corners(triangles: Array, normals: Array, uvs: Array | None = None) -> Mesh:
    """From arrays of triangles x 3 corners. Corners that are alike become one vertex."""
    columns = [triangles, normals, np.zeros((len(triangles), 3, 2)) if uvs is None else uvs]
    corners = np.concatenate(columns, -1, dtype=np.float32).reshape(-1, 8)
    _, firsts, faces = np.unique(corners.view("V32"), return_index=True, return_inverse=True)
    return Mesh(
        corners[firsts, :3], faces.reshape(-1, 3), normals=corners[firsts, 3:6], uvs=corners[firsts, 6:]
    )


def model_mesh(model: mujoco.MjModel, dataid: int) -> Mesh:
    """An odd number stands for the convex hull of the mesh before it."""
    index, is_hull = divmod(dataid, 2)
    vertices = model.mesh_vert[model.mesh_vertadr[index] :]
    if is_hull and model.mesh_graphadr[index] >= 0:
        graph = model.mesh_graph[model.mesh_graphadr[index] :]
        return faceted(vertices[graph[2 + 3 * (graph[0] + graph[1]) :][: 3 * graph[1]].reshape(-1, 3)])
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    triangles = vertices[model.mesh_face[faces]]
    normals = model.mesh_normal[model.mesh_facenormal[faces] + model.mesh_normaladr[index]]
    if model.mesh_texcoordadr[index] >= 0:
        return of_corners(
            triangles,
            normals,
            model.mesh_texcoord[model.mesh_facetexcoord[faces] + model.mesh_texcoordadr[index]],
        )
    flat = _face_normals(triangles)
    return of_corners(
        triangles, np.where((normals * flat).sum(-1, keepdims=True) < _CREASE_COSINE, flat, normals)
    )


def height_field(model: mujoco.MjModel, index: int) -> Mesh:
    """Its top, the walls around it, and its bottom."""
    rows, columns, (x, y, top, base) = (
        model.hfield_nrow[index],
        model.hfield_ncol[index],
        model.hfield_size[index],
    )
    heights = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns)
    grid = np.stack([*np.meshgrid(np.linspace(-x, x, columns), np.linspace(-y, y, rows)), heights * top], -1)
    rim = np.concatenate([grid[0], grid[1:, -1], grid[-1, -2::-1], grid[-2::-1, 0]])
    walls = np.stack([rim * [1, 1, 0] - [0, 0, base], rim])
    bottom = np.array([[[x, -y, -base], [-x, -y, -base]], [[x, y, -base], [-x, y, -base]]])
    sheets = [sheet.reshape(-1, 3)[grid_faces(*sheet.shape[:2])] for sheet in (grid, walls, bottom)]
    return faceted(np.concatenate(sheets))


def rods(ends: Array, radius: float) -> Array:
    """The triangles of a rod with pointed ends around each of N x 2 points. One of no length is a bead."""
    along = ends[:, 1] - ends[:, 0] + [0, 0, 1e-9]
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    across = np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)])
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    angles = np.linspace(0, 2 * np.pi, 9)[:, None]
    around = (across[:, None] * np.cos(angles) + np.cross(along, across)[:, None] * np.sin(angles)) * radius
    tips = [ends[:, end, None] + (along * radius * (2 * end - 1))[:, None] + around * 0 for end in (0, 1)]
    vertices = np.concatenate(
        [tips[0], ends[:, 0, None] + around, ends[:, 1, None] + around, tips[1]], axis=1
    )
    return np.reshape(vertices[:, grid_faces(4, len(angles))], (-1, 3, 3))


def _face_normals(triangles: Array) -> Array:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, None]
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-30))
