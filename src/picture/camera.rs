//! A calibrated camera.

use std::f64::consts::{PI, TAU};

use super::optics::{Lens, Optics};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DAffine3, DMat3, DVec2, DVec3, Matrix, affine_of, matrix_of};

/// A rotation's rows may be this far from unit length and from right angles, as when they are printed with three decimals.
const ROTATION_TOLERANCE: f64 = 3e-3;
/// From OpenCV's axes to OpenGL's, and back.
const FLIP: DMat3 = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));

/// A camera in OpenCV's terms: x is right, y is down and z is ahead, and whole numbers are the centres of pixels.
///
/// ```
/// use rushlight::Camera;
///
/// let camera = Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], (101, 101), 90.0)?;
/// let [x, y] = camera.project([1.0, 0.0, 0.0]).unwrap();
/// assert!((x - 60.1).abs() < 1e-9 && y == 50.0);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) size: (u32, u32),
    pub(crate) intrinsics: [f64; 4],
    pub(crate) eye: DVec3,
    /// From the scene's axes to the camera's.
    pub(crate) rotation: DMat3,
    pub(crate) optics: Optics,
}

impl Camera {
    /// A pinhole camera with this width and height, with fx, fy, cx and cy, and with OpenCV's [R | t], which takes the
    /// scene to the camera. The pose must be a rotation and a shift.
    pub fn new(size: (u32, u32), intrinsics: [f64; 4], pose: Matrix) -> Result<Self> {
        limits::check_picture_size(size.0, size.1).map_err(Error::settings)?;
        check_intrinsics(intrinsics, size).map_err(Error::settings)?;
        Self { size, intrinsics, eye: DVec3::ZERO, rotation: DMat3::IDENTITY, optics: Optics::default() }
            .with_pose(pose)
    }

    /// A pinhole camera at `eye`, with a vertical field of view in degrees.
    pub fn look_at(
        eye: [f64; 3],
        target: [f64; 3],
        up: [f64; 3],
        size: (u32, u32),
        fov: f64,
    ) -> Result<Self> {
        check_fov(fov).map_err(Error::settings)?;
        let [eye, target, up] = [eye, target, up].map(DVec3::from);
        let rotation = rotation_toward(eye, target, up).map_err(Error::settings)?;
        let focal = f64::from(size.1) / 2.0 / libm::tan(fov.to_radians() / 2.0);
        Ok(Self {
            eye,
            rotation,
            ..Self::new(size, centred(size, [focal; 2]), matrix_of(DAffine3::IDENTITY))?
        })
    }

    /// The same camera with another pose.
    pub fn with_pose(self, pose: Matrix) -> Result<Self> {
        let pose = rigid(pose).map_err(Error::settings)?;
        let (rows, eye) = (pose.matrix3.transpose(), pose.inverse().translation);
        let rotation = rotation_toward(DVec3::ZERO, rows.z_axis, -rows.y_axis).map_err(Error::settings)?;
        Ok(Self { eye, rotation, ..self })
    }

    /// The same with a pose as OpenGL, glTF and NeRF give it: from the camera to the scene, with y up and −z ahead.
    pub fn with_opengl_pose(self, pose: Matrix) -> Result<Self> {
        let to_scene = rigid(pose).map_err(Error::settings)? * DAffine3::from_mat3(FLIP);
        self.with_pose(matrix_of(to_scene.inverse()))
    }

    /// The same camera with another lens and that lens's distortion, which may be empty. A panorama needs no intrinsics.
    pub fn with_lens(self, lens: Lens, distortion: &[f64]) -> Result<Self> {
        let optics = self.optics.with_lens(lens, distortion).map_err(Error::settings)?;
        let intrinsics = if lens == Lens::Panorama { panoramic(self.size) } else { self.intrinsics };
        Ok(Self { intrinsics, optics, ..self })
    }

    /// The same camera, seeing only what lies between these planes. For a fisheye or a panorama they are spheres.
    pub fn with_range(self, near: f64, far: f64) -> Result<Self> {
        Ok(Self { optics: self.optics.with_range(near, far).map_err(Error::settings)?, ..self })
    }

    /// The width and the height of its pictures.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// fx, fy, cx and cy.
    pub fn intrinsics(&self) -> [f64; 4] {
        self.intrinsics
    }

    /// From the scene to the camera.
    pub fn pose(&self) -> Matrix {
        matrix_of(DAffine3::from_mat3_translation(self.rotation, self.rotation * -self.eye))
    }

    /// From a camera with y up and −z ahead to the scene.
    pub fn opengl_pose(&self) -> Matrix {
        matrix_of(DAffine3::from_mat3_translation(self.rotation.transpose() * FLIP, self.eye))
    }

    /// Where it is in the scene.
    pub fn eye(&self) -> [f64; 3] {
        self.eye.into()
    }

    /// The kind of its projection.
    pub fn lens(&self) -> Lens {
        self.optics.lens
    }

    /// The coefficients of its [`Lens`]. A pinhole has at least five, and a fisheye four.
    pub fn distortion(&self) -> &[f64] {
        let all = &self.optics.distortion;
        match self.optics.lens {
            Lens::Pinhole => {
                let is_enough = |&count: &usize| all[count..].iter().all(|&coefficient| coefficient == 0.0);
                &all[..[5, 8].into_iter().find(is_enough).unwrap_or(12)]
            }
            Lens::Fisheye => &all[..4],
            _ => &[],
        }
    }

    /// The least and the greatest depth that it sees.
    pub fn range(&self) -> (f64, f64) {
        (self.optics.near, self.optics.far)
    }

    /// The column and the row at which a point of the scene appears, or `None` if it is behind a pinhole.
    pub fn project(&self, point: [f64; 3]) -> Option<[f64; 2]> {
        let on_plane = self.optics.project(self.rotation * (DVec3::from(point) - self.eye))?;
        Some(self.pixel_at(on_plane).into())
    }

    /// The column and the row of a point that the optics have projected.
    #[inline]
    pub(crate) fn pixel_at(&self, on_plane: DVec2) -> DVec2 {
        let [fx, fy, cx, cy] = self.intrinsics;
        on_plane * DVec2::new(fx, fy) + DVec2::new(cx, cy)
    }
}

/// The intrinsics with these focal lengths, whose view axis meets the middle of the picture.
pub fn centred((width, height): (u32, u32), [fx, fy]: [f64; 2]) -> [f64; 4] {
    [fx, fy, (f64::from(width) - 1.0) / 2.0, (f64::from(height) - 1.0) / 2.0]
}

/// The intrinsics that spread longitude and latitude over the picture.
pub fn panoramic(size: (u32, u32)) -> [f64; 4] {
    centred(size, [f64::from(size.0) / TAU, f64::from(size.1) / PI])
}

pub fn check_intrinsics([fx, fy, cx, cy]: [f64; 4], (width, height): (u32, u32)) -> Result<(), String> {
    let is_near = |at: f64, side: u32| at.abs().max((at - f64::from(side)).abs()) <= 32_768.0;
    match [fx, fy].iter().all(|focal| (1e-3..1e9).contains(focal))
        && is_near(cx, width)
        && is_near(cy, height)
    {
        true => Ok(()),
        false => {
            Err("fx and fy must be more than 0, and cx and cy within 32768 pixels of the picture's sides"
                .into())
        }
    }
}

pub fn check_fov(degrees: f64) -> Result<(), String> {
    match degrees > 0.0 && degrees < 180.0 {
        true => Ok(()),
        false => Err(format!("the field of view must be between 0 and 180 degrees, not {degrees}")),
    }
}

/// From the scene's axes to those of a camera that looks at the target, or why there is no such camera.
pub fn rotation_toward(eye: DVec3, target: DVec3, up: DVec3) -> Result<DMat3, String> {
    let in_range = |point: DVec3| point.abs().cmple(DVec3::splat(limits::MAGNITUDE)).all();
    if ![eye, target, up].into_iter().all(in_range) {
        return Err(format!("the camera's coordinates must be numbers within ±{:e}", limits::MAGNITUDE));
    }
    let forward = (target - eye)
        .try_normalize()
        .ok_or("the camera is at the very point that it looks at, so it has no direction")?;
    let right = forward.cross(up.try_normalize().ok_or("the camera's up direction has no length")?);
    if right.length() < 1e-9 {
        return Err("the camera's up direction is parallel to its line of view, so no way is up".into());
    }
    let right = right.normalize();
    Ok(DMat3::from_cols(right, forward.cross(right), forward).transpose())
}

/// The transform, or why it is not a rotation and a shift.
pub fn rigid(pose: Matrix) -> Result<DAffine3, String> {
    let pose = affine_of(pose, limits::MAGNITUDE).map_err(|cause| format!("the camera's pose {cause}"))?;
    let is_near = |a: DMat3, b: DMat3| a.abs_diff_eq(b, ROTATION_TOLERANCE);
    let has_right_angles = |axes: DMat3| {
        let [x, y, z] = [0, 1, 2].map(|axis| axes.col(axis).normalize_or_zero());
        [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() <= ROTATION_TOLERANCE)
    };
    let matrix = pose.matrix3;
    let fault = if !has_right_angles(matrix) && !has_right_angles(matrix.transpose()) {
        "is sheared: its axes are not at right angles"
    } else if !is_near(matrix * matrix.transpose(), DMat3::IDENTITY) {
        "is scaled: its axes are not of length 1"
    } else if matrix.determinant() < 0.0 {
        "is mirrored: its determinant is -1. Between OpenGL's axes and OpenCV's, both y and z change sign"
    } else {
        return Ok(pose);
    };
    Err(format!("the camera's pose {fault}"))
}
