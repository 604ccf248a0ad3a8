//! How a surface answers light.

use std::sync::Arc;

use super::Texture;
use crate::math::Vec3;
use crate::picture::colour;

/// RT's material. Colours are display values, with no gamma undone.
#[derive(Clone, Debug)]
pub struct Material {
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub emit: Vec3,
    pub reflect: f32,
    pub refract: f32,
    pub ior: f32,
    /// Multiplies the diffuse colour.
    pub texture: Option<Arc<Texture>>,
    /// Red is along the picture's right, green its up and blue out of the surface.
    pub normal_map: Option<Arc<Texture>>,
    /// How many times the maps fit across and down the unit square of texture coordinates.
    pub repeat: [f32; 2],
}

impl Material {
    pub fn has_maps(&self) -> bool {
        self.texture.is_some() || self.normal_map.is_some()
    }

    /// The material of a model file, which names a colour or nothing at all.
    pub fn of_model(diffuse: Option<Vec3>) -> Self {
        Self { diffuse: diffuse.unwrap_or(Vec3::splat(0.8)), specular: Vec3::splat(0.15), ..Self::default() }
    }
}

/// RT's `DEFAULT`, whose magenta is hard to miss.
impl Default for Material {
    fn default() -> Self {
        let diffuse = colour::from_bytes([0xFF, 0x00, 0xDE]);
        Self {
            diffuse,
            specular: Vec3::splat(0.5),
            emit: Vec3::ZERO,
            reflect: 0.0,
            refract: 0.0,
            ior: 1.0,
            texture: None,
            normal_map: None,
            repeat: [1.0; 2],
        }
    }
}
