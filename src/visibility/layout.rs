//! The world in f32, measured from one point: the eye, or the middle of the scene.

use std::sync::Arc;

use super::Rays;
use super::shapes::Solid;
use crate::math::lanes::*;
use crate::math::{Bounds, DAffine3, DVec3, Mat3, Vec3, Vec3s};
use crate::scene::{Mesh, Object, Time, World};

/// The primitives in the file's order, and then the objects.
#[derive(Default)]
pub struct Layout {
    pub origin: DVec3,
    pub bodies: Vec<Body>,
    /// How many of the bodies are primitives.
    pub primitives: usize,
}

pub struct Body {
    pub form: Form,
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

pub enum Form {
    Solid(Solid),
    Mesh(Instance),
}

pub struct Instance {
    pub mesh: Arc<Mesh>,
    /// Where the mesh's origin is.
    pub position: Vec3,
    pub to_mesh: Mat3,
    /// From the mesh's space to the layout's.
    pub to_layout: Mat3,
    pub is_mirrored: bool,
    /// Whether it is neither turned nor scaled, as most are.
    is_only_moved: bool,
}

impl Layout {
    /// `cull` overrides the materials' sidedness.
    pub fn arrange(&mut self, world: &World, origin: DVec3, time: Time, cull: Option<bool>) {
        let body = |(form, magnitude): (Form, f64), material: usize, bounds: Option<Bounds>| Body {
            form,
            material,
            transmission: world.materials[material].transmission(),
            is_culled: cull.unwrap_or(world.materials[material].is_one_sided),
            magnitude: magnitude as f32,
            bounds: bounds.map(|bounds| Bounds { min: bounds.min - origin, max: bounds.max - origin }),
        };
        (self.origin, self.primitives) = (origin, world.primitives.len());
        self.bodies.clear();
        self.bodies.extend(world.primitives.iter().map(|primitive| {
            let (solid, magnitude) = Solid::new(primitive, origin);
            body((Form::Solid(solid), magnitude), primitive.material, primitive.bounds())
        }));
        self.bodies.extend(world.objects.iter().map(|object| {
            let transform = object.transform(time);
            let (instance, magnitude) = Instance::new(object, &transform, origin);
            let bounds = object.mesh.bounds.transformed(&transform);
            body((Form::Mesh(instance), magnitude), object.material, Some(bounds))
        }));
    }
}

impl Instance {
    fn new(object: &Object, transform: &DAffine3, origin: DVec3) -> (Self, f64) {
        let (position, bounds) = (transform.translation - origin, object.mesh.bounds);
        let reach = transform.matrix3.abs() * bounds.min.abs().max(bounds.max.abs());
        let instance = Self {
            mesh: object.mesh.clone(),
            position: position.as_vec3(),
            to_mesh: transform.matrix3.inverse().as_mat3(),
            to_layout: transform.matrix3.as_mat3(),
            is_mirrored: transform.matrix3.determinant() < 0.0,
            is_only_moved: transform.matrix3.as_mat3() == Mat3::IDENTITY,
        };
        (instance, (position.abs() + reach).max_element())
    }

    /// From the mesh's space to the layout's.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.to_layout * point + self.position
    }

    #[inline(always)]
    pub fn rays_in_mesh<S: Simd>(&self, rays: &Rays<S>) -> Rays<S> {
        let (origin, direction) = (rays.origin - self.position, rays.direction);
        if self.is_only_moved {
            return Rays { origin, direction };
        }
        Rays { origin: origin.transformed(&self.to_mesh), direction: direction.transformed(&self.to_mesh) }
    }

    #[inline(always)]
    pub fn vector_in_layout<S: Simd>(&self, vectors: Vec3s<S>) -> Vec3s<S> {
        if self.is_only_moved { vectors } else { vectors.transformed(&self.to_layout) }
    }

    /// Normals go by the inverse transpose, which keeps them pointing outward in a mirrored mesh too.
    #[inline(always)]
    pub fn normal_in_layout<S: Simd>(&self, normals: Vec3s<S>) -> Vec3s<S> {
        if self.is_only_moved { normals } else { normals.transformed(&self.to_mesh.transpose()) }
    }
}
