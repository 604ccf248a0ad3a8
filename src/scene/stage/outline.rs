//! Tracing the outline of a picture's alpha.

use crate::math::DVec2;
use crate::scene::Mip;

/// Closed loops in the unit square. From each point to the next, what is solid lies toward the edge's `perp()`.
pub fn trace(_picture: &Mip) -> Vec<Vec<DVec2>> {
    vec![vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]]
}
