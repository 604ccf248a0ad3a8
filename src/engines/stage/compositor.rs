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
    /// These two are empty unless the tile needs them. A pixel's layer is that of the last thing that covers half of it.
    pub gloss: Vec<f32>,
    pub layers: Vec<u8>,
}

/// Eight pixels of something. The colour is premultiplied, and without a normal it is unlit.
pub struct Paint<S: Simd> {
    pub colour: Vec3s<S>,
    pub alpha: Floats<S>,
    pub normal: Option<Vec3s<S>>,
    pub layer: u8,
    pub gloss: f32,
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
        self.gloss.clear();
    }

    /// Porter and Duff's *over*.
    #[inline(always)]
    pub fn blend_over<S: Simd>(
        &mut self,
        at: usize,
        Paint { colour, alpha, normal, layer, gloss }: Paint<S>,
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
        if gloss > 0.0 || !self.gloss.is_empty() {
            self.gloss.resize(TILE_PIXELS, 0.0);
            store(load(simd, &self.gloss, at) * remaining + alpha * gloss, &mut self.gloss, at);
        }
        if !self.layers.is_empty() && normal.is_some() {
            LaneSet::of(alpha.simd_ge(0.5)).for_each(|lane| self.layers[at + lane] = layer);
        }
    }

    /// Adds a colour that is lit, or one that is not, and covers nothing. Over a transparent floor it gets the least alpha that holds it.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, at: usize, colour: Vec3s<S>, is_lit: bool) {
        let (simd, planes) = (colour.simd(), if is_lit { &mut self.albedo } else { &mut self.emissive });
        planes.set(at, planes.get(simd, at) + colour);
        self.has_emissive |= !is_lit;
        store((load(simd, &self.alpha, at) + colour.largest()).min(1.0), &mut self.alpha, at);
    }
}
