//! A 3D scene's contents.

use std::sync::Arc;

use super::{Actor, Camera, Environment, Framing, Light, Material, Mesh, Primitive, Rig, Time};
use crate::math::{self, Bounds, DAffine3, DMat3, DVec3, Vec3};

#[derive(Clone, Debug)]
pub struct World {
    /// A model file has none, and is framed for each picture.
    pub camera: Option<Camera>,
    pub framing: Option<Framing>,
    /// Unless one is named, the studio lights physical materials and nothing lights classic ones.
    pub environment: Option<Environment>,
    pub lights: Vec<Light>,
    pub materials: Vec<Material>,
    pub primitives: Vec<Primitive>,
    pub objects: Vec<Object>,
    /// Of the models that have clips.
    pub rigs: Vec<Arc<Rig>>,
    pub background: Vec3,
    pub ambient: Vec3,
    /// RT's depth budget: a reflection spends 2 of it and a refraction 1.
    pub max_depth: u32,
}

/// One use of a mesh.
#[derive(Clone, Debug)]
pub struct Object {
    pub mesh: Arc<Mesh>,
    pub within_model: DAffine3,
    pub placement: Placement,
    pub material: usize,
    /// Which of the file's OBJECT blocks it is part of.
    pub block: usize,
    pub actor: Option<Arc<Actor>>,
}

/// From a model file's coordinates to the scene's: scaled, then turned, then moved. It can be inverted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub scale: DVec3,
    /// Degrees about x, then y, then z.
    pub angles: DVec3,
    /// Degrees that the angles gain each second.
    pub spin: DVec3,
    pub position: DVec3,
}

impl Placement {
    pub const IDENTITY: Self =
        Self { scale: DVec3::ONE, angles: DVec3::ZERO, spin: DVec3::ZERO, position: DVec3::ZERO };

    fn at(&self, time: Time) -> DAffine3 {
        let angles = self.angles % 360.0 + self.spin.map(|rate| time.wrapped(rate, 360.0));
        DAffine3::from_mat3_translation(
            math::rotation(angles) * DMat3::from_diagonal(self.scale),
            self.position,
        )
    }
}

impl Object {
    /// From the mesh's stored vertices to the scene.
    pub fn transform(&self, time: Time) -> DAffine3 {
        self.placement.at(time) * self.within_model * DAffine3::from_translation(self.mesh.origin)
    }

    /// At frame 0. It is loose if the mesh is turned.
    pub fn rough_bounds(&self) -> Bounds {
        self.mesh.bounds.transformed(&self.transform(Time::START))
    }

    pub fn is_within_limit(&self) -> bool {
        self.mesh.is_within_limit(&self.transform(Time::START))
    }
}

impl Default for World {
    fn default() -> Self {
        Self {
            camera: None,
            framing: None,
            environment: None,
            lights: Vec::new(),
            materials: Vec::new(),
            primitives: Vec::new(),
            objects: Vec::new(),
            rigs: Vec::new(),
            background: Vec3::splat(0.5),
            ambient: Vec3::ZERO,
            max_depth: 1,
        }
    }
}

impl World {
    /// Whether there is no surface to see.
    pub fn is_empty(&self) -> bool {
        self.primitives.is_empty() && self.objects.is_empty()
    }

    /// Whether it is lit in linear light, which one physical material is enough for.
    pub fn is_physical(&self) -> bool {
        self.materials.iter().any(|material| material.physical.is_some())
    }

    /// The file's own.
    pub fn cameras(&self) -> &[Camera] {
        self.framing.as_ref().map_or(self.camera.as_slice(), |framing| &framing.cameras)
    }

    pub fn is_see_through(&self) -> bool {
        self.materials.iter().any(Material::is_see_through)
    }

    pub fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// A box around all that is not endless, at frame 0. It is loose around turned meshes, and quick to find.
    pub fn rough_bounds(&self) -> Bounds {
        let objects = self.objects.iter().map(Object::rough_bounds);
        self.primitives.iter().filter_map(Primitive::bounds).chain(objects).fold(Bounds::EMPTY, Bounds::union)
    }
}
