//! What a model file holds, and the world in which it is shown by itself.

use std::sync::Arc;

use super::{Camera, Light, Material, Mesh, Object, Placement, Time, World};
use crate::math::{Bounds, DAffine3, DVec3};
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
}

/// One use of a mesh.
#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub material: Option<usize>,
    /// From the mesh's origin plus a vertex's position to the model. It can be inverted.
    pub transform: DAffine3,
}

impl Part {
    pub fn new(mesh: Mesh, material: Option<usize>) -> Self {
        Self { mesh: Arc::new(mesh), material, transform: DAffine3::IDENTITY }
    }

    pub fn placed(&self, placement: Placement, material: usize, block: usize) -> Object {
        Object { mesh: self.mesh.clone(), within_model: self.transform, placement, material, block }
    }
}

/// What is needed to choose a camera for a model.
#[derive(Clone, Debug)]
pub struct Framing {
    pub up: DVec3,
    /// Points whose convex hull holds the model closely.
    pub hull: Arc<[DVec3]>,
    pub cameras: Vec<Camera>,
}

impl World {
    pub fn of_model(model: Model) -> Self {
        let Model { parts, materials, lights, cameras, is_z_up, .. } = model;
        let background = colour::from_bytes([0x29, 0x2B, 0x33]);
        let mut world = Self { materials, lights, background, max_depth: 8, ..Self::default() };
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
        world.framing =
            Some(Framing { up: if is_z_up { DVec3::Z } else { DVec3::Y }, hull: world.hull(), cameras });
        world
    }

    /// The corners of tight boxes around what lies in each cell of a coarse grid.
    fn hull(&self) -> Arc<[DVec3]> {
        const CELLS: usize = 8;
        /// With more vertices than this over all uses, the uses' own boxes stand for them.
        const MOST_VERTICES: usize = 40_000_000;
        let (whole, mut cells) = (self.rough_bounds(), [Bounds::EMPTY; CELLS * CELLS * CELLS]);
        let per_length = CELLS as f64 / whole.size();
        let is_vast =
            self.objects.iter().map(|object| object.mesh.vertices.len()).fold(0, usize::saturating_add)
                > MOST_VERTICES;
        for object in &self.objects {
            let transform = object.transform(Time::START);
            let mut add = |point: DVec3| {
                let point = transform.transform_point3(point);
                let [x, y, z] =
                    ((point - whole.min) * per_length).to_array().map(|cell| (cell as usize).min(CELLS - 1));
                let cell = &mut cells[(z * CELLS + y) * CELLS + x];
                *cell = Bounds { min: cell.min.min(point), max: cell.max.max(point) };
            };
            if is_vast {
                object.mesh.bounds.corners().for_each(&mut add)
            } else {
                object.mesh.positions().for_each(&mut add)
            }
        }
        cells.iter().filter(|cell| !cell.is_empty()).flat_map(|cell| cell.corners()).collect()
    }
}
