//! Where a picture is taken from.

use crate::limits;
use crate::math::{Bounds, DMat3, DVec3};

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

    /// Moves the eye to a three-quarter view of the target that shows all of `bounds`.
    pub fn framing(mut self, bounds: Bounds, aspect: f64) -> Self {
        let up = self.up.try_normalize().unwrap_or(DVec3::Y);
        let front = if up.z.abs() > up.y.abs() { DVec3::NEG_Y } else { DVec3::Z };
        let front = front.reject_from_normalized(up).normalize();
        let back = (front + up.cross(front) * 0.6 + up * 0.5).normalize();
        self.eye = self.target + back;
        self.fitting(bounds, aspect)
    }

    /// Moves the eye along the line of view, to where it just shows all of `bounds`.
    pub fn fitting(mut self, bounds: Bounds, aspect: f64) -> Self {
        const MARGIN: f64 = 1.08;
        let (to_view, back) = (self.axes().transpose(), -self.axes().z_axis);
        let distance = |corner: DVec3| {
            let seen = to_view * (corner - self.target);
            (seen.x.abs() / aspect).max(seen.y.abs()) * MARGIN / self.half_height() - seen.z
        };
        let distance = bounds.corners().map(distance).fold(0.0, f64::max);
        if distance > 0.0 && distance.is_finite() {
            self.eye = self.target + back * distance;
        }
        self
    }
}
