//! Clipping triangles to the near plane and the guard band (Sutherland and Hodgman, 1974), in f64.

use super::projection::{GUARD_BAND, Projection};
use crate::math::lanes::LANES;
use crate::math::{DVec3, Vec3};

/// Each of five planes adds at most one corner to a convex polygon.
pub struct Polygon {
    /// By axis, so that they can be snapped in lanes like any other corner.
    pub coordinates: [[f32; LANES]; 3],
    pub count: usize,
}

/// The part of a triangle in camera space that can be snapped.
#[cold]
pub fn clip(projection: &Projection, triangle: [Vec3; 3]) -> Polygon {
    // These planes lie outside the guard band, so they never cut an edge that an unclipped neighbour shares.
    let [width, height] = projection.half_extent.map(|half| f64::from(half + 2.0 * GUARD_BAND));
    let side = |across: DVec3, half: f64| {
        if projection.is_ortho { (across, half) } else { (across.with_z(half), 0.0) }
    };
    let planes = [
        (DVec3::Z, -f64::from(projection.near)),
        side(DVec3::X, width),
        side(DVec3::NEG_X, width),
        side(DVec3::Y, height),
        side(DVec3::NEG_Y, height),
    ];
    let (mut corners, mut count) = ([DVec3::ZERO; LANES], 3);
    corners[..3].copy_from_slice(&triangle.map(|corner| corner.as_dvec3()));
    for (normal, offset) in planes {
        let (before, height) = (corners, |point: DVec3| point.dot(normal) + offset);
        let edges = (0..count).map(|corner| (before[corner], before[(corner + 1) % count]));
        let kept = edges.flat_map(|(from, to)| {
            // Going from inside to outside gives both triangles of an edge the very same point.
            let (inner, outer) = if height(from) >= 0.0 { (from, to) } else { (to, from) };
            let cut = (height(inner) >= 0.0 && height(outer) < 0.0)
                .then(|| (inner * height(outer) - outer * height(inner)) / (height(outer) - height(inner)));
            [(height(from) >= 0.0).then_some(from), cut].into_iter().flatten()
        });
        count = corners.iter_mut().zip(kept).map(|(corner, kept)| *corner = kept).count();
    }

    let mut coordinates = [[0.0; LANES]; 3];
    for (column, corner) in corners.into_iter().enumerate() {
        // Cutting an enormous triangle can err by more than the picture's size.
        let z = corner.z.max(projection.near.into());
        let half_extent =
            DVec3::new(width, height, 0.0) * if projection.is_ortho { 1.001 } else { z * 1.001 };
        let corner = corner.min(half_extent).max(-half_extent).with_z(z).as_vec3();
        (0..3).for_each(|axis| coordinates[axis][column] = corner[axis]);
    }
    Polygon { coordinates, count }
}
