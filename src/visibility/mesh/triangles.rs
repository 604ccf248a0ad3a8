//! The watertight triangle test (Woop, Benthin and Wald, 2013), and the layout of triangles that it reads.
//!
//! Corners are sheared into a space where the ray runs along z through the origin. Triangles that share a
//! corner get the very same point for it, and the 2D test has exact signs, so no ray slips between them.
//! The arithmetic is the same for eight rays at one triangle as for one ray at eight.

use crate::geometry::{Intersection, Mesh, Rays};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::bvh::{Item, Leaf};

/// An edge function is a difference of products. Where the three sum to less than this fraction of those, cancellation has
/// left too few digits, and they are worked out again in f64.
const CANCELLATION: f32 = 1.0 / 64.0;

/// Up to eight triangles, one in each column. Unused columns are NaN, which no ray crosses.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct TriangleBlock {
    /// By axis, and then by corner.
    coordinates: [[[f32; LANES]; 3]; 3],
    pub indices: [i32; LANES],
}

impl TriangleBlock {
    pub const EMPTY: Self = Self { coordinates: [[[f32::NAN; LANES]; 3]; 3], indices: [0; LANES] };

    pub fn fill(&mut self, mesh: &Mesh, indices: impl Iterator<Item = usize>) {
        for (column, index) in indices.enumerate() {
            self.indices[column] = index as i32;
            for (corner, position) in mesh.corners(index).into_iter().enumerate() {
                (0..3).for_each(|axis| self.coordinates[axis][corner][column] = position[axis]);
            }
        }
    }

    /// Eight triangles from their corners. Columns of NaN stay unused.
    #[inline(always)]
    pub fn of_corners<S: Simd>([a, b, c]: [Vec3s<S>; 3], indices: Ints<S>) -> Self {
        Self { coordinates: [[*a.x, *b.x, *c.x], [*a.y, *b.y, *c.y], [*a.z, *b.z, *c.z]], indices: *indices }
    }

    /// Eight points, each as a triangle with all its corners there.
    #[inline(always)]
    pub fn of_points([x, y, z]: [[f32; LANES]; 3], indices: [i32; LANES]) -> Self {
        Self { coordinates: [[x; 3], [y; 3], [z; 3]], indices }
    }

    /// The low and the high corner of the box around its triangles.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        // `min` and `max` pass over the NaN of unused columns.
        let extreme = |pick: fn(f32, f32) -> f32| {
            Vec3::from(self.coordinates.map(|axis| axis.as_flattened().iter().copied().fold(f32::NAN, pick)))
        };
        (extreme(f32::min), extreme(f32::max))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let [x, y, z] = &self.coordinates;
        let used = (0..LANES).take_while(|&column| !x[0][column].is_nan());
        used.map(|column| {
            [0, 1, 2].map(|corner| Vec3::new(x[corner][column], y[corner][column], z[corner][column]))
        })
    }

    /// One corner of every triangle.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, corner: usize) -> Vec3s<S> {
        let [x, y, z] = &self.coordinates;
        Vec3s::new(load(simd, &x[corner], 0), load(simd, &y[corner], 0), load(simd, &z[corner], 0))
    }
}

/// A block for each leaf of a tree.
pub struct Triangles(Vec<TriangleBlock>);

impl Triangles {
    pub fn new(mesh: &Mesh, items: &[Item], leaves: &[Leaf], workers: &Workers) -> Self {
        let mut blocks = vec![TriangleBlock::EMPTY; leaves.len()];
        workers.each_run(&mut blocks, 4096, |first, blocks| {
            for (block, leaf) in blocks.iter_mut().zip(&leaves[first..]) {
                block.fill(mesh, items[leaf.first..][..leaf.count].iter().map(Item::index));
            }
        });
        Self(blocks)
    }

    /// Gives each block the same triangles of another mesh.
    pub fn refill(&mut self, mesh: &Mesh, workers: &Workers) {
        workers.each_run(&mut self.0, 4096, |_, blocks| {
            for block in blocks {
                let used = block.coordinates[0][0].iter().take_while(|x| !x.is_nan()).count();
                block.fill(mesh, block.indices.into_iter().take(used).map(|index| index as usize));
            }
        });
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<TriangleBlock>()
    }

    pub fn blocks(&self) -> &[TriangleBlock] {
        &self.0
    }

    #[inline(always)]
    pub fn of(&self, leaf: usize) -> &TriangleBlock {
        &self.0[leaf]
    }
}

/// The mesh's axes that play x, y and z for rays with one main axis, which becomes z.
#[derive(Clone, Copy)]
pub struct AxisOrder([Axis; 3]);

/// Where an axis starts in a block's coordinates. As an index it needs no check.
#[derive(Clone, Copy)]
enum Axis {
    X = 0,
    Y = 3 * LANES as isize,
    Z = 6 * LANES as isize,
}

impl AxisOrder {
    #[inline(always)]
    pub fn of(main_axis: i32) -> Self {
        use Axis::{X, Y, Z};
        static AXES: [[Axis; 4]; 4] = [[Y, Z, X, X], [Z, X, Y, Y], [X, Y, Z, Z], [X, Y, Z, Z]];
        let [x, y, z, _] = AXES[main_axis as usize % 4];
        Self([x, y, z])
    }

    /// The indices of those axes.
    #[inline(always)]
    pub fn axes(self) -> [usize; 3] {
        let ([x, y, z], step) = (self.0, Axis::Y as usize);
        [x as usize / step, y as usize / step, z as usize / step]
    }

    /// The corners of a block's triangles, one triangle in each lane.
    #[inline(always)]
    pub fn all<S: Simd>(self, simd: S, block: &TriangleBlock) -> [Vec3s<S>; 3] {
        let (coordinates, mut corners) =
            (block.coordinates.as_flattened().as_flattened(), [Vec3s::zero(simd); 3]);
        for (corner, lanes) in corners.iter_mut().enumerate() {
            let [x, y, z] = self.offsets(corner * LANES);
            *lanes = Vec3s::new(
                load(simd, coordinates, x),
                load(simd, coordinates, y),
                load(simd, coordinates, z),
            );
        }
        corners
    }

    /// The corners of one of them, in every lane.
    #[inline(always)]
    pub fn one<S: Simd>(self, simd: S, block: &TriangleBlock, column: usize) -> [Vec3s<S>; 3] {
        let (coordinates, mut corners) =
            (block.coordinates.as_flattened().as_flattened(), [Vec3s::zero(simd); 3]);
        for (corner, lanes) in corners.iter_mut().enumerate() {
            let [x, y, z] = self.offsets(corner * LANES + column);
            *lanes = Vec3s::splat(simd, Vec3::new(coordinates[x], coordinates[y], coordinates[z]));
        }
        corners
    }

    #[inline(always)]
    fn offsets(self, offset: usize) -> [usize; 3] {
        let [x, y, z] = self.0;
        [x as usize + offset, y as usize + offset, z as usize + offset]
    }
}

/// The axis along which each direction is longest.
#[inline(always)]
pub fn main_axes<S: Simd>(direction: Vec3s<S>) -> Ints<S> {
    let (simd, Vec3s { x, y, z }) = (direction.simd(), direction.abs());
    x.simd_ge(y.max(z)).select(ints(simd, 0), y.simd_ge(z).select(ints(simd, 1), ints(simd, 2)))
}

/// Rays, each with its axes turned so that its direction is longest along z.
#[derive(Clone, Copy)]
pub struct Sheared<S: Simd> {
    pub origin: Vec3s<S>,
    /// The direction's x, its y, and −1, each divided by its z.
    pub shear: Vec3s<S>,
}

/// Sheared triangles and their three edge functions, which are unnormalized barycentrics.
pub struct EdgeTest<S: Simd> {
    corners: [Vec3s<S>; 3],
    edges: Vec3s<S>,
    /// The least edge function times the greatest, which is negative where their signs differ.
    sign_product: Floats<S>,
    /// The lanes whose lines may pass through.
    pub lanes: Mask<S>,
}

impl<S: Simd> Sheared<S> {
    #[inline(always)]
    pub fn new(rays: &Rays<S>, main_axes: Ints<S>) -> Self {
        let (origin, direction) = (turned(rays.origin, main_axes), turned(rays.direction, main_axes));
        let scale = direction.z.recip();
        Self { origin, shear: Vec3s::new(direction.x * scale, direction.y * scale, -scale) }
    }

    /// For a corner that is turned as the rays are. It comes out negated, so that loading it is part of the subtraction.
    #[inline(always)]
    pub fn project(&self, corner: Vec3s<S>) -> Vec3s<S> {
        let Vec3s { x, y, z } = self.origin - corner;
        Vec3s::new(x - self.shear.x * z, y - self.shear.y * z, z)
    }

    /// The lanes in which a triangle is crossed ahead of the origin, and how far ahead.
    #[inline(always)]
    pub fn cross(&self, [a, b, c]: [Vec3s<S>; 3], cull: bool) -> Intersection<S> {
        self.settle(EdgeTest::new([self.project(a), self.project(b), self.project(c)]), cull)
    }

    /// The second half of [`cross`](Self::cross), for corners that are already projected.
    #[inline(always)]
    pub fn settle(&self, edge_test: EdgeTest<S>, cull: bool) -> Intersection<S> {
        let (mut lanes, scaled_depth, determinant) = edge_test.resolve();
        let distance = scaled_depth / determinant * self.shear.z;
        if cull {
            lanes &= (determinant * self.shear.z).simd_lt(0.0);
        }
        Intersection { lanes: lanes & distance.simd_gt(0.0), distance }
    }
}

/// Many sheared rays, one in each column, to be tested one at a time.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct ShearedRays<const N: usize> {
    origins: [[f32; N]; 3],
    shears: [[f32; N]; 3],
    main_axes: [i32; N],
}

impl<const N: usize> ShearedRays<N> {
    /// Takes in the eight rays from this index onward.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, first: usize, rays: &Rays<S>) {
        let axes = main_axes(rays.direction);
        let Sheared { origin, shear } = Sheared::new(rays, axes);
        origin.store(&mut self.origins, first);
        shear.store(&mut self.shears, first);
        axes.store_slice(&mut self.main_axes[first..][..LANES]);
    }

    /// One ray against a block's triangles.
    #[inline(always)]
    pub fn cross<S: Simd>(&self, simd: S, ray: usize, block: &TriangleBlock, cull: bool) -> Intersection<S> {
        self.one(simd, ray).cross(AxisOrder::of(self.main_axes[ray]).all(simd, block), cull)
    }

    /// Whether it crosses any of them, however far ahead.
    #[inline(always)]
    pub fn crosses<S: Simd>(&self, simd: S, ray: usize, block: &TriangleBlock) -> bool {
        let (line, [a, b, c]) = (self.one(simd, ray), AxisOrder::of(self.main_axes[ray]).all(simd, block));
        let (lanes, scaled_depth, determinant) =
            EdgeTest::new([line.project(a), line.project(b), line.project(c)]).resolve();
        let sign = (determinant.bitcast::<Ints<S>>() ^ line.shear.z.bitcast::<Ints<S>>()) & i32::MIN;
        (lanes & (scaled_depth.bitcast::<Ints<S>>() ^ sign).bitcast::<Floats<S>>().simd_gt(0.0)).any_true()
    }

    #[inline(always)]
    fn one<S: Simd>(&self, simd: S, ray: usize) -> Sheared<S> {
        Sheared {
            origin: Vec3s::column(simd, &self.origins, ray),
            shear: Vec3s::column(simd, &self.shears, ray),
        }
    }
}

impl<S: Simd> EdgeTest<S> {
    /// From projected corners.
    #[inline(always)]
    pub fn new([a, b, c]: [Vec3s<S>; 3]) -> Self {
        let edges = Vec3s::new(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
        let sign_product = edges.smallest() * edges.largest();
        Self { corners: [a, b, c], edges, sign_product, lanes: sign_product.simd_ge(0.0) }
    }

    /// The lanes whose lines do pass through, the unnormalized depth of the hit, and the determinant that divides it.
    #[inline(always)]
    fn resolve(self) -> (Mask<S>, Floats<S>, Floats<S>) {
        let EdgeTest { corners: [a, b, c], mut edges, sign_product, mut lanes } = self;
        // Rounding never gives an edge function the wrong sign, but it may give zero. And for a sliver it leaves so few
        // digits that the depth would be far off.
        let products = Vec3s::new(c.x * b.y, a.x * c.y, b.x * a.y).magnitude();
        let is_sliver = (edges.x + edges.y + edges.z).abs().simd_lt(products * CANCELLATION);
        if (lanes & (sign_product.simd_eq(0.0) | is_sliver)).any_true() {
            let exact = exact_edges([*a.x, *b.x, *c.x], [*a.y, *b.y, *c.y]);
            edges = Vec3s::select(
                edges.abs().smallest().simd_eq(0.0) | is_sliver,
                Vec3s::load(lanes.token(), &exact),
                edges,
            );
            lanes &= edges.smallest().simd_ge(0.0) | edges.largest().simd_le(0.0);
        }
        (lanes, edges.dot(Vec3s::new(a.z, b.z, c.z)), edges.x + edges.y + edges.z)
    }
}

/// Permutes each lane's coordinates so that its main axis becomes z.
#[inline(always)]
pub fn turned<S: Simd>(vector: Vec3s<S>, main_axes: Ints<S>) -> Vec3s<S> {
    let Vec3s { x, y, z } = vector;
    let unless_x = Vec3s::select(main_axes.simd_eq(1), Vec3s::new(z, x, y), vector);
    Vec3s::select(main_axes.simd_eq(0), Vec3s::new(y, z, x), unless_x)
}

/// The edge functions again in f64, where products of f32 are exact.
#[cold]
#[inline(never)]
fn exact_edges(x: [[f32; LANES]; 3], y: [[f32; LANES]; 3]) -> [[f32; LANES]; 3] {
    [(2, 1), (0, 2), (1, 0)].map(|(p, q)| {
        let product = |a: f32, b: f32| f64::from(a) * f64::from(b);
        std::array::from_fn(|lane| (product(x[p][lane], y[q][lane]) - product(y[p][lane], x[q][lane])) as f32)
    })
}
