//! Rays against the exact shapes, and their normals.
//!
//! Quadratics are solved about the ray's nearest point to the shape, which keeps small, far shapes exact
//! (Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019).

use super::Rays;
use crate::math::lanes::*;
use crate::math::{DVec3, Mat3, Vec3, Vec3s};
use crate::scene::{Primitive, Shape};

/// A primitive in f32. A plane is the points whose product with its normal is `offset`.
#[derive(Clone, Copy)]
pub enum Solid {
    Sphere { centre: Vec3, radius_squared: f32 },
    Hemisphere { centre: Vec3, radius_squared: f32, axis: Vec3 },
    Plane { normal: Vec3, offset: f32 },
    Disk { normal: Vec3, offset: f32, centre: Vec3, radius_squared: f32 },
    Cylinder { centre: Vec3, axis: Vec3, radius_squared: f32, limit: f32 },
    Cone { apex: Vec3, axis: Vec3, slope_squared: f32, limit: f32 },
    Box { centre: Vec3, half: Vec3, to_box: Mat3 },
}

/// The lanes in which a ray crosses a surface, and how far along.
#[derive(Clone, Copy)]
pub struct Intersection<S: Simd> {
    pub lanes: Mask<S>,
    pub distance: Floats<S>,
}

impl Solid {
    /// The primitive as seen from `origin`, and the size of the numbers that describe it.
    pub fn new(primitive: &Primitive, origin: DVec3) -> (Self, f64) {
        let position = primitive.position - origin;
        let (centre, far) = (position.as_vec3(), position.abs().max_element());
        let square = |length: f64| (length * length) as f32;
        match primitive.shape {
            Shape::Sphere { radius } => {
                (Self::Sphere { centre, radius_squared: square(radius) }, far + radius)
            }
            Shape::Hemisphere { radius, axis } => (
                Self::Hemisphere { centre, radius_squared: square(radius), axis: axis.as_vec3() },
                far + radius,
            ),
            Shape::Plane { normal } => {
                (Self::Plane { normal: normal.as_vec3(), offset: position.dot(normal) as f32 }, 0.0)
            }
            Shape::Disk { normal, radius } => {
                let offset = position.dot(normal) as f32;
                (Self::Disk { normal: normal.as_vec3(), offset, centre, radius_squared: square(radius) }, 0.0)
            }
            Shape::Cylinder { axis, radius, limit } => {
                // Any point of an endless axis will do, and the nearest is the most exact.
                let position =
                    if limit.is_finite() { position } else { position.reject_from_normalized(axis) };
                let (centre, axis) = (position.as_vec3(), axis.as_vec3());
                let cylinder =
                    Self::Cylinder { centre, axis, radius_squared: square(radius), limit: limit as f32 };
                (cylinder, position.abs().max_element() + radius)
            }
            Shape::Cone { axis, slope, limit } => (
                Self::Cone {
                    apex: centre,
                    axis: axis.as_vec3(),
                    slope_squared: square(slope),
                    limit: limit as f32,
                },
                far,
            ),
            Shape::Box { size, rotation } => {
                let (half, to_box) = ((size / 2.0).as_vec3(), rotation.transpose().as_mat3());
                (Self::Box { centre, half, to_box }, far + size.max_element() / 2.0)
            }
        }
    }

    /// Whether testing it costs much more than testing a sphere.
    pub fn is_costly(&self) -> bool {
        matches!(self, Self::Cylinder { .. } | Self::Cone { .. } | Self::Box { .. })
    }

    /// The first crossing ahead of each active ray, or `None` if it is plain early on that there is none.
    /// With `cull`, only crossings from outside count.
    #[inline(always)]
    pub fn cross<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let (entry, exit) = match *self {
            Self::Plane { normal, offset } => return Some(cross_plane(rays, normal, offset, active, cull)),
            Self::Disk { normal, offset, centre, radius_squared } => {
                let intersection = cross_plane(rays, normal, offset, active, cull);
                let from_centre = rays.at(intersection.distance) - centre;
                return Some(intersection.only(from_centre.length_squared().simd_le(radius_squared)));
            }
            Self::Sphere { centre, radius_squared } => cross_sphere(rays, centre, radius_squared, active)?,
            Self::Hemisphere { centre, radius_squared, axis } => {
                let (entry, exit) = cross_sphere(rays, centre, radius_squared, active)?;
                let (start, climb) = ((rays.origin - centre).dot(axis), rays.direction.dot(axis));
                (
                    entry.only(entry.height(start, climb).simd_le(0.0)),
                    exit.only(exit.height(start, climb).simd_le(0.0)),
                )
            }
            Self::Cylinder { centre, axis, radius_squared, limit } => cross_cylinder(
                &AlongAxis::new(rays.origin - centre, rays.direction, axis),
                radius_squared,
                limit,
                active,
            )?,
            Self::Cone { apex, axis, slope_squared, limit } => {
                let from_apex = rays.origin - apex;
                let shift = -from_apex.dot(rays.direction);
                let shifted = AlongAxis::new(from_apex + rays.direction * shift, rays.direction, axis);
                cross_cone(&shifted, shift, slope_squared, limit, active)?
            }
            Self::Box { centre, half, ref to_box } => cross_box(
                (rays.origin - centre).transformed(to_box),
                rays.direction.transformed(to_box),
                half,
                active,
            )?,
        };
        let entry = entry.only(entry.distance.simd_gt(0.0));
        if cull {
            return Some(entry);
        }
        // A ray can leave one half of a double cone before it enters the other.
        let exit =
            exit.only(exit.distance.simd_gt(0.0) & !(entry.lanes & entry.distance.simd_le(exit.distance)));
        Some(Intersection {
            lanes: entry.lanes | exit.lanes,
            distance: exit.lanes.select(exit.distance, entry.distance),
        })
    }

    /// The outward unit normal at points of the surface.
    #[inline(always)]
    pub fn normal<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        let simd = points.simd();
        let outward = match *self {
            Self::Plane { normal, .. } | Self::Disk { normal, .. } => return Vec3s::splat(simd, normal),
            Self::Sphere { centre, .. } | Self::Hemisphere { centre, .. } => points - centre,
            Self::Cylinder { centre, axis, .. } => split(points - centre, axis).1,
            Self::Cone { apex, axis, slope_squared, .. } => {
                let (height, across) = split(points - apex, axis);
                across - Vec3s::splat(simd, axis) * (height * slope_squared)
            }
            Self::Box { centre, half, ref to_box } => {
                return box_face((points - centre).transformed(to_box), half)
                    .transformed(&to_box.transpose());
            }
        };
        let length_squared = outward.length_squared();
        Vec3s::select(
            length_squared.simd_gt(0.0),
            outward * length_squared.sqrt().recip(),
            Vec3s::splat(simd, Vec3::Z),
        )
    }
}

impl<S: Simd> Intersection<S> {
    #[inline(always)]
    fn only(self, keep: Mask<S>) -> Self {
        Self { lanes: self.lanes & keep, ..self }
    }

    #[inline(always)]
    fn height(&self, start: Floats<S>, climb: Floats<S>) -> Floats<S> {
        start + climb * self.distance
    }
}

/// Where rays enter a shape, and where they leave it.
type Passage<S> = Option<(Intersection<S>, Intersection<S>)>;

#[inline(always)]
fn cross_plane<S: Simd>(
    rays: &Rays<S>,
    normal: Vec3,
    offset: f32,
    active: Mask<S>,
    cull: bool,
) -> Intersection<S> {
    let approach = rays.direction.dot(normal);
    let distance = (floats(active.token(), offset) - rays.origin.dot(normal)) / approach;
    let intersection = Intersection { lanes: active & distance.simd_gt(0.0), distance };
    if cull { intersection.only(approach.simd_lt(0.0)) } else { intersection }
}

#[inline(always)]
fn cross_sphere<S: Simd>(rays: &Rays<S>, centre: Vec3, radius_squared: f32, active: Mask<S>) -> Passage<S> {
    let to_centre = Vec3s::splat(active.token(), centre) - rays.origin;
    let middle = to_centre.dot(rays.direction);
    let room =
        floats(active.token(), radius_squared) - (to_centre - rays.direction * middle).length_squared();
    let lanes = active & room.simd_gt(0.0);
    if !lanes.any_true() {
        return None;
    }
    let half = room.sqrt();
    Some((Intersection { lanes, distance: middle - half }, Intersection { lanes, distance: middle + half }))
}

/// A vector's length along an axis, and its part across it.
#[inline(always)]
fn split<S: Simd>(vector: Vec3s<S>, axis: Vec3) -> (Floats<S>, Vec3s<S>) {
    let height = vector.dot(axis);
    (height, vector - Vec3s::splat(vector.simd(), axis) * height)
}

/// Rays, split along an axis and across it.
struct AlongAxis<S: Simd> {
    start: Floats<S>,
    climb: Floats<S>,
    offset: Vec3s<S>,
    drift: Vec3s<S>,
}

impl<S: Simd> AlongAxis<S> {
    #[inline(always)]
    fn new(origin: Vec3s<S>, direction: Vec3s<S>, axis: Vec3) -> Self {
        let ((start, offset), (climb, drift)) = (split(origin, axis), split(direction, axis));
        Self { start, climb, offset, drift }
    }

    #[inline(always)]
    fn within(&self, limit: f32, lanes: Mask<S>, distance: Floats<S>) -> Intersection<S> {
        let intersection = Intersection { lanes, distance };
        intersection.only(intersection.height(self.start, self.climb).abs().simd_le(limit))
    }
}

#[inline(always)]
fn cross_cylinder<S: Simd>(
    rays: &AlongAxis<S>,
    radius_squared: f32,
    limit: f32,
    active: Mask<S>,
) -> Passage<S> {
    let inv_dir = rays.drift.length_squared().recip();
    let middle = -rays.offset.dot(rays.drift) * inv_dir;
    let room = floats(active.token(), radius_squared) - (rays.offset + rays.drift * middle).length_squared();
    let lanes = active & room.simd_gt(0.0);
    if !lanes.any_true() {
        return None;
    }
    let half = (room * inv_dir).sqrt();
    Some((rays.within(limit, lanes, middle - half), rays.within(limit, lanes, middle + half)))
}

/// `rays` start `shift` farther along than the true ones.
#[inline(always)]
fn cross_cone<S: Simd>(
    rays: &AlongAxis<S>,
    shift: Floats<S>,
    slope_squared: f32,
    limit: f32,
    active: Mask<S>,
) -> Passage<S> {
    let a = rays.drift.length_squared() - rays.climb * rays.climb * slope_squared;
    let b = rays.offset.dot(rays.drift) - rays.start * rays.climb * slope_squared;
    let c = rays.offset.length_squared() - rays.start * rays.start * slope_squared;
    // This is b² − ac by Lagrange's identity, without the large terms that cancel.
    let room = (rays.drift * rays.start - rays.offset * rays.climb).length_squared() * slope_squared
        - rays.offset.cross(rays.drift).length_squared();
    let lanes = active & room.simd_gt(0.0);
    if !lanes.any_true() {
        return None;
    }
    let sum = -(b + room.sqrt().copysign(b));
    let (outer, inner, enters_at_outer) = (sum / a, c / sum, sum.simd_lt(0.0));
    let entry = rays.within(limit, lanes, enters_at_outer.select(outer, inner));
    let exit = rays.within(limit, lanes, enters_at_outer.select(inner, outer));
    Some((
        Intersection { distance: entry.distance + shift, ..entry },
        Intersection { distance: exit.distance + shift, ..exit },
    ))
}

#[inline(always)]
fn cross_box<S: Simd>(origin: Vec3s<S>, direction: Vec3s<S>, half: Vec3, active: Mask<S>) -> Passage<S> {
    let x = cross_slab(origin.x, direction.x, half.x);
    let y = cross_slab(origin.y, direction.y, half.y);
    let z = cross_slab(origin.z, direction.z, half.z);
    let (entry, exit) = (x.0.max(y.0).max(z.0), x.1.min(y.1).min(z.1));
    let lanes = active & entry.simd_le(exit);
    lanes
        .any_true()
        .then_some((Intersection { lanes, distance: entry }, Intersection { lanes, distance: exit }))
}

#[inline(always)]
fn cross_slab<S: Simd>(origin: Floats<S>, direction: Floats<S>, half: f32) -> (Floats<S>, Floats<S>) {
    // The floor keeps a ray that runs along a face from making 0 × ∞.
    let scale = direction.abs().max(1e-20).copysign(direction).recip();
    let far_face = floats(origin.simd, half).copysign(direction);
    ((-far_face - origin) * scale, (far_face - origin) * scale)
}

/// The normal of the face nearest to points in a box's own space.
#[inline(always)]
fn box_face<S: Simd>(points: Vec3s<S>, half: Vec3) -> Vec3s<S> {
    let (outside, one) = (points.abs() - half, floats(points.simd(), 1.0));
    let on_x = outside.x.simd_ge(outside.largest());
    let on_y = !on_x & outside.y.simd_ge(outside.z);
    Vec3s::new(
        only(on_x, one.copysign(points.x)),
        only(on_y, one.copysign(points.y)),
        only(!(on_x | on_y), one.copysign(points.z)),
    )
}
