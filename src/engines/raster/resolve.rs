//! From the visibility buffer to the picture, with one sample for each pixel.

use super::bins::PixelRect;
use super::buffer::{STRIDE, VisibilityBuffer};
use super::deferred::{DeferredShader, Fragments, Span};
use crate::math::lanes::*;
use crate::picture::Tile;
use crate::shading::Lit;

impl DeferredShader<'_> {
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &mut self,
        simd: S,
        buffer: &VisibilityBuffer,
        area: PixelRect,
        tile: &mut Tile<'_>,
    ) {
        match self.has_palette && tile.holds_bytes() {
            true => self.resolve_by_triangle(simd, buffer, area, tile),
            false => self.resolve_by_pixel(simd, buffer, area, tile),
        }
    }

    #[simd]
    fn resolve_by_pixel<S: Simd>(
        &mut self,
        simd: S,
        buffer: &VisibilityBuffer,
        area: PixelRect,
        tile: &mut Tile<'_>,
    ) {
        let (left, top, end) = (tile.columns.start, tile.rows.start, area.columns().end);
        let mut span = Span::new();
        for row in area.rows() {
            let mut column = area.columns().start;
            while column < end {
                let start = column;
                while column < end && buffer.are_empty(simd, row * STRIDE + column) {
                    column += LANES;
                }
                if column > start {
                    let run = left + start..(left + column).min(tile.columns.end);
                    self.shot.film.develop_background(simd, tile, run, top + row..top + row + 1);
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
                    self.resolve_span(simd, &mut span, tile);
                }
            }
        }
        self.resolve_span(simd, &mut span, tile);
    }

    #[simd]
    fn resolve_span<S: Simd>(&mut self, simd: S, span: &mut Span<S>, tile: &mut Tile<'_>) {
        self.shade(simd, span);
        for (Lit { sampler, light, .. }, coverage) in span.groups(simd) {
            self.shot.film.develop(tile, (sampler.x[0] as usize, sampler.y[0] as usize), *light, *coverage);
        }
        span.clear();
    }
}
