//! Materials as programs give them, and as they read them back.

use std::sync::Arc;

use super::ranges::check_range;
use super::texture::Texture;
use crate::budget::Budget;
use crate::error::Result;
use crate::formats::{seal, unseal};
use crate::geometry::{CubeFaces, TextureProjection};
use crate::math::{Affine2, Vec2, Vec3};
use crate::picture::colour::{from_linear, to_linear};
use crate::scene::{
    self, AlphaMode, ColourParam, Pattern, Patterning, ScalarParam, ShadingModel, TextureBinding, TextureSlot,
};
use crate::texture::Sampling;

/// How a surface answers to light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaterialModel {
    /// glTF's metallic-roughness model.
    #[default]
    Physical,
    /// It shows its colour, whatever the light.
    Unlit,
    /// That of the C program RT.
    Classic,
    /// OpenGL 2's, to match a simulator that is built on it. Among materials of other models, it is a classic one.
    FixedFunction,
    /// The camera sees the background in its place, with the shadows and reflections of a [ground](crate::Settings::ground).
    ShadowCatcher,
}

/// Where a material's textures lie on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mapping {
    /// By the shape's texture coordinates.
    #[default]
    Uv,
    /// By x and y in the node's space.
    Planar,
    /// By the direction from the node's origin. A texture that is six times as high as it is wide has the faces toward
    /// +x, −x, +y, −y, +z and −z, turned as in OpenGL. Any other lies on every face.
    Cube,
}

/// What a surface looks like. Colours are sRGB, from 0 to 1, and textures multiply them.
///
/// One that is [read from a scene](crate::Scene::materials) keeps all that has no field here.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Which of the other fields matter.
    pub model: MaterialModel,
    /// The base colour.
    pub colour: [f32; 3],
    /// The colour that it glows with.
    pub emission: [f32; 3],
    /// What multiplies that light.
    pub emission_strength: f32,
    /// The colour of highlights.
    pub specular_colour: [f32; 3],
    /// The colour of a cloth's sheen.
    pub sheen: [f32; 3],
    /// From 0 to 1, as are the other weights and roughnesses.
    pub metallic: f32,
    /// 0 is a mirror.
    pub roughness: f32,
    /// At 0, what is not metal has no gloss at all.
    pub specular: f32,
    /// How much of it is glass.
    pub transmission: f32,
    /// The weight of a layer of varnish.
    pub clearcoat: f32,
    /// That layer's roughness.
    pub clearcoat_roughness: f32,
    /// How much of its matt light comes out on the far side, as through a leaf or a lamp shade.
    pub diffuse_transmission: f32,
    /// How far solid glass splits colours: 20 over the Abbe number, such as 0.36 for diamond.
    pub dispersion: f32,
    /// How far highlights are stretched, as on brushed metal, from 0 to 1.
    pub anisotropy: f32,
    /// The weight of a thin film that shows colours, as on a soap bubble.
    pub iridescence: f32,
    /// That film's index of refraction.
    pub iridescence_ior: f32,
    /// Its thickness in nanometres. With a map of thickness, it is the greatest.
    pub iridescence_thickness: f32,
    /// The colour of diffuse transmission.
    pub diffuse_transmission_colour: [f32; 3],
    /// The direction in which highlights are stretched, in degrees from a texture's right toward its top.
    pub anisotropy_rotation: f32,
    /// Under 1, what lies behind it shows.
    pub opacity: f32,
    /// The weight of a classic or fixed-function material's mirror.
    pub reflectance: f32,
    /// The index of refraction.
    pub ior: f32,
    /// The exponent of a fixed-function material's highlight.
    pub shininess: f32,
    /// Makes it a cut-out, which is there only where its opacity times its texture's alpha is at least this.
    pub alpha_cutoff: Option<f32>,
    /// Whether the camera looks through its back.
    pub one_sided: bool,
    /// Whether its glass bounds a volume that refracts, instead of being a thin sheet.
    pub solid: bool,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// It multiplies the colour, and its alpha the opacity.
    pub texture: Option<Texture>,
    /// Red is toward the texture's right, and green toward its top.
    pub normal_map: Option<Texture>,
    /// It multiplies the emission.
    pub emission_map: Option<Texture>,
    /// Its blue multiplies `metallic`, and its green `roughness`.
    pub metallic_roughness_map: Option<Texture>,
    /// Where the textures lie.
    pub mapping: Mapping,
    /// What multiplies the mapping's coordinates. Only a cube has a third.
    pub texture_scale: [f32; 3],
    /// What is then added to them.
    pub texture_offset: [f32; 3],
    /// It changes the colour and the roughness before any texture does.
    pub pattern: Option<Pattern>,
    /// What it was read from. A field that still has the value read leaves that part exactly as it was.
    source: scene::Material,
}

const TEXTURE_SLOTS: [TextureSlot; 4] = [
    TextureSlot::BASE,
    TextureSlot::Normal { scale: 1.0 },
    TextureSlot::EMISSION,
    TextureSlot::MetallicRoughness,
];

fn is_in(binding: &TextureBinding, slot: TextureSlot) -> bool {
    binding.slot == slot
        || matches!([binding.slot, slot], [TextureSlot::Normal { .. }, TextureSlot::Normal { .. }])
}

/// A white, satin plastic.
impl Default for Material {
    fn default() -> Self {
        Self::of(&scene::Material { is_volume: true, ..scene::Material::pbr(Vec3::ONE) })
    }
}

impl Material {
    /// The fields that a program sees of a material of the scene graph.
    pub(super) fn of(source: &scene::Material) -> Self {
        let shown = |colour: Vec3| if source.is_physical() { colour.map(from_linear) } else { colour }.into();
        let strength = source[ColourParam::Emission].max_element().max(1.0);
        let [texture, normal_map, emission_map, metallic_roughness_map] = TEXTURE_SLOTS.map(|slot| {
            source
                .textures
                .iter()
                .find(|binding| is_in(binding, slot))
                .map(|binding| Texture(binding.texture.clone()))
        });
        let Affine2 { matrix2, translation } =
            source.textures.first().map(|first| first.transform).unwrap_or_default();
        let flat = (Vec3::new(matrix2.x_axis.x, matrix2.y_axis.y, 1.0), translation.extend(0.0));
        let (mapping, (scale, offset)) = match source.projection {
            None => (Mapping::Uv, flat),
            Some(TextureProjection::Planar) => (Mapping::Planar, flat),
            Some(TextureProjection::Cube { scale, offset, .. }) => (Mapping::Cube, (scale, offset)),
        };
        Self {
            model: match source.model {
                ShadingModel::Phong => MaterialModel::Classic,
                ShadingModel::FixedFunction => MaterialModel::FixedFunction,
                ShadingModel::Unlit => MaterialModel::Unlit,
                ShadingModel::Pbr => MaterialModel::Physical,
                ShadingModel::ShadowCatcher => MaterialModel::ShadowCatcher,
            },
            colour: shown(source[ColourParam::Base]),
            emission: shown(source[ColourParam::Emission] / strength),
            emission_strength: strength,
            specular_colour: shown(source[ColourParam::Specular]),
            sheen: shown(source[ColourParam::Sheen]),
            metallic: source[ScalarParam::Metallic],
            roughness: source[ScalarParam::Roughness],
            specular: source[ScalarParam::Specular],
            transmission: source[glass_of(source.model)],
            clearcoat: source[ScalarParam::Clearcoat],
            clearcoat_roughness: source[ScalarParam::ClearcoatRoughness],
            diffuse_transmission: source[ScalarParam::DiffuseTransmission],
            dispersion: source[ScalarParam::Dispersion],
            anisotropy: source[ScalarParam::Anisotropy],
            iridescence: source[ScalarParam::Iridescence],
            iridescence_ior: source[ScalarParam::FilmIor],
            iridescence_thickness: source[ScalarParam::FilmThickest],
            diffuse_transmission_colour: shown(source[ColourParam::Translucency]),
            anisotropy_rotation: source[ScalarParam::AnisotropyRotation].to_degrees(),
            opacity: source[ScalarParam::Opacity],
            reflectance: source[ScalarParam::Reflect],
            ior: source[ScalarParam::Ior],
            shininess: source[ScalarParam::Shininess],
            alpha_cutoff: if let AlphaMode::Mask(cutoff) = source.alpha { Some(cutoff) } else { None },
            one_sided: source.is_one_sided,
            solid: source.is_volume,
            shadows: source.casts_shadows,
            texture,
            normal_map,
            emission_map,
            metallic_roughness_map,
            mapping,
            texture_scale: scale.into(),
            texture_offset: offset.into(),
            pattern: source.pattern.as_ref().map(|own| own.pattern),
            source: source.clone(),
        }
    }
}

fn glass_of(model: ShadingModel) -> ScalarParam {
    if model == ShadingModel::Phong { ScalarParam::Refract } else { ScalarParam::Transmission }
}

/// A texture that was read for one cutoff has smaller levels that suit no other.
fn forget_cutoff(material: &mut scene::Material) {
    for TextureBinding { texture, .. } in Arc::make_mut(&mut material.textures) {
        if texture.sampling.cutoff.is_some() {
            *texture = texture.with_sampling(Sampling { cutoff: None, ..texture.sampling }).into();
        }
    }
}

fn checked_pattern(
    pattern @ Pattern { colour, roughness, size, rotation, origin, .. }: Pattern,
) -> Result<Arc<Patterning>> {
    check_range(
        "a pattern's colour and roughness",
        &[colour.as_slice().as_flattened(), roughness.as_slice()].concat(),
        0.0..=1.0,
    )?;
    check_range("a pattern's size", &size, 1e-12..=1e12)?;
    check_range("a pattern's bump and turbulence", &[pattern.bump, pattern.turbulence], -1e3..=1e3)?;
    check_range("a pattern's rotation and origin", [rotation, origin].as_flattened(), -1e12..=1e12)?;
    Ok(Arc::new(pattern.into()))
}

impl Material {
    /// Whether the two are made of the same numbers and the very same textures.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let textures = |own: &Self| {
            [&own.texture, &own.normal_map, &own.emission_map, &own.metallic_roughness_map].map(Clone::clone)
        };
        self.colour == other.colour
            && textures(self) == textures(other)
            && format!("{self:?}") == format!("{other:?}")
    }

    /// The default material in this colour.
    pub fn coloured(colour: [f32; 3]) -> Self {
        Self { colour, ..Self::default() }
    }

    pub(super) fn checked(&self) -> Result<scene::Material> {
        let (before, mut material) = (Self::of(&self.source), self.source.clone());
        material.animated = None;
        material.model = match self.model {
            MaterialModel::Physical => ShadingModel::Pbr,
            MaterialModel::ShadowCatcher => ShadingModel::ShadowCatcher,
            MaterialModel::Unlit => ShadingModel::Unlit,
            MaterialModel::Classic => ShadingModel::Phong,
            MaterialModel::FixedFunction => ShadingModel::FixedFunction,
        };
        (material.is_one_sided, material.is_volume, material.casts_shadows) =
            (self.one_sided, self.solid, self.shadows);
        self.set_colours(&before, &mut material)?;
        self.set_numbers(&before, &mut material)?;
        self.set_textures(&before, &mut material)?;
        material.pattern = self.pattern.map(checked_pattern).transpose()?;

        let has_new_texture = self.texture != before.texture;
        if has_new_texture || (self.opacity, self.alpha_cutoff) != (before.opacity, before.alpha_cutoff) {
            forget_cutoff(&mut material);
            let heeds_texture = has_new_texture || material.alpha != AlphaMode::Opaque;
            let has_holes = || {
                heeds_texture
                    && self
                        .texture
                        .as_ref()
                        .is_some_and(|texture| texture.0.alpha_range(&Budget::default())[0] < u8::MAX)
            };
            material.alpha = match self.alpha_cutoff {
                Some(0.0) => AlphaMode::Opaque,
                Some(cutoff) => {
                    check_range("alpha_cutoff", &[cutoff], 0.0..=1.0).map(|()| AlphaMode::Mask(cutoff))?
                }
                None if self.opacity < 1.0 || has_holes() => AlphaMode::Blend,
                None => AlphaMode::Opaque,
            };
        }
        Ok(material)
    }

    fn set_colours(&self, before: &Self, material: &mut scene::Material) -> Result<()> {
        check_range("emission_strength", &[self.emission_strength], 0.0..=1e12)?;
        let (is_linear, is_new_model) = (material.is_physical(), self.model != before.model);
        let colours = |it: &Self| {
            [
                (it.colour, 1.0),
                (it.emission, it.emission_strength),
                (it.specular_colour, 1.0),
                (it.sheen, 1.0),
                (it.diffuse_transmission_colour, 1.0),
            ]
        };
        let rows = [
            ("colour", ColourParam::Base),
            ("emission", ColourParam::Emission),
            ("specular_colour", ColourParam::Specular),
            ("sheen", ColourParam::Sheen),
            ("diffuse_transmission_colour", ColourParam::Translucency),
        ];
        for (((name, parameter), new), old) in rows.into_iter().zip(colours(self)).zip(colours(before)) {
            if new != old || is_new_model {
                // Encoding a white that was read may have rounded it up.
                check_range(
                    name,
                    &new.0.map(|value| if value < 1.0001 { value.min(1.0) } else { value }),
                    0.0..=1.0,
                )?;
                material[parameter] =
                    Vec3::from(if is_linear { new.0.map(to_linear) } else { new.0 }) * new.1;
            }
        }
        Ok(())
    }

    fn set_numbers(&self, before: &Self, material: &mut scene::Material) -> Result<()> {
        let numbers = |it: &Self| {
            [
                ("metallic", ScalarParam::Metallic, it.metallic, 0.0..=1.0),
                ("roughness", ScalarParam::Roughness, it.roughness, 0.0..=1.0),
                ("specular", ScalarParam::Specular, it.specular, 0.0..=1.0),
                ("transmission", ScalarParam::Transmission, it.transmission, 0.0..=1.0),
                ("clearcoat", ScalarParam::Clearcoat, it.clearcoat, 0.0..=1.0),
                ("clearcoat_roughness", ScalarParam::ClearcoatRoughness, it.clearcoat_roughness, 0.0..=1.0),
                (
                    "diffuse_transmission",
                    ScalarParam::DiffuseTransmission,
                    it.diffuse_transmission,
                    0.0..=1.0,
                ),
                ("dispersion", ScalarParam::Dispersion, it.dispersion, 0.0..=100.0),
                ("anisotropy", ScalarParam::Anisotropy, it.anisotropy, 0.0..=1.0),
                ("iridescence", ScalarParam::Iridescence, it.iridescence, 0.0..=1.0),
                ("iridescence_ior", ScalarParam::FilmIor, it.iridescence_ior, 1.0..=10.0),
                ("iridescence_thickness", ScalarParam::FilmThickest, it.iridescence_thickness, 0.0..=1e4),
                ("opacity", ScalarParam::Opacity, it.opacity, 0.0..=1.0),
                ("reflectance", ScalarParam::Reflect, it.reflectance, 0.0..=1.0),
                ("ior", ScalarParam::Ior, it.ior, 1.0..=10.0),
                ("shininess", ScalarParam::Shininess, it.shininess, 0.0..=1e4),
            ]
        };
        (material[ScalarParam::Transmission], material[ScalarParam::Refract]) = (0.0, 0.0);
        for ((name, parameter, new, range), (_, _, old, _)) in numbers(self).into_iter().zip(numbers(before))
        {
            if new != old {
                check_range(name, &[new], range)?;
            }
            let parameter =
                if parameter == ScalarParam::Transmission { glass_of(material.model) } else { parameter };
            material[parameter] = new;
        }
        if self.anisotropy_rotation != before.anisotropy_rotation {
            check_range("anisotropy_rotation", &[self.anisotropy_rotation], -360.0..=360.0)?;
            material[ScalarParam::AnisotropyRotation] = self.anisotropy_rotation.to_radians();
        }
        Ok(())
    }

    fn set_textures(&self, before: &Self, material: &mut scene::Material) -> Result<()> {
        let mut bindings = material.textures.to_vec();
        let given = [&self.texture, &self.normal_map, &self.emission_map, &self.metallic_roughness_map];
        let transform = bindings.first().map(|first| first.transform).unwrap_or_default();
        for (slot, texture) in TEXTURE_SLOTS.into_iter().zip(given) {
            match (bindings.iter().position(|binding| is_in(binding, slot)), texture) {
                (Some(index), Some(Texture(texture))) => bindings[index].texture = texture.clone(),
                (Some(index), None) => drop(bindings.remove(index)),
                (None, Some(Texture(texture))) => {
                    bindings.push(TextureBinding { transform, ..TextureBinding::new(slot, texture.clone()) })
                }
                (None, None) => {}
            }
        }

        check_range(
            "texture_scale and texture_offset",
            &[self.texture_scale, self.texture_offset].concat(),
            -1e12..=1e12,
        )?;
        let [scale, offset] = [self.texture_scale, self.texture_offset].map(Vec3::from);
        let layout = |it: &Self| (it.mapping, it.texture_scale, it.texture_offset);
        if layout(self) != layout(before) {
            let flat = Affine2::from_cols(Vec2::X * scale.x, Vec2::Y * scale.y, offset.truncate());
            let transform = if self.mapping == Mapping::Cube { Affine2::IDENTITY } else { flat };
            bindings.iter_mut().for_each(|binding| binding.transform = transform);
        }
        let (width, height) =
            bindings.first().map_or((1, 1), |first| (first.texture.width, first.texture.height));
        material.projection = match self.mapping {
            Mapping::Uv => None,
            Mapping::Planar => Some(TextureProjection::Planar),
            Mapping::Cube => {
                Some(TextureProjection::Cube { scale, offset, faces: CubeFaces::of_size(width, height) })
            }
        };
        material.textures = bindings.into();
        Ok(())
    }
}

/// The bytes of a material, with its textures.
pub fn pack_material(material: &Material) -> Result<Vec<u8>> {
    Ok(seal(&material.checked()?))
}

/// The material that [`pack_material`] was given.
pub fn unpack_material(bytes: &[u8]) -> Result<Material> {
    Ok(Material::of(&unseal::<scene::Material>(bytes)?))
}
