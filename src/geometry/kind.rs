//! One type for every kind of geometry.

use std::sync::Arc;

use super::mesh::Mesh;
use super::primitive::Primitive;
use super::splats::Splats;
use crate::math::{Bounds, DAffine3};
use crate::packing;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Geometry {
    Primitive(Primitive),
    Triangles(#[serde(with = "packing::shared")] Arc<Mesh>),
    /// Points or lines, which are drawn as quads that face the camera.
    Billboards(#[serde(with = "packing::shared")] Arc<Mesh>),
    /// They have colours of their own, and no ray meets them.
    Splats(#[serde(with = "packing::shared")] Arc<Splats>),
}

impl Geometry {
    /// Whether lights can shade it. They cannot shade points and lines without normals.
    pub fn takes_light(&self) -> bool {
        !matches!(self, Self::Billboards(mesh) if !mesh.has_normals)
    }

    pub fn of_mesh(mesh: Arc<Mesh>) -> Self {
        if mesh.triangles.is_empty() { Self::Billboards(mesh) } else { Self::Triangles(mesh) }
    }

    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        match self {
            Self::Primitive(_) | Self::Splats(_) => None,
            Self::Triangles(mesh) | Self::Billboards(mesh) => Some(mesh),
        }
    }

    pub fn splats(&self) -> Option<&Arc<Splats>> {
        if let Self::Splats(splats) = self { Some(splats) } else { None }
    }

    /// A box around it under this transform, or `None` if it is endless. The box is loose if the transform rotates.
    /// That of splats holds only their bulk.
    pub fn bounds(&self, transform: &DAffine3) -> Option<Bounds> {
        match self {
            Self::Primitive(primitive) => Some(primitive.bounds()?.transformed(transform)),
            Self::Splats(splats) => Some(splats.bulk.transformed(transform)),
            Self::Triangles(mesh) | Self::Billboards(mesh) => {
                Some(mesh.bounds.transformed(&mesh.vertex_transform(transform)))
            }
        }
    }
}
