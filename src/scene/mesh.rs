//! Triangle meshes.

use std::sync::Arc;

use super::Material;
use crate::math::{Bounds, DVec3, Vec3};

/// Eight floats, so that one transpose gathers a corner of eight triangles into lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Measured from the mesh's origin.
    pub position: [f32; 3],
    /// A unit vector, or zero to use the face's normal.
    pub normal: [f32; 3],
    /// From the texture's top left.
    pub uv: [f32; 2],
}

/// At least one triangle, all of one material. Front faces wind anticlockwise.
#[derive(Debug)]
pub struct Mesh {
    pub origin: DVec3,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Around the vertices, measured from the origin.
    pub bounds: Bounds,
    /// Whether any vertex has one.
    pub has_normals: bool,
}

impl Mesh {
    /// Every vertex must belong to a triangle.
    pub fn new(origin: DVec3, vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3()));
        let has_normals = vertices.iter().any(|vertex| vertex.normal != [0.0; 3]);
        Self { origin, vertices, triangles, bounds, has_normals }
    }

    /// The origin that keeps the most precision for points within `bounds`.
    ///
    /// It is zero on axes where that costs under two bits, so that the file's own values survive.
    pub fn origin_for(bounds: Bounds) -> DVec3 {
        let centre = bounds.centre();
        DVec3::select(centre.abs().cmple(DVec3::splat(bounds.size().max_element())), DVec3::ZERO, centre)
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        let position = |vertex: u32| Vec3::from(self.vertices[vertex as usize].position);
        [position(a), position(b), position(c)]
    }
}

/// What a model file holds: a mesh for each material. They share an origin, so seams stay closed.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<(Arc<Mesh>, Option<Material>)>,
}
