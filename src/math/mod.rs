//! Lanes, geometry and sampling. This is the only place that knows about SIMD levels.

mod bounds;
pub mod functions;
pub mod lanes;
pub mod lattice;
mod level;
pub mod sampling;
mod vector;

pub use bounds::Bounds;
pub use glam::{DAffine2, DAffine3, DMat2, DMat3, DVec2, DVec3, Mat3, Vec2, Vec3};
pub use level::SimdLevel;
pub(crate) use level::{Level, dispatch};
pub use vector::Vec3s;

/// The rotation by these degrees about x, then about y, then about z.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(|angle| (angle % 360.0).to_radians());
    DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x)
}
