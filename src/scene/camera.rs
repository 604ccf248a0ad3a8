//! Where a picture is taken from.

use crate::limits;
use crate::math::{DAffine3, DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
    /// The lens's radius. It is focused on the target.
    pub aperture: f64,
    pub is_ortho: bool,
    /// OpenCV's fx, fy, cx and cy, in place of the field of view.
    pub intrinsics: Option<[f64; 4]>,
}

/// RT's camera, whose picture plane at distance 1 is 18/35 high.
impl Default for Camera {
    fn default() -> Self {
        let fov = 2.0 * libm::atan(9.0 / 35.0).to_degrees();
        Self {
            eye: DVec3::new(0.0, -10.0, 0.0),
            target: DVec3::ZERO,
            up: DVec3::Z,
            fov,
            aperture: 0.0,
            is_ortho: false,
            intrinsics: None,
        }
    }
}

impl Camera {
    /// Half the height of the picture plane at distance 1.
    pub fn half_height(&self) -> f64 {
        libm::tan(self.fov.to_radians() / 2.0)
    }

    /// The camera's right, up and forward, as columns. Meaningful once `check` has passed.
    pub fn axes(&self) -> DMat3 {
        let forward = (self.target - self.eye).normalize();
        let right = forward.cross(self.up).normalize();
        DMat3::from_cols(right, right.cross(forward), forward)
    }

    /// At the origin of a node with this transform, looking along its −z as far as before.
    pub fn placed(self, transform: &DAffine3) -> Self {
        let (eye, forward) = (transform.translation, -transform.matrix3.z_axis.normalize_or(DVec3::Z));
        Self {
            eye,
            target: eye + forward * self.eye.distance(self.target),
            up: transform.matrix3.y_axis,
            ..self
        }
    }

    /// Says why this camera cannot take a picture, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let in_range = |point: DVec3| point.abs().cmple(DVec3::splat(limits::MAGNITUDE)).all();
        if ![self.eye, self.target, self.up].into_iter().all(in_range) {
            return Err(format!("the camera's coordinates must be numbers within ±{:e}", limits::MAGNITUDE));
        }
        if !(self.fov > 0.0 && self.fov < 180.0) {
            return Err(format!("the field of view must be between 0 and 180 degrees, not {}", self.fov));
        }
        if !(0.0..=limits::MAGNITUDE).contains(&self.aperture) {
            return Err(format!(
                "the aperture must be from 0 to {:e}, not {}",
                limits::MAGNITUDE,
                self.aperture
            ));
        }
        let Some(forward) = (self.target - self.eye).try_normalize() else {
            return Err("the camera is at the very point that it looks at, so it has no direction".into());
        };
        match self.up.try_normalize() {
            None => Err("the camera's up direction has no length".into()),
            Some(up) if forward.cross(up).length() < 1e-9 => {
                Err("the camera's up direction is parallel to its line of view, so no way is up".into())
            }
            Some(_) => Ok(()),
        }
    }
}
