//! Lanes, geometry and sampling. This is the only place that knows about SIMD levels.

mod bounds;
pub mod distribution;
pub mod functions;
pub mod lanes;
pub mod lattice;
mod level;
mod matrix;
mod prefetch;
pub mod sampling;
mod vector;

pub use bounds::Bounds;
#[cfg(feature = "gpu")]
pub use glam::Vec4;
pub use glam::{
    Affine2, DAffine2, DAffine3, DMat2, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, IVec2, Mat2, Mat3, Vec2,
    Vec3,
};
pub use level::SimdLevel;
pub(crate) use level::{Level, dispatch};
pub use matrix::{Matrix, affine_of, matrix_of};
pub use prefetch::prefetch;
pub use vector::Vec3s;

/// The rotation by these degrees about x, then about y, then about z.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(|angle| (angle % 360.0).to_radians());
    DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x)
}

/// The distance from a point to a line segment, whose ends may coincide.
pub fn distance_to_edge(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let (run, offset) = (to - from, point - from);
    offset.distance(run * (offset.dot(run) / run.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}

/// A hash that is the same on every machine: XXH3.
pub fn digest(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}
