//! From an instance's own space to the picture.
//!
//! *Camera space* has x to the right and y down, scaled so that dividing by z gives pixels from the picture's
//! centre; z is the distance along the view axis. An orthographic view does not divide. The depth test
//! compares `inv_depth`: 1/z, or −z in an orthographic view. Either is linear in screen space, and larger when nearer.

use crate::math::lanes::*;
pub use crate::math::lattice::{SUBPIXEL_BITS, SUBPIXELS};
use crate::math::{Mat3, Vec3, Vec3s};
use crate::visibility::{InstanceTable, PlacedGeometry, View};

/// A triangle that reaches no more than this many pixels past the picture needs no clipping.
pub const GUARD_BAND: f32 = 1024.0;

#[derive(Clone, Copy)]
pub struct Projection {
    /// From render space to camera space.
    pub matrix: Mat3,
    /// In pixels: the picture's size, where the view axis meets it, and how far its farthest side is from there.
    pub size: [f32; 2],
    pub centre: [f32; 2],
    pub half_extent: [f32; 2],
    /// The least and the greatest z that are drawn.
    pub near: f32,
    pub far: f32,
    pub is_ortho: bool,
}

/// A vertex on the subpixel grid, measured from the picture's top left.
#[derive(Clone, Copy)]
pub struct Snapped<I, F> {
    pub x: I,
    pub y: I,
    pub inv_depth: F,
}

/// What eight shapes may cover, in pixels from the top left.
pub struct Extents<S: Simd> {
    pub is_in_view: Mask<S>,
    /// The first column and row, and those after the last.
    pub edges: [Ints<S>; 4],
    pub inv_depth: Floats<S>,
}

impl Projection {
    pub fn new(view: &View, table: &InstanceTable) -> Self {
        // Anything nearer than this is lost in the rounding errors of its corners.
        let meshes =
            table.instances.iter().filter(|instance| matches!(instance.geometry, PlacedGeometry::Mesh(_)));
        let near = meshes.map(|instance| instance.magnitude * 1e-6).fold(f32::MAX, f32::min).max(1e-20);
        Self {
            matrix: Mat3::from_cols(view.right / view.pixel[0], view.up / -view.pixel[1], view.forward)
                .transpose(),
            size: view.size,
            centre: view.centre,
            half_extent: [0, 1].map(|axis| view.centre[axis].max(view.size[axis] - view.centre[axis])),
            near: if view.is_ortho { view.near } else { near.max(view.near) },
            far: view.far,
            is_ortho: view.is_ortho,
        }
    }

    /// Snaps points of camera space, and says which of them need no clipping.
    #[inline(always)]
    pub fn snap<S: Simd>(&self, points: Vec3s<S>) -> (Snapped<Ints<S>, Floats<S>>, Mask<S>) {
        let (mut x, mut y, mut inv_depth) = (points.x, points.y, -points.z);
        if !self.is_ortho {
            inv_depth = points.z.recip();
            (x, y) = (x * inv_depth, y * inv_depth);
        }
        let [half_width, half_height] = self.half_extent;
        let is_safe = points.z.simd_ge(self.near)
            & x.abs().simd_le(half_width + GUARD_BAND)
            & y.abs().simd_le(half_height + GUARD_BAND);
        let x = (x * SUBPIXELS as f32 + (self.centre[0] * SUBPIXELS as f32 + 0.5)).to_int();
        let y = (y * SUBPIXELS as f32 + (self.centre[1] * SUBPIXELS as f32 + 0.5)).to_int();
        (Snapped { x, y, inv_depth }, is_safe)
    }

    /// The inverse depth of the points this far along rays that start at the depth `start`, and whose directions have this
    /// part along the view axis.
    #[inline(always)]
    pub fn inv_depth<S: Simd>(&self, distance: Floats<S>, forward: Floats<S>, start: f32) -> Floats<S> {
        if self.is_ortho { -(distance + start) } else { (distance * forward + start).recip() }
    }

    pub fn inv_far(&self) -> f32 {
        if self.is_ortho { -self.far } else { self.far.recip() }
    }

    /// The z of points with this inverse depth.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, inv_depth: Floats<S>) -> Floats<S> {
        if self.is_ortho { -inv_depth } else { inv_depth.recip() }
    }

    /// The extents of boxes that lie along the axes of camera space.
    #[inline(always)]
    pub fn extents<S: Simd>(&self, centre: Vec3s<S>, half: Vec3s<S>) -> Extents<S> {
        let (low, high, one) = (centre - half, centre + half, floats(centre.simd(), 1.0));
        let nearest = low.z.max(self.near);
        let (most, least, inv_depth) = match self.is_ortho {
            true => (one, one, -nearest),
            false => (nearest.recip(), high.z.max(self.near).recip(), nearest.recip()),
        };
        let [left, right] = span(low.x, high.x, most, least, [self.centre[0], self.size[0]]);
        let [top, bottom] = span(low.y, high.y, most, least, [self.centre[1], self.size[1]]);
        let is_in_view =
            high.z.simd_ge(self.near) & low.z.simd_le(self.far) & left.simd_lt(right) & top.simd_lt(bottom);
        Extents { is_in_view, edges: [left, top, right, bottom], inv_depth }
    }
}

/// The pixels of one axis between `low` and `high` under any scale from `least` to `most`, and a little more.
#[inline(always)]
fn span<S: Simd>(
    low: Floats<S>,
    high: Floats<S>,
    most: Floats<S>,
    least: Floats<S>,
    [centre, size]: [f32; 2],
) -> [Ints<S>; 2] {
    let first = (low * most).min(low * least) + (centre - 0.1);
    let end = (high * most).max(high * least) + (centre + 1.1);
    [first.max(0.0).min(size).to_int(), end.max(0.0).min(size).to_int()]
}

/// From one instance's space to camera space.
#[derive(Clone, Copy, Default)]
pub struct ObjectToCamera {
    pub matrix: Mat3,
    pub offset: Vec3,
    /// Whether it is mirrored, so that its front faces wind clockwise in the picture.
    pub is_mirrored: bool,
    pub is_culled: bool,
}

impl ObjectToCamera {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        points.transformed(&self.matrix) + self.offset
    }

    /// Half the sides of a box in camera space, around the overlap of a box and a sphere in object space.
    #[inline(always)]
    pub fn half_extent<S: Simd>(&self, centre: Vec3s<S>, half: Vec3s<S>, radius: Floats<S>) -> Vec3s<S> {
        let rows = self.matrix.as_dmat3().transpose();
        let stretch =
            Vec3::new(rows.x_axis.length() as f32, rows.y_axis.length() as f32, rows.z_axis.length() as f32);
        let (of_box, of_sphere) =
            (half.transformed(&self.matrix.abs()), Vec3s::splat(radius.simd, stretch) * radius);
        let rounding =
            ((centre.abs() + half).transformed(&self.matrix.abs()) + self.offset.abs()) * Vec3::splat(1e-6);
        Vec3s::new(of_box.x.min(of_sphere.x), of_box.y.min(of_sphere.y), of_box.z.min(of_sphere.z)) + rounding
    }
}
