//! What a hit looks like. Written once, for every engine.

mod chart;
mod filter;
mod lamp;
mod lighting;
mod mesh_point;
mod starfield;
mod surface;
mod wrapping;

pub use filter::bilinear;
pub use lighting::Shadows;
pub use starfield::{Sky, StarPainter};
pub use surface::Surface;

use self::lamp::Lamp;
use self::wrapping::Wrapping;
use crate::job::Shading;
use crate::math::{DVec3, Vec3};
use crate::scene::{Material, World};
use crate::visibility::Footprint;

/// A world's materials and lights, ready for lanes.
#[derive(Default)]
pub struct Shader {
    materials: Vec<Material>,
    /// For each primitive.
    wrappings: Vec<Wrapping>,
    lamps: Vec<Lamp>,
    ambient: Vec3,
    style: Style,
}

/// What a frame asks of its surfaces.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub shading: Shading,
    pub wireframe: bool,
    pub shadows: bool,
    pub footprint: Footprint,
    /// The share of a pixel's width that one shaded sample stands for.
    pub sample_width: f32,
    /// Whether the distances to triangles are too rough to start rays from.
    pub has_rough_hits: bool,
}

impl Shader {
    pub fn prepare(&mut self, world: &World, origin: DVec3, style: Style) {
        let up = world.camera.map_or(DVec3::Z, |camera| camera.up);
        self.materials.clone_from(&world.materials);
        self.wrappings.clear();
        self.wrappings.extend(world.primitives.iter().map(|primitive| Wrapping::new(primitive, origin, up)));
        self.lamps.clear();
        self.lamps.extend(world.lights.iter().filter_map(|light| Lamp::new(light, origin)));
        self.ambient = world.ambient;
        self.style = style;
    }

    /// Whether every triangle of a mesh has one colour all over, in this material.
    pub fn is_even(&self, material: usize, has_normals: bool) -> bool {
        let (material, style) = (&self.materials[material], &self.style);
        (!has_normals || style.shading == Shading::Flat)
            && !(style.wireframe || style.shadows || material.has_maps())
            && material.specular == Vec3::ZERO
            && self.lamps.iter().all(Lamp::is_even)
    }
}
