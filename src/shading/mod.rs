//! What a hit looks like. Written once, for every engine.

mod lamp;
mod lighting;
mod mesh_point;
mod starfield;
mod surface;

pub use lighting::Shadows;
pub use starfield::{Sky, StarPainter};
pub use surface::Surface;

use self::lamp::Lamp;
use crate::job::Shading;
use crate::math::{DVec3, Vec3};
use crate::scene::{Material, World};

/// A world's materials and lights, ready for lanes.
#[derive(Default)]
pub struct Shader {
    materials: Vec<Material>,
    lamps: Vec<Lamp>,
    ambient: Vec3,
    shading: Shading,
    /// Shadow rays for each light that has a size, at each hit.
    soft_shadow_rays: u32,
}

impl Shader {
    /// Soft shadows get at least this many rays for each pixel, however few samples it has.
    const SOFT_SHADOW_RAYS: u32 = 16;

    pub fn prepare(&mut self, world: &World, origin: DVec3, shading: Shading, samples: u32) {
        self.materials.clone_from(&world.materials);
        self.lamps.clear();
        self.lamps.extend(world.lights.iter().filter_map(|light| Lamp::new(light, origin)));
        self.ambient = world.ambient;
        self.shading = shading;
        self.soft_shadow_rays = Self::SOFT_SHADOW_RAYS.div_ceil(samples);
    }
}
