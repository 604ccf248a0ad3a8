//! Triangle meshes.

use crate::limits;
use crate::math::{Bounds, DAffine3, DVec3, Vec3};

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

/// Triangles of one material, whose front faces wind anticlockwise.
///
/// A mesh without any is *marks*, which have a size on the screen: its lines, or else a point at each vertex.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub origin: DVec3,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
    /// These three are empty, or have an item for each vertex. Colours are linear, with alpha.
    pub colours: Vec<[f32; 4]>,
    pub second_uvs: Vec<[f32; 2]>,
    /// As in glTF: toward the normal map's right, and then 1, or −1 where the map is mirrored.
    pub tangents: Vec<[f32; 4]>,
    /// Around the vertices, measured from the origin.
    pub bounds: Bounds,
    /// Whether any vertex has one from the file, or a made one that is not just its face's.
    pub has_normals: bool,
}

impl Mesh {
    /// There must be a vertex, and every vertex must be used.
    pub fn new(origin: DVec3, vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3()));
        let has_normals = vertices.iter().any(|vertex| vertex.normal != [0.0; 3]);
        let (lines, colours, second_uvs, tangents) = Default::default();
        Self { origin, vertices, triangles, lines, colours, second_uvs, tangents, bounds, has_normals }
    }

    /// The origin that keeps the most precision for points within `bounds`.
    ///
    /// It is zero on axes where that costs under two bits, so that the file's own values survive.
    pub fn origin_for(bounds: Bounds) -> DVec3 {
        let centre = bounds.centre();
        DVec3::select(centre.abs().cmple(DVec3::splat(bounds.size().max_element())), DVec3::ZERO, centre)
    }

    /// Whether its coordinates are within the limit, given the transform of its stored vertices.
    pub fn is_within_limit(&self, transform: &DAffine3) -> bool {
        // Bounds pass over a NaN, which an infinite number on either side would make.
        self.bounds.magnitude().is_finite()
            && transform.is_finite()
            && self.bounds.transformed(transform).magnitude() <= limits::MAGNITUDE
    }

    pub fn is_marks(&self) -> bool {
        self.triangles.is_empty()
    }

    /// From the origin.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3())
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        let position = |vertex: u32| Vec3::from(self.vertices[vertex as usize].position);
        [position(a), position(b), position(c)]
    }
}
