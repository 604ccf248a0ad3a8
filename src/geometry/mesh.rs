//! Meshes of triangles, lines or points.

use crate::limits;
use crate::math::{Bounds, DAffine3, DVec3, Vec3};
use crate::packing;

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
/// A mesh without any is drawn as billboards: its lines, or else a point at each vertex.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    pub origin: DVec3,
    #[serde(with = "packing::plain")]
    pub vertices: Vec<Vertex>,
    #[serde(with = "packing::plain")]
    pub triangles: Vec<[u32; 3]>,
    #[serde(with = "packing::plain")]
    pub lines: Vec<[u32; 2]>,
    /// These three are empty, or have an item for each vertex. Colours are linear, with alpha.
    #[serde(with = "packing::plain")]
    pub colours: Vec<[f32; 4]>,
    #[serde(with = "packing::plain")]
    pub second_uvs: Vec<[f32; 2]>,
    /// As in glTF: toward the normal map's right, and then 1, or −1 where the map is mirrored.
    #[serde(with = "packing::plain")]
    pub tangents: Vec<[f32; 4]>,
    /// Around the vertices, measured from the origin.
    pub bounds: Bounds,
    /// Whether any vertex has one from the file, or a made one that is not just its face's.
    pub has_normals: bool,
    pub given: GivenVertices,
}

/// How the vertices that a program gave relate to a mesh's, which are welded, split at creases and in the order of use.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct GivenVertices {
    /// For each of the mesh's, the one that it came from. It is empty if they are the same.
    #[serde(with = "packing::plain")]
    pub sources: Vec<u32>,
    /// The index and the position of each that nothing uses.
    pub unused: Vec<(u32, DVec3)>,
}

impl Mesh {
    /// There must be a vertex, and every vertex must be used.
    pub fn new(origin: DVec3, vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3()));
        let has_normals = vertices.iter().any(|vertex| vertex.normal != [0.0; 3]);
        let (lines, colours, second_uvs, tangents, given) = Default::default();
        Self { origin, vertices, triangles, lines, colours, second_uvs, tangents, bounds, has_normals, given }
    }

    /// The origin that keeps the most precision for points within `bounds`.
    ///
    /// It is zero on axes where that costs under two bits, so that the file's own values survive.
    pub fn origin_for(bounds: Bounds) -> DVec3 {
        let centre = bounds.centre();
        DVec3::select(centre.abs().cmple(DVec3::splat(bounds.size().max_element())), DVec3::ZERO, centre)
    }

    /// The transform of the stored vertices, given that of object space.
    pub fn vertex_transform(&self, transform: &DAffine3) -> DAffine3 {
        *transform * DAffine3::from_translation(self.origin)
    }

    /// Whether its coordinates are within the limit under this transform of object space.
    pub fn is_within_limit(&self, transform: &DAffine3) -> bool {
        let transform = &self.vertex_transform(transform);
        // Bounds pass over a NaN, which an infinite number on either side would make.
        self.bounds.magnitude().is_finite()
            && transform.is_finite()
            && self.bounds.transformed(transform).magnitude() <= limits::MAGNITUDE
    }

    /// How many triangles, lines or points it has.
    pub fn elements(&self) -> usize {
        [self.triangles.len(), self.lines.len()]
            .into_iter()
            .find(|&count| count > 0)
            .unwrap_or(self.vertices.len())
    }

    /// Whether it is points with neither colours nor normals.
    pub fn is_bare_points(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.colours.is_empty() && !self.has_normals
    }

    /// The vertices of one element. A line or a point is a degenerate triangle, whose last vertices are the same.
    #[inline]
    pub fn element(&self, index: usize) -> [u32; 3] {
        match (self.triangles.get(index), self.lines.get(index)) {
            (Some(&triangle), _) => triangle,
            (_, Some(&[start, end])) => [start, end, end],
            _ => [index as u32; 3],
        }
    }

    /// From the origin.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3())
    }

    #[inline]
    pub fn corners(&self, element: usize) -> [Vec3; 3] {
        let [a, b, c] = self.element(element);
        let position = |vertex: u32| Vec3::from(self.vertices[vertex as usize].position);
        [position(a), position(b), position(c)]
    }
}
