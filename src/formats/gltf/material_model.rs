//! What the parameters and the textures of a glTF material mean in ours.

use super::schema::{self, TextureUse};
use crate::math::Vec3;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, ShadingModel, TextureSlot};

/// It stands for infinity, at which the specular colour is the reflectance itself.
const HIGHEST_IOR: f32 = 1e4;

/// Without its textures.
pub fn material_of(source: &schema::Material) -> Material {
    use ScalarParam as Scalar;
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let colour = |rgb: Option<[f32; 3]>, most: f32| {
        Vec3::from(rgb.unwrap_or([1.0; 3]).map(|value| value.clamp(0.0, most)))
    };
    let [red, green, blue, opacity] = more
        .glossy
        .as_ref()
        .map_or(base.base_color_factor, |glossy| glossy.diffuse_factor)
        .unwrap_or([1.0; 4])
        .map(unit);
    let (film, nanometres) = (&more.iridescence, |thickness: f32| thickness.clamp(0.0, 1e4));
    let distance =
        more.volume.attenuation_distance.filter(|&distance| distance > 1e-20).unwrap_or(f32::INFINITY);
    let absorption =
        colour(more.volume.attenuation_color, 1.0).map(|left| -libm::logf(left.max(1e-6)) / distance);
    let strength = more.emission.emissive_strength.map_or(1.0, |strength| strength.clamp(0.0, 1e6));
    // The specification lets 0 stand for infinity.
    let ior = more
        .refraction
        .ior
        .map_or(1.5, |ior| if ior == 0.0 { HIGHEST_IOR } else { ior.clamp(1.0, HIGHEST_IOR) });
    let material = Material {
        model: if more.unlit.is_some() { ShadingModel::Unlit } else { ShadingModel::Pbr },
        alpha: match source.alpha_mode.as_str() {
            "MASK" => AlphaMode::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        is_one_sided: !source.double_sided,
        is_volume: more.volume.thickness_factor > 0.0,
        ..Material::pbr(Vec3::new(red, green, blue))
    };
    let material = material
        .with(ColourParam::Specular, colour(more.specular.specular_color_factor, 100.0))
        .with(ColourParam::Emission, colour(Some(source.emissive_factor), 1e6) * strength)
        .with(ColourParam::Sheen, colour(Some(more.sheen.sheen_color_factor), 1.0))
        .with(ColourParam::Absorption, absorption)
        .with(Scalar::Ior, ior)
        .with(Scalar::Opacity, opacity)
        .with(Scalar::Metallic, base.metallic_factor.map_or(1.0, unit))
        .with(Scalar::Roughness, base.roughness_factor.map_or(1.0, unit))
        .with(Scalar::Specular, more.specular.specular_factor.map_or(1.0, unit))
        .with(Scalar::Transmission, unit(more.transmission.transmission_factor))
        .with(Scalar::Clearcoat, unit(more.clearcoat.clearcoat_factor))
        .with(Scalar::ClearcoatRoughness, unit(more.clearcoat.clearcoat_roughness_factor))
        .with(Scalar::SheenRoughness, unit(more.sheen.sheen_roughness_factor))
        .with(ColourParam::Translucency, colour(more.translucency.diffuse_transmission_color_factor, 1.0))
        .with(Scalar::DiffuseTransmission, unit(more.translucency.diffuse_transmission_factor))
        .with(Scalar::Dispersion, more.dispersion.dispersion.clamp(0.0, 100.0))
        .with(Scalar::Anisotropy, unit(more.anisotropy.anisotropy_strength))
        .with(Scalar::AnisotropyRotation, more.anisotropy.anisotropy_rotation.clamp(-1e6, 1e6))
        .with(Scalar::Iridescence, unit(film.iridescence_factor))
        .with(Scalar::FilmIor, film.iridescence_ior.map_or(1.3, |ior| ior.clamp(1.0, 10.0)))
        .with(Scalar::FilmThinnest, film.iridescence_thickness_minimum.map_or(100.0, nanometres))
        .with(Scalar::FilmThickest, film.iridescence_thickness_maximum.map_or(400.0, nanometres));
    let Some(glossy) = &more.glossy else { return material };
    material
        .with(ColourParam::Specular, colour(glossy.specular_factor, 1.0))
        .with(Scalar::Ior, HIGHEST_IOR)
        .with(Scalar::Metallic, 0.0)
        .with(Scalar::Roughness, 1.0 - glossy.glossiness_factor.map_or(1.0, unit))
}

/// If it is a cut-out, the least alpha of its base texture at which it is there.
pub fn cutoff_of(source: &schema::Material) -> Option<u8> {
    let material = material_of(source);
    let AlphaMode::Mask(cutoff) = material.alpha else { return None };
    Some((cutoff / material[ScalarParam::Opacity] * 255.0).ceil() as u8)
}

pub fn textures_of(source: &schema::Material) -> impl Iterator<Item = (TextureSlot, &TextureUse)> {
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let scalar = |parameter, channel| TextureSlot::Scalar { parameter, channel };
    let scale = |used: &Option<TextureUse>| used.as_ref().and_then(|used| used.scale).unwrap_or(1.0);
    let core = match &more.glossy {
        None => vec![
            (TextureSlot::BASE, &base.base_color_texture),
            (TextureSlot::MetallicRoughness, &base.metallic_roughness_texture),
        ],
        Some(glossy) => {
            let factor = glossy.glossiness_factor.map_or(1.0, |factor| factor.clamp(0.0, 1.0));
            vec![
                (TextureSlot::BASE, &glossy.diffuse_texture),
                (TextureSlot::Colour(ColourParam::Specular), &glossy.specular_glossiness_texture),
                (TextureSlot::Glossiness { factor }, &glossy.specular_glossiness_texture),
            ]
        }
    };
    let (coat_normal, translucency) = (&more.clearcoat.clearcoat_normal_texture, &more.translucency);
    let others = [
        (TextureSlot::Normal { scale: scale(&source.normal_texture) }, &source.normal_texture),
        (
            TextureSlot::Occlusion { strength: scale(&source.occlusion_texture).clamp(0.0, 1.0) },
            &source.occlusion_texture,
        ),
        (TextureSlot::EMISSION, &source.emissive_texture),
        (scalar(ScalarParam::Transmission, 0), &more.transmission.transmission_texture),
        (scalar(ScalarParam::Specular, 3), &more.specular.specular_texture),
        (TextureSlot::Colour(ColourParam::Specular), &more.specular.specular_color_texture),
        (scalar(ScalarParam::Clearcoat, 0), &more.clearcoat.clearcoat_texture),
        (scalar(ScalarParam::ClearcoatRoughness, 1), &more.clearcoat.clearcoat_roughness_texture),
        (TextureSlot::Colour(ColourParam::Sheen), &more.sheen.sheen_color_texture),
        (scalar(ScalarParam::SheenRoughness, 3), &more.sheen.sheen_roughness_texture),
        (TextureSlot::ClearcoatNormal { scale: scale(coat_normal) }, coat_normal),
        (TextureSlot::Anisotropy, &more.anisotropy.anisotropy_texture),
        (scalar(ScalarParam::Iridescence, 0), &more.iridescence.iridescence_texture),
        (scalar(ScalarParam::FilmBlend, 1), &more.iridescence.iridescence_thickness_texture),
        (scalar(ScalarParam::DiffuseTransmission, 3), &translucency.diffuse_transmission_texture),
        (TextureSlot::Colour(ColourParam::Translucency), &translucency.diffuse_transmission_color_texture),
    ];
    core.into_iter().chain(others).filter_map(|(slot, used)| Some((slot, used.as_ref()?)))
}
