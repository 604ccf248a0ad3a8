//! From sums of samples to finished pixels.

use std::ops::Range;

use super::ground_layer::GroundLayer;
use super::overlay::Overlay;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::tone::{Tone, decoded};
use crate::picture::{Tile, pack, unpack};
use crate::shading::PlacedFog;
use crate::shading::lights::PrefilteredEnvironment;
use crate::visibility::View;

/// How many samples make a pixel, and what lies behind them.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub samples: u32,
    /// What rays that hit nothing see. It is black in the passes that hold data.
    pub background: Vec3,
    /// RGBA pixels of the whole picture, row by row, that the camera sees in place of the background.
    pub backdrop: Option<&'a [[u8; 4]]>,
    /// The whole picture's, in pixels.
    pub width: usize,
    pub transparent: bool,
    pub tone: Tone,
    /// Whether what the camera sees of unlit surfaces escapes the tone map.
    pub spares_unlit: bool,
    /// The environment, if the camera sees it in place of the background.
    pub sky: Option<(&'a PrefilteredEnvironment, View)>,
    /// The background's colour without the sRGB curve.
    pub linear_background: Vec3,
    /// The light that is shown as the background's colour.
    pub background_light: Vec3,
    pub fog: Option<PlacedFog>,
    /// If the fog is to veil the background. The path tracer does that itself, so that beams of light show there too.
    pub foggy_view: Option<View>,
    pub ground: Option<&'a GroundLayer>,
    pub overlay: Option<&'a Overlay>,
    /// Whether glass gets an alpha by what it lets through. It then shows a white background.
    pub cuts_out_glass: bool,
}

impl Resolver<'_> {
    /// Whether a pixel that is wholly covered is just its one sample.
    pub fn keeps_samples(&self) -> bool {
        self.samples == 1
            && self.tone == Tone::Stored
            && self.overlay.is_none()
            && !self.looks_through_glass()
    }

    /// Whether it needs to know how much of the background is seen through glass.
    #[inline(always)]
    pub fn looks_through_glass(&self) -> bool {
        self.ground.is_some() || self.cuts_out_glass
    }

    /// Whether it needs that, or how much is unlit.
    #[inline(always)]
    pub fn takes_shares(&self) -> bool {
        self.spares_unlit || self.looks_through_glass()
    }

    /// The colour and alpha where there is neither a hit nor a backdrop.
    pub fn empty_pixel(&self) -> (Vec3, f32) {
        if self.transparent { (Vec3::ZERO, 0.0) } else { (self.background, 1.0) }
    }

    /// Puts on the canvas pixels in which nothing is hit. Their columns start at a multiple of eight.
    #[inline(always)]
    pub fn resolve_background<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<'_>,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        match self.overlay {
            Some(overlay) => self.resolve_overlaid_background(simd, overlay, tile, [columns, rows]),
            None => self.resolve_bare_background(simd, tile, columns, rows),
        }
    }

    /// Whether the background is one colour, or transparent.
    #[inline(always)]
    pub(super) fn has_plain_background(&self) -> bool {
        self.backdrop.is_none() && self.sky.is_none() && self.ground.is_none() && self.foggy_view.is_none()
    }

    /// As [`resolve_background`](Self::resolve_background), where no overlay shows.
    #[inline(always)]
    pub(super) fn resolve_bare_background<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<'_>,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        let (colour, alpha) = self.empty_pixel();
        match self.has_plain_background() {
            true if self.tone == Tone::Stored || tile.holds_bytes() => {
                return tile.fill(columns, rows, colour.extend(alpha).into());
            }
            true if !self.transparent => {
                return tile.fill_light(columns, rows, self.linear_background, colour);
            }
            _ => {}
        }
        for y in rows {
            for x in columns.clone().step_by(LANES) {
                self.resolve(tile, (x, y), Vec3s::zero(simd), [floats(simd, 0.0); 3]);
            }
        }
    }

    /// What rays that hit nothing bring to a mirror or to glass.
    #[inline(always)]
    pub fn background_radiance<S: Simd>(&self, direction: Vec3s<S>, active: Mask<S>) -> Vec3s<S> {
        self.blurred_background_radiance(direction, floats(active.token(), 0.0), active)
    }

    /// The same, as a mirror of this roughness averages it.
    #[inline(always)]
    pub fn blurred_background_radiance<S: Simd>(
        &self,
        direction: Vec3s<S>,
        roughness: Floats<S>,
        active: Mask<S>,
    ) -> Vec3s<S> {
        match &self.sky {
            Some((environment, _)) => environment.radiance(active.token(), direction, roughness, active),
            None => Vec3s::splat(active.token(), self.background_light),
        }
    }

    /// The display values of this mean of some hits, of which this share is of unlit surfaces.
    #[inline(always)]
    pub fn shown<S: Simd>(&self, simd: S, mean: Vec3s<S>, unlit: Floats<S>) -> Vec3s<S> {
        if self.tone == Tone::Stored {
            return mean;
        }
        let shown = self.tone.display(simd, mean);
        match self.spares_unlit {
            true => shown.mixed(
                Tone::Linear.display(simd, mean * floats(simd, self.tone.exposure())),
                saturate(unlit),
            ),
            false => shown,
        }
    }

    /// What lies behind the eight pixels from (x, y) rightward: its display values, its exposed light and its opacity.
    /// Where nothing does, both colours are `filler`.
    #[inline(always)]
    pub(super) fn behind<S: Simd>(
        &self,
        simd: S,
        (x, y): (usize, usize),
        filler: Vec3s<S>,
    ) -> (Vec3s<S>, Vec3s<S>, Floats<S>) {
        let (shown, light, opacity) = self.behind_the_fog(simd, (x, y), filler);
        let (Some(fog), Some(view)) = (&self.fog, &self.foggy_view) else { return (shown, light, opacity) };
        let (rays, lanes) = view.warped_rays(
            (lane_numbers(simd) + x as i32).to_float::<Floats<S>>() + 0.5,
            floats(simd, y as f32 + 0.5),
        );
        let veil = only(lanes, -fog.transmittance(simd, &rays, floats(simd, f32::INFINITY)) + 1.0);
        let opacity = opacity + (-opacity + 1.0) * veil;
        let share = veil / opacity.max(f32::MIN_POSITIVE);
        (
            shown.mixed(Vec3s::splat(simd, fog.colour), share),
            light.mixed(Vec3s::splat(simd, fog.radiance * self.tone.exposure()), share),
            opacity,
        )
    }

    #[inline(always)]
    fn behind_the_fog<S: Simd>(
        &self,
        simd: S,
        (x, y): (usize, usize),
        filler: Vec3s<S>,
    ) -> (Vec3s<S>, Vec3s<S>, Floats<S>) {
        match (&self.sky, self.backdrop) {
            (_, Some(backdrop)) => {
                let (colour, opacity) = unpack(simd, &backdrop[y * self.width + x..]);
                (colour, decoded(colour), opacity)
            }
            _ if self.transparent => (filler, filler, floats(simd, 0.0)),
            (Some((_, view)), _) => {
                let (rays, lanes) = view.warped_rays(
                    (lane_numbers(simd) + x as i32).to_float::<Floats<S>>() + 0.5,
                    floats(simd, y as f32 + 0.5),
                );
                let light = self.background_radiance(rays.direction, first_lanes(simd, LANES)).only(lanes);
                (
                    self.tone.display(simd, light),
                    light * floats(simd, self.tone.exposure()),
                    floats(simd, 1.0),
                )
            }
            _ => (
                Vec3s::splat(simd, self.background),
                Vec3s::splat(simd, self.linear_background),
                floats(simd, 1.0),
            ),
        }
    }

    /// As [`resolve`](Self::resolve), for linear light. Only what was hit is tone mapped.
    #[simd]
    fn resolve_radiance<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<'_>,
        (x, y): (usize, usize),
        sum: Vec3s<S>,
        [hits, unlit]: [Floats<S>; 2],
    ) {
        let (coverage, exposure) = (hits / self.samples as f32, floats(simd, self.tone.exposure()));
        let mean = sum * hits.max(f32::MIN_POSITIVE).recip();
        let shown = if hits.simd_gt(0.0).any_true() { self.shown(simd, mean, unlit / hits) } else { mean };
        let (behind, light_behind, opacity) = self.behind(simd, (x, y), mean);
        let alpha = coverage + (-coverage + 1.0) * opacity;
        let fraction = coverage / alpha.max(f32::MIN_POSITIVE);
        let packed = pack(behind.mixed(shown, fraction), alpha);
        match tile.holds_bytes() {
            true => tile.put_bytes((x, y), packed),
            false => tile.put_light(
                (x, y),
                light_behind * (-fraction + 1.0) + mean * (exposure * fraction),
                alpha,
                packed,
            ),
        }
    }

    /// Puts eight pixels on the canvas, from the sum of their samples that hit something, how many did, how
    /// many of those hit an unlit surface, and how many saw the background through glass.
    ///
    /// The background comes in only here, so that it is exact.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &self,
        tile: &mut Tile<'_>,
        (x, y): (usize, usize),
        sum: Vec3s<S>,
        [hits, unlit, clear]: [Floats<S>; 3],
    ) {
        let (simd, samples) = (hits.simd, self.samples as f32);
        if self.looks_through_glass()
            || self.foggy_view.is_some()
            || self.overlay.is_some_and(|overlay| !overlay.layers_at((x, y)).is_empty())
        {
            return self.resolve_matte(simd, tile, (x, y), sum, [hits, unlit, clear]);
        } else if self.tone != Tone::Stored {
            return self.resolve_radiance(simd, tile, (x, y), sum, [hits, unlit]);
        }
        let coverage = hits / samples;
        if let Some(backdrop) = self.backdrop {
            let (behind, opacity) = unpack(simd, &backdrop[y * self.width + x..]);
            let showing = (-coverage + 1.0) * opacity;
            let colour = sum * floats(simd, samples.recip()) + behind * showing;
            if self.transparent {
                let alpha = coverage + showing;
                tile.put(x, y, colour * alpha.max(f32::MIN_POSITIVE).recip(), alpha);
            } else {
                tile.put(x, y, colour, floats(simd, 1.0));
            }
        } else if self.transparent {
            tile.put(x, y, sum * hits.max(f32::MIN_POSITIVE).recip(), coverage);
        } else {
            let behind = Vec3s::splat(simd, self.background) * (-coverage + 1.0);
            tile.put(x, y, sum * floats(simd, samples.recip()) + behind, floats(simd, 1.0));
        }
    }
}
