//! Materials: a shading model, a table of parameters, and the textures that multiply them.

use std::ops::{Index, IndexMut};
use std::sync::{Arc, LazyLock};

use super::animated::Animated;
use super::pattern::Patterning;
use crate::geometry::TextureProjection;
use crate::math::{Affine2, Vec3};
use crate::picture::colour;
use crate::texture::Texture;

/// Declares an enumeration of parameters, each with its default. Materials and surface interactions store one value
/// for each, so a new row is loaded into lanes, merged and textured with no further code.
macro_rules! parameters {
    ($(#[$doc:meta])* $name:ident in $field:ident: $type:ty {
        $($(#[$row_doc:meta])* $row:ident = $default:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$row_doc])* $row,)*
        }

        impl $name {
            pub const COUNT: usize = [$(Self::$row),*].len();
            const DEFAULTS: [$type; Self::COUNT] = [$($default),*];

            /// Rows that were added since the values were packed get their defaults.
            fn unpack<'a, D: serde::Deserializer<'a>>(input: D) -> Result<[$type; Self::COUNT], D::Error> {
                let packed: Vec<$type> = serde::Deserialize::deserialize(input)?;
                Ok(std::array::from_fn(|row| packed.get(row).copied().unwrap_or(Self::DEFAULTS[row])))
            }
        }

        impl Index<$name> for Material {
            type Output = $type;

            #[inline]
            fn index(&self, parameter: $name) -> &$type {
                &self.$field[parameter as usize]
            }
        }

        impl IndexMut<$name> for Material {
            fn index_mut(&mut self, parameter: $name) -> &mut $type {
                &mut self.$field[parameter as usize]
            }
        }
    };
}

parameters! {
    /// A Phong material's colours are display values, and any other's are linear. The first three are all that RT has.
    ColourParam in colours: Vec3 {
        /// The diffuse colour, or glTF's base colour.
        Base = Vec3::ONE,
        /// The colour of Phong highlights, or glTF's specular colour.
        Specular = Vec3::ONE,
        Emission = Vec3::ZERO,
        /// What multiplies the lit colour in the fixed-function pipeline, which puts the base texture here.
        Modulation = Vec3::ONE,
        Sheen = Vec3::ZERO,
        /// After a distance `d` inside, exp(−absorption × `d`) of the light is left.
        Absorption = Vec3::ZERO,
        /// The colour of diffuse transmission.
        Translucency = Vec3::ONE,
    }
}

parameters! {
    /// Weights and roughnesses are from 0 to 1. The first three are all that RT has.
    ScalarParam in scalars: f32 {
        /// The weight of a Phong material's mirror.
        Reflect = 0.0,
        /// The weight of its glass, out of what the mirror leaves.
        Refract = 0.0,
        Ior = 1.5,
        /// The exponent of a fixed-function highlight.
        Shininess = 50.0,
        Opacity = 1.0,
        Metallic = 0.0,
        Roughness = 0.5,
        /// At 0, a dielectric is perfectly diffuse.
        Specular = 1.0,
        Transmission = 0.0,
        Clearcoat = 0.0,
        ClearcoatRoughness = 0.0,
        SheenRoughness = 0.0,
        /// The fraction of the environment's light that arrives.
        Occlusion = 1.0,
        /// This and the rows after it are [rare](Material::has_rare_effects).
        DiffuseTransmission = 0.0,
        /// 20 over the Abbe number.
        Dispersion = 0.0,
        Anisotropy = 0.0,
        /// In radians, from a texture's right toward its top.
        AnisotropyRotation = 0.0,
        /// The weight of a thin film.
        Iridescence = 0.0,
        FilmIor = 1.3,
        /// Its thickness in nanometres is from the first of these to the second, by the third.
        FilmThinnest = 100.0,
        FilmThickest = 400.0,
        FilmBlend = 1.0,
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Material {
    pub model: ShadingModel,
    #[serde(deserialize_with = "ColourParam::unpack")]
    pub colours: [Vec3; ColourParam::COUNT],
    #[serde(deserialize_with = "ScalarParam::unpack")]
    pub scalars: [f32; ScalarParam::COUNT],
    pub textures: Arc<[TextureBinding]>,
    pub alpha: AlphaMode,
    /// Whether the camera looks through its back, and it emits from its front only.
    pub is_one_sided: bool,
    /// Whether it bounds a volume that refracts and absorbs, instead of being a thin sheet.
    pub is_volume: bool,
    pub casts_shadows: bool,
    /// In place of the shape's own texture coordinates.
    pub projection: Option<TextureProjection>,
    #[serde(default)]
    pub variants: Arc<[Variant]>,
    #[serde(default)]
    pub animated: Option<Animated>,
    /// What its file calls it.
    #[serde(default)]
    pub name: Option<Arc<str>>,
    #[serde(default)]
    pub pattern: Option<Arc<Patterning>>,
    /// Only a frame's settings ask for this.
    #[serde(skip)]
    pub ignores_vertex_colours: bool,
}

/// One of the looks that a model's file offers.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Variant {
    pub name: Arc<str>,
    /// What takes the material's place in it, if anything does.
    pub material: Option<Arc<Material>>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum ShadingModel {
    /// RT's, which the manual calls classic: Lambert and Blinn-Phong terms, a perfect mirror and clear glass.
    Phong,
    /// OpenGL 2's. Among materials of other models, it is shaded as a Phong one.
    FixedFunction,
    /// glTF's metallic-roughness model.
    Pbr,
    /// It shows its base colour, whatever the light.
    Unlit,
    /// The camera sees the background in its place, darkened by the shadows that fall on it.
    ShadowCatcher,
}

/// What opacity means.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum AlphaMode {
    Opaque,
    /// The surface is there only where its opacity is at least this.
    Mask(f32),
    Blend,
}

/// A texture's use in a material.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct TextureBinding {
    pub slot: TextureSlot,
    #[serde(with = "crate::packing::shared")]
    pub texture: Arc<Texture>,
    /// From a vertex's coordinates to the texture's.
    pub transform: Affine2,
    pub uses_second_uvs: bool,
}

/// What a texture multiplies.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TextureSlot {
    /// The texture is sRGB. That of the base colour also multiplies the opacity by its alpha.
    Colour(ColourParam),
    /// By one channel, from 0 for red to 3 for alpha.
    Scalar { parameter: ScalarParam, channel: usize },
    /// In blue and in green.
    MetallicRoughness,
    /// In red.
    Occlusion { strength: f32 },
    /// Red is along the texture's right, green along its up, and blue out of the surface.
    Normal { scale: f32 },
    /// The same for the clear coat.
    ClearcoatNormal { scale: f32 },
    /// Red and green are a direction, as in a normal map, and blue is the strength.
    Anisotropy,
    /// The roughness is 1 less alpha times this factor.
    Glossiness { factor: f32 },
}

impl TextureSlot {
    pub const BASE: Self = Self::Colour(ColourParam::Base);
    pub const EMISSION: Self = Self::Colour(ColourParam::Emission);

    /// Whether it changes how much light passes through glass.
    pub fn tints_shadows(self) -> bool {
        matches!(
            self,
            Self::BASE | Self::MetallicRoughness | Self::Scalar { parameter: ScalarParam::Transmission, .. }
        )
    }
}

impl TextureBinding {
    pub fn new(slot: TextureSlot, texture: Arc<Texture>) -> Self {
        Self { slot, texture, transform: Affine2::IDENTITY, uses_second_uvs: false }
    }
}

impl Material {
    /// That of a shape that names no material, in sRGB.
    pub const PLAIN_COLOUR: [u8; 3] = [0xC5, 0xC4, 0xC0];

    /// A satin plastic of this linear colour.
    pub fn pbr(base: Vec3) -> Self {
        let material = Self {
            model: ShadingModel::Pbr,
            colours: ColourParam::DEFAULTS,
            scalars: ScalarParam::DEFAULTS,
            textures: Arc::default(),
            alpha: AlphaMode::Opaque,
            is_one_sided: false,
            is_volume: false,
            casts_shadows: true,
            projection: None,
            variants: Arc::default(),
            animated: None,
            name: None,
            pattern: None,
            ignores_vertex_colours: false,
        };
        material.with(ColourParam::Base, base)
    }

    /// RT's `DEFAULT`, whose magenta is hard to miss.
    pub fn phong() -> Self {
        let magenta = colour::from_bytes([0xFF, 0x00, 0xDE]);
        // Its mirror and its glass are perfectly smooth, and its glass is a volume.
        Self { model: ShadingModel::Phong, is_volume: true, ..Self::pbr(magenta) }
            .with(ColourParam::Specular, Vec3::splat(0.5))
            .with(ScalarParam::Ior, 1.0)
            .with(ScalarParam::Roughness, 0.0)
    }

    /// For a shape that names no material. Vertex colours show as they are.
    pub fn plain(has_vertex_colours: bool) -> &'static Self {
        static PLAIN: LazyLock<[Material; 2]> = LazyLock::new(|| {
            [colour::from_bytes(Material::PLAIN_COLOUR).map(colour::to_linear), Vec3::ONE].map(Material::pbr)
        });
        &PLAIN[usize::from(has_vertex_colours)]
    }

    pub fn with<P, T>(mut self, parameter: P, value: T) -> Self
    where
        Self: IndexMut<P, Output = T>,
    {
        self[parameter] = value;
        self
    }

    /// The nearest Phong material to a PBR one.
    pub fn to_phong(&self) -> Self {
        let Self { textures, alpha, is_one_sided, name, .. } = self.clone();
        Self { textures, alpha, is_one_sided, name, ..Self::phong() }
            .with(ColourParam::Base, self[ColourParam::Base].map(colour::from_linear))
            .with(ColourParam::Emission, self[ColourParam::Emission].map(colour::from_linear))
            .with(ColourParam::Specular, Vec3::splat(0.15))
            .with(ScalarParam::Ior, self[ScalarParam::Ior])
            .with(ScalarParam::Opacity, self[ScalarParam::Opacity])
    }

    /// What it is in the variant of this name.
    pub fn in_variant(&self, name: Option<&str>) -> &Self {
        let variant = self.variants.iter().find(|variant| Some(&*variant.name) == name);
        variant.and_then(|variant| variant.material.as_deref()).unwrap_or(self)
    }

    /// Itself, and all that may take its place.
    pub fn with_variants(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.variants.iter().filter_map(|variant| variant.material.as_deref()))
    }

    /// Few materials have diffuse transmission, dispersion, anisotropy or iridescence, so only those load their rows.
    #[inline]
    pub fn has_rare_effects(&self) -> bool {
        use ScalarParam::{Anisotropy, DiffuseTransmission, Dispersion, Iridescence};
        self[DiffuseTransmission] + self[Dispersion] + self[Anisotropy] + self[Iridescence] > 0.0
            && self.model == ShadingModel::Pbr
    }

    pub fn is_physical(&self) -> bool {
        !matches!(self.model, ShadingModel::Phong | ShadingModel::FixedFunction)
    }

    pub fn is_emissive(&self) -> bool {
        self[ColourParam::Emission] != Vec3::ZERO
    }

    /// Whether what lies behind it can show, other than through RT's glass.
    pub fn is_see_through(&self) -> bool {
        self.alpha != AlphaMode::Opaque || self[ScalarParam::Transmission] > 0.0
    }

    /// Whether it is glass whose shadow depends on where a ray crosses it, or on how far the ray goes inside.
    pub fn has_uneven_shadow(&self) -> bool {
        self[ScalarParam::Transmission] > 0.0
            && self.model == ShadingModel::Pbr
            && (self.textures.iter().any(|binding| binding.slot.tints_shadows())
                || (self.is_volume && self[ColourParam::Absorption] != Vec3::ZERO))
    }

    /// The fraction of a punctual light that gets past it where it is not cut away, if its shadow is even. Shadow rays
    /// do not refract, and lose what is reflected head on.
    pub fn transmittance(&self) -> Vec3 {
        if !self.is_physical() {
            return Vec3::splat(self[ScalarParam::Refract]);
        }
        let root_of_f0 = (self[ScalarParam::Ior] - 1.0) / (self[ScalarParam::Ior] + 1.0);
        let dielectric = self[ScalarParam::Transmission] * (1.0 - self[ScalarParam::Metallic]);
        let of_surface = self[ColourParam::Base]
            * dielectric
            * (1.0 - root_of_f0 * root_of_f0 * self[ScalarParam::Specular]);
        if self.is_volume { of_surface * of_surface } else { of_surface }
    }
}
