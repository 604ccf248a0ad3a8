//! Shapes that are solved exactly.

use std::f64::consts::PI;

use crate::math::{Bounds, DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive {
    pub shape: Shape,
    /// The centre, or a cone's apex.
    pub position: DVec3,
    pub material: usize,
}

/// Axes and normals are unit vectors. A `limit` is the reach each way along the axis, and may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Sphere {
        radius: f64,
    },
    /// The open half shell on the side that the axis points away from.
    Hemisphere {
        radius: f64,
        axis: DVec3,
    },
    Plane {
        normal: DVec3,
    },
    Disk {
        normal: DVec3,
        radius: f64,
    },
    Cylinder {
        axis: DVec3,
        radius: f64,
        limit: f64,
    },
    /// A double cone, whose radius grows by `slope` for each unit along the axis.
    Cone {
        axis: DVec3,
        slope: f64,
        limit: f64,
    },
    Box {
        size: DVec3,
        rotation: DMat3,
    },
}

impl Primitive {
    /// The tightest box, or `None` if the shape is endless.
    pub fn bounds(&self) -> Option<Bounds> {
        // How far a unit circle around `axis` reaches along x, y and z.
        let circle = |axis: DVec3| (1.0 - axis * axis).max(DVec3::ZERO).map(f64::sqrt);
        let half = match self.shape {
            Shape::Sphere { radius } => DVec3::splat(radius),
            Shape::Hemisphere { radius, axis } => {
                let reach =
                    |axis: DVec3| DVec3::select(axis.cmple(DVec3::ZERO), DVec3::ONE, circle(axis)) * radius;
                return Some(Bounds { min: self.position - reach(-axis), max: self.position + reach(axis) });
            }
            Shape::Plane { .. } => DVec3::INFINITY,
            Shape::Disk { normal, radius } => circle(normal) * radius,
            Shape::Cylinder { axis, radius, limit } => axis.abs() * limit + circle(axis) * radius,
            Shape::Cone { axis, slope, limit } => (axis.abs() + circle(axis) * slope) * limit,
            Shape::Box { size, rotation } => rotation.abs() * size / 2.0,
        };
        half.is_finite().then(|| Bounds::around(self.position, half))
    }

    /// The area of one side, which is infinite if the shape is endless.
    pub fn area(&self) -> f64 {
        match self.shape {
            Shape::Sphere { radius } => 4.0 * PI * radius * radius,
            Shape::Hemisphere { radius, .. } => 2.0 * PI * radius * radius,
            Shape::Plane { .. } => f64::INFINITY,
            Shape::Disk { radius, .. } => PI * radius * radius,
            Shape::Cylinder { radius, limit, .. } => 4.0 * PI * radius * limit,
            Shape::Cone { slope, limit, .. } => {
                2.0 * PI * slope * limit * limit * (1.0 + slope * slope).sqrt()
            }
            Shape::Box { size, .. } => 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x),
        }
    }
}
