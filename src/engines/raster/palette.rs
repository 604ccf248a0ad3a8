//! From the visibility buffer to the picture when each triangle has one colour, which is then shaded about once a tile.

use super::buffer::{Block, STRIDE, VisibilityBuffer, VisibilityId};
use super::deferred::{DeferredShader, Fragments, Span};
use super::pixel_rect::PixelRect;
use crate::film::SweepKind;
use crate::integrator::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::{Tile, pack};
use crate::shading::HitGroup;
use crate::visibility::{NOTHING, PlacedGeometry};

const ENTRIES: usize = 4;
/// A key holds the triangle in this many bits, and the instance in the others.
const TRIANGLE_BITS: u32 = 16;
/// Transparent white, which no pixel is.
const UNKNOWN: i32 = 0x00FF_FFFF;

/// Whether each triangle has one colour and a key, and there is nothing else but a plain background.
pub fn suits(frame: &FrameContext<'_>) -> bool {
    let instances = &frame.table().instances;
    frame.kind() != SweepKind::FirstHit
        && frame.planes.len() == 1
        && frame.view.far.is_infinite()
        && !frame.shading.options.traces_reflections
        && !frame.shading.options.pipeline.has_modes()
        && frame.resolver.backdrop.is_none()
        && frame.resolver.ground.is_none()
        && frame.resolver.overlay.is_none()
        && instances.len() < 1 << (31 - TRIANGLE_BITS)
        && instances.iter().all(|instance| match &instance.geometry {
            PlacedGeometry::Mesh(placed) => {
                (1..=1 << TRIANGLE_BITS).contains(&placed.mesh.triangles.len())
                    && frame.shading.is_uniform(instance.properties.material, &placed.mesh)
            }
            PlacedGeometry::Primitive(_) => false,
        })
}

/// The last few triangles shaded: their keys and their RGBA bytes.
struct Palette {
    entries: [(i32, i32); ENTRIES],
    added: usize,
    background: i32,
}

impl DeferredShader<'_> {
    #[simd]
    pub fn resolve_by_triangle<S: Simd>(
        &mut self,
        simd: S,
        buffer: &VisibilityBuffer,
        area: PixelRect,
        tile: &mut Tile<'_>,
    ) {
        let (colour, alpha) = self.frame.resolver.empty_pixel();
        let background = pack(Vec3s::splat(simd, colour), floats(simd, alpha))[0];
        let mut palette = Palette { entries: [(NOTHING, background); ENTRIES], added: 0, background };
        let (mut span, [block_columns, block_rows]) = (Span::new(), area.blocks());
        for band in block_rows {
            let rows = area.rows().start.max(band * LANES)..area.rows().end.min((band + 1) * LANES);
            let mut left = area.columns().start;
            for run in buffer.blocks[band][block_columns.clone()].chunk_by(|a, b| a == b) {
                let columns = left..left + run.len() * LANES;
                left = columns.end;
                if let Some(pixel) = palette.of_block(run[0]) {
                    rows.clone().for_each(|row| tile.fill_bytes(columns.clone(), row, pixel.to_ne_bytes()));
                    continue;
                }
                for column in columns.step_by(LANES) {
                    for row in rows.clone() {
                        let (at, place) =
                            (row * STRIDE + column, (tile.columns.start + column, tile.rows.start + row));
                        let mut pixels = palette.find(buffer.id(simd, at));
                        if pixels.simd_eq(UNKNOWN).any_true() {
                            let inv_depth = load(simd, &buffer.inv_depth, at);
                            span.clear();
                            self.add(Fragments::in_row(place, buffer.id(simd, at), inv_depth), &mut span);
                            self.shade(simd, &mut span);
                            for shaded in span.groups(simd) {
                                pixels = palette.complete(pixels, shaded);
                            }
                        }
                        tile.put_bytes(place, pixels);
                    }
                }
            }
        }
    }
}

impl Palette {
    #[inline(always)]
    fn of_block(&self, block: Block) -> Option<i32> {
        match block {
            Block::Empty => Some(self.background),
            Block::Whole(instance, triangle) => self
                .entries
                .iter()
                .find(|entry| entry.0 == instance << TRIANGLE_BITS | triangle)
                .map(|entry| entry.1),
            Block::Mixed => None,
        }
    }

    #[inline(always)]
    fn find<S: Simd>(&self, id: VisibilityId<S>) -> Ints<S> {
        let (simd, keys) = (id.instance.simd, key(id));
        let mut pixels = keys.simd_lt(0).select(ints(simd, self.background), ints(simd, UNKNOWN));
        for (key, colour) in self.entries {
            pixels = keys.simd_eq(key).select(ints(simd, colour), pixels);
        }
        pixels
    }

    /// Fills in the unknown pixels, and keeps the last of them, whose triangle is the likeliest to go on.
    #[inline(always)]
    fn complete<S: Simd>(&mut self, pixels: Ints<S>, shaded: &HitGroup<S>) -> Ints<S> {
        let unknown = pixels.simd_eq(UNKNOWN);
        let pixels = unknown.select(pack(shaded.radiance, floats(pixels.simd, 1.0)), pixels);
        if let Some(lane) = LaneSet::of(unknown).last() {
            self.entries[self.added % ENTRIES] = (
                key(VisibilityId { instance: shaded.hits.instance, triangle: shaded.hits.triangle })[lane],
                pixels[lane],
            );
            self.added += 1;
        }
        pixels
    }
}

/// It is negative where nothing is seen.
#[inline(always)]
fn key<S: Simd>(id: VisibilityId<S>) -> Ints<S> {
    id.instance << TRIANGLE_BITS | id.triangle
}
