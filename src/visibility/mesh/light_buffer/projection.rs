//! The projection of a light buffer: from render space to the cells of a square grid, and to quantized depths.

use crate::math::lanes::*;
use crate::math::{DVec3, Mat3, Vec3, Vec3s};
use crate::visibility::{PlacedLight, PlacedMesh};

/// Depths are whole numbers below this.
pub const DEPTHS: i32 = (1 << 15) - 1;
/// How far a ray may stray from its cell and its depth, in cells.
pub const LEEWAY: f32 = 1.0 / 16.0;
/// A bound on how far rounding moves a ray, as a fraction of its coordinates' magnitude.
const ROUNDING: f32 = 4e-6;
/// No part of the mesh may be more than twice as far beside the line of sight as along it.
const WIDEST: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Projection {
    eye: Vec3,
    /// To coordinates whose z runs from the eye to the mesh.
    matrix: Mat3,
    is_parallel: bool,
    scale: Vec3,
    offset: Vec3,
    /// The grid's side, in cells. The outermost cells stay empty.
    side: usize,
    /// The leeway in steps of depth.
    pub depth_leeway: f32,
    /// Rays whose origins have larger coordinates may stray past the leeway, so they are left to the BVH.
    farthest: f32,
    /// The eye and `farthest` in the space that the buffer was filled in.
    as_filled: (Vec3, f32),
}

impl Projection {
    /// `None` if the light is too near the mesh or the numbers are too coarse. `magnitude` is the instance's.
    pub fn new(light: PlacedLight, placed: &PlacedMesh, magnitude: f32, side: usize) -> Option<Self> {
        let centre = placed.transform.point_to_render(placed.mesh.bounds.centre().as_vec3());
        let (eye, sight) =
            if light.is_sun { (centre, -light.position) } else { (light.position, centre - light.position) };
        let forward = sight.try_normalize()?;
        let (across, up) = forward.any_orthonormal_pair();
        let matrix = Mat3::from_cols(across, up, forward).transpose();
        let projection =
            Self { eye, matrix, is_parallel: light.is_sun, scale: Vec3::ONE, side, ..Self::default() };

        let points = placed
            .mesh
            .vertices
            .iter()
            .map(|vertex| projection.see(placed.transform.point_to_render(vertex.position.into())));
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let is_ahead = low.z > 0.1 * high.z && (-low).max(high).truncate().max_element() < WIDEST;
        let cell = (high - low).truncate().max_element() / (side - 3) as f32;
        let leeway = LEEWAY * cell * if light.is_sun { 1.0 } else { low.z };
        // Rays are tested in the mesh's space, and a squashed mesh magnifies their errors.
        let squash =
            (placed.transform.to_render.abs() * placed.transform.to_object.abs() * Vec3::ONE).max_element();
        let farthest = leeway / (ROUNDING * squash) - magnitude - eye.abs().max_element();
        let scale = Vec3::new(cell.recip(), cell.recip(), DEPTHS as f32 / (high.z - low.z + 4.0 * leeway));
        let offset = (Vec3::new(1.5 * cell, 1.5 * cell, 2.0 * leeway) - low) * scale;
        ((light.is_sun || is_ahead) && farthest > 0.0 && offset.is_finite()).then_some(Self {
            scale,
            offset,
            depth_leeway: leeway * scale.z,
            farthest,
            as_filled: (eye, farthest),
            ..projection
        })
    }

    /// Follows a shift of render space. The rounding errors of the new space add to those of the one it was filled in.
    pub fn rebase(&mut self, shift: DVec3, magnitude: f32) {
        self.eye = (self.as_filled.0.as_dvec3() + shift).as_vec3();
        self.farthest = self.as_filled.1 - magnitude - self.eye.abs().max_element();
    }

    /// A point's column, row and depth.
    pub fn see(&self, point: Vec3) -> Vec3 {
        let seen = self.matrix * (point - self.eye);
        let flat = if self.is_parallel { seen } else { (seen.truncate() / seen.z).extend(seen.z) };
        flat * self.scale + self.offset
    }

    /// The indices of points' cells and their depths, and the lanes in which rays from there keep to them.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, points: Vec3s<S>) -> (Ints<S>, Ints<S>, Mask<S>) {
        let mut seen = (points - self.eye).transformed(&self.matrix);
        if !self.is_parallel {
            let inv_depth = seen.z.recip();
            (seen.x, seen.y) = (seen.x * inv_depth, seen.y * inv_depth);
        }
        let (Vec3s { x, y, z }, side) = (seen * self.scale + self.offset, self.side as i32);
        let cells = step_below(y, side) * side + step_below(x, side);
        (cells, step_below(z, DEPTHS), points.magnitude().simd_lt(self.farthest))
    }
}

#[inline(always)]
fn step_below<S: Simd>(value: Floats<S>, end: i32) -> Ints<S> {
    only(value.simd_gt(0.0), value).min((end - 1) as f32).to_int()
}
