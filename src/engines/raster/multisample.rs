//! Anti-aliasing: every sample is tested for coverage, but a pixel is shaded again only when the surface that it shows changes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::buffer::{CELLS, STRIDE, VisibilityBuffer, VisibilityId};
use super::deferred::{DeferredShader, Fragments, SPAN, Span, load_rgba};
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

/// A tile's pixels between one sample and the next. A colour's fourth value is its coverage.
pub struct Multisample {
    /// What each pixel showed when it was last shaded, and the colour that it got.
    instance: Vec<i32>,
    triangle: Vec<i32>,
    colour: Vec<[f32; 4]>,
    /// The sum over all samples, supposing that the remaining ones equal the latest.
    sum: Vec<[f32; 4]>,
    /// The pixels to shade.
    queue: Vec<i32>,
    /// The pixels that now show another triangle of the same mesh.
    moved: Vec<i32>,
}

impl Default for Multisample {
    fn default() -> Self {
        let (indices, colours) = (vec![0; CELLS + LANES], vec![[0.0; 4]; CELLS + STRIDE]);
        Self {
            instance: indices.clone(),
            triangle: indices.clone(),
            colour: colours.clone(),
            sum: colours,
            queue: indices.clone(),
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
        let (mut x, mut y, mut inv_depth) = ([0; LANES], [0; LANES], [0.0; LANES]);
        let (mut instance, mut triangle) = ([NOTHING; LANES], [0; LANES]);
        for (lane, &at) in cells.iter().enumerate().take(LANES) {
            (x[lane], y[lane]) = (at % STRIDE as i32, at / STRIDE as i32);
            (instance[lane], triangle[lane], inv_depth[lane]) = self.buffer.one(at as usize);
        }
        let id = VisibilityId { instance: instance.simd_into(simd), triangle: triangle.simd_into(simd) };
        // The first sample may be a pixel's only shading, so a mesh is shaded at the pixel's centre. A primitive may
        // not cover the centre, so it is shaded at the sample.
        let is_central = id.instance.simd_ge(if self.index == 0 { primitives as i32 } else { i32::MAX });
        let ([right, down], half) =
            (self.position.map(|step| step as f32 / SUBPIXELS as f32), floats(simd, 0.5));
        Fragments {
            x: Ints::simd_from(simd, x) + self.corner[0],
            y: Ints::simd_from(simd, y) + self.corner[1],
            within: [
                is_central.select(half, floats(simd, right)),
                is_central.select(half, floats(simd, down)),
            ],
            id,
            inv_depth: inv_depth.simd_into(simd),
            sample: self.index,
        }
    }
}

impl Multisample {
    #[simd]
    pub fn add<S: Simd>(&mut self, simd: S, sample: &Sample<'_>, deferred: &mut DeferredShader<'_>) {
        let (columns, frame) = (sample.area.columns(), deferred.frame);
        let may_be_smooth =
            frame.shading.options.normals == Shading::Smooth && !frame.shading.options.wireframe;
        let (mut count, mut moves) = (0, 0);
        for row in sample.area.rows() {
            let cells = row * STRIDE + columns.start..row * STRIDE + columns.end.next_multiple_of(LANES);
            if sample.index == 0 {
                self.instance[cells.clone()].fill(NOTHING);
                self.triangle[cells.clone()].fill(0);
                self.colour[cells.clone()].fill([0.0; 4]);
                self.sum[cells.clone()].fill([0.0; 4]);
            }
            for at in cells.step_by(LANES) {
                let last = VisibilityId {
                    instance: load_ints(simd, &self.instance, at),
                    triangle: load_ints(simd, &self.triangle, at),
                };
                let (id, cells) = (sample.buffer.id(simd, at), lane_numbers(simd) + at as i32);
                let changed = !id.same_as(last);
                let moved = changed & id.instance.simd_eq(last.instance) & Mask::splat(simd, may_be_smooth);
                append(cells, changed & !moved, &mut self.queue, &mut count);
                append(cells, moved, &mut self.moved, &mut moves);
                last.instance
                    .simd_eq(SUPERSAMPLED)
                    .select(last.instance, id.instance)
                    .store_slice(&mut self.instance[at..][..LANES]);
                moved.select(last.triangle, id.triangle).store_slice(&mut self.triangle[at..][..LANES]);
            }
        }
        let count = self.queue_new_surfaces(count, moves, sample.buffer, frame);
        let mut span = Span::new();
        for first in (0..count).step_by(SPAN * LANES) {
            self.shade(simd, sample, deferred, &mut span, first..count.min(first + SPAN * LANES));
        }
        if sample.index == 0 {
            self.find_hidden_edges(sample.area, deferred);
        }
    }

    /// Adds to the queue those of the moved pixels that have left a smooth surface, and returns its length.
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
            let is_billboards = placed.is_some_and(|placed| placed.facing.is_some());
            let smooth = placed.map(|placed| &*placed.mesh).filter(|mesh| mesh.has_normals && !is_billboards);
            for &at in run {
                let (last, triangle) = (&mut self.triangle[at as usize], buffer.one(at as usize).1);
                let is_same = match smooth {
                    Some(mesh) => share_a_normal(mesh, [*last, triangle]),
                    None => is_billboards && *last / 2 == triangle / 2,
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
            for (lane, &at) in cells.iter().enumerate().take(LANES) {
                let new: [f32; 4] = group.radiance.lane(lane).extend(group.coverage[lane]).into();
                let (old, sum) =
                    (std::mem::replace(&mut self.colour[at as usize], new), &mut self.sum[at as usize]);
                *sum =
                    std::array::from_fn(|channel| sum[channel] + (new[channel] - old[channel]) * remaining);
            }
        }
    }

    /// The edges of shadows and holes and the creases of primitives divide no triangles, so they are found by their contrast.
    fn find_hidden_edges(&mut self, area: PixelRect, deferred: &DeferredShader<'_>) {
        let frame = deferred.frame;
        let instances = if frame.shading.options.has_rough_hits {
            i32::MAX
        } else {
            frame.table().primitives.len() as i32
        };
        for row in area.rows().filter(|_| instances > 0) {
            for column in area.columns() {
                let at = row * STRIDE + column;
                let neighbours =
                    [(at + 1, column + 1 < area.columns().end), (at + STRIDE, row + 1 < area.rows().end)];
                for (next, is_in_area) in neighbours {
                    let (a, b) = (self.colour[at], self.colour[next]);
                    let step = (a[0] - b[0])
                        .abs()
                        .max((a[1] - b[1]).abs())
                        .max((a[2] - b[2]).abs())
                        .max((a[3] - b[3]).abs());
                    if step > CONTRAST
                        && is_in_area
                        && self.instance[at] != NOTHING
                        && self.instance[next] != NOTHING
                        && self.instance[at].max(self.instance[next]) < instances
                    {
                        (self.instance[at], self.instance[next]) = (SUPERSAMPLED, SUPERSAMPLED);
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
                let [red, green, blue, coverage] = load_rgba(simd, &self.sum[row * STRIDE + column..]);
                let position = (tile.columns.start + column, tile.rows.start + row);
                deferred.frame.resolver.resolve(tile, position, Vec3s::new(red, green, blue), coverage);
            }
        }
    }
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
