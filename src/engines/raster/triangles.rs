//! Setting up eight triangles at a time, and filling the small ones.
//!
//! An *edge function* (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988) is
//! twice the area of the triangle that an edge makes with a point, in steps of the grid.
//! A sample is covered if all three are positive, or zero on a top or a left edge. They are exact integers, so
//! triangles that share an edge cover each sample once.

use super::buffer::{STRIDE, VisibilityBuffer, VisibilityId};
use super::clip::clip;
use super::projection::{ObjectToCamera, Projection, SUBPIXEL_BITS, SUBPIXELS, Snapped};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::TriangleBlock;

/// A triangle that spans no more samples than this each way is filled together with its neighbours.
const TINY: i32 = 3;
/// One that spans fewer steps of the grid than this has edge functions that fit 32 bits.
const SMALL: i32 = 32 * SUBPIXELS;
const COVERED_SAMPLES: usize = (TINY * TINY) as usize * LANES + LANES;

/// Draws one instance's triangles into a tile's buffers.
pub struct TriangleRasterizer<'a> {
    pub buffer: &'a mut VisibilityBuffer,
    pub projection: &'a Projection,
    pub to_camera: &'a ObjectToCamera,
    /// Where the sample of the tile's first pixel is on the grid.
    pub origin: [i32; 2],
    /// The tile's size, in pixels.
    pub size: [i32; 2],
    pub instance: i32,
    /// Triangles drawn. Each counts in the tile that holds the first sample of its box.
    pub drawn: u32,
}

pub type SnappedVertices<S> = Snapped<Ints<S>, Floats<S>>;

/// Eight edge functions: their values at a triangle's first sample, and their steps from pixel to pixel.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    value: Ints<S>,
    step_x: Ints<S>,
    step_y: Ints<S>,
}

/// Eight small triangles, ready to fill.
struct Setup<S: Simd> {
    /// Opposite the first, second and third corner.
    edges: [Edge<S>; 3],
    /// The inverse depth of the first corner, and what each unit of the second and third edge adds to it.
    inv_depth: [Floats<S>; 3],
    /// The first sample's place in the buffers.
    at: Ints<S>,
    columns: Ints<S>,
    rows: Ints<S>,
    triangles: Ints<S>,
}

/// The covered samples of tiny triangles, on their way to the depth test.
pub struct CoveredSamples {
    at: [i32; COVERED_SAMPLES],
    inv_depth: [f32; COVERED_SAMPLES],
    triangle: [i32; COVERED_SAMPLES],
}

impl Default for CoveredSamples {
    #[inline(always)]
    fn default() -> Self {
        Self { at: [0; _], inv_depth: [0.0; _], triangle: [0; _] }
    }
}

impl TriangleRasterizer<'_> {
    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, blocks: &[TriangleBlock]) {
        let mut covered_samples = CoveredSamples::default();
        for block in blocks {
            let (corners, is_safe) = self.snap_block(simd, block);
            if !is_safe.all_true() {
                self.draw_clipped(simd, block, LaneSet::of(!is_safe));
            }
            self.draw_snapped(corners, block.indices.simd_into(simd), is_safe, &mut covered_samples);
        }
    }

    /// The corners of eight triangles, and which of them need no clipping.
    #[inline(always)]
    pub fn snap_block<S: Simd>(&self, simd: S, block: &TriangleBlock) -> ([SnappedVertices<S>; 3], Mask<S>) {
        let (a, is_a_safe) = self.snap(self.to_camera.apply(block.corners(simd, 0)));
        let (b, is_b_safe) = self.snap(self.to_camera.apply(block.corners(simd, 1)));
        let (c, is_c_safe) = self.snap(self.to_camera.apply(block.corners(simd, 2)));
        ([a, b, c], is_a_safe & is_b_safe & is_c_safe)
    }

    /// Whether the triangles' boxes hold this place of one of the tile's pixels.
    #[inline(always)]
    pub fn spans_a_sample<S: Simd>(&self, [a, b, c]: &[SnappedVertices<S>; 3], place: [i32; 2]) -> Mask<S> {
        let (_, columns, _) = samples_between(a.x, b.x, c.x, place[0], self.size[0]);
        let (_, rows, _) = samples_between(a.y, b.y, c.y, place[1], self.size[1]);
        columns.min(rows).simd_gt(0)
    }

    /// False for the small triangles that face away or have no area.
    #[inline(always)]
    pub fn may_show<S: Simd>(&self, [a, b, c]: &[SnappedVertices<S>; 3]) -> Mask<S> {
        let ((.., width), (.., height)) =
            (samples_between(a.x, b.x, c.x, 0, 0), samples_between(a.y, b.y, c.y, 0, 0));
        self.is_drawn(Edge::new(a, b, c.x, c.y).value) | width.max(height).simd_ge(SMALL)
    }

    #[inline(always)]
    fn is_drawn<S: Simd>(&self, area: Ints<S>) -> Mask<S> {
        match (self.to_camera.is_culled, self.to_camera.is_mirrored) {
            (false, _) => !area.simd_eq(0),
            (true, false) => area.simd_lt(0),
            (true, true) => area.simd_gt(0),
        }
    }

    #[inline(always)]
    pub fn draw_snapped<S: Simd>(
        &mut self,
        [a, b, c]: [SnappedVertices<S>; 3],
        triangles: Ints<S>,
        active: Mask<S>,
        covered_samples: &mut CoveredSamples,
    ) {
        let simd = triangles.simd;
        let (left, columns, width) = samples_between(a.x, b.x, c.x, 0, self.size[0]);
        let (top, rows, height) = samples_between(a.y, b.y, c.y, 0, self.size[1]);
        let is_live = active & columns.simd_gt(0) & rows.simd_gt(0);
        if !is_live.any_true() {
            return;
        }
        let is_small = width.max(height).simd_lt(SMALL);
        for lane in LaneSet::of(is_live & !is_small) {
            let corners = [a.lane(lane), b.lane(lane), c.lane(lane)];
            self.drawn += u32::from(self.fill_large(simd, corners, triangles[lane]) && self.counts(&corners));
        }

        let (x, y) = (left << SUBPIXEL_BITS, top << SUBPIXEL_BITS);
        let edges = [Edge::new(&b, &c, x, y), Edge::new(&c, &a, x, y), Edge::new(&a, &b, x, y)];
        let area = edges[0].value + edges[1].value + edges[2].value;
        let is_live = is_live & is_small & self.is_drawn(area);
        if !is_live.any_true() {
            return;
        }
        let [least_x, least_y] = self.counted_from();
        let is_first = a.x.min(b.x).min(c.x).simd_gt(least_x) & a.y.min(b.y).min(c.y).simd_gt(least_y);
        self.drawn += LaneSet::of(is_live & is_first).size() as u32;
        let (flip, per_area) = (area >> 31, area.to_float::<Floats<S>>().abs().recip());
        let setup = Setup {
            edges: [edges[0].inward(flip), edges[1].inward(flip), edges[2].inward(flip)],
            inv_depth: [
                a.inv_depth,
                (b.inv_depth - a.inv_depth) * per_area,
                (c.inv_depth - a.inv_depth) * per_area,
            ],
            at: top * STRIDE as i32 + left,
            columns,
            rows,
            triangles,
        };
        let is_tiny = is_live & columns.max(rows).simd_le(TINY);
        // With fewer than three tiny triangles, it is quicker to put one triangle's pixels in the lanes.
        let is_tiny = if LaneSet::of(is_tiny).size() >= 3 { is_tiny } else { first_lanes(simd, 0) };
        if is_tiny.any_true() {
            self.fill_tiny(&setup, is_tiny, covered_samples);
        }
        for lane in LaneSet::of(is_live & !is_tiny) {
            self.fill_small(&setup, lane);
        }
    }

    /// A triangle whose box starts at or before these coordinates is counted by an earlier tile.
    #[inline(always)]
    fn counted_from(&self) -> [i32; 2] {
        self.origin.map(|start| if start < SUBPIXELS { i32::MIN } else { -SUBPIXELS })
    }

    /// Whether the first sample of a polygon's box is in this tile.
    fn counts(&self, corners: &[Snapped<i32, f32>]) -> bool {
        (0..2).all(|axis| {
            let places = corners.iter().map(|corner| [corner.x, corner.y][axis]);
            let (least, most) = (places.clone().min().unwrap_or(0), places.max().unwrap_or(0));
            least > self.counted_from()[axis] && least <= (self.size[axis] - 1) * SUBPIXELS && most >= 0
        })
    }

    #[inline(always)]
    pub fn snap<S: Simd>(&self, points: Vec3s<S>) -> (SnappedVertices<S>, Mask<S>) {
        let (Snapped { x, y, inv_depth }, is_safe) = self.projection.snap(points);
        (Snapped { x: x - self.origin[0], y: y - self.origin[1], inv_depth }, is_safe)
    }

    #[simd]
    pub fn draw_clipped<S: Simd>(&mut self, simd: S, block: &TriangleBlock, lanes: LaneSet) {
        let a = self.to_camera.apply(block.corners(simd, 0));
        let b = self.to_camera.apply(block.corners(simd, 1));
        let c = self.to_camera.apply(block.corners(simd, 2));
        // This also leaves out the block's unused columns.
        let near = self.projection.near;
        let ahead = LaneSet::of(a.z.simd_ge(near) | b.z.simd_ge(near) | c.z.simd_ge(near));
        for lane in LaneSet(lanes.0 & ahead.0) {
            let triangle = [a.lane(lane), b.lane(lane), c.lane(lane)];
            if !triangle.iter().all(|corner| corner.is_finite()) {
                continue;
            }
            let polygon = clip(self.projection, triangle);
            let (corners, _) = self.snap(Vec3s::load(simd, &polygon.coordinates));
            let (mut outline, mut is_filled) = ([corners.lane(0); LANES], false);
            for corner in 1..polygon.count {
                outline[corner] = corners.lane(corner);
                is_filled |= corner > 1
                    && self.fill_large(
                        simd,
                        [outline[0], outline[corner - 1], outline[corner]],
                        block.indices[lane],
                    );
            }
            self.drawn += u32::from(is_filled && self.counts(&outline));
        }
    }

    /// One triangle in each lane, one sample of each at a time.
    #[inline(always)]
    fn fill_tiny<S: Simd>(
        &mut self,
        setup: &Setup<S>,
        active: Mask<S>,
        covered_samples: &mut CoveredSamples,
    ) {
        let (columns, rows) = (setup.columns & active.to_vector(), setup.rows & active.to_vector());
        let ([a, b, c], mut count) = (&setup.edges, 0);
        let (most_columns, mut first) = (columns.reduce_max(), [a.value, b.value, c.value]);
        for row in 0..rows.reduce_max() {
            let mut values = first;
            for column in 0..most_columns {
                let covered = (values[0] | values[1] | values[2]).simd_ge(0)
                    & columns.simd_gt(column)
                    & rows.simd_gt(row);
                let at = setup.at + (row * STRIDE as i32 + column);
                at.compress(covered).store_slice(&mut covered_samples.at[count..][..LANES]);
                setup
                    .triangles
                    .compress(covered)
                    .store_slice(&mut covered_samples.triangle[count..][..LANES]);
                store(
                    inv_depth_at(&setup.inv_depth, &values).compress(covered),
                    &mut covered_samples.inv_depth,
                    count,
                );
                count += LaneSet::of(covered).size();
                values = [values[0] + a.step_x, values[1] + b.step_x, values[2] + c.step_x];
            }
            first = [first[0] + a.step_y, first[1] + b.step_y, first[2] + c.step_y];
        }
        for fragment in 0..count.min(COVERED_SAMPLES) {
            let CoveredSamples { at, inv_depth, triangle } = covered_samples;
            self.buffer.depth_test_one(
                at[fragment] as usize,
                inv_depth[fragment],
                self.instance,
                triangle[fragment],
            );
        }
    }

    /// One triangle, eight samples of a row at a time.
    #[inline(always)]
    fn fill_small<S: Simd>(&mut self, setup: &Setup<S>, lane: usize) {
        let (simd, [a, b, c]) = (setup.at.simd, &setup.edges);
        let [base, per_b, per_c] = &setup.inv_depth;
        let plane = [floats(simd, base[lane]), floats(simd, per_b[lane]), floats(simd, per_c[lane])];
        let id = VisibilityId::splat(simd, self.instance, setup.triangles[lane]);
        for column in (0..setup.columns[lane]).step_by(LANES) {
            let across = lane_numbers(simd) + column;
            let mut values = [a.along(lane, across), b.along(lane, across), c.along(lane, across)];
            for row in 0..setup.rows[lane] {
                let at = setup.at[lane] + row * STRIDE as i32 + column;
                let covered = (values[0] | values[1] | values[2]).simd_ge(0);
                self.buffer.depth_test(at as usize, covered, inv_depth_at(&plane, &values), id);
                values = [values[0] + a.step_y[lane], values[1] + b.step_y[lane], values[2] + c.step_y[lane]];
            }
        }
    }
}

/// On one axis: the first sample of the tile that triangles span, how many they span, and their size on the grid.
/// `place` is that of the first pixel's sample.
#[inline(always)]
fn samples_between<S: Simd>(
    a: Ints<S>,
    b: Ints<S>,
    c: Ints<S>,
    place: i32,
    size: i32,
) -> (Ints<S>, Ints<S>, Ints<S>) {
    let (low, high) = (a.min(b).min(c) - place, a.max(b).max(c) - place);
    let first = ((low + (SUBPIXELS - 1)) >> SUBPIXEL_BITS).max(0);
    (first, (high >> SUBPIXEL_BITS).min(size - 1) - first + 1, high - low)
}

/// Interpolates by barycentrics, since a plane's slopes would be unstable on a sliver.
#[inline(always)]
fn inv_depth_at<S: Simd>([base, per_b, per_c]: &[Floats<S>; 3], values: &[Ints<S>; 3]) -> Floats<S> {
    values[1].to_float::<Floats<S>>() * *per_b + values[2].to_float::<Floats<S>>() * *per_c + *base
}

impl<S: Simd> Edge<S> {
    /// Its steps are from one point of the grid to the next, until it is turned inward.
    #[inline(always)]
    fn new(from: &SnappedVertices<S>, to: &SnappedVertices<S>, x: Ints<S>, y: Ints<S>) -> Self {
        let (step_x, step_y) = (from.y - to.y, to.x - from.x);
        Self { value: step_x * (x - from.x) + step_y * (y - from.y), step_x, step_y }
    }

    /// Made positive inside, by negating where `flip` is −1, and biased for the top-left fill rule.
    #[inline(always)]
    fn inward(&self, flip: Ints<S>) -> Self {
        let (step_x, step_y) = ((self.step_x ^ flip) - flip, (self.step_y ^ flip) - flip);
        // A small triangle's steps are under 2¹⁴, so this has the sign of `step_x`, or of `step_y` where that is 0.
        let is_bottom_or_right = ((step_x << 14) + step_y).simd_lt(0);
        let value = (self.value ^ flip) - flip + is_bottom_or_right.to_vector();
        Self { value, step_x: step_x << SUBPIXEL_BITS, step_y: step_y << SUBPIXEL_BITS }
    }

    /// One lane's function at these columns of its first row.
    #[inline(always)]
    fn along(&self, lane: usize, columns: Ints<S>) -> Ints<S> {
        columns * self.step_x[lane] + self.value[lane]
    }
}

impl<S: Simd> SnappedVertices<S> {
    #[inline(always)]
    fn lane(&self, lane: usize) -> Snapped<i32, f32> {
        Snapped { x: self.x[lane], y: self.y[lane], inv_depth: self.inv_depth[lane] }
    }
}
