//! How a surface answers light.

use std::sync::Arc;

use super::Texture;
use crate::math::{Affine2, Vec3};
use crate::picture::colour;

/// A *classic* material is RT's, and its colours are display values. A *physical* one is glTF's, in linear light.
#[derive(Clone, Debug)]
pub struct Material {
    /// Or the base colour.
    pub diffuse: Vec3,
    /// The colour of highlights, or glTF's specular colour.
    pub specular: Vec3,
    pub emit: Vec3,
    /// Of a classic material only.
    pub reflect: f32,
    pub refract: f32,
    pub ior: f32,
    pub opacity: f32,
    pub alpha: Alpha,
    /// Whether the camera looks through its back, and it gives light from its front only.
    pub is_one_sided: bool,
    pub maps: Arc<[Map]>,
    pub physical: Option<Physical>,
}

/// What opacity means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// The surface is there only where its opacity is at least this.
    Mask(f32),
    Blend,
}

/// Shares and roughnesses are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physical {
    pub metallic: f32,
    pub roughness: f32,
    /// At 0, what is not metal is perfectly matt.
    pub specular: f32,
    pub transmission: f32,
    /// Whether it bounds a solid that bends and absorbs light, instead of being a thin sheet.
    pub is_volume: bool,
    /// After a length `d` inside, exp(−`absorption` × `d`) of the light is left.
    pub absorption: Vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub sheen: Vec3,
    pub sheen_roughness: f32,
    /// Whether it shows its base colour, whatever the light.
    pub is_unlit: bool,
    /// Whether it is nothing but the shade that other things cast on it.
    pub is_shade: bool,
}

/// A texture's use in a material.
#[derive(Clone, Debug)]
pub struct Map {
    pub role: Role,
    pub texture: Arc<Texture>,
    /// From a vertex's coordinates to the texture's.
    pub transform: Affine2,
    pub uses_second_uvs: bool,
}

/// What a map multiplies. Those of colours are sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// And the opacity, by its alpha.
    Diffuse,
    Emit,
    Specular,
    Sheen,
    /// Red is along the picture's right, green its up and blue out of the surface.
    Normal {
        scale: f32,
    },
    /// In red.
    Occlusion {
        strength: f32,
    },
    /// In blue and in green.
    MetallicRoughness,
    /// In one channel, from 0 for red to 3 for alpha.
    Share {
        share: Share,
        channel: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    Opacity,
    Metallic,
    Roughness,
    Specular,
    Transmission,
    Clearcoat,
    ClearcoatRoughness,
    SheenRoughness,
}

impl Map {
    pub fn new(role: Role, texture: Arc<Texture>) -> Self {
        Self { role, texture, transform: Affine2::IDENTITY, uses_second_uvs: false }
    }
}

impl Material {
    /// A satin plastic of this linear colour.
    pub fn plastic(diffuse: Vec3) -> Self {
        Self { diffuse, specular: Vec3::ONE, ior: 1.5, physical: Some(Physical::PLASTIC), ..Self::default() }
    }

    /// For a model that names no material. Colours of vertices show as they are.
    pub fn of_model(has_colours: bool) -> Self {
        Self::plastic(if has_colours {
            Vec3::ONE
        } else {
            colour::from_bytes([0xC5, 0xC4, 0xC0]).map(colour::to_linear)
        })
    }

    /// The nearest classic material to a physical one.
    pub fn to_classic(&self) -> Self {
        let [diffuse, emit] = [self.diffuse, self.emit].map(|linear| linear.map(colour::from_linear));
        Self { diffuse, emit, specular: Vec3::splat(0.15), physical: None, ..self.clone() }
    }

    pub fn has_maps(&self) -> bool {
        !self.maps.is_empty()
    }

    /// Whether what lies behind it can show, other than through RT's glass.
    pub fn is_see_through(&self) -> bool {
        self.alpha != Alpha::Opaque || self.physical.is_some_and(|physical| physical.transmission > 0.0)
    }

    /// The share of a light that gets past it where it is not cut away.
    pub fn transmission(&self) -> f32 {
        self.physical.map_or(self.refract, |physical| {
            physical.transmission * (1.0 - physical.metallic) * self.diffuse.element_sum() / 3.3
        })
    }
}

/// RT's `DEFAULT`, whose magenta is hard to miss.
impl Default for Material {
    fn default() -> Self {
        Self {
            diffuse: colour::from_bytes([0xFF, 0x00, 0xDE]),
            specular: Vec3::splat(0.5),
            emit: Vec3::ZERO,
            reflect: 0.0,
            refract: 0.0,
            ior: 1.0,
            opacity: 1.0,
            alpha: Alpha::Opaque,
            is_one_sided: false,
            maps: Arc::default(),
            physical: None,
        }
    }
}

impl Physical {
    pub const PLASTIC: Self = Self {
        metallic: 0.0,
        roughness: 0.5,
        specular: 1.0,
        transmission: 0.0,
        is_volume: false,
        absorption: Vec3::ZERO,
        clearcoat: 0.0,
        clearcoat_roughness: 0.0,
        sheen: Vec3::ZERO,
        sheen_roughness: 0.0,
        is_unlit: false,
        is_shade: false,
    };
}
