//! Photographers' studios, as panoramas: softboxes around a dome.

use super::panorama::Panorama;
use crate::math::Vec3;

/// Its direction, its half width and half height at distance 1, and its radiance.
type Softbox = (Vec3, [f32; 2], Vec3);

pub struct Studio {
    /// The dome's radiance everywhere, its gain with height, and its gain above the horizon.
    dome: [f32; 3],
    softboxes: [Softbox; 4],
}

impl Studio {
    /// A key light, a cool fill and two rim lights.
    pub const USUAL: Self = Self {
        dome: [0.15, 0.05, 0.17],
        softboxes: [
            (Vec3::new(-0.45, 0.85, 0.75), [0.42, 0.32], Vec3::new(6.2, 5.9, 5.5)),
            (Vec3::new(1.0, 0.25, 0.1), [0.22, 0.5], Vec3::new(0.8, 0.92, 1.1)),
            (Vec3::new(-0.25, 0.55, -1.0), [0.55, 0.16], Vec3::splat(4.5)),
            (Vec3::new(-1.0, 0.1, -0.1), [0.12, 0.5], Vec3::splat(1.6)),
        ],
    };

    /// A white tent, with large lights above and in front.
    pub const SOFT: Self = Self {
        dome: [0.42, 0.04, 0.08],
        softboxes: [
            (Vec3::new(-0.1, 1.0, 0.2), [0.6, 0.5], Vec3::splat(1.5)),
            (Vec3::new(-0.7, 0.4, 0.75), [0.4, 0.45], Vec3::splat(1.7)),
            (Vec3::new(1.0, 0.3, 0.3), [0.35, 0.45], Vec3::splat(1.0)),
            (Vec3::new(0.0, 0.4, -1.0), [0.6, 0.25], Vec3::splat(0.9)),
        ],
    };

    /// A black room, with a small key light and strips behind that draw the outline.
    pub const DARK: Self = Self {
        dome: [0.015, 0.005, 0.02],
        softboxes: [
            (Vec3::new(-0.5, 0.9, 0.6), [0.24, 0.2], Vec3::new(10.5, 9.8, 8.8)),
            (Vec3::new(0.75, 0.25, -0.9), [0.09, 0.7], Vec3::new(9.0, 10.5, 13.0)),
            (Vec3::new(-1.0, 0.25, -0.25), [0.09, 0.7], Vec3::splat(10.0)),
            (Vec3::new(-0.2, 1.0, -0.5), [0.6, 0.08], Vec3::splat(6.0)),
        ],
    };

    pub fn panorama(&self) -> Panorama {
        let softboxes = self.softboxes.map(|(toward, half, radiance)| {
            let (toward, across) = (toward.normalize(), toward.cross(Vec3::Y).normalize());
            (toward, [across / half[0], across.cross(toward) / half[1]], radiance)
        });
        let [even, with_height, above] = self.dome;
        let radiance = |direction: Vec3| {
            let dome = even + with_height * direction.y + above * (direction.y * 4.0 + 0.5).clamp(0.0, 1.0);
            softboxes.iter().fold(Vec3::splat(dome), |sum, (toward, sides, radiance)| {
                let ahead = direction.dot(*toward).max(1e-3);
                let [x, y] =
                    sides.map(|side| ((1.1 - direction.dot(side).abs() / ahead) * 5.0).clamp(0.0, 1.0));
                sum + radiance * (x * y)
            })
        };
        Panorama::of_function(128, radiance)
    }
}
