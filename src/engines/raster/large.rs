//! Filling a large triangle, in blocks of 8×8 pixels.
//!
//! Its edge functions need 64 bits. They are exact in 32 for a strip of eight blocks, once the bits below a
//! pixel's step are dropped and values too large to change sign within the strip are cut down.

use super::buffer::{STRIDE, VisibilityBuffer, VisibilityId};
use super::projection::{SUBPIXEL_BITS, SUBPIXELS, Snapped};
use super::triangles::TriangleRasterizer;
use crate::math::lanes::*;

const STRIP: usize = LANES * LANES;
const CEILING: i64 = 1 << 30;

/// An edge function, which is at least 0 on the inner side of its edge.
#[derive(Clone, Copy)]
struct Edge {
    at_origin: i64,
    step_x: i32,
    step_y: i32,
}

impl TriangleRasterizer<'_> {
    /// The corners are measured from the sample of the tile's first pixel. Returns whether it has an area, and is not culled.
    #[simd]
    pub fn fill_large<S: Simd>(&mut self, simd: S, [a, b, c]: [Snapped<i32, f32>; 3], triangle: i32) -> bool {
        let area = i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x);
        if area == 0 || (self.to_camera.is_culled && (area < 0) == self.to_camera.is_mirrored) {
            return false;
        }
        let (b, c) = if area > 0 { (b, c) } else { (c, b) };
        let edges = [Edge::new(b, c), Edge::new(c, a), Edge::new(a, b)];
        let slope = |of_b: i32, of_c: i32| {
            let rise = |to: Snapped<i32, f32>| f64::from(to.inv_depth) - f64::from(a.inv_depth);
            (f64::from(of_b) * rise(b) + f64::from(of_c) * rise(c)) / area.abs() as f64
        };
        let (slope_x, slope_y) =
            (slope(edges[1].step_x, edges[2].step_x), slope(edges[1].step_y, edges[2].step_y));
        let step = [slope_x, slope_y].map(|slope| (slope * f64::from(SUBPIXELS)) as f32);
        let pixels = |values: [i32; 3], size: i32| {
            let (low, high) =
                (values[0].min(values[1]).min(values[2]), values[0].max(values[1]).max(values[2]));
            (low >> SUBPIXEL_BITS).clamp(0, size) as usize / LANES * LANES
                ..((high >> SUBPIXEL_BITS) + 1).clamp(0, size) as usize
        };
        let (columns, rows) = (pixels([a.x, b.x, c.x], self.size[0]), pixels([a.y, b.y, c.y], self.size[1]));
        let id = VisibilityId::splat(simd, self.instance, triangle);
        for y in rows.step_by(LANES) {
            for x in columns.clone().step_by(STRIP) {
                let (right, down) = (x as i32 * SUBPIXELS - a.x, y as i32 * SUBPIXELS - a.y);
                let strip = Strip {
                    at: y * STRIDE + x,
                    blocks: (columns.end - x).div_ceil(LANES).min(LANES),
                    values: [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)],
                    inv_depth: (f64::from(a.inv_depth)
                        + slope_x * f64::from(right)
                        + slope_y * f64::from(down)) as f32,
                };
                strip.fill(self.buffer, &edges, step, id);
            }
        }
        true
    }
}

impl Edge {
    fn new(from: Snapped<i32, f32>, to: Snapped<i32, f32>) -> Self {
        let (step_x, step_y) = (from.y - to.y, to.x - from.x);
        let is_top_or_left = step_x > 0 || (step_x == 0 && step_y > 0);
        let value = -i64::from(step_x) * i64::from(from.x) - i64::from(step_y) * i64::from(from.y);
        Self { at_origin: (value - i64::from(!is_top_or_left)) >> SUBPIXEL_BITS, step_x, step_y }
    }

    #[inline(always)]
    fn at(&self, x: usize, y: usize) -> i32 {
        let value = self.at_origin + i64::from(self.step_x) * x as i64 + i64::from(self.step_y) * y as i64;
        value.clamp(-CEILING, CEILING) as i32
    }
}

/// Up to eight blocks in a row, with the edges' values and the inverse depth at their first pixel.
struct Strip {
    at: usize,
    blocks: usize,
    values: [i32; 3],
    inv_depth: f32,
}

impl Strip {
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        buffer: &mut VisibilityBuffer,
        edges: &[Edge; 3],
        step: [f32; 2],
        id: VisibilityId<S>,
    ) {
        let simd = id.instance.simd;
        let (lanes, mut signs_of_most, mut signs_of_least) =
            (lane_numbers(simd), ints(simd, 0), ints(simd, 0));
        let mut across = [lanes; 3];
        for ((edge, value), across) in edges.iter().zip(self.values).zip(&mut across) {
            *across = lanes * edge.step_x;
            let corners = (*across << 3) + value;
            signs_of_most |= corners + (edge.step_x.max(0) + edge.step_y.max(0)) * 7;
            signs_of_least |= corners + (edge.step_x.min(0) + edge.step_y.min(0)) * 7;
        }
        let whole = LaneSet::of(signs_of_least.simd_ge(0));
        for block in LaneSet::of(signs_of_most.simd_ge(0) & first_lanes(simd, self.blocks)) {
            let (x, at) = ((block * LANES) as i32, self.at + block * LANES);
            let mut inv_depth = (lanes + x).to_float::<Floats<S>>() * step[0] + self.inv_depth;
            if whole.contains(block) {
                for row in 0..LANES {
                    buffer.depth_test(at + row * STRIDE, first_lanes(simd, LANES), inv_depth, id);
                    inv_depth += step[1];
                }
                continue;
            }
            let mut values = across;
            for edge in 0..3 {
                values[edge] += self.values[edge] + edges[edge].step_x * x;
            }
            for row in 0..LANES {
                buffer.depth_test(
                    at + row * STRIDE,
                    (values[0] | values[1] | values[2]).simd_ge(0),
                    inv_depth,
                    id,
                );
                inv_depth += step[1];
                for edge in 0..3 {
                    values[edge] += edges[edge].step_y;
                }
            }
        }
    }
}
