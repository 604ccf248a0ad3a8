//! How a lamp sees a mesh: from the layout to the cells of a square grid, and to steps of depth.

use crate::math::lanes::*;
use crate::math::{Mat3, Vec3, Vec3s};
use crate::visibility::{Beacon, Instance};

/// Depths are whole numbers below this.
pub const DEPTHS: i32 = (1 << 15) - 1;
/// How far a ray may stray from its cell and its depth, in cells.
pub const LEEWAY: f32 = 1.0 / 16.0;
/// More than it strays by rounding, as a share of the size of the numbers that place it.
const ROUNDING: f32 = 4e-6;
/// No part of the mesh may be more than twice as far beside the line of sight as along it.
const WIDEST: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Lens {
    eye: Vec3,
    /// To coordinates whose z runs from the eye to the mesh.
    matrix: Mat3,
    is_parallel: bool,
    scale: Vec3,
    offset: Vec3,
    /// The grid's, in cells. The outermost stay empty.
    side: usize,
    /// The leeway in steps of depth.
    pub depth_leeway: f32,
    /// The rays from points with larger coordinates may stray too far.
    farthest: f32,
}

impl Lens {
    /// `None` if the lamp is too near the mesh or the numbers are too coarse. `magnitude` is the body's.
    pub fn new(beacon: Beacon, instance: &Instance, magnitude: f32, side: usize) -> Option<Self> {
        let centre = instance.place(instance.mesh.bounds.centre().as_vec3());
        let (eye, sight) =
            if beacon.is_sun { (centre, -beacon.place) } else { (beacon.place, centre - beacon.place) };
        let forward = sight.try_normalize()?;
        let (across, up) = forward.any_orthonormal_pair();
        let matrix = Mat3::from_cols(across, up, forward).transpose();
        let lens =
            Self { eye, matrix, is_parallel: beacon.is_sun, scale: Vec3::ONE, side, ..Self::default() };

        let points =
            instance.mesh.vertices.iter().map(|vertex| lens.see(instance.place(vertex.position.into())));
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let is_ahead = low.z > 0.1 * high.z && (-low).max(high).truncate().max_element() < WIDEST;
        let cell = (high - low).truncate().max_element() / (side - 3) as f32;
        let leeway = LEEWAY * cell * if beacon.is_sun { 1.0 } else { low.z };
        // Rays are tested in the mesh's space, and a squashed mesh magnifies their errors.
        let squash = (instance.to_layout.abs() * instance.to_mesh.abs() * Vec3::ONE).max_element();
        let farthest = leeway / (ROUNDING * squash) - magnitude - eye.abs().max_element();
        let scale = Vec3::new(cell.recip(), cell.recip(), DEPTHS as f32 / (high.z - low.z + 4.0 * leeway));
        let offset = (Vec3::new(1.5 * cell, 1.5 * cell, 2.0 * leeway) - low) * scale;
        ((beacon.is_sun || is_ahead) && farthest > 0.0 && offset.is_finite()).then_some(Self {
            scale,
            offset,
            depth_leeway: leeway * scale.z,
            farthest,
            ..lens
        })
    }

    /// A point's column, row and depth.
    pub fn see(&self, point: Vec3) -> Vec3 {
        let seen = self.matrix * (point - self.eye);
        let flat = if self.is_parallel { seen } else { (seen.truncate() / seen.z).extend(seen.z) };
        flat * self.scale + self.offset
    }

    /// The numbers of points' cells and their depths, and the lanes in which rays from there keep to them.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, points: Vec3s<S>) -> (Ints<S>, Ints<S>, Mask<S>) {
        let mut seen = (points - self.eye).transformed(&self.matrix);
        if !self.is_parallel {
            let nearness = seen.z.recip();
            (seen.x, seen.y) = (seen.x * nearness, seen.y * nearness);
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
