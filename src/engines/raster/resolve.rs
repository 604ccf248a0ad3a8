//! From the visibility buffer to the picture, with one sample for each pixel.

use super::buffer::{STRIDE, VisibilityBuffer};
use super::deferred::{DeferredShader, Fragments, Span};
use super::pixel_rect::PixelRect;
use crate::math::lanes::*;
use crate::picture::Tile;
use crate::shading::HitGroup;

impl DeferredShader<'_> {
    #[simd]
    pub fn resolve<S: Simd>(
        &mut self,
        simd: S,
        buffer: &VisibilityBuffer,
        area: PixelRect,
        tiles: &mut [Tile<'_>],
    ) {
        let (left, top, end) = (tiles[0].columns.start, tiles[0].rows.start, area.columns().end);
        let mut span = Span::new();
        for row in area.rows() {
            let mut column = area.columns().start;
            while column < end {
                let start = column;
                while column < end && buffer.are_empty(simd, row * STRIDE + column) {
                    column += LANES;
                }
                if column > start {
                    let run = left + start..(left + column).min(tiles[0].columns.end);
                    self.frame.clear(simd, tiles, run, top + row..top + row + 1);
                    continue;
                }
                let at = row * STRIDE + column;
                let inv_depth = load(simd, &buffer.inv_depth, at);
                self.add(
                    Fragments::in_row((left + column, top + row), buffer.id(simd, at), inv_depth),
                    &mut span,
                );
                column += LANES;
                if span.is_full() {
                    self.resolve_span(simd, &mut span, tiles);
                }
            }
        }
        self.resolve_span(simd, &mut span, tiles);
    }

    #[simd]
    fn resolve_span<S: Simd>(&mut self, simd: S, span: &mut Span<S>, tiles: &mut [Tile<'_>]) {
        let (sampled, data) = tiles.split_at_mut(tiles.len() - self.frame.first_hit_planes().len());
        if let Some(tile) = sampled.first_mut() {
            self.shade(simd, span);
            for group @ HitGroup { sampler, radiance, coverage, .. } in &*span.groups(simd) {
                let position = (sampler.x[0] as usize, sampler.y[0] as usize);
                let [unlit, clear] = self.take_shares(group);
                self.frame.resolver.resolve(tile, position, *radiance, [*coverage, unlit, clear]);
            }
        }
        if !data.is_empty() {
            self.write_first_hits(simd, span, data, !sampled.is_empty());
        }
        span.clear();
    }
}
