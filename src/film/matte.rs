//! Resolving pixels in which the background is tinted or shows through: over a ground, and behind glass that cuts out.
//!
//! Such a pixel is `own + through × background`, where `through` is a colour. An alpha is only one number, so a
//! transparent picture gets the colour and alpha that are right over white.

use super::resolver::Resolver;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::tone::{Tone, decoded};
use crate::picture::{Tile, pack};

impl Resolver<'_> {
    /// As [`resolve`](Self::resolve).
    #[simd]
    pub(super) fn resolve_matte<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<'_>,
        place: (usize, usize),
        sum: Vec3s<S>,
        [hits, unlit, clear]: [Floats<S>; 3],
    ) {
        let (white, exposure) = (Vec3s::splat(simd, Vec3::ONE), self.tone.exposure());
        let (coverage, per_hit) = (hits / self.samples as f32, hits.max(f32::MIN_POSITIVE).recip());
        let (behind, light_behind, opacity) = self.behind(simd, place, Vec3s::zero(simd));
        let [lost, added] = match self.ground {
            Some(ground) => ground.at(simd, place),
            None => [Vec3s::zero(simd); 2],
        };
        let (left, uncovered) = (white - lost, -coverage + 1.0);
        let light_left = if self.tone == Tone::Stored { left } else { decoded(left) };

        // Glass shows the ground that lies behind it in the picture, without bending it.
        let seen_through_glass = match self.sky.is_some() && !self.transparent {
            true => light_behind.sum() / exposure,
            false => floats(simd, self.background_light.element_sum()),
        };
        let of_background = saturate(clear * seen_through_glass / sum.sum());
        let mut mean = sum * per_hit * white.mixed(light_left, of_background);
        let shown = self.shown(simd, mean, unlit * per_hit).saturate();
        let mut passed = Vec3s::zero(simd);
        if self.cuts_out_glass {
            mean *= -of_background + 1.0;
            passed = (shown - self.shown(simd, mean, unlit * per_hit)).saturate();
        }

        let through = passed * coverage + left * uncovered;
        let own = (shown - passed) * coverage + added * uncovered + through * behind * opacity;
        let through = through * (-opacity + 1.0);
        // No alpha can let more through than the darkest channel has over white.
        let alpha = saturate(-(through.sum() / 3.0).min((own + through).smallest()) + 1.0);
        let (tint, per_alpha) = (through - (-alpha + 1.0), alpha.max(1e-6).recip());
        let colour = (own + tint) * per_alpha;
        if self.tone == Tone::Stored {
            return tile.put(place.0, place.1, colour, alpha);
        } else if tile.holds_bytes() {
            return tile.put_bytes(place, pack(colour, alpha));
        }
        let ground = decoded(added) + light_behind * light_left * opacity;
        let light = mean * (coverage * exposure) + ground * uncovered + tint.saturate();
        tile.put_light(place, light * per_alpha, alpha, pack(colour, alpha));
    }
}
