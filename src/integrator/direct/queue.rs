//! Rays waiting to be traced, packed so that any eight in a row fill the lanes.

use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::shading::{HitGroup, OcclusionTester};

/// The most samples that are under way at once.
pub const SLOTS: usize = 1024;
const INSIDE: i32 = SLOTS as i32;
const REFLECTED: i32 = INSIDE << 1;
const PART_SHIFT: u32 = SLOTS.ilog2() + 2;
const DEPTH_SHIFT: u32 = PART_SHIFT + MOST_PARTS.ilog2();
/// The most rays into which a rough surface splits one.
pub const MOST_PARTS: u32 = OcclusionTester::SOFT_RAYS;

/// A ray whose throughput is less is not followed. At 1/256 the difference can be seen between facing mirrors.
pub const LEAST_THROUGHPUT: f32 = 1.0 / 1024.0;
/// What a reflection and a refraction spend of the depth budget.
pub const REFLECTION_DEPTH: i32 = 2;
pub const REFRACTION_DEPTH: i32 = 1;

/// What eight rays carry. In the classic pipeline the throughput is grey, and the next three fields are unused.
#[derive(Clone, Copy)]
pub struct Branches<S: Simd> {
    pub throughput: Vec3s<S>,
    /// What a ray sees if it hits nothing.
    pub escape_radiance: Vec3s<S>,
    /// How far it had come through holes before its origin.
    pub travelled: Floats<S>,
    /// The angle of the cone that it stands for, if a rough surface has scattered it.
    pub spread: Floats<S>,
    /// From the lowest bit: the sample's slot, whether the ray is inside Phong glass, whether a mirror has turned it,
    /// which part of a split ray it is, and its depth.
    pub(super) state: Ints<S>,
    pub active: Mask<S>,
}

impl<S: Simd> Branches<S> {
    /// Rays that follow these, `deeper` by that much.
    #[inline(always)]
    pub fn child(&self, throughput: Vec3s<S>, active: Mask<S>, deeper: i32) -> Self {
        let travelled = floats(active.token(), 0.0);
        Self { throughput, travelled, state: self.state + (deeper << DEPTH_SHIFT), active, ..*self }
    }

    /// From outside to inside, or back, in these lanes.
    #[inline(always)]
    pub fn crossing(self, lanes: Mask<S>) -> Self {
        Self { state: self.state ^ (lanes.to_vector() & INSIDE), ..self }
    }

    #[inline(always)]
    pub fn reflected(self) -> Self {
        Self { state: self.state | REFLECTED, ..self }
    }

    #[inline(always)]
    pub fn is_reflected(&self) -> Mask<S> {
        (self.state & REFLECTED).simd_eq(REFLECTED)
    }

    /// One of the rays into which these are split. That happens once at most.
    #[inline(always)]
    pub fn as_part(self, part: u32) -> Self {
        Self { state: self.state | (part << PART_SHIFT) as i32, ..self }
    }

    /// Which part of a split ray each is.
    #[inline(always)]
    pub fn part(&self) -> Ints<S> {
        self.state >> PART_SHIFT & (MOST_PARTS as i32 - 1)
    }

    #[inline(always)]
    pub fn slots(&self) -> Ints<S> {
        self.state & (INSIDE - 1)
    }

    #[inline(always)]
    pub fn is_inside(&self) -> Mask<S> {
        (self.state & INSIDE).simd_eq(INSIDE)
    }

    /// It is 0 for a camera ray, also beyond holes.
    #[inline(always)]
    pub fn depth(&self) -> Ints<S> {
        self.state >> DEPTH_SHIFT
    }
}

/// Rays are queued by kind, which keeps neighbours coherent.
#[derive(Clone, Copy, PartialEq)]
pub enum RayKind {
    Reflected,
    Refracted,
    /// They pass the backs of culled instances: camera rays, and rays beyond a thin sheet.
    Culling,
    /// The same three for rays that a rough surface has scattered, and all that follow from them. They are many, so each
    /// takes a single sample of whatever it meets.
    ScatteredReflected,
    ScatteredRefracted,
    ScatteredCulling,
}

impl RayKind {
    pub const ALL: [Self; 6] = [
        Self::Reflected,
        Self::Refracted,
        Self::Culling,
        Self::ScatteredReflected,
        Self::ScatteredRefracted,
        Self::ScatteredCulling,
    ];

    pub fn scattered(self) -> Self {
        Self::ALL[self as usize % 3 + 3]
    }

    pub fn is_scattered(self) -> bool {
        self == self.scattered()
    }

    pub fn culls(self) -> bool {
        self.scattered() == Self::ScatteredCulling
    }
}

/// A queue for each kind of ray.
pub type RayQueues = [RayQueue; RayKind::ALL.len()];

/// Where the rays of some groups come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Camera,
    Queue { queue: &'a RayQueue, kind: RayKind, first: usize },
}

impl Source<'_> {
    /// The branches of the group with this index. `RGB` is false in the classic pipeline.
    #[inline(always)]
    pub fn branches<S: Simd, const RGB: bool>(self, index: usize, group: &HitGroup<S>) -> Branches<S> {
        let (simd, black) = (group.slots.simd, Vec3s::zero(group.slots.simd));
        match self {
            // A camera ray that hits nothing adds nothing, since the background comes in when pixels are resolved.
            Self::Camera => Branches {
                throughput: Vec3s::splat(simd, Vec3::ONE),
                escape_radiance: black,
                travelled: black.x,
                spread: black.x,
                state: group.slots,
                active: group.hits.found(),
            },
            Self::Queue { queue, first, .. } => queue.branches::<S, RGB>(simd, first + index * LANES),
        }
    }

    pub fn kind(self) -> RayKind {
        match self {
            Self::Camera => RayKind::Culling,
            Self::Queue { kind, .. } => kind,
        }
    }
}

/// A column for each number of a ray. The classic pipeline uses only the first eight. Columns run at least eight values
/// past the last ray.
#[derive(Default)]
pub struct RayQueue {
    columns: [Vec<f32>; 8],
    rgb_columns: [Vec<f32>; 7],
    length: usize,
}

impl RayQueue {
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
    pub fn push<S: Simd, const RGB: bool>(
        &mut self,
        Rays { origin, direction }: Rays<S>,
        branches: &Branches<S>,
    ) {
        let Branches { throughput, escape_radiance: escape, travelled, spread, state, active } = *branches;
        let values = [
            origin.x,
            origin.y,
            origin.z,
            direction.x,
            direction.y,
            direction.z,
            throughput.x,
            state.bitcast(),
        ];
        append(&mut self.columns, self.length, values, active);
        if RGB {
            let values = [throughput.y, throughput.z, escape.x, escape.y, escape.z, travelled, spread];
            append(&mut self.rgb_columns, self.length, values, active);
        }
        self.length += LaneSet::of(active).size();
    }

    #[inline(always)]
    pub fn rays<S: Simd>(&self, simd: S, at: usize) -> Rays<S> {
        let [x, y, z, along_x, along_y, along_z, ..] = &self.columns;
        Rays {
            origin: Vec3s::new(load(simd, x, at), load(simd, y, at), load(simd, z, at)),
            direction: Vec3s::new(load(simd, along_x, at), load(simd, along_y, at), load(simd, along_z, at)),
        }
    }

    #[inline(always)]
    pub fn branches<S: Simd, const RGB: bool>(&self, simd: S, at: usize) -> Branches<S> {
        let (red, state) = (load(simd, &self.columns[6], at), load(simd, &self.columns[7], at).bitcast());
        let mut values = [red; 7];
        if RGB {
            for (values, column) in values.iter_mut().zip(&self.rgb_columns) {
                *values = load(simd, column, at);
            }
        }
        let [green, blue, escape_red, escape_green, escape_blue, travelled, spread] = values;
        Branches {
            throughput: Vec3s::new(red, green, blue),
            escape_radiance: Vec3s::new(escape_red, escape_green, escape_blue),
            travelled,
            spread,
            state,
            active: first_lanes(simd, (self.length - at).min(LANES)),
        }
    }
}

#[inline(always)]
fn append<S: Simd, const N: usize>(
    columns: &mut [Vec<f32>; N],
    length: usize,
    values: [Floats<S>; N],
    lanes: Mask<S>,
) {
    if columns[0].len() < length + 2 * LANES {
        grow(columns, length);
    }
    for (column, values) in columns.iter_mut().zip(values) {
        store(values.compress(lanes), column, length);
    }
}

#[cold]
fn grow(columns: &mut [Vec<f32>], length: usize) {
    // Columns a power of two long would compete for the same cache sets.
    columns.iter_mut().for_each(|column| column.resize(2 * length + SLOTS + 5 * LANES, 0.0));
}
