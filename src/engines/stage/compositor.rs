//! A tile's G-buffer in floats, while sprites and occluders are composited into it.

use super::samples::{Planes, TILE_PIXELS};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// Colours are premultiplied by alpha.
#[derive(Default)]
pub struct Compositor {
    /// `albedo` is multiplied by the light. `emissive` is the colour of unlit sprites, which is added as it is.
    pub albedo: Planes,
    pub emissive: Planes,
    /// Weighted by alpha, and so not of unit length.
    pub normal: Planes,
    pub alpha: Vec<f32>,
    pub has_emissive: bool,
}

impl Compositor {
    #[inline(always)]
    pub fn clear(&mut self, floor: Option<Vec3>) {
        self.albedo.fill(floor.unwrap_or(Vec3::ZERO));
        self.emissive.fill(Vec3::ZERO);
        // Without a floor this has almost no weight, so that a sprite's soft edge keeps its own normal.
        self.normal.fill(Vec3::Z * if floor.is_some() { 1.0 } else { 1e-6 });
        self.alpha.clear();
        self.alpha.resize(TILE_PIXELS, if floor.is_some() { 1.0 } else { 0.0 });
        self.has_emissive = false;
    }

    /// Composites a premultiplied colour over eight pixels (Porter and Duff's *over*). Without a normal it is unlit.
    #[inline(always)]
    pub fn blend_over<S: Simd>(
        &mut self,
        at: usize,
        colour: Vec3s<S>,
        alpha: Floats<S>,
        normal: Option<Vec3s<S>>,
    ) {
        let (simd, remaining) = (alpha.simd, -alpha + 1.0);
        let (mut albedo, mut emissive) =
            (self.albedo.get(simd, at) * remaining, self.emissive.get(simd, at) * remaining);
        if let Some(normal) = normal {
            albedo += colour;
            self.normal.set(at, self.normal.get(simd, at) * remaining + normal * alpha);
        } else {
            emissive += colour;
            self.has_emissive = true;
        }
        self.albedo.set(at, albedo);
        self.emissive.set(at, emissive);
        store(load(simd, &self.alpha, at) * remaining + alpha, &mut self.alpha, at);
    }
}
