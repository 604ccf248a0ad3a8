//! Point clouds, which are too large to take a whole vertex for each point.

use super::vertex::Vertex;
use crate::packing;
use crate::picture::colour::byte_to_linear;

/// The normals and the colours are empty, or have an item for each point.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Cloud {
    /// Measured from the mesh's origin.
    #[serde(with = "packing::plain")]
    pub positions: Vec<[f32; 3]>,
    #[serde(with = "packing::plain")]
    pub normals: Vec<[f32; 3]>,
    /// In sRGB.
    #[serde(with = "packing::plain")]
    pub colours: Vec<[u8; 3]>,
}

impl Cloud {
    /// The most that a point takes.
    pub const POINT_BYTES: usize = 2 * size_of::<[f32; 3]>() + size_of::<[u8; 3]>();

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    #[inline]
    pub fn vertex(&self, index: usize) -> Vertex {
        let normal = self.normals.get(index).copied().unwrap_or_default();
        Vertex { position: self.positions[index], normal, uv: [0.0; 2] }
    }

    /// Linear, with alpha.
    #[inline]
    pub fn colour(&self, index: usize) -> Option<[f32; 4]> {
        let [red, green, blue] = self.colours.get(index)?.map(byte_to_linear);
        Some([red, green, blue, 1.0])
    }
}
