//! Where a picture is taken from.

use crate::limits;
use crate::math::{DAffine3, DMat3, DVec3};
use crate::picture::{Camera, Optics, camera};

/// A camera as files and flags describe it, for pictures of any size.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SceneCamera {
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
    /// The lens's radius. It is focused on the target.
    pub aperture: f64,
    pub optics: Optics,
    /// OpenCV's fx, fy, cx and cy, in place of the field of view.
    pub intrinsics: Option<[f64; 4]>,
}

/// RT's camera, whose picture plane at distance 1 is 18/35 high.
impl Default for SceneCamera {
    fn default() -> Self {
        let fov = 2.0 * libm::atan(9.0 / 35.0).to_degrees();
        Self {
            eye: DVec3::new(0.0, -10.0, 0.0),
            target: DVec3::ZERO,
            up: DVec3::Z,
            fov,
            aperture: 0.0,
            optics: Optics::default(),
            intrinsics: None,
        }
    }
}

impl From<&Camera> for SceneCamera {
    fn from(camera: &Camera) -> Self {
        let (Camera { eye, optics, intrinsics, .. }, axes) = (*camera, camera.rotation.transpose());
        let (target, up) = (eye + axes.z_axis, -axes.y_axis);
        Self { eye, target, up, optics, intrinsics: Some(intrinsics), ..Self::default() }
    }
}

impl SceneCamera {
    /// One for a node with this transform. Its target is as far ahead as `centre`, so that it orbits and focuses sensibly.
    pub fn facing(transform: &DAffine3, centre: DVec3) -> Self {
        let (eye, forward) = (transform.translation, -transform.matrix3.z_axis.normalize_or(DVec3::Z));
        let distance = Some((centre - eye).dot(forward)).filter(|&distance| distance > eye.length() * 1e-6);
        Self {
            eye: DVec3::ZERO,
            target: DVec3::NEG_Z * distance.unwrap_or(1.0),
            up: DVec3::Y,
            ..Self::default()
        }
    }

    pub fn is_ortho(&self) -> bool {
        self.optics.is_ortho()
    }

    /// The camera that takes its pictures of this size. Meaningful once `check` has passed.
    pub fn calibrated(&self, size: (u32, u32)) -> Camera {
        let focal = f64::from(size.1) / 2.0 / self.half_height();
        let [fx, fy, cx, cy] = self.intrinsics.unwrap_or(camera::centred(size, [focal; 2]));
        let (plane, axes) = (self.plane_distance(), self.axes());
        Camera {
            size,
            intrinsics: [fx / plane, fy / plane, cx, cy],
            eye: self.eye,
            rotation: DMat3 { y_axis: -axes.y_axis, ..axes }.transpose(),
            optics: self.optics,
        }
    }

    /// How far ahead the picture plane is. An orthographic view shows what the perspective one shows at the target.
    pub fn plane_distance(&self) -> f64 {
        if self.is_ortho() { self.eye.distance(self.target) } else { 1.0 }
    }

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
        camera::rotation_toward(self.eye, self.target, self.up)?;
        camera::check_fov(self.fov)?;
        if !(0.0..=limits::MAGNITUDE).contains(&self.aperture) {
            return Err(format!(
                "the aperture must be from 0 to {:e}, not {}",
                limits::MAGNITUDE,
                self.aperture
            ));
        }
        Ok(())
    }
}
