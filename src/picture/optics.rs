//! How a camera takes points of its own space to its picture plane. Camera space is OpenCV's: x right, y down, z ahead.

use std::f64::consts::PI;

use crate::limits;
use crate::math::{DVec2, DVec3};

/// The kind of a camera's projection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Lens {
    /// Perspective, with OpenCV's radial and tangential distortion: k1, k2, p1, p2, and then k3, k4 to k6, and s1 to s4.
    #[default]
    Pinhole,
    /// OpenCV's fisheye model (Kannala and Brandt, 2006), whose distortion is k1 to k4. It can see behind itself.
    Fisheye,
    /// Every direction, by longitude and latitude. The view axis is in the middle.
    Panorama,
    /// Parallel rays. Its fx and fy are pixels for each unit of the scene.
    Orthographic,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Optics {
    pub lens: Lens,
    /// In OpenCV's order, padded with zeros.
    pub distortion: [f64; 12],
    /// Only what lies between these is seen. They are planes, or spheres about the eye if the lens [is wide](Self::is_wide).
    pub near: f64,
    pub far: f64,
}

impl Default for Optics {
    fn default() -> Self {
        Self { lens: Lens::Pinhole, distortion: [0.0; 12], near: 0.0, far: f64::INFINITY }
    }
}

impl Optics {
    pub fn is_ortho(&self) -> bool {
        self.lens == Lens::Orthographic
    }

    /// Whether it can see sideways and behind.
    pub fn is_wide(&self) -> bool {
        matches!(self.lens, Lens::Fisheye | Lens::Panorama)
    }

    /// Whether it bends straight lines.
    pub fn is_warped(&self) -> bool {
        self.is_wide() || self.distortion != [0.0; 12]
    }

    pub fn with_lens(self, lens: Lens, distortion: &[f64]) -> Result<Self, String> {
        let (counts, expected): (&[usize], _) = match lens {
            Lens::Pinhole => (&[0, 4, 5, 8, 12], "a pinhole's distortion has 4, 5, 8 or 12 coefficients"),
            Lens::Fisheye => (&[0, 4], "a fisheye's distortion has 4 coefficients"),
            _ => (&[0], "a panorama and an orthographic camera have no coefficients of distortion"),
        };
        if !counts.contains(&distortion.len()) {
            return Err(format!("{expected}, and {} were given", distortion.len()));
        } else if !distortion.iter().all(|coefficient| coefficient.abs() <= 1e6) {
            return Err("the coefficients of distortion must be numbers within ±1e6".into());
        }
        let distortion = std::array::from_fn(|index| distortion.get(index).copied().unwrap_or(0.0));
        Ok(Self { lens, distortion, ..self })
    }

    pub fn with_range(self, near: f64, far: f64) -> Result<Self, String> {
        if (0.0..=limits::MAGNITUDE).contains(&near) && far > near {
            Ok(Self { near, far, ..self })
        } else {
            Err(format!("near must be 0 or more, and far beyond it; they are {near} and {far}"))
        }
    }

    /// The point that the intrinsics then take to pixels. `None` if a pinhole has it behind.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let across = point.truncate();
        match self.lens {
            Lens::Orthographic => Some(across),
            Lens::Panorama => Some(DVec2::new(
                libm::atan2(point.x, point.z),
                libm::atan2(point.y, libm::hypot(point.x, point.z)),
            )),
            Lens::Fisheye => {
                Some(across.normalize_or_zero() * self.radius_at(libm::atan2(across.length(), point.z)))
            }
            Lens::Pinhole if self.is_warped() => (point.z > 0.0).then(|| self.distorted(across / point.z)),
            Lens::Pinhole => (point.z > 0.0).then(|| across / point.z),
        }
    }

    fn distorted(&self, point: DVec2) -> DVec2 {
        let ([_, _, p1, p2, .., s1, s2, s3, s4], DVec2 { x, y }) = (self.distortion, point);
        let squared = point.length_squared();
        point * self.radial_factor(squared)
            + DVec2::new(
                2.0 * p1 * x * y + p2 * (squared + 2.0 * x * x) + squared * (s1 + squared * s2),
                2.0 * p2 * x * y + p1 * (squared + 2.0 * y * y) + squared * (s3 + squared * s4),
            )
    }

    fn radial_factor(&self, squared: f64) -> f64 {
        let [k1, k2, _, _, k3, k4, k5, k6, ..] = self.distortion;
        (1.0 + squared * (k1 + squared * (k2 + squared * k3)))
            / (1.0 + squared * (k4 + squared * (k5 + squared * k6)))
    }

    /// How far from the centre of the picture plane a ray lands that is at this angle to the view axis.
    fn radius_at(&self, angle: f64) -> f64 {
        if self.lens == Lens::Fisheye {
            let ([k1, k2, k3, k4, ..], squared) = (self.distortion, angle * angle);
            return angle * (1.0 + squared * (k1 + squared * (k2 + squared * (k3 + squared * k4))));
        }
        let slope = libm::tan(angle);
        slope * self.radial_factor(slope * slope)
    }

    /// The least cosine of the angle to the view axis that a warp has rays for. It is −1 if there is no such limit.
    pub fn least_cosine(&self) -> f64 {
        if self.is_warped() && self.lens != Lens::Panorama { libm::cos(self.widest_angle()) } else { -1.0 }
    }

    /// The angle from the view axis at which the distortion folds back on itself. A calibration means nothing beyond it.
    pub fn widest_angle(&self) -> f64 {
        const STEPS: u32 = 360;
        let step = if self.lens == Lens::Fisheye { PI } else { 0.495 * PI } / f64::from(STEPS);
        let radius = |steps: u32| self.radius_at(step * f64::from(steps));
        step * f64::from((0..STEPS).find(|&steps| radius(steps + 1) <= radius(steps)).unwrap_or(STEPS))
    }
}
