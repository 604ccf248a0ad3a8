//! Resolving pixels in which the background is tinted or shows through: over a ground, behind glass that cuts out, and
//! under an overlay.
//!
//! Such a pixel is `own + through × background`, where `through` is a colour. An alpha is only one number, so a
//! transparent picture gets the colour and alpha that are right over white.

use std::ops::Range;

use super::overlay::{self, Overlay, TILE_SIDE};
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

        let layers = self.overlay.map_or(&[][..], |overlay| overlay.layers_at(place));
        let mut over = [(Vec3s::zero(simd), floats(simd, 1.0)); 2];
        if let (Some(first), Some(last)) = (layers.first(), layers.last()) {
            over = [overlay::row_of(simd, first, place), overlay::row_of(simd, last, place)];
        }
        let [(over_misses, of_misses), (over_hits, of_hits)] = over;
        // A shadow catcher on the floor of a captured room darkens the splats there.
        let overlaid = over_hits * coverage + over_misses * left * uncovered;
        let (hit, missed) = (coverage * of_hits, uncovered * of_misses);

        let own = (shown - passed) * hit + added * missed + overlaid;
        let (colour, alpha) = laid_over(own, passed * hit + left * missed, behind, opacity);
        if self.tone == Tone::Stored {
            return tile.put(place.0, place.1, colour, alpha);
        } else if tile.holds_bytes() {
            return tile.put_bytes(place, pack(colour, alpha));
        }
        // Light is composited apart from display values, so it has an alpha of its own.
        let mut own = kept * (hit * exposure) + decoded(added) * missed;
        if !layers.is_empty() {
            let veiled = (-(hit + missed) + 1.0).max(1e-6);
            own += decoded(overlaid * veiled.recip()) * veiled;
        }
        let through = ((whole - kept) * floats(simd, exposure)).saturate() * hit + light_left * missed;
        let (light, light_alpha) = laid_over(own, through, light_behind, opacity);
        tile.put_light(place, light, light_alpha, pack(colour, alpha));
    }

    /// As [`resolve_background`](Self::resolve_background).
    #[simd]
    pub(super) fn resolve_overlaid_background<S: Simd>(
        &self,
        simd: S,
        overlay: &Overlay,
        tile: &mut Tile<'_>,
        [columns, rows]: [Range<usize>; 2],
    ) {
        let is_simple = self.has_plain_background() && (self.tone == Tone::Stored || tile.holds_bytes());
        let (background, opacity) = self.empty_pixel();
        let (behind, opacity) = (Vec3s::splat(simd, background), floats(simd, opacity));
        for rows in within_tiles(rows) {
            for columns in within_tiles(columns.clone()) {
                let Some(layer) = overlay.layers_at((columns.start, rows.start)).first() else {
                    self.resolve_bare_background(simd, tile, columns, rows.clone());
                    continue;
                };
                for y in rows.clone() {
                    for x in columns.clone().step_by(LANES) {
                        if is_simple {
                            let (added, through) = overlay::row_of(simd, layer, (x, y));
                            let (colour, alpha) =
                                laid_over(added, Vec3s::new(through, through, through), behind, opacity);
                            tile.put(x, y, colour, alpha);
                        } else {
                            self.resolve_matte(simd, tile, (x, y), Vec3s::zero(simd), [floats(simd, 0.0); 3]);
                        }
                    }
                }
            }
        }
    }
}

/// Cuts columns or rows where the overlay's tiles meet.
fn within_tiles(run: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let tiles = (run.start / TILE_SIDE * TILE_SIDE..run.end).step_by(TILE_SIDE);
    tiles
        .map(move |first| first.max(run.start)..run.end.min(first + TILE_SIDE))
        .filter(|part| !part.is_empty())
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
