//! glTF's materials and their textures.

use std::collections::BTreeSet;

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::schema::{self, TextureUse};
use super::textures::{self, picture_of};
use crate::math::{Affine2, Mat2, Vec2, Vec3};
use crate::scene::{
    AlphaMode, ColourParam, Material, ScalarParam, SceneGraph, ShadingModel, TextureBinding, TextureSlot,
};

/// Reads the materials that are used, and gives them to the shapes. `of_shapes` is each shape's index in the file.
pub fn read(
    buffers: &Buffers<'_>,
    of_shapes: &[Option<usize>],
    graph: &mut SceneGraph,
    warnings: &mut Vec<String>,
) -> Outcome<()> {
    let used = Vec::from_iter(of_shapes.iter().copied().collect::<BTreeSet<_>>());
    let default = schema::Material::default();
    let source = |index: &Option<usize>| {
        index.map_or(Ok(&default), |index| item(&buffers.root.materials, index, "material"))
    };
    let sources = used.iter().map(source).collect::<Outcome<Vec<_>>>()?;

    let uses = sources.iter().flat_map(|source| textures_of(source));
    let pictures =
        uses.filter_map(|(_, used)| picture_of(buffers, used).transpose()).collect::<Outcome<_>>()?;
    let textures = textures::open(buffers, pictures, warnings)?;
    let mut handles = Vec::new();
    for source in sources {
        let mut bindings = Vec::new();
        for (slot, used) in textures_of(source) {
            let Some(texture) = picture_of(buffers, used)?.and_then(|picture| textures.get(&picture)) else {
                continue;
            };
            let transform = &used.extensions.transform;
            let set = transform.tex_coord.unwrap_or(used.tex_coord);
            warnings.extend(
                (set > 1).then(|| format!("TEXCOORD_{set} is not read, so TEXCOORD_0 stands in for it")),
            );
            let matrix = Mat2::from_angle(-transform.rotation)
                * Mat2::from_diagonal(transform.scale.map_or(Vec2::ONE, Vec2::from));
            let transform = Affine2::from_mat2_translation(matrix, transform.offset.into());
            bindings.push(TextureBinding {
                slot,
                texture: texture.clone(),
                transform,
                uses_second_uvs: set == 1,
            });
        }
        handles.push(graph.materials.insert(Material { textures: bindings.into(), ..material_of(source) }));
    }
    for (shape, material) in graph.shapes.values_mut().zip(of_shapes) {
        shape.material = used.binary_search(material).ok().map(|index| handles[index]);
    }
    Ok(())
}

fn material_of(source: &schema::Material) -> Material {
    use ScalarParam as Scalar;
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let colour = |rgb: Option<[f32; 3]>, most: f32| {
        Vec3::from(rgb.unwrap_or([1.0; 3]).map(|value| value.clamp(0.0, most)))
    };
    let [red, green, blue, opacity] = base.base_color_factor.unwrap_or([1.0; 4]).map(unit);
    let distance =
        more.volume.attenuation_distance.filter(|&distance| distance > 1e-20).unwrap_or(f32::INFINITY);
    let absorption =
        colour(more.volume.attenuation_color, 1.0).map(|left| -libm::logf(left.max(1e-6)) / distance);
    let strength = more.emission.emissive_strength.map_or(1.0, |strength| strength.clamp(0.0, 1e6));
    // The specification lets 0 stand for infinity.
    let ior = more.refraction.ior.map_or(1.5, |ior| if ior == 0.0 { 1e4 } else { ior.clamp(1.0, 1e4) });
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
    material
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
}

fn textures_of(source: &schema::Material) -> impl Iterator<Item = (TextureSlot, &TextureUse)> {
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let scalar = |parameter, channel| TextureSlot::Scalar { parameter, channel };
    let scale = |used: &Option<TextureUse>| used.as_ref().and_then(|used| used.scale).unwrap_or(1.0);
    let all = [
        (TextureSlot::BASE, &base.base_color_texture),
        (TextureSlot::MetallicRoughness, &base.metallic_roughness_texture),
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
    ];
    all.into_iter().filter_map(|(slot, used)| Some((slot, used.as_ref()?)))
}
