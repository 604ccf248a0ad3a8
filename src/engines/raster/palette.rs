//! From the buffers to the picture when each triangle has one colour, which is then shaded about once a tile.

use std::ops::Range;

use super::bins::Area;
use super::buffers::{Buffers, STRIDE, Seen};
use super::painter::{Painter, Span, Spots};
use crate::engines::Shot;
use crate::job::Pass;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::{Tile, pack};
use crate::visibility::{Form, NOTHING};

/// A key holds the triangle in this many bits, and the body in the others.
const TRIANGLE_BITS: u32 = 16;
/// Transparent white, which no pixel is.
const UNKNOWN: i32 = 0x00FF_FFFF;

/// Whether each triangle has one colour and a key, and there is nothing else but a plain background.
pub fn suits(shot: &Shot<'_>) -> bool {
    let bodies = &shot.tracer.layout.bodies;
    shot.pass != Pass::Depth
        && shot.backdrop.is_none()
        && bodies.len() < 1 << (31 - TRIANGLE_BITS)
        && bodies.iter().all(|body| match &body.form {
            Form::Mesh(instance) => {
                instance.mesh.triangles.len() <= 1 << TRIANGLE_BITS
                    && shot.shader.is_even(body.material, instance.mesh.has_normals)
            }
            Form::Solid(_) => false,
        })
}

/// The last eight triangles shaded: their keys and their RGBA bytes.
struct Palette {
    entries: [(i32, i32); 8],
    added: usize,
    background: i32,
}

impl Painter<'_> {
    #[simd]
    pub fn resolve_by_triangle<S: Simd>(
        &mut self,
        simd: S,
        buffers: &Buffers,
        area: Area,
        tile: &mut Tile<'_>,
    ) {
        let (colour, alpha) = self.shot.empty_pixel();
        let background = pack(Vec3s::splat(simd, colour), floats(simd, alpha))[0];
        let mut palette = Palette {
            entries: [(key(Seen::splat(simd, NOTHING, 0))[0], background); 8],
            added: 0,
            background,
        };
        let (mut span, end) = (Span::new(simd), area.columns().end);
        for row in area.rows() {
            let mut column = area.columns().start;
            loop {
                let cells = row * STRIDE + column..row * STRIDE + end.next_multiple_of(LANES);
                column += palette.paint(simd, buffers, cells, tile.bytes_from(column, row));
                if column >= end {
                    break;
                }
                let (at, place) =
                    (row * STRIDE + column, (tile.columns.start + column, tile.rows.start + row));
                let seen = buffers.seen(simd, at);
                let mut pixels = palette.find(seen);
                if let Some(lane) = LaneSet::of(pixels.simd_eq(UNKNOWN)).last() {
                    span.push(Spots::in_row(place, seen, load(simd, &buffers.nearness, at)));
                    self.shade(simd, &mut span);
                    pixels = pixels
                        .simd_eq(UNKNOWN)
                        .select(pack(span.take()[0].colours, floats(simd, 1.0)), pixels);
                    // The last lane's triangle is the likeliest to go on.
                    palette.entries[palette.added % 8] = (key(seen)[lane], pixels[lane]);
                    palette.added += 1;
                }
                tile.put_bytes(place, pixels);
                column += LANES;
            }
        }
    }
}

impl Palette {
    /// Paints eight pixels at a time for as long as all are known, and returns how many that was.
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, buffers: &Buffers, cells: Range<usize>, line: &mut [[u8; 4]]) -> usize {
        let mut painted = 0;
        for (cells, eight) in buffers.eights(cells).zip(line.as_chunks_mut::<LANES>().0) {
            let pixels = self.find(Seen::of(simd, cells));
            if pixels.simd_eq(UNKNOWN).any_true() {
                break;
            }
            *eight = bytemuck::cast(pixels.to_array());
            painted += LANES;
        }
        painted
    }

    #[inline(always)]
    fn find<S: Simd>(&self, seen: Seen<S>) -> Ints<S> {
        let (simd, keys) = (seen.body.simd, key(seen));
        let mut pixels = keys.simd_lt(0).select(ints(simd, self.background), ints(simd, UNKNOWN));
        for (key, colour) in self.entries {
            pixels = keys.simd_eq(key).select(ints(simd, colour), pixels);
        }
        pixels
    }
}

/// It is negative where nothing is seen.
#[inline(always)]
fn key<S: Simd>(seen: Seen<S>) -> Ints<S> {
    seen.body << TRIANGLE_BITS | seen.triangle
}
