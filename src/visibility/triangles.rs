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

/// Nine coordinates and the triangle's number in its mesh.
const ROWS: usize = 10;
/// Enough to load eight lanes from any row of any leaf.
const WINDOW: usize = ROWS * LANES;

/// For each leaf, ten rows as long as the leaf, with nothing between leaves.
pub struct Triangles(Vec<f32>);

impl Triangles {
    pub fn new(mesh: &Mesh, items: &[Item], leaves: impl Iterator<Item = Leaf>, workers: &Workers) -> Self {
        let mut leaves: Vec<Leaf> = leaves.collect();
        leaves.sort_unstable_by_key(|leaf| leaf.first);
        let mut rows = vec![0.0; items.len() * ROWS + WINDOW];
        let mut rest = &mut rows[..];
        let mut shares = Vec::new();
        for leaves in leaves.chunks(4096) {
            let share;
            (share, rest) = rest.split_at_mut(leaves.iter().map(|leaf| leaf.count * ROWS).sum());
            shares.push((leaves, share));
        }
        workers.each_run(&mut shares, 1, |_, share| {
            let (leaves, rows) = &mut share[0];
            for leaf in leaves.iter() {
                let rows = &mut rows[(leaf.first - leaves[0].first) * ROWS..];
                for (column, item) in items[leaf.first..][..leaf.count].iter().enumerate() {
                    let [a, b, c] = mesh.corners(item.number());
                    let number = f32::from_bits(item.number() as u32);
                    for (row, value) in
                        [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, number].into_iter().enumerate()
                    {
                        rows[row * leaf.count + column] = value;
                    }
                }
            }
        });
        Self(rows)
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<f32>()
    }

    #[inline(always)]
    pub fn of(&self, leaf: Leaf) -> LeafTriangles<'_> {
        let rows = self.0[leaf.first * ROWS..].first_chunk().expect("the rows end with a spare window");
        LeafTriangles { rows, count: leaf.count }
    }
}

pub struct LeafTriangles<'a> {
    rows: &'a [f32; WINDOW],
    pub count: usize,
}

impl LeafTriangles<'_> {
    #[inline(always)]
    pub fn number(&self, column: usize) -> i32 {
        self.rows[9 * self.count + column % LANES].to_bits() as i32
    }

    /// Where one ray, given in every lane, crosses each triangle.
    #[inline(always)]
    pub fn cross_all<S: Simd>(&self, ray: &Sheared<S>) -> Option<Crossings<S>> {
        let (simd, [x, y, z]) = (ray.origin.simd(), ray.axes);
        let mut corners = [Vec3s::zero(simd); 3];
        for (corner, lanes) in corners.iter_mut().enumerate() {
            let at = |axis: usize| (corner * 3 + axis) * self.count;
            *lanes = Vec3s::new(
                load(simd, self.rows, at(x)),
                load(simd, self.rows, at(y)),
                load(simd, self.rows, at(z)),
            );
        }
        ray.cross(corners, first_lanes(simd, self.count))
    }

    /// Where each active ray crosses one triangle.
    #[inline(always)]
    pub fn cross_one<S: Simd>(
        &self,
        column: usize,
        rays: &Sheared<S>,
        active: Mask<S>,
    ) -> Option<Crossings<S>> {
        let (simd, [x, y, z]) = (active.token(), rays.axes);
        let mut corners = [Vec3s::zero(simd); 3];
        for (corner, lanes) in corners.iter_mut().enumerate() {
            let at = |axis: usize| self.rows[(corner * 3 + axis) * self.count + column % LANES];
            *lanes = Vec3s::splat(simd, Vec3::new(at(x), at(y), at(z)));
        }
        rays.cross(corners, active)
    }
}

/// The lanes in which a triangle is crossed ahead of the origin, and how far ahead.
pub struct Crossings<S: Simd> {
    pub lanes: Mask<S>,
    pub distance: Floats<S>,
}

/// Rays whose directions are longest along one axis, with the axes turned so that this one is z.
pub struct Sheared<S: Simd> {
    axes: [usize; 3],
    origin: Vec3s<S>,
    /// The direction's x, its y, and 1, each divided by its z.
    shear: Vec3s<S>,
    cull: bool,
}

impl<S: Simd> Sheared<S> {
    #[inline(always)]
    pub fn new(rays: &Rays<S>, main_axis: usize, cull: bool) -> Self {
        let axes = [(main_axis + 1) % 3, (main_axis + 2) % 3, main_axis % 3];
        let ([x, y, z], origin, direction) = (axes, rays.origin.axes(), rays.direction.axes());
        let scale = direction[z].recip();
        let shear = Vec3s::new(direction[x] * scale, direction[y] * scale, scale);
        Self { axes, origin: Vec3s::new(origin[x], origin[y], origin[z]), shear, cull }
    }

    /// One of the rays in every lane.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self { origin: self.origin.spread(lane), shear: self.shear.spread(lane), ..*self }
    }

    #[inline(always)]
    fn project(&self, corner: Vec3s<S>) -> Vec3s<S> {
        let Vec3s { x, y, z } = corner - self.origin;
        Vec3s::new(x - self.shear.x * z, y - self.shear.y * z, z)
    }

    #[inline(always)]
    fn cross(&self, [a, b, c]: [Vec3s<S>; 3], active: Mask<S>) -> Option<Crossings<S>> {
        let (a, b, c) = (self.project(a), self.project(b), self.project(c));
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
