//! What a hit looks like. Written once, for every engine.

mod albedos;
mod chart;
mod facets;
mod filter;
mod finding;
mod finish;
pub mod ggx;
mod lamp;
mod lighting;
mod lobes;
mod local;
mod maps;
mod mesh_point;
mod occlusion;
mod surface;
mod surroundings;
pub mod wrapping;

pub use filter::bilinear;
pub use finish::Finish;
pub use lighting::{Answer, Shadows};
pub use lobes::Lobes;
pub use local::{Lit, LitList};
pub use surface::Surface;
pub use surroundings::Surroundings;

use self::lamp::Lamp;
use self::wrapping::Wrapping;
use crate::math::{DVec3, Level, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{Alpha, Material, Mesh, World};
use crate::settings::Shading;
use crate::visibility::{DeltaLight, RayCone};

/// A world's materials and lights, ready for lanes.
#[derive(Default)]
pub struct Shader {
    pub materials: Vec<Material>,
    /// For each primitive.
    pub wrappings: Vec<Wrapping>,
    pub lamps: Vec<Lamp>,
    pub ambient: Vec3,
    pub surroundings: Surroundings,
    /// Whether rays must look at surfaces to know what gets past them.
    pub has_cutouts: bool,
    pub style: Style,
}

/// What a frame asks of its surfaces.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub shading: Shading,
    pub wireframe: bool,
    pub shadows: bool,
    pub ray_cone: RayCone,
    /// The share of a pixel's width that one shaded sample stands for.
    pub sample_width: f32,
    /// Whether rays will start from triangles whose distances are only rough.
    pub has_rough_hits: bool,
    /// Whether colours are linear light, and not display values.
    pub is_linear: bool,
    /// Whether surfaces get a [`Finish`], as they must if any is physical or see-through.
    pub is_layered: bool,
    /// Whether classic glass lets the camera's rays through.
    pub has_classic_glass: bool,
    /// How far things shade each other from the surrounding light, or 0.
    pub occlusion_reach: f32,
}

impl Shader {
    pub fn prepare(&mut self, world: &World, origin: DVec3, style: Style, level: Level) {
        let up = world.camera.map_or(DVec3::Z, |camera| camera.up);
        let decoded = |colour: Vec3| if style.is_linear { colour.map(to_linear) } else { colour };
        self.materials.clone_from(&world.materials);
        for material in self.materials.iter_mut().filter(|material| material.physical.is_none()) {
            [material.diffuse, material.specular, material.emit] =
                [material.diffuse, material.specular, material.emit].map(decoded);
            if style.is_layered && !style.has_classic_glass {
                material.refract = 0.0;
            }
        }
        self.has_cutouts = world.materials.iter().any(|material| material.alpha != Alpha::Opaque);
        if style.is_layered {
            albedos::prepare(level);
        }
        self.wrappings.clear();
        self.wrappings.extend(world.primitives.iter().map(|primitive| Wrapping::new(primitive, origin, up)));
        self.lamps.clear();
        self.lamps.extend(world.lights.iter().filter_map(|light| Lamp::new(light, origin, style.is_linear)));
        self.ambient = decoded(world.ambient);
        self.style = style;
    }

    pub fn beacons(&self) -> impl Iterator<Item = DeltaLight> {
        self.lamps.iter().enumerate().filter_map(|(number, lamp)| lamp.beacon(number))
    }

    /// Whether every triangle of a mesh has one colour all over, in this material.
    pub fn is_even(&self, material: usize, mesh: &Mesh) -> bool {
        let (material, style) = (&self.materials[material], &self.style);
        (!mesh.has_normals || style.shading == Shading::Flat)
            && mesh.colours.is_empty()
            && !(style.wireframe || style.shadows || material.has_maps())
            && material.specular == Vec3::ZERO
            && self.lamps.iter().all(Lamp::is_even)
    }
}
