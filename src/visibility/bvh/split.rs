//! Splitting a set of boxes in two by the binned surface area heuristic (Wald, "On fast Construction of SAH-based
//! Bounding Volume Hierarchies", 2007).
//!
//! Centroids fall into equal bins along each axis. Of the planes between bins, the split takes the one with the
//! least
//!
//! ```text
//!  cost = area(left) × ⌈count(left) / block⌉ + area(right) × ⌈count(right) / block⌉
//! ```
//!
//! where `block` is the number of primitives that are intersected at once.

use crate::job::Workers;
use crate::math::Vec3;
use crate::math::lanes::*;

/// Bins per axis. Wald found that 16 come close to an exact sweep.
const BINS: usize = 16;
/// Fewer items than this are not worth dividing between threads.
pub const PARALLEL_ITEMS: usize = 16_384;

/// Half the surface area of the box with this low and high corner. The probability that a ray hits the box is
/// proportional to it. An empty box's is infinite.
#[inline(always)]
pub fn half_area((low, high): (Vec3, Vec3)) -> f32 {
    let size = high - low;
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// A box as `[low x, y, z, _, −high x, y, z, _]`, so that one `min` gives the union of two.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Extent([f32; LANES]);

impl Extent {
    const EMPTY: Self = Self([f32::INFINITY; LANES]);

    pub fn low(&self) -> Vec3 {
        Vec3::from_slice(&self.0)
    }

    pub fn high(&self) -> Vec3 {
        -Vec3::from_slice(&self.0[4..])
    }

    #[inline(always)]
    pub fn area(&self) -> f32 {
        half_area((self.low(), self.high()))
    }

    #[inline(always)]
    fn include<S: Simd>(&mut self, simd: S, other: &Self) {
        self.0 = *Floats::load_array(simd, self.0).min(other.0);
    }

    #[inline(always)]
    pub fn of<S: Simd>(simd: S, items: &[Item]) -> Self {
        let mut all = Self::EMPTY;
        for item in items {
            all.include(simd, &item.0);
        }
        all
    }
}

/// A primitive's box, with the primitive's index in a spare lane.
#[derive(Clone, Copy)]
pub struct Item(Extent);

impl Item {
    /// An exponent bit that keeps the index's lane from being a subnormal float, on which arithmetic is slow.
    const INDEX_MARK: u32 = 1 << 30;

    #[inline]
    pub fn new(index: usize, low: Vec3, high: Vec3) -> Self {
        let index = f32::from_bits(index as u32 | Self::INDEX_MARK);
        Self(Extent([low.x, low.y, low.z, index, -high.x, -high.y, -high.z, 0.0]))
    }

    pub fn index(&self) -> usize {
        (self.0.0[3].to_bits() & !Self::INDEX_MARK) as usize
    }

    /// Twice the centroid in the lower four lanes, and its negation in the upper four.
    #[inline(always)]
    fn centre<S: Simd>(&self, simd: S) -> Floats<S> {
        let planes = Floats::load_array(simd, self.0.0);
        planes - planes.rotate_elements_left::<4>()
    }

    #[inline(always)]
    fn centre_on(&self, axis: usize) -> f32 {
        self.0.0[axis % 4] - self.0.0[axis % 4 + 4]
    }
}

/// The result of a split: the items before `middle` are the left side.
pub struct Split {
    pub middle: usize,
    pub sides: [Extent; 2],
}

/// Partitions the items at the plane of least SAH cost. `block` is a power of two.
#[simd]
pub fn cheapest<S: Simd>(simd: S, items: &mut [Item], block: usize, workers: &Workers) -> Split {
    let mut centres = floats(simd, f32::INFINITY);
    for item in items.iter() {
        centres = centres.min(item.centre(simd));
    }
    let spread = -centres.rotate_elements_left::<4>() - centres;
    let scale = only(spread.simd_gt(1e-30), floats(simd, BINS as f32 * 0.999) / spread);
    let Some((axis, bin, sides)) = Bins::fill(simd, items, centres, scale, workers).cheapest(simd, block)
    else {
        return halves(simd, items);
    };
    // Swapping every item, needed or not, makes the partition branchless.
    let (start, scale, mut middle) = (centres[axis], scale[axis], 0);
    for index in 0..items.len() {
        let is_left = (items[index].centre_on(axis) - start) * scale < bin as f32;
        items.swap(index, middle);
        middle += usize::from(is_left);
    }
    Split { middle, sides }
}

/// A median split along the longest axis.
#[simd]
pub fn halves<S: Simd>(simd: S, items: &mut [Item]) -> Split {
    let all = Extent::of(simd, items);
    let (axis, middle) = ((all.high() - all.low()).max_position(), items.len() / 2);
    let order =
        |a: &Item, b: &Item| a.centre_on(axis).total_cmp(&b.centre_on(axis)).then(a.index().cmp(&b.index()));
    items.select_nth_unstable_by(middle, order);
    Split { middle, sides: [Extent::of(simd, &items[..middle]), Extent::of(simd, &items[middle..])] }
}

struct Bins {
    extents: [[Extent; BINS]; 3],
    counts: [[u32; BINS]; 3],
}

impl Bins {
    #[simd]
    fn fill<S: Simd>(simd: S, items: &[Item], start: Floats<S>, scale: Floats<S>, workers: &Workers) -> Self {
        if items.len() > PARALLEL_ITEMS {
            let (a, b) = items.split_at(items.len() / 2);
            let fill = |items| Self::fill(simd, items, start, scale, workers);
            let (mut bins, others) = workers.join(|| fill(a), || fill(b));
            for axis in 0..3 {
                for bin in 0..BINS {
                    bins.extents[axis][bin].include(simd, &others.extents[axis][bin]);
                    bins.counts[axis][bin] += others.counts[axis][bin];
                }
            }
            return bins;
        }
        let mut bins = Self { extents: [[Extent::EMPTY; BINS]; 3], counts: [[0; BINS]; 3] };
        for item in items {
            let bin_indices: Ints<S> = ((item.centre(simd) - start) * scale).to_int();
            for axis in 0..3 {
                let bin = bin_indices[axis] as usize % BINS;
                bins.extents[axis][bin].include(simd, &item.0);
                bins.counts[axis][bin] += 1;
            }
        }
        bins
    }

    /// The best axis, the first bin of the right side, and both sides' boxes. `None` if all centroids coincide.
    #[inline(always)]
    fn cheapest<S: Simd>(&self, simd: S, block: usize) -> Option<(usize, usize, [Extent; 2])> {
        let blocks = |count: u32| ((count + block as u32 - 1) >> block.ilog2()) as f32;
        let (mut best, mut lowest) = (None, f32::INFINITY);
        for (axis, (extents, counts)) in self.extents.iter().zip(&self.counts).enumerate() {
            let (mut extent, mut count) = (Extent::EMPTY, 0);
            let mut costs_above = [f32::INFINITY; BINS];
            for bin in (1..BINS).rev() {
                extent.include(simd, &extents[bin]);
                count += counts[bin];
                // An empty side has an infinite area, and so a cost of NaN, which never wins.
                costs_above[bin] = extent.area() * blocks(count);
            }
            (extent, count) = (Extent::EMPTY, 0);
            for bin in 1..BINS {
                extent.include(simd, &extents[bin - 1]);
                count += counts[bin - 1];
                let cost = extent.area() * blocks(count) + costs_above[bin];
                if cost < lowest {
                    (best, lowest) = (Some((axis, bin)), cost);
                }
            }
        }
        let (axis, first_above) = best?;
        let mut sides = [Extent::EMPTY; 2];
        for (bin, extent) in self.extents[axis].iter().enumerate() {
            sides[usize::from(bin >= first_above)].include(simd, extent);
        }
        Some((axis, first_above, sides))
    }
}
