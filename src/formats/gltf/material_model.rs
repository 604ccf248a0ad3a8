//! What the modes and the textures of a glTF material mean in ours.

use super::schema::{self, TextureUse};
use crate::math::Vec3;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, ShadingModel, TextureSlot};

/// Without its textures and its numbers.
pub fn modes_of(source: &schema::Material) -> Material {
    Material {
        model: if source.extensions.unlit.is_some() { ShadingModel::Unlit } else { ShadingModel::Pbr },
        alpha: match source.alpha_mode.as_str() {
            "MASK" => AlphaMode::Mask(0.5),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        is_one_sided: !source.double_sided,
        name: source.name.as_ref().and_then(|name| name.as_str()).map(Into::into),
        ..Material::pbr(Vec3::ONE)
    }
}

/// The set of texture coordinates that tangents are made from, if the material needs any. A normal map that is turned or
/// mirrored gets none, so that its frame turns with it.
pub fn tangent_coordinates(source: &schema::Material) -> Option<usize> {
    let more = &source.extensions;
    let Some(used) = source.normal_texture.as_ref().or(more.clearcoat.clearcoat_normal_texture.as_ref())
    else {
        return (more.anisotropy.anisotropy_strength > 0.0).then_some(0);
    };
    let transform = &used.extensions.transform;
    let is_upright = transform.rotation == 0.0 && transform.scale.iter().flatten().all(|&scale| scale > 0.0);
    is_upright.then_some(transform.tex_coord.unwrap_or(used.tex_coord))
}

/// Each with its JSON pointer, from the material.
#[rustfmt::skip]
pub fn textures_of(source: &schema::Material) -> impl Iterator<Item = (&'static str, TextureSlot, &TextureUse)> {
    use ScalarParam::*;
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let scalar = |parameter, channel| TextureSlot::Scalar { parameter, channel };
    let core = match &more.glossy {
        None => vec![
            ("pbrMetallicRoughness/baseColorTexture", TextureSlot::BASE, &base.base_color_texture),
            ("pbrMetallicRoughness/metallicRoughnessTexture", TextureSlot::MetallicRoughness, &base.metallic_roughness_texture),
        ],
        Some(glossy) => {
            let factor = glossy.glossiness_factor.map_or(1.0, |factor| factor.clamp(0.0, 1.0));
            vec![
                ("", TextureSlot::BASE, &glossy.diffuse_texture),
                ("", TextureSlot::Colour(ColourParam::Specular), &glossy.specular_glossiness_texture),
                ("", TextureSlot::Glossiness { factor }, &glossy.specular_glossiness_texture),
            ]
        }
    };
    let (coat, film, leaf) = (&more.clearcoat, &more.iridescence, &more.translucency);
    let others = [
        ("normalTexture", TextureSlot::Normal { scale: 1.0 }, &source.normal_texture),
        ("occlusionTexture", TextureSlot::Occlusion { strength: 1.0 }, &source.occlusion_texture),
        ("emissiveTexture", TextureSlot::EMISSION, &source.emissive_texture),
        ("extensions/KHR_materials_transmission/transmissionTexture", scalar(Transmission, 0), &more.transmission.transmission_texture),
        ("extensions/KHR_materials_specular/specularTexture", scalar(Specular, 3), &more.specular.specular_texture),
        ("extensions/KHR_materials_specular/specularColorTexture", TextureSlot::Colour(ColourParam::Specular), &more.specular.specular_color_texture),
        ("extensions/KHR_materials_clearcoat/clearcoatTexture", scalar(Clearcoat, 0), &coat.clearcoat_texture),
        ("extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", scalar(ClearcoatRoughness, 1), &coat.clearcoat_roughness_texture),
        ("extensions/KHR_materials_sheen/sheenColorTexture", TextureSlot::Colour(ColourParam::Sheen), &more.sheen.sheen_color_texture),
        ("extensions/KHR_materials_sheen/sheenRoughnessTexture", scalar(SheenRoughness, 3), &more.sheen.sheen_roughness_texture),
        ("extensions/KHR_materials_clearcoat/clearcoatNormalTexture", TextureSlot::ClearcoatNormal { scale: 1.0 }, &coat.clearcoat_normal_texture),
        ("extensions/KHR_materials_anisotropy/anisotropyTexture", TextureSlot::Anisotropy, &more.anisotropy.anisotropy_texture),
        ("extensions/KHR_materials_iridescence/iridescenceTexture", scalar(Iridescence, 0), &film.iridescence_texture),
        ("extensions/KHR_materials_iridescence/iridescenceThicknessTexture", scalar(FilmBlend, 1), &film.iridescence_thickness_texture),
        ("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture", scalar(DiffuseTransmission, 3), &leaf.diffuse_transmission_texture),
        ("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture", TextureSlot::Colour(ColourParam::Translucency), &leaf.diffuse_transmission_color_texture),
    ];
    core.into_iter().chain(others).filter_map(|(path, slot, used)| Some((path, slot, used.as_ref()?)))
}
