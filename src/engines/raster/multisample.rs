//! Anti-aliasing: every sample is tested for coverage, but a pixel is shaded again only when the surface that it shows changes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::buffer::{CELLS, STRIDE, VisibilityBuffer, VisibilityId};
use super::deferred::{DeferredShader, Fragments, SPAN, Span};
use super::pixel_rect::PixelRect;
use super::projection::SUBPIXELS;
use crate::geometry::Mesh;
use crate::integrator::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::Tile;
use crate::settings::Shading;
use crate::visibility::NOTHING;

/// Stands for the instance of a pixel that is shaded at every sample.
const SUPERSAMPLED: i32 = -2;
/// A step between neighbours' colours that is taken for an edge.
const CONTRAST: f32 = 0.05;

/// A tile's pixels between one sample and the next. Colours have a plane for red, green, blue, coverage, and
/// the unlit and the clear share, which few frames use.
pub struct Multisample {
    /// What each pixel showed when it was last shaded, and the colour that it got.
    instance: Vec<i32>,
    triangle: Vec<i32>,
    colour: [Vec<f32>; 6],
    /// The sum over all samples, supposing that the remaining ones equal the latest.
    sum: [Vec<f32>; 6],
    /// The pixels to shade: first those that are eight in a row, which are quicker, and from `CELLS` onward the others.
    queue: Vec<i32>,
    /// The pixels that now show another triangle of the same mesh.
    moved: Vec<i32>,
}

impl Default for Multisample {
    fn default() -> Self {
        let (indices, colours): (_, [_; 6]) =
            (vec![0; CELLS + STRIDE], std::array::from_fn(|_| vec![0.0; CELLS + STRIDE]));
        Self {
            instance: indices.clone(),
            triangle: indices.clone(),
            colour: colours.clone(),
            sum: colours,
            queue: vec![0; 2 * CELLS],
            moved: indices,
        }
    }
}

/// One sample of a tile.
pub struct Sample<'a> {
    pub index: u32,
    pub position: [i32; 2],
    pub buffer: &'a VisibilityBuffer,
    pub area: PixelRect,
    /// The tile's first pixel.
    pub corner: [i32; 2],
}

impl Sample<'_> {
    /// What the sample shows in up to eight cells of the visibility buffer.
    #[inline(always)]
    fn fragments<S: Simd>(&self, simd: S, cells: &[i32], primitives: usize) -> Fragments<S> {
        let (x, y, id, inv_depth) = match start_of_run(cells) {
            Some(at) => (
                lane_numbers(simd) + (at % STRIDE) as i32,
                ints(simd, (at / STRIDE) as i32),
                self.buffer.id(simd, at),
                load(simd, &self.buffer.inv_depth, at),
            ),
            None => {
                let (mut x, mut y, mut inv_depth) = ([0; LANES], [0; LANES], [0.0; LANES]);
                let (mut instance, mut triangle) = ([NOTHING; LANES], [0; LANES]);
                for (lane, &at) in cells.iter().enumerate().take(LANES) {
                    (x[lane], y[lane]) = (at % STRIDE as i32, at / STRIDE as i32);
                    (instance[lane], triangle[lane], inv_depth[lane]) = self.buffer.one(at as usize);
                }
                let id =
                    VisibilityId { instance: instance.simd_into(simd), triangle: triangle.simd_into(simd) };
                (x.simd_into(simd), y.simd_into(simd), id, inv_depth.simd_into(simd))
            }
        };
        // The first sample may be a pixel's only shading, so a mesh is shaded at the pixel's centre. A primitive may
        // not cover the centre, so it is shaded at the sample.
        let is_central = id.instance.simd_ge(if self.index == 0 { primitives as i32 } else { i32::MAX });
        let ([right, down], half) =
            (self.position.map(|step| step as f32 / SUBPIXELS as f32), floats(simd, 0.5));
        Fragments {
            x: x + self.corner[0],
            y: y + self.corner[1],
            within: [
                is_central.select(half, floats(simd, right)),
                is_central.select(half, floats(simd, down)),
            ],
            id,
            inv_depth,
            sample: self.index,
        }
    }
}

impl Multisample {
    #[simd]
    pub fn add<S: Simd>(&mut self, simd: S, sample: &Sample<'_>, deferred: &mut DeferredShader<'_>) {
        let frame = deferred.frame;
        if sample.index == 0 {
            self.clear(sample.area, planes_of(frame));
        }
        let (runs, scattered, moves) = self.queue_changes(simd, sample, frame);
        let scattered = self.queue_new_surfaces(scattered, moves, sample.buffer, frame);
        let mut span = Span::new();
        for queued in [0..runs, CELLS..scattered] {
            for first in queued.clone().step_by(SPAN * LANES) {
                self.shade(simd, sample, deferred, &mut span, first..queued.end.min(first + SPAN * LANES));
            }
        }
        if sample.index == 0 {
            self.find_hidden_edges(simd, sample, frame);
        }
    }

    #[inline(always)]
    fn clear(&mut self, area: PixelRect, planes: usize) {
        let columns = area.columns();
        for row in area.rows() {
            let cells = row * STRIDE + columns.start..row * STRIDE + columns.end.next_multiple_of(LANES);
            self.instance[cells.clone()].fill(NOTHING);
            self.triangle[cells.clone()].fill(0);
            for plane in self.colour[..planes].iter_mut().chain(&mut self.sum[..planes]) {
                plane[cells.clone()].fill(0.0);
            }
        }
    }

    /// Lists the pixels that show something else than they did. Returns where the queue's two parts end, and how many moved.
    #[inline(always)]
    fn queue_changes<S: Simd>(
        &mut self,
        simd: S,
        sample: &Sample<'_>,
        frame: &FrameContext<'_>,
    ) -> (usize, usize, usize) {
        let options = &frame.shading.options;
        let may_be_smooth = Mask::splat(simd, options.normals == Shading::Smooth && !options.wireframe);
        let (mut runs, mut scattered, mut moves) = (0, CELLS, 0);
        for band in sample.area.bands() {
            for column in sample.area.columns().step_by(LANES) {
                for at in band.clone().map(|row| row * STRIDE + column) {
                    let last = VisibilityId {
                        instance: load_ints(simd, &self.instance, at),
                        triangle: load_ints(simd, &self.triangle, at),
                    };
                    let (id, cells) = (sample.buffer.id(simd, at), lane_numbers(simd) + at as i32);
                    let changed = !id.same_as(last);
                    if !changed.any_true() {
                        continue;
                    }
                    let moved = changed & id.instance.simd_eq(last.instance) & may_be_smooth;
                    let end = if (changed & !moved).all_true() { &mut runs } else { &mut scattered };
                    append(cells, changed & !moved, &mut self.queue, end);
                    append(cells, moved, &mut self.moved, &mut moves);
                    last.instance
                        .simd_eq(SUPERSAMPLED)
                        .select(last.instance, id.instance)
                        .store_slice(&mut self.instance[at..][..LANES]);
                    moved.select(last.triangle, id.triangle).store_slice(&mut self.triangle[at..][..LANES]);
                }
            }
        }
        (runs, scattered, moves)
    }

    /// Adds to the queue those of the moved pixels that have left a smooth surface, and returns where it ends.
    fn queue_new_surfaces(
        &mut self,
        mut count: usize,
        moves: usize,
        buffer: &VisibilityBuffer,
        frame: &FrameContext<'_>,
    ) -> usize {
        for run in
            self.moved[..moves].chunk_by(|&a, &b| self.instance[a as usize] == self.instance[b as usize])
        {
            let placed = frame.table().instances[self.instance[run[0] as usize] as usize].mesh();
            let piece_bits = placed.and_then(|placed| Some(placed.facing.as_ref()?.piece_bits()));
            let smooth =
                placed.map(|placed| &*placed.mesh).filter(|mesh| mesh.has_normals && piece_bits.is_none());
            for &at in run {
                let (last, triangle) = (&mut self.triangle[at as usize], buffer.one(at as usize).1);
                let is_same = match smooth {
                    Some(mesh) => share_a_normal(mesh, [*last, triangle]),
                    None => piece_bits.is_some_and(|bits| *last >> bits == triangle >> bits),
                };
                self.queue[count] = at;
                count += usize::from(!is_same);
                *last = select_unpredictable(is_same, *last, triangle);
            }
        }
        count
    }

    #[inline(always)]
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        sample: &Sample<'_>,
        deferred: &mut DeferredShader<'_>,
        span: &mut Span<S>,
        queued: Range<usize>,
    ) {
        let (groups, remaining) =
            (self.queue[queued].chunks(LANES), (deferred.frame.resolver.samples - sample.index) as f32);
        span.clear();
        for cells in groups.clone() {
            deferred.add(sample.fragments(simd, cells, deferred.frame.table().primitives.len()), span);
        }
        deferred.shade(simd, span);
        for (cells, group) in groups.zip(span.groups(simd)) {
            let (Vec3s { x, y, z }, run) = (group.radiance, start_of_run(cells));
            let planes = self.colour[..planes_of(deferred.frame)].iter_mut().zip(&mut self.sum);
            let [unlit, clear] = deferred.take_shares(group);
            for ((colour, sum), new) in planes.zip([x, y, z, group.coverage, unlit, clear]) {
                if let Some(at) = run {
                    store(load(simd, sum, at) + (new - load(simd, colour, at)) * remaining, sum, at);
                    store(new, colour, at);
                    continue;
                }
                for (&at, new) in cells.iter().zip(*new) {
                    sum[at as usize] += (new - std::mem::replace(&mut colour[at as usize], new)) * remaining;
                }
            }
        }
    }

    /// The edges of shadows and holes and the creases of primitives divide no triangles, so they are found by their contrast.
    #[simd]
    fn find_hidden_edges<S: Simd>(
        &mut self,
        simd: S,
        &Sample { buffer, area, .. }: &Sample<'_>,
        frame: &FrameContext<'_>,
    ) {
        let (options, table) = (&frame.shading.options, frame.table());
        // Any two instances below this index may have such an edge between or on them.
        let limit = if options.may_shade_unevenly() { i32::MAX } else { table.primitives.len() as i32 };
        let is_see_through = |instance: i32| {
            frame.shading.materials[table.instances[instance as usize].properties.material].is_see_through()
        };
        let (columns, rows) = (area.columns(), area.rows());
        for row in rows.clone().filter(|_| limit > 0 || options.has_inexact_hits) {
            for column in columns.clone().step_by(LANES) {
                let (at, left) = (row * STRIDE + column, columns.end - column);
                let (own, colour) = (buffer.id(simd, at).instance, load_planes(simd, &self.colour, at));
                for (next, count) in
                    [(at + 1, left - 1), (at + STRIDE, if row + 1 < rows.end { left } else { 0 })]
                {
                    let (other, mut has_contrast) = (buffer.id(simd, next).instance, first_lanes(simd, 0));
                    for (a, b) in colour.into_iter().zip(load_planes(simd, &self.colour, next)) {
                        has_contrast |= (a - b).abs().simd_gt(CONTRAST);
                    }
                    has_contrast &= first_lanes(simd, count.min(LANES)) & own.min(other).simd_gt(NOTHING);
                    let is_edge = LaneSet::of(has_contrast & own.max(other).simd_lt(limit));
                    for lane in if options.has_inexact_hits { LaneSet::of(has_contrast) } else { is_edge } {
                        if is_edge.contains(lane) || is_see_through(own[lane]) || is_see_through(other[lane])
                        {
                            (self.instance[at + lane], self.instance[next + lane]) =
                                (SUPERSAMPLED, SUPERSAMPLED);
                        }
                    }
                }
            }
        }
    }

    #[simd]
    pub fn resolve<S: Simd>(
        &self,
        simd: S,
        deferred: &DeferredShader<'_>,
        area: PixelRect,
        tile: &mut Tile<'_>,
    ) {
        for row in area.rows() {
            for column in area.columns().step_by(LANES) {
                let [red, green, blue, coverage] = load_planes(simd, &self.sum, row * STRIDE + column);
                let position = (tile.columns.start + column, tile.rows.start + row);
                let unlit = load(simd, &self.sum[4], row * STRIDE + column);
                let clear = load(simd, &self.sum[5], row * STRIDE + column);
                deferred.frame.resolver.resolve(
                    tile,
                    position,
                    Vec3s::new(red, green, blue),
                    [coverage, unlit, clear],
                );
            }
        }
    }
}

#[inline(always)]
fn planes_of(frame: &FrameContext<'_>) -> usize {
    if frame.resolver.takes_shares() { 6 } else { 4 }
}

#[inline(always)]
fn load_planes<S: Simd>(
    simd: S,
    [red, green, blue, coverage, ..]: &[Vec<f32>; 6],
    at: usize,
) -> [Floats<S>; 4] {
    [load(simd, red, at), load(simd, green, at), load(simd, blue, at), load(simd, coverage, at)]
}

/// The first of these cells, if they are eight in a row.
#[inline(always)]
fn start_of_run(cells: &[i32]) -> Option<usize> {
    let &[first, .., last] = cells.first_chunk::<LANES>()?;
    (last == first + 7 && cells.is_sorted()).then_some(first as usize)
}

#[inline(always)]
fn append<S: Simd>(values: Ints<S>, lanes: Mask<S>, list: &mut [i32], count: &mut usize) {
    values.compress(lanes).store_slice(&mut list[*count..][..LANES]);
    *count += LaneSet::of(lanes).size();
}

/// Whether two triangles share a vertex that has a normal, so that no edge of any kind lies between them.
#[inline(always)]
fn share_a_normal(mesh: &Mesh, triangles: [i32; 2]) -> bool {
    let [[a, b, c], others] = triangles.map(|triangle| mesh.triangles[triangle as usize]);
    let is_shared = |vertex: u32| (others[0] == vertex) | (others[1] == vertex) | (others[2] == vertex);
    let shared = select_unpredictable(is_shared(a), a, select_unpredictable(is_shared(b), b, c));
    let [x, y, z] = mesh.vertices[shared as usize].normal;
    is_shared(shared) & (x.abs() + y.abs() + z.abs() > 0.0)
}
