//! Rays waiting to be traced, packed so that any eight in a row fill the lanes.

use super::batch::SLOTS;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::Rays;

const INSIDE: i32 = SLOTS as i32;
const DEPTH_SHIFT: u32 = SLOTS.ilog2() + 1;

/// Eight rays of the ray trees.
pub struct Bundle<S: Simd> {
    pub rays: Rays<S>,
    /// The share of its sample that each ray decides.
    pub weight: Floats<S>,
    /// From the lowest bit: the sample's slot, whether the ray is inside glass, and its depth.
    state: Ints<S>,
    pub active: Mask<S>,
}

impl<S: Simd> Bundle<S> {
    #[inline(always)]
    pub fn from_camera(rays: Rays<S>, slots: Ints<S>, active: Mask<S>) -> Self {
        Self { rays, weight: floats(active.token(), 1.0), state: slots, active }
    }

    /// Rays that follow these, `deeper` by that much.
    #[inline(always)]
    pub fn child(&self, rays: Rays<S>, weight: Floats<S>, active: Mask<S>, deeper: i32) -> Self {
        Self { rays, weight, state: self.state + (deeper << DEPTH_SHIFT), active }
    }

    /// From outside to inside, or back, in these lanes.
    #[inline(always)]
    pub fn crossing(self, lanes: Mask<S>) -> Self {
        Self { state: self.state ^ (lanes.to_vector() & INSIDE), ..self }
    }

    #[inline(always)]
    pub fn slots(&self) -> Ints<S> {
        self.state & (INSIDE - 1)
    }

    #[inline(always)]
    pub fn is_inside(&self) -> Mask<S> {
        (self.state & INSIDE).simd_eq(INSIDE)
    }

    #[inline(always)]
    pub fn depth(&self) -> Ints<S> {
        self.state >> DEPTH_SHIFT
    }
}

/// One column for each of a bundle's eight numbers. Columns run at least eight values past the last ray.
#[derive(Default)]
pub struct Queue {
    columns: [Vec<f32>; 8],
    length: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Appends the active rays, in their order.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, bundle: &Bundle<S>) {
        if self.columns[0].len() < self.length + 2 * LANES {
            self.grow();
        }
        let Rays { origin, direction } = bundle.rays;
        let values = [
            origin.x,
            origin.y,
            origin.z,
            direction.x,
            direction.y,
            direction.z,
            bundle.weight,
            bundle.state.bitcast(),
        ];
        for (column, values) in self.columns.iter_mut().zip(values) {
            store(values.compress(bundle.active), column, self.length);
        }
        self.length += LaneSet::of(bundle.active).size();
    }

    #[cold]
    fn grow(&mut self) {
        // Columns a power of two long would compete for the same cache sets.
        let length = 2 * self.length + SLOTS + 5 * LANES;
        self.columns.iter_mut().for_each(|column| column.resize(length, 0.0));
    }

    #[inline(always)]
    pub fn bundle<S: Simd>(&self, simd: S, first: usize) -> Bundle<S> {
        let mut values = [floats(simd, 0.0); 8];
        for (values, column) in values.iter_mut().zip(&self.columns) {
            *values = load(simd, column, first);
        }
        let [x, y, z, along_x, along_y, along_z, weight, state] = values;
        let rays = Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) };
        Bundle {
            rays,
            weight,
            state: state.bitcast(),
            active: first_lanes(simd, (self.length - first).min(LANES)),
        }
    }
}
