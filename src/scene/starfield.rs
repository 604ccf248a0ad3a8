//! Stars that fly toward the viewer.

use crate::math::Vec3;
use crate::picture::colour;

/// The parameters of a starfield. Depth runs from 1 (far) to 0, and the background is the scene's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Starfield {
    pub count: u32,
    /// How much a star's depth decreases per second.
    pub speed: f64,
    pub seed: u32,
    /// The colours at depth 1 and at depth 0.
    pub far: Vec3,
    pub near: Vec3,
    /// The radii at depth 1 and at depth 0, in pixels at the scene's own size.
    pub radii: [f64; 2],
    /// A trail's length, in frames of motion.
    pub streak: f64,
}

impl Starfield {
    /// The default size and frame rate of a scene with nothing but stars. A file's `SPEED` is per frame at this
    /// rate.
    pub const SIZE: (u32, u32) = (960, 640);
    pub const FPS: f64 = 40.0;
    pub const BACKGROUND: Vec3 = Vec3::new(5.0 / 255.0, 5.0 / 255.0, 15.0 / 255.0);
}

impl Default for Starfield {
    fn default() -> Self {
        Self {
            count: 300,
            speed: 0.015 * Self::FPS,
            seed: 0,
            far: colour::from_bytes([0x32, 0x50, 0x96]),
            near: Vec3::ONE,
            radii: [1.0, 4.0],
            streak: 0.0,
        }
    }
}
