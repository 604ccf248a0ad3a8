//! What a model file holds, and the world in which it is shown by itself.

use std::sync::{Arc, OnceLock};

use super::{Actor, Camera, Light, Material, Mesh, Object, Placement, Rig, World, hull};
use crate::math::{DAffine3, DVec3};
use crate::picture::colour;

/// In the file's own axes and units.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    /// All are physical.
    pub materials: Vec<Material>,
    /// Whether the file says nothing physical, so that a scene takes its materials as classic ones.
    pub is_classic: bool,
    pub lights: Vec<Light>,
    pub cameras: Vec<Camera>,
    pub is_z_up: bool,
    /// If it has clips.
    pub rig: Option<Arc<Rig>>,
}

/// One use of a mesh.
#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub material: Option<usize>,
    /// From the mesh's origin plus a vertex's position to the model. It can be inverted.
    pub transform: DAffine3,
    /// If a clip moves it.
    pub actor: Option<Arc<Actor>>,
}

impl Part {
    pub fn new(mesh: Mesh, material: Option<usize>) -> Self {
        Self { mesh: Arc::new(mesh), material, transform: DAffine3::IDENTITY, actor: None }
    }

    pub fn placed(&self, placement: Placement, material: usize, block: usize) -> Object {
        Object {
            mesh: self.mesh.clone(),
            within_model: self.transform,
            placement,
            material,
            block,
            actor: self.actor.clone(),
        }
    }
}

/// What is needed to choose a camera for a model.
#[derive(Clone, Debug)]
pub struct Framing {
    pub up: DVec3,
    /// Points whose convex hull holds the model closely.
    pub hull: Arc<[DVec3]>,
    /// The same for each clip, once it has been played.
    pub clip_hulls: Arc<[OnceLock<Vec<DVec3>>]>,
    pub cameras: Vec<Camera>,
}

impl World {
    pub fn of_model(model: Model) -> Self {
        let Model { parts, materials, lights, cameras, is_z_up, rig, .. } = model;
        let background = colour::from_bytes([0x29, 0x2B, 0x33]);
        let mut world = Self {
            materials,
            lights,
            background,
            max_depth: 8,
            rigs: Vec::from_iter(rig),
            ..Self::default()
        };
        let mut defaults = [None; 2];
        for part in parts {
            let has_colours = !part.mesh.colours.is_empty();
            let default = || {
                *defaults[usize::from(has_colours)]
                    .get_or_insert_with(|| world.add_material(Material::of_model(has_colours)))
            };
            let material = part.material.unwrap_or_else(default);
            world.objects.push(part.placed(Placement::IDENTITY, material, 0));
        }
        world.framing = Some(Framing {
            up: if is_z_up { DVec3::Z } else { DVec3::Y },
            hull: hull::of_objects(&world.objects, hull::CLOSE).into(),
            clip_hulls: world.clips().map(|_| OnceLock::new()).collect(),
            cameras,
        });
        world
    }
}
