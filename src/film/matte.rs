//! Resolving pixels in which the background is tinted or shows through: over a ground, and behind glass that cuts out.
//!
//! Such a pixel is `own + through × background`, where `through` is a colour. An alpha is only one number, so a
//! transparent picture gets the colour and alpha that are right over white.

use super::resolver::Resolver;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::tone::{Tone, decoded};
use crate::picture::{Tile, pack};

/// The share of light that a black shadow takes from what is seen through glass.
const DARKEST_THROUGH_GLASS: f32 = 0.45;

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

        // Glass shows the ground that lies behind it in the picture. That is not bent, so its darkest spots would look wrong.
        let light_lost = white - light_left;
        let left_through_glass =
            white - light_lost * (light_lost.largest() * (DARKEST_THROUGH_GLASS.recip() - 1.0) + 1.0).recip();
        let seen_through_glass = match self.sky.is_some() && !self.transparent {
            true => light_behind.sum() / exposure,
            false => floats(simd, self.background_light.element_sum()),
        };
        let of_background = saturate(clear * seen_through_glass / sum.sum());
        let whole = sum * per_hit * white.mixed(left_through_glass, of_background);
        let shown = self.shown(simd, whole, unlit * per_hit).saturate();
        let (mut kept, mut passed) = (whole, Vec3s::zero(simd));
        if self.cuts_out_glass {
            kept *= -of_background + 1.0;
            passed = (shown - self.shown(simd, kept, unlit * per_hit)).saturate();
        }

        let own = (shown - passed) * coverage + added * uncovered;
        let (colour, alpha) = laid_over(own, passed * coverage + left * uncovered, behind, opacity);
        if self.tone == Tone::Stored {
            return tile.put(place.0, place.1, colour, alpha);
        } else if tile.holds_bytes() {
            return tile.put_bytes(place, pack(colour, alpha));
        }
        // Light is composited apart from display values, so it has an alpha of its own.
        let own = kept * (coverage * exposure) + decoded(added) * uncovered;
        let through =
            ((whole - kept) * floats(simd, exposure)).saturate() * coverage + light_left * uncovered;
        let (light, light_alpha) = laid_over(own, through, light_behind, opacity);
        tile.put_light(place, light, light_alpha, pack(colour, alpha));
    }
}

/// The straight colour and the alpha of a pixel over something of this opacity.
#[inline(always)]
fn laid_over<S: Simd>(
    own: Vec3s<S>,
    through: Vec3s<S>,
    behind: Vec3s<S>,
    opacity: Floats<S>,
) -> (Vec3s<S>, Floats<S>) {
    let (own, through) = (own + through * behind * opacity, through * (-opacity + 1.0));
    // No alpha can let more through than the darkest channel has over white.
    let alpha = saturate(-(through.sum() / 3.0).min((own + through).smallest()) + 1.0);
    ((own + (through - (-alpha + 1.0))) * alpha.max(1e-6).recip(), alpha)
}
