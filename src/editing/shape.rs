//! The simple shapes that programs can add.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::geometry::primitive::{Cone, Cuboid, Cylinder, Disk, Hemisphere, Plane, Sphere};
use crate::geometry::solid::{Body, Faces, Operation};
use crate::geometry::{Geometry, Mesh, Primitive, Vertex};
use crate::limits;
use crate::math::{DAffine3, DMat3, DVec3};
use crate::scene::Orbit;

/// An exact shape about the origin of its node. Those with an axis or a normal have it along the scene's up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are lengths, and their names say which")]
pub enum Shape {
    /// A ball.
    Sphere { radius: f64 },
    /// An open dome.
    Hemisphere { radius: f64 },
    /// A box with these sides along x, y and z.
    Box { size: [f64; 3] },
    /// An endless floor.
    Plane,
    /// A floor with these sides. The first is along x.
    Rectangle { width: f64, length: f64 },
    /// A round floor.
    Disk { radius: f64 },
    /// A tube, with or without lids.
    Cylinder { radius: f64, height: f64, caps: bool },
    /// A cone that points up, with or without a base.
    Cone { radius: f64, height: f64, caps: bool },
    /// A tube of this height, and a dome on each end of it.
    Capsule { radius: f64, height: f64 },
    /// A closed cone with these radii at its bottom and its top.
    CutCone { bottom: f64, top: f64, height: f64 },
    /// A ring that lies flat: a tube of the second radius, along a circle of the first.
    Torus { radius: f64, tube: f64 },
    /// A box whose edges are rounded with this radius.
    RoundedBox { size: [f64; 3], rounding: f64 },
}

impl Shape {
    fn check(self) -> Result<()> {
        let lengths = match self {
            Self::Plane => vec![],
            Self::Sphere { radius } | Self::Hemisphere { radius } | Self::Disk { radius } => vec![radius],
            Self::Box { size } | Self::RoundedBox { size, rounding: 0.0 } => size.into(),
            Self::RoundedBox { size: [x, y, z], rounding } => vec![x, y, z, rounding],
            Self::CutCone { bottom: radius, top: 0.0, height }
            | Self::CutCone { bottom: 0.0, top: radius, height } => vec![radius, height],
            Self::CutCone { bottom, top, height } => vec![bottom, top, height],
            Self::Torus { radius, tube } => vec![radius, tube],
            Self::Rectangle { width, length } => vec![width, length],
            Self::Cylinder { radius, height, .. }
            | Self::Cone { radius, height, .. }
            | Self::Capsule { radius, height } => {
                vec![radius, height]
            }
        };
        if let Some(length) = lengths.iter().find(|length| !(1e-12..=limits::MAGNITUDE).contains(*length)) {
            return Err(Error::settings(format!(
                "a shape's lengths must be from 1e-12 to {:e}, not {length}",
                limits::MAGNITUDE
            )));
        }
        Ok(())
    }

    /// The solid that it bounds. `up` is a unit vector.
    pub(super) fn body(self, up: DVec3) -> Result<Body> {
        self.check()?;
        Ok(match self {
            Self::CutCone { bottom, top, height } => Body::frustum([bottom, top], height / 2.0).along(up),
            Self::Torus { radius, tube } => Body::torus(radius, tube).along(up),
            Self::RoundedBox { size, rounding } => Body::block(size.into(), rounding),
            Self::Rectangle { .. } | Self::Disk { .. } => {
                return Err(Error::settings("a flat shape has no inside, so it cannot be in a solid"));
            }
            _ => {
                let filled = |(geometry, shift)| match geometry {
                    Geometry::Primitive(primitive) => {
                        Some(primitive.filled()?.moved(DAffine3::from_translation(shift)))
                    }
                    _ => None,
                };
                Body::combined(Operation::Union, self.parts(up)?.into_iter().filter_map(filled))
            }
        })
    }

    /// Its parts, each with how far it lies from the origin.
    pub(super) fn parts(self, up: DVec3) -> Result<Vec<(Geometry, DVec3)>> {
        self.check()?;
        let at = |height: f64, primitive: Primitive| (Geometry::Primitive(primitive), up * height);
        let tube = |radius, height: f64| at(0.0, Cylinder { axis: up, radius, limit: height / 2.0 }.into());
        let lid =
            |radius, height: f64| at(height / 2.0, Disk { normal: up * height.signum(), radius }.into());
        let dome =
            |radius, height: f64| at(height / 2.0, Hemisphere { radius, axis: -up * height.signum() }.into());
        let mut parts = match self {
            Self::Sphere { radius } => vec![at(0.0, Sphere { radius }.into())],
            Self::Hemisphere { radius } => vec![dome(radius, 0.0)],
            Self::Box { size } => {
                vec![at(0.0, Cuboid { size: size.into(), rotation: DMat3::IDENTITY }.into())]
            }
            Self::Plane => vec![at(0.0, Plane { normal: up }.into())],
            Self::Rectangle { width, length } => {
                let [right, _, front] = Orbit::axes(up);
                vec![(rectangle(right * width, -front * length), DVec3::ZERO)]
            }
            Self::Disk { radius } => vec![lid(radius, 0.0)],
            Self::Cylinder { radius, height, .. } => {
                vec![tube(radius, height), lid(radius, height), lid(radius, -height)]
            }
            Self::Cone { radius, height, .. } => {
                let cone = Cone { axis: up, slope: radius / height, limit: height / 2.0, is_double: false };
                vec![at(0.0, cone.into()), lid(radius, -height)]
            }
            Self::Capsule { radius, height } => {
                vec![tube(radius, height), dome(radius, height), dome(radius, -height)]
            }
            Self::CutCone { .. } | Self::Torus { .. } | Self::RoundedBox { .. } => Faces::of(&self.body(up)?)
                .map_err(Error::settings)?
                .into_iter()
                .map(|(faces, _)| at(0.0, faces.into()))
                .collect(),
        };
        if let Self::Cylinder { caps: false, .. } | Self::Cone { caps: false, .. } = self {
            parts.truncate(1);
        }
        Ok(parts)
    }
}

/// About the origin, with these sides toward a texture's right and its top. Their cross product is its front.
pub(super) fn rectangle(right: DVec3, top: DVec3) -> Geometry {
    let corner = |uv @ [u, v]: [f32; 2]| {
        let position = right * (f64::from(u) - 0.5) + top * (0.5 - f64::from(v));
        Vertex { position: position.as_vec3().into(), uv, ..Vertex::default() }
    };
    let vertices = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(corner);
    Geometry::Triangles(Arc::new(Mesh::new(DVec3::ZERO, vertices.into(), vec![[0, 1, 2], [0, 2, 3]])))
}
