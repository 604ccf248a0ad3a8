//! Placing a camera so that it shows a whole model.

use super::camera::SceneCamera;
use crate::math::{Bounds, DMat3, DVec2, DVec3};

/// The picture is this much larger than what it shows.
const MARGIN: f64 = 1.08;

/// Where a camera stands, in degrees: to the right of the front, and above the level.
#[derive(Clone, Copy)]
pub struct Orbit {
    pub azimuth: f64,
    pub elevation: f64,
}

impl Orbit {
    pub const THREE_QUARTERS: Self = Self { azimuth: 30.0, elevation: 22.0 };

    /// The right, the up and the front of a world with this up. The front is +z, or −y where z is up.
    pub fn axes(up: DVec3) -> [DVec3; 3] {
        let up = up.try_normalize().unwrap_or(DVec3::Y);
        let front = (if up.z.abs() > up.y.abs() { DVec3::NEG_Y } else { DVec3::Z })
            .reject_from_normalized(up)
            .normalize();
        [up.cross(front), up, front]
    }

    pub fn of(camera: &SceneCamera) -> Self {
        let [right, up, front] = Self::axes(camera.up).map(|axis| axis.dot(camera.eye - camera.target));
        Self {
            azimuth: libm::atan2(right, front).to_degrees(),
            elevation: libm::atan2(up, libm::hypot(right, front)).to_degrees(),
        }
    }
}

impl SceneCamera {
    /// Moves the eye around the target, at the same distance.
    pub fn orbited(self, orbit: Orbit) -> Self {
        let [right, up, front] = Orbit::axes(self.up);
        let [(aside, ahead), (rise, level)] =
            [orbit.azimuth, orbit.elevation].map(|angle| libm::sincos((angle % 360.0).to_radians()));
        let outward = right * aside + front * ahead;
        let eye = self.target + (outward * level + up * rise) * self.eye.distance(self.target);
        // From straight above or below, or beyond, the world's up cannot be the picture's.
        Self { eye, up: if level > 1e-6 { self.up } else { up * level - outward * rise }, ..self }
    }

    /// Moves the camera without turning it, to where the points just fill the picture. It may be held to its line.
    pub fn fitted(self, points: impl Iterator<Item = DVec3> + Clone, aspect: f64, keeps_line: bool) -> Self {
        let axes = self.axes();
        let seen = points.map(|point| axes.transpose() * (point - self.target));
        let (bounds, slope) =
            (Bounds::of(seen.clone()), DVec2::new(aspect, 1.0) * self.half_height() / MARGIN);
        // How far each side of the view must lie from the target, in the target's plane.
        let spread = if self.is_ortho() { DVec2::ZERO } else { slope };
        let side = |sign: f64| {
            seen.clone().fold(DVec2::NEG_INFINITY, |most, at| most.max(at.truncate() * sign - spread * at.z))
        };
        let (high, low) = (side(1.0), side(-1.0));
        let (shift, half) =
            if keeps_line { (DVec2::ZERO, high.max(low)) } else { ((high - low) / 2.0, (high + low) / 2.0) };
        let (needed, clear) = ((half / slope).max_element(), bounds.size().length() * 0.05 - bounds.min.z);
        let distance = Some(needed.max(clear)).filter(|&distance| distance > 0.0).unwrap_or(1.0);
        let target = self.target + axes * shift.extend(0.0);
        let fitted = Self { eye: target - axes.z_axis * distance, target, ..self };
        // An orthographic camera that had to stand farther back would show too much.
        if self.is_ortho() && needed > 0.0 { fitted.zoomed(distance / needed) } else { fitted }
    }

    /// Carries the whole camera this fraction of the way around a line through `centre` along the unit vector `axis`.
    pub fn carried(self, centre: DVec3, axis: DVec3, turns: f64) -> Self {
        let turn = DMat3::from_axis_angle(axis, turns * std::f64::consts::TAU);
        let [eye, target] = [self.eye, self.target].map(|point| centre + turn * (point - centre));
        Self { eye, target, up: turn * self.up, ..self }
    }

    pub fn zoomed(self, factor: f64) -> Self {
        if factor == 1.0 {
            self
        } else {
            Self { fov: 2.0 * libm::atan(self.half_height() / factor).to_degrees(), ..self }
        }
    }
}
