//! From the buffers to the picture, with one sample for each pixel.

use super::bins::Area;
use super::buffers::{Buffers, STRIDE};
use super::painter::{Painter, Span, Spots};
use crate::math::lanes::*;
use crate::picture::Tile;
use crate::shading::Lit;

impl Painter<'_> {
    #[inline(always)]
    pub fn resolve<S: Simd>(&mut self, simd: S, buffers: &Buffers, area: Area, tile: &mut Tile<'_>) {
        match self.has_palette && tile.holds_bytes() {
            true => self.resolve_by_triangle(simd, buffers, area, tile),
            false => self.resolve_by_pixel(simd, buffers, area, tile),
        }
    }

    #[simd]
    fn resolve_by_pixel<S: Simd>(&mut self, simd: S, buffers: &Buffers, area: Area, tile: &mut Tile<'_>) {
        let (left, top, end) = (tile.columns.start, tile.rows.start, area.columns().end);
        let mut span = Span::new();
        for row in area.rows() {
            let mut column = area.columns().start;
            while column < end {
                let start = column;
                while column < end && buffers.are_empty(simd, row * STRIDE + column) {
                    column += LANES;
                }
                if column > start {
                    let run = left + start..(left + column).min(tile.columns.end);
                    self.shot.film.develop_background(simd, tile, run, top + row..top + row + 1);
                    continue;
                }
                let at = row * STRIDE + column;
                let nearness = load(simd, &buffers.nearness, at);
                self.add(
                    Spots::in_row((left + column, top + row), buffers.seen(simd, at), nearness),
                    &mut span,
                );
                column += LANES;
                if span.is_full() {
                    self.develop_span(simd, &mut span, tile);
                }
            }
        }
        self.develop_span(simd, &mut span, tile);
    }

    #[simd]
    fn develop_span<S: Simd>(&mut self, simd: S, span: &mut Span<S>, tile: &mut Tile<'_>) {
        self.shade(simd, span);
        for (Lit { sampler, light, .. }, coverage) in span.groups(simd) {
            self.shot.film.develop(tile, (sampler.x[0] as usize, sampler.y[0] as usize), *light, *coverage);
        }
        span.clear();
    }
}
