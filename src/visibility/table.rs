//! The world in f32, measured from one point: the eye, or the middle of the scene.

use std::sync::Arc;

use super::Rays;
use super::shapes::Solid;
use crate::math::lanes::*;
use crate::math::{Bounds, DAffine3, DVec3, Mat3, Vec3, Vec3s};
use crate::scene::{Mesh, Object, Time, World};

/// The primitives in the file's order, and then the objects.
#[derive(Default)]
pub struct InstanceTable {
    pub origin: DVec3,
    pub instances: Vec<Instance>,
    /// How many of the instances are primitives.
    pub primitives: usize,
}

pub struct Instance {
    pub geometry: PlacedGeometry,
    pub material: usize,
    /// The share of light that passes it.
    pub transmission: f32,
    /// Whether the camera looks through its back faces.
    pub is_culled: bool,
    /// The size of the numbers that describe it, which sets its rounding errors.
    pub magnitude: f32,
    /// `None` if it is endless.
    pub bounds: Option<Bounds>,
}

pub enum PlacedGeometry {
    Primitive(Solid),
    Mesh(PlacedMesh),
}

pub struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    /// Where the mesh's origin is.
    pub position: Vec3,
    pub to_object: Mat3,
    /// From the mesh's space to render space's.
    pub to_render: Mat3,
    pub is_mirrored: bool,
    /// Whether it is neither turned nor scaled, as most are.
    is_only_moved: bool,
}

impl InstanceTable {
    /// `cull` overrides the materials' sidedness.
    pub fn arrange(&mut self, world: &World, origin: DVec3, time: Time, cull: Option<bool>) {
        let instance = |(geometry, magnitude): (PlacedGeometry, f64),
                        material: usize,
                        bounds: Option<Bounds>| Instance {
            geometry,
            material,
            transmission: world.materials[material].transmission(),
            is_culled: cull.unwrap_or(world.materials[material].is_one_sided),
            magnitude: magnitude as f32,
            bounds: bounds.map(|bounds| Bounds { min: bounds.min - origin, max: bounds.max - origin }),
        };
        (self.origin, self.primitives) = (origin, world.primitives.len());
        self.instances.clear();
        self.instances.extend(world.primitives.iter().map(|primitive| {
            let (solid, magnitude) = Solid::new(primitive, origin);
            instance((PlacedGeometry::Primitive(solid), magnitude), primitive.material, primitive.bounds())
        }));
        self.instances.extend(world.objects.iter().map(|object| {
            let transform = object.transform(time);
            let (placed, magnitude) = PlacedMesh::new(object, &transform, origin);
            let bounds = object.mesh.bounds.transformed(&transform);
            instance((PlacedGeometry::Mesh(placed), magnitude), object.material, Some(bounds))
        }));
    }
}

impl PlacedMesh {
    fn new(object: &Object, transform: &DAffine3, origin: DVec3) -> (Self, f64) {
        let (position, bounds) = (transform.translation - origin, object.mesh.bounds);
        let t_max = transform.matrix3.abs() * bounds.min.abs().max(bounds.max.abs());
        let placed = Self {
            mesh: object.mesh.clone(),
            position: position.as_vec3(),
            to_object: transform.matrix3.inverse().as_mat3(),
            to_render: transform.matrix3.as_mat3(),
            is_mirrored: transform.matrix3.determinant() < 0.0,
            is_only_moved: transform.matrix3.as_mat3() == Mat3::IDENTITY,
        };
        (placed, (position.abs() + t_max).max_element())
    }

    /// From the mesh's space to render space's.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.to_render * point + self.position
    }

    #[inline(always)]
    pub fn rays_to_object<S: Simd>(&self, rays: &Rays<S>) -> Rays<S> {
        let (origin, direction) = (rays.origin - self.position, rays.direction);
        if self.is_only_moved {
            return Rays { origin, direction };
        }
        Rays {
            origin: origin.transformed(&self.to_object),
            direction: direction.transformed(&self.to_object),
        }
    }

    #[inline(always)]
    pub fn vector_to_render<S: Simd>(&self, vectors: Vec3s<S>) -> Vec3s<S> {
        if self.is_only_moved { vectors } else { vectors.transformed(&self.to_render) }
    }

    /// Normals go by the inverse transpose, which keeps them pointing outward in a mirrored mesh too.
    #[inline(always)]
    pub fn normal_to_render<S: Simd>(&self, normals: Vec3s<S>) -> Vec3s<S> {
        if self.is_only_moved { normals } else { normals.transformed(&self.to_object.transpose()) }
    }
}
