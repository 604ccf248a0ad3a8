"""The meshes of skins and flexes, as they are in one frame."""

import mujoco
import numpy as np

from .. import Mesh
from ._meshes import Array, faceted, of_corners, rods
from ._records import Record


def skin_vertices(source: mujoco.MjvScene, index: int) -> tuple[Array, Array]:
    """The positions and the normals."""
    own = slice(source.skinvertadr[index], source.skinvertadr[index] + source.skinvertnum[index])
    return source.skinvert.reshape(-1, 3)[own], source.skinnormal.reshape(-1, 3)[own]


def skin(model: mujoco.MjModel, source: mujoco.MjvScene, index: int) -> Mesh:
    (vertices, normals), first_uv = skin_vertices(source, index), model.skin_texcoordadr[index]
    faces = model.skin_face[model.skin_faceadr[index] :][: model.skin_facenum[index]]
    uvs = model.skin_texcoord[first_uv:][: len(vertices)] if first_uv >= 0 else None
    return Mesh(vertices, faces, normals=normals, uvs=uvs)


def flex(source: mujoco.MjvScene, geom: Record) -> Mesh | None:
    """Its faces, or else its edges or its vertices, as far as the options show them."""
    index, (radius, skipped, count) = geom["objid"], geom["size"]
    first, used = source.flexfaceadr[index], source.flexfaceused[index]
    if geom["dataid"] >= 0:
        # A flex with several materials has a geom for the faces of each.
        first, used = first + int(skipped), int(count)
    if used:
        own = slice(first, first + used)
        uvs = source.flextexcoord.reshape(-1, 3, 2)[own] if geom["texcoord"] else None
        return of_corners(
            source.flexface.reshape(-1, 3, 3)[own], source.flexnormal.reshape(-1, 3, 3)[own], uvs
        )
    vertices = source.flexvert.reshape(-1, 3)[source.flexvertadr[index] :][: source.flexvertnum[index]]
    edges = source.flexedge.reshape(-1, 2)[source.flexedgeadr[index] :][: source.flexedgenum[index]]
    ends = [vertices[edges]] * source.flexedgeopt + [np.stack([vertices, vertices], 1)] * source.flexvertopt
    return (
        faceted(rods(np.concatenate(ends).astype(float), radius))
        if radius > 0 and sum(map(len, ends))
        else None
    )
