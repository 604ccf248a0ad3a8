//! A tile's colours and normals while they are being painted.

use super::place::{CELLS, Planes};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// Colours are premultiplied by alpha.
#[derive(Default)]
pub struct Layers {
    /// The colour that light multiplies, and the colour that shows whatever the light.
    pub albedo: Planes,
    pub glow: Planes,
    /// Not unit vectors.
    pub normal: Planes,
    pub alpha: Vec<f32>,
    pub has_glow: bool,
}

impl Layers {
    #[inline(always)]
    pub fn clear(&mut self, floor: Option<Vec3>) {
        self.albedo.fill(floor.unwrap_or(Vec3::ZERO));
        self.glow.fill(Vec3::ZERO);
        // Without a floor, a sprite's soft edge keeps its own normal.
        self.normal.fill(Vec3::Z * if floor.is_some() { 1.0 } else { 1e-6 });
        self.alpha.clear();
        self.alpha.resize(CELLS, if floor.is_some() { 1.0 } else { 0.0 });
        self.has_glow = false;
    }

    /// Lays a colour over eight pixels. It is lit if it has a unit normal.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &mut self,
        at: usize,
        colour: Vec3s<S>,
        alpha: Floats<S>,
        normal: Option<Vec3s<S>>,
    ) {
        let (simd, left) = (alpha.simd, -alpha + 1.0);
        let (mut albedo, mut glow) = (self.albedo.get(simd, at) * left, self.glow.get(simd, at) * left);
        if let Some(normal) = normal {
            albedo += colour;
            self.normal.set(at, self.normal.get(simd, at) * left + normal * alpha);
        } else {
            glow += colour;
            self.has_glow = true;
        }
        self.albedo.set(at, albedo);
        self.glow.set(at, glow);
        store(load(simd, &self.alpha, at) * left + alpha, &mut self.alpha, at);
    }
}
