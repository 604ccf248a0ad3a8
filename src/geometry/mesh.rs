//! Meshes of triangles, lines or points.

use super::cloud::Cloud;
use super::field::Field;
use super::vertex::Vertex;
use crate::limits;
use crate::math::{Bounds, DAffine3, DVec3, Vec3};
use crate::packing;

/// Triangles of one material, whose front faces wind anticlockwise.
///
/// A mesh without any is drawn as billboards: its lines, or else a point at each vertex.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    pub origin: DVec3,
    #[serde(with = "packing::plain")]
    pub vertices: Vec<Vertex>,
    /// Plain points are here, in place of the vertices.
    #[serde(default, skip_serializing_if = "Cloud::is_empty")]
    pub cloud: Cloud,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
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
        let (cloud, lines, colours, second_uvs, tangents, fields, given) = Default::default();
        Self {
            origin,
            vertices,
            cloud,
            triangles,
            lines,
            colours,
            second_uvs,
            tangents,
            fields,
            bounds,
            has_normals,
            given,
        }
    }

    /// There must be a point.
    pub fn of_cloud(origin: DVec3, cloud: Cloud) -> Self {
        let bounds = Bounds::of(cloud.positions.iter().map(|&position| Vec3::from(position).as_dvec3()));
        let has_normals = cloud.normals.iter().any(|&normal| normal != [0.0; 3]);
        Self { cloud, bounds, has_normals, ..Self::new(origin, Vec::new(), Vec::new()) }
    }

    /// The same, from points in object space.
    pub fn of_points(
        points: impl Iterator<Item = DVec3> + Clone,
        normals: impl Iterator<Item = DVec3>,
        colours: Vec<[u8; 3]>,
    ) -> Self {
        let origin = Self::origin_for(Bounds::of(points.clone()));
        let positions = points.map(|point| (point - origin).as_vec3().into()).collect();
        let normals = normals.map(|normal| normal.normalize_or_zero().as_vec3().into()).collect();
        Self::of_cloud(origin, Cloud { positions, normals, colours })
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

    pub fn vertex_count(&self) -> usize {
        self.vertices.len() + self.cloud.positions.len()
    }

    #[inline]
    pub fn vertex(&self, index: usize) -> Vertex {
        self.vertices.get(index).copied().unwrap_or_else(|| self.cloud.vertex(index))
    }

    #[inline]
    pub fn has_colours(&self) -> bool {
        !(self.colours.is_empty() && self.cloud.colours.is_empty())
    }

    /// A vertex's linear colour and alpha, if it has one.
    #[inline]
    pub fn colour(&self, index: usize) -> Option<[f32; 4]> {
        self.colours.get(index).copied().or_else(|| self.cloud.colour(index))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let Self { vertices, cloud, triangles, lines, colours, second_uvs, tangents, .. } = self;
        size_of_val(&vertices[..])
            + size_of_val(&triangles[..])
            + size_of_val(&lines[..])
            + size_of_val(&colours[..])
            + size_of_val(&second_uvs[..])
            + size_of_val(&tangents[..])
            + self.fields.len() * self.vertex_count() * size_of::<f32>()
            + size_of_val(&cloud.positions[..])
            + size_of_val(&cloud.normals[..])
            + size_of_val(&cloud.colours[..])
    }

    /// How many triangles, lines or points it has.
    pub fn elements(&self) -> usize {
        [self.triangles.len(), self.lines.len()]
            .into_iter()
            .find(|&count| count > 0)
            .unwrap_or(self.vertex_count())
    }

    pub fn is_points(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty()
    }

    /// Whether it is points with neither colours nor normals.
    pub fn is_bare_points(&self) -> bool {
        self.is_points() && !self.has_colours() && !self.has_normals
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
        let of_vertices = self.vertices.iter().map(|vertex| &vertex.position);
        of_vertices.chain(&self.cloud.positions).map(|&position| Vec3::from(position).as_dvec3())
    }

    #[inline]
    pub fn corners(&self, element: usize) -> [Vec3; 3] {
        let [a, b, c] = self.element(element);
        let position = |vertex: u32| Vec3::from(self.vertex(vertex as usize).position);
        [position(a), position(b), position(c)]
    }

    /// A triangle's geometric normal, whose length is twice its area.
    pub fn area_normal(&self, triangle: usize) -> DVec3 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }
}
