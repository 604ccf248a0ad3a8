//! From the visibility buffer to the picture, with one sample for each pixel.

use super::buffer::{STRIDE, TILE_WIDTH, VisibilityBuffer};
use super::deferred::{DeferredShader, Fragments, Span};
use super::pixel_rect::{BandRows, PixelRect};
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
        let (left, top, mut span) = (tiles[0].columns.start, tiles[0].rows.start, Span::new());
        for band in area.bands() {
            // For each eight columns, a bit for each row that shows something there.
            let mut covered = [BandRows::MIN; TILE_WIDTH / LANES];
            for row in band.clone() {
                let mut empty_from = area.columns().start;
                for column in area.columns().step_by(LANES) {
                    if !buffer.are_empty(simd, row * STRIDE + column) {
                        covered[column / LANES] |= 1 << (row - band.start);
                        if empty_from < column {
                            self.frame.clear(
                                simd,
                                tiles,
                                left + empty_from..left + column,
                                top + row..top + row + 1,
                            );
                        }
                        empty_from = column + LANES;
                    }
                }
                if empty_from < area.columns().end {
                    let end = tiles[0].columns.end.min(left + area.columns().end.next_multiple_of(LANES));
                    self.frame.clear(simd, tiles, left + empty_from..end, top + row..top + row + 1);
                }
            }
            for (column, mut rows) in (0..).step_by(LANES).zip(covered) {
                while rows != 0 {
                    let row = band.start + rows.trailing_zeros() as usize;
                    let at = row * STRIDE + column;
                    let (id, inv_depth) = (buffer.id(simd, at), load(simd, &buffer.inv_depth, at));
                    self.add(Fragments::in_row((left + column, top + row), id, inv_depth), &mut span);
                    if span.is_full() {
                        self.resolve_span(simd, &mut span, tiles);
                    }
                    rows &= rows - 1;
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
