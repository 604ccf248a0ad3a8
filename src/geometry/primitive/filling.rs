//! The solid that a primitive bounds, once its openings are closed.

use super::all::Primitive;
use super::cone::Cone;
use crate::geometry::solid::{Body, Operation, Piece};
use crate::math::DAffine3;

impl Primitive {
    /// A plane bounds all that is behind it. A disk bounds nothing.
    pub fn filled(&self) -> Option<Body> {
        let ball = |radius: f64| Body::from(Piece::Ball { radius: radius as f32 });
        let behind = |normal| Body::from(Piece::HalfSpace { top: 0.0 }).along(normal);
        Some(match *self {
            Self::Sphere(it) => ball(it.radius),
            Self::Hemisphere(it) => {
                Body::combined(Operation::Intersection, [ball(it.radius), behind(it.axis)])
            }
            Self::Plane(it) => behind(it.normal),
            Self::Cylinder(it) => Body::frustum([it.radius; 2], it.limit).along(it.axis),
            Self::Cone(Cone { axis, slope, limit, is_double: false }) => {
                Body::frustum([2.0 * slope * limit, 0.0], limit).along(axis)
            }
            Self::Cone(Cone { axis, slope, limit, .. }) => {
                let half = Body::from(Piece::Frustum {
                    radius: 0.0,
                    slope: slope as f32,
                    heights: [0.0, limit as f32],
                    normals: None,
                });
                Body::combined(Operation::Union, [half.clone().along(axis), half.along(-axis)])
            }
            Self::Cuboid(it) => Body::block(it.size, 0.0).moved(DAffine3::from_mat3(it.rotation)),
            Self::Disk(_) | Self::Faces(_) => return None,
        })
    }
}
