//! The watertight triangle test (Woop, Benthin and Wald, 2013), and the layout of triangles that it reads.
//!
//! Corners are sheared into a space where the ray runs along z through the origin. Triangles that share a
//! corner get the very same point for it, and the 2D test has exact signs, so no ray slips between them.
//! The arithmetic is the same for eight rays at one triangle as for one ray at eight.

use super::Rays;
use super::bvh::{Item, Leaf};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Mesh;

/// Up to eight triangles, one in each column. Unused columns are NaN, which no ray crosses.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct TriangleBlock {
    /// By axis, and then by corner.
    coordinates: [[[f32; LANES]; 3]; 3],
    pub numbers: [i32; LANES],
}

impl TriangleBlock {
    pub const EMPTY: Self = Self { coordinates: [[[f32::NAN; LANES]; 3]; 3], numbers: [0; LANES] };

    pub fn fill(&mut self, mesh: &Mesh, numbers: impl Iterator<Item = usize>) {
        for (column, number) in numbers.enumerate() {
            self.numbers[column] = number as i32;
            for (corner, position) in mesh.corners(number).into_iter().enumerate() {
                (0..3).for_each(|axis| self.coordinates[axis][corner][column] = position[axis]);
            }
        }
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
                block.fill(mesh, items[leaf.first..][..leaf.count].iter().map(Item::number));
            }
        });
        Self(blocks)
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<TriangleBlock>()
    }

    #[inline(always)]
    pub fn of(&self, leaf: Leaf) -> LeafTriangles<'_> {
        LeafTriangles { block: &self.0[leaf.first], count: leaf.count }
    }
}

pub struct LeafTriangles<'a> {
    block: &'a TriangleBlock,
    pub count: usize,
}

impl LeafTriangles<'_> {
    #[inline(always)]
    pub fn number(&self, column: usize) -> i32 {
        self.block.numbers[column % LANES]
    }

    /// Where one ray, given in every lane, crosses each triangle.
    #[inline(always)]
    pub fn cross_all<S: Simd>(&self, ray: &Sheared<S>) -> Option<Crossings<S>> {
        let (simd, [x, y, z]) = (ray.origin.simd(), self.turned_for(ray));
        let mut corners = [Vec3s::zero(simd); 3];
        for (corner, lanes) in corners.iter_mut().enumerate() {
            *lanes =
                Vec3s::new(x[corner].simd_into(simd), y[corner].simd_into(simd), z[corner].simd_into(simd));
        }
        ray.cross(corners, first_lanes(simd, LANES))
    }

    /// Where each active ray crosses one triangle.
    #[inline(always)]
    pub fn cross_one<S: Simd>(
        &self,
        column: usize,
        rays: &Sheared<S>,
        active: Mask<S>,
    ) -> Option<Crossings<S>> {
        let (simd, [x, y, z], column) = (active.token(), self.turned_for(rays), column % LANES);
        let mut corners = [Vec3s::zero(simd); 3];
        for (corner, lanes) in corners.iter_mut().enumerate() {
            *lanes = Vec3s::splat(simd, Vec3::new(x[corner][column], y[corner][column], z[corner][column]));
        }
        rays.cross(corners, active)
    }

    #[inline(always)]
    fn turned_for<S: Simd>(&self, rays: &Sheared<S>) -> [&[[f32; LANES]; 3]; 3] {
        let [x, y, z] = rays.axes;
        let coordinates = &self.block.coordinates;
        [&coordinates[x as usize], &coordinates[y as usize], &coordinates[z as usize]]
    }
}

/// An index that needs no check.
#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

/// The lanes in which a triangle is crossed ahead of the origin, and how far ahead.
pub struct Crossings<S: Simd> {
    pub lanes: Mask<S>,
    pub distance: Floats<S>,
}

/// Rays, each with its axes turned so that its direction is longest along z.
pub struct Sheared<S: Simd> {
    main_axes: Ints<S>,
    /// The mesh's axes that play x, y and z for the rays in question.
    axes: [Axis; 3],
    origin: Vec3s<S>,
    /// The direction's x, its y, and 1, each divided by its z.
    shear: Vec3s<S>,
    cull: bool,
}

impl<S: Simd> Sheared<S> {
    #[inline(always)]
    pub fn new(rays: &Rays<S>, main_axes: Ints<S>, cull: bool) -> Self {
        let (origin, direction) = (turned(rays.origin, main_axes), turned(rays.direction, main_axes));
        let scale = direction.z.recip();
        let shear = Vec3s::new(direction.x * scale, direction.y * scale, scale);
        Self { main_axes, axes: [Axis::X, Axis::Y, Axis::Z], origin, shear, cull }
    }

    /// For testing the rays that have the same main axis as this lane's.
    #[inline(always)]
    pub fn led_by(&self, lane: usize) -> Self {
        use Axis::{X, Y, Z};
        static AXES: [[Axis; 4]; 4] = [[Y, Z, X, X], [Z, X, Y, Y], [X, Y, Z, Z], [X, Y, Z, Z]];
        let [x, y, z, _] = AXES[self.main_axes[lane] as usize % 4];
        Self { axes: [x, y, z], ..*self }
    }

    /// One of the rays in every lane.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self { origin: self.origin.spread(lane), shear: self.shear.spread(lane), ..self.led_by(lane) }
    }

    #[inline(always)]
    fn project(&self, corner: Vec3s<S>) -> Vec3s<S> {
        let Vec3s { x, y, z } = corner - self.origin;
        Vec3s::new(x - self.shear.x * z, y - self.shear.y * z, z)
    }

    #[inline(always)]
    fn cross(&self, [a, b, c]: [Vec3s<S>; 3], active: Mask<S>) -> Option<Crossings<S>> {
        self.cross_projected([self.project(a), self.project(b), self.project(c)], active)
    }

    /// One corner as every ray sees it, whatever their main axes.
    #[inline(always)]
    pub fn project_for_all(&self, corner: Vec3) -> Vec3s<S> {
        self.project(turned(Vec3s::splat(self.origin.simd(), corner), self.main_axes))
    }

    #[inline(always)]
    pub fn cross_projected(&self, [a, b, c]: [Vec3s<S>; 3], active: Mask<S>) -> Option<Crossings<S>> {
        let mut weights = Vec3s::new(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
        let mut lanes = active & signs_agree(weights);
        if !lanes.any_true() {
            return None;
        }
        // Rounding never gives a weight the wrong sign, but it may give zero.
        if (lanes & weights.abs().smallest().simd_eq(0.0)).any_true() {
            let simd = active.token();
            let [x, y, z] = exact_weights([*a.x, *b.x, *c.x], [*a.y, *b.y, *c.y]);
            let exact = Vec3s::new(x.simd_into(simd), y.simd_into(simd), z.simd_into(simd));
            weights = Vec3s::select(weights.abs().smallest().simd_eq(0.0), exact, weights);
            lanes &= signs_agree(weights);
        }
        let sum = weights.x + weights.y + weights.z;
        let distance = weights.dot(Vec3s::new(a.z, b.z, c.z)) / sum * self.shear.z;
        if self.cull {
            lanes &= (sum * self.shear.z).simd_gt(0.0);
        }
        Some(Crossings { lanes: lanes & distance.simd_gt(0.0), distance })
    }
}

#[inline(always)]
fn turned<S: Simd>(vector: Vec3s<S>, main_axes: Ints<S>) -> Vec3s<S> {
    let Vec3s { x, y, z } = vector;
    let unless_x = Vec3s::select(main_axes.simd_eq(1), Vec3s::new(z, x, y), vector);
    Vec3s::select(main_axes.simd_eq(0), Vec3s::new(y, z, x), unless_x)
}

#[inline(always)]
fn signs_agree<S: Simd>(weights: Vec3s<S>) -> Mask<S> {
    weights.smallest().simd_ge(0.0) | weights.largest().simd_le(0.0)
}

/// The weights again in f64, where products of f32 are exact.
#[cold]
#[inline(never)]
fn exact_weights(x: [[f32; LANES]; 3], y: [[f32; LANES]; 3]) -> [[f32; LANES]; 3] {
    [(2, 1), (0, 2), (1, 0)].map(|(p, q)| {
        let product = |a: f32, b: f32| f64::from(a) * f64::from(b);
        std::array::from_fn(|lane| (product(x[p][lane], y[q][lane]) - product(y[p][lane], x[q][lane])) as f32)
    })
}
