//! The memory that filling a light buffer needs.

use crate::math::IVec2;

#[derive(Default)]
pub struct Workspace {
    pub triangles: Vec<Triangle>,
    /// Keyed by an edge's ends in object space: the triangles on its left less those on its right, and its ends in the
    /// grid. The count is other than zero on silhouettes and borders.
    pub edges: hashbrown::HashMap<[[u32; 3]; 2], (i32, [IVec2; 2]), foldhash::fast::FixedState>,
}

/// A triangle as the light sees it, with the range of its depths.
pub struct Triangle {
    pub points: [IVec2; 3],
    pub near: i32,
    pub far: i32,
    pub leaf: i32,
}

/// Its contents mean nothing once a buffer is filled.
impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}
