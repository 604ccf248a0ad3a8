//! Choosing the way in which a path leaves a surface.

use super::tree::roll;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::by_cosine;
use crate::shading::{Lobes, Surface};

/// A surface's lobes, each with a chance in proportion to what it gives back.
pub struct Scatterer<'a, S: Simd> {
    pub surface: &'a Surface<S>,
    pub lobes: &'a Lobes<S>,
    /// Of the matt lobe with the sheen, the gloss, the coat and the glass.
    chances: [Floats<S>; 4],
}

pub struct Departure<S: Simd> {
    pub direction: Vec3s<S>,
    /// What the path's light is multiplied by.
    pub weight: Vec3s<S>,
    /// Times π. It is negative for glass, which lights cannot be chosen through.
    pub density: Floats<S>,
    pub has_crossed: Mask<S>,
    /// Whether it went by glass or by a classic mirror.
    pub is_clear: Mask<S>,
}

impl<'a, S: Simd> Scatterer<'a, S> {
    #[inline(always)]
    pub fn new(surface: &'a Surface<S>, lobes: &'a Lobes<S>) -> Self {
        let (mut matt, mut coat) = (lobes.matt.largest(), floats(surface.ior.simd, 0.0));
        if let Some(sheen) = &lobes.sheen {
            matt += sheen.albedo.largest() + 1e-3;
        }
        if let Some(gloss) = &lobes.coat {
            coat = gloss.albedo.x;
        }
        let (gloss, glass) = (lobes.gloss.albedo.largest(), lobes.passed.largest());
        let per_sum = (matt + gloss + coat + glass).max(1e-20).recip();
        Self { surface, lobes, chances: [matt * per_sum, gloss * per_sum, coat * per_sum, glass * per_sum] }
    }

    /// Whether anything is given back at all.
    #[inline(always)]
    pub fn scatters(&self) -> Mask<S> {
        let [matt, gloss, coat, glass] = self.chances;
        (matt + gloss + coat + glass).simd_gt(0.0)
    }

    /// π × the reflectance × the cosine for light from a unit direction, and π × the density of leaving that way.
    #[inline(always)]
    pub fn reflect(&self, toward: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let ((answer, [of_gloss, of_coat]), [matt, gloss, coat, _]) =
            (self.lobes.reflect(toward), self.chances);
        let density =
            matt * saturate(self.lobes.gloss.ggx.normal.dot(toward)) + gloss * of_gloss + coat * of_coat;
        (answer.only(self.surface.face.dot(toward).simd_gt(0.0)), density)
    }

    /// Glass bends the path by `ratio`, the index that it leaves over the one that it enters, unless it is thin.
    #[simd]
    pub fn choose(
        &self,
        simd: S,
        (mut u, v): (Floats<S>, Floats<S>),
        ratio: Floats<S>,
        is_thin: Mask<S>,
    ) -> Departure<S> {
        let (lobes, [matt, gloss, coat, glass], face) = (self.lobes, self.chances, self.surface.face);
        let (ggx, none) = (&lobes.gloss.ggx, first_lanes(simd, 0));
        let (mut is_glossy, mut is_glass, mut is_coat) = (none, none, none);
        if (gloss + coat + glass).simd_gt(0.0).any_true() {
            let (mut rest, shiny) = (u, gloss + coat + glass);
            is_glossy = roll(&mut u, matt / (matt + shiny)).0 & shiny.simd_gt(0.0);
            rest = is_glossy.select(u, rest);
            is_glass = is_glossy & roll(&mut rest, (gloss + coat) / shiny).0 & glass.simd_gt(0.0);
            u = is_glossy.select(rest, u);
            is_coat = is_glossy & !is_glass & roll(&mut rest, gloss / (gloss + coat)).0 & coat.simd_gt(0.0);
            u = (is_glossy & !is_glass).select(rest, u);
        }
        let (mut direction, mut passed, mut has_crossed) =
            (by_cosine((u, v)).around(ggx.normal), Vec3s::zero(simd), none);
        if is_glossy.any_true() {
            let mut facet = ggx.facet(lobes.view, (u, v));
            if let Some(coat) = &lobes.coat {
                facet = Vec3s::select(is_coat, coat.ggx.facet(lobes.view, (u, v)), facet);
            }
            let mirrored = (-lobes.view).reflected(facet);
            let (bent, gets_through) = (-lobes.view).refracted(facet, ratio);
            let through = Vec3s::select(is_thin, mirrored.reflected(ggx.normal), bent);
            has_crossed = is_glass & (is_thin | gets_through);
            // What a rough face sends to the wrong side would meet it again, so it is turned back and not lost.
            passed =
                Vec3s::select(through.dot(face).simd_lt(0.0) ^ has_crossed, through.reflected(face), through);
            direction = Vec3s::select(is_glossy, mirrored, direction);
        }
        let direction = Vec3s::select(is_glass, passed, direction).unit();
        let (answer, density) = self.reflect(direction);
        Departure {
            direction,
            weight: Vec3s::select(is_glass, lobes.passed * glass.recip(), answer * density.recip()),
            density: is_glass.select(floats(simd, -1.0), density),
            has_crossed,
            is_clear: is_glass | (is_glossy & !lobes.is_physical),
        }
    }
}
