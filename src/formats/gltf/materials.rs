//! glTF's materials and their textures.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::buffers::Buffers;
use super::schema::{self, TextureUse};
use super::{Outcome, item};
use crate::formats::images;
use crate::job::Workers;
use crate::limits;
use crate::math::{Affine2, Mat2, Vec2, Vec3};
use crate::scene::{Alpha, Map, Material, Model, Physical, Role, Sampling, Share, Texture, Wrap};

/// An image's number, and how it is read.
type Picture = (usize, Sampling);

/// Gives the model the materials that its parts use, and the parts their new numbers.
pub fn read(buffers: &Buffers<'_>, model: &mut Model, warnings: &mut Vec<String>) -> Outcome<()> {
    let used = Vec::from_iter(model.parts.iter().map(|part| part.material).collect::<BTreeSet<_>>());
    model.parts.iter_mut().for_each(|part| part.material = used.binary_search(&part.material).ok());
    let default = schema::Material::default();
    let source = |index: &Option<usize>| {
        index.map_or(Ok(&default), |index| item(&buffers.root.materials, index, "material"))
    };
    let sources = used.iter().map(source).collect::<Outcome<Vec<_>>>()?;

    let uses = sources.iter().flat_map(|source| maps_of(source));
    let pictures =
        uses.filter_map(|(_, used)| picture_of(buffers, used).transpose()).collect::<Outcome<Vec<_>>>()?;
    let textures = decode(buffers, pictures, warnings)?;
    for source in sources {
        let mut maps = Vec::new();
        for (role, used) in maps_of(source) {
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
            maps.push(Map { role, texture: texture.clone(), transform, uses_second_uvs: set == 1 });
        }
        model.materials.push(Material { maps: maps.into(), ..material_of(source) });
    }
    Ok(())
}

fn material_of(source: &schema::Material) -> Material {
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let share = |value: f32| value.clamp(0.0, 1.0);
    let colour = |rgb: Option<[f32; 3]>, most: f32| {
        Vec3::from(rgb.unwrap_or([1.0; 3]).map(|value| value.clamp(0.0, most)))
    };
    let [red, green, blue, opacity] = base.base_color_factor.unwrap_or([1.0; 4]).map(share);
    let distance =
        more.volume.attenuation_distance.filter(|&distance| distance > 1e-20).unwrap_or(f32::INFINITY);
    let physical = Physical {
        metallic: base.metallic_factor.map_or(1.0, share),
        roughness: base.roughness_factor.map_or(1.0, share),
        specular: more.specular.specular_factor.map_or(1.0, share),
        transmission: share(more.transmission.transmission_factor),
        is_volume: more.volume.thickness_factor > 0.0,
        absorption: colour(more.volume.attenuation_color, 1.0)
            .map(|left| -libm::logf(left.max(1e-6)) / distance),
        clearcoat: share(more.clearcoat.clearcoat_factor),
        clearcoat_roughness: share(more.clearcoat.clearcoat_roughness_factor),
        sheen: colour(Some(more.sheen.sheen_color_factor), 1.0),
        sheen_roughness: share(more.sheen.sheen_roughness_factor),
        is_unlit: more.unlit.is_some(),
        is_shade: false,
    };
    Material {
        specular: colour(more.specular.specular_color_factor, 100.0),
        emit: colour(Some(source.emissive_factor), 1e6)
            * more.emission.emissive_strength.map_or(1.0, |strength| strength.clamp(0.0, 1e6)),
        // The specification lets 0 stand for infinity.
        ior: more.refraction.ior.map_or(1.5, |ior| if ior == 0.0 { 1e4 } else { ior.clamp(1.0, 1e4) }),
        opacity,
        alpha: match source.alpha_mode.as_str() {
            "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        is_one_sided: !source.double_sided,
        physical: Some(physical),
        ..Material::plastic(Vec3::new(red, green, blue))
    }
}

fn maps_of(source: &schema::Material) -> impl Iterator<Item = (Role, &TextureUse)> {
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let share = |share, channel| Role::Share { share, channel };
    let scale = |used: &Option<TextureUse>| used.as_ref().and_then(|used| used.scale).unwrap_or(1.0);
    let all = [
        (Role::Diffuse, &base.base_color_texture),
        (Role::MetallicRoughness, &base.metallic_roughness_texture),
        (Role::Normal { scale: scale(&source.normal_texture) }, &source.normal_texture),
        (
            Role::Occlusion { strength: scale(&source.occlusion_texture).clamp(0.0, 1.0) },
            &source.occlusion_texture,
        ),
        (Role::Emit, &source.emissive_texture),
        (share(Share::Transmission, 0), &more.transmission.transmission_texture),
        (share(Share::Specular, 3), &more.specular.specular_texture),
        (Role::Specular, &more.specular.specular_color_texture),
        (share(Share::Clearcoat, 0), &more.clearcoat.clearcoat_texture),
        (share(Share::ClearcoatRoughness, 1), &more.clearcoat.clearcoat_roughness_texture),
        (Role::Sheen, &more.sheen.sheen_color_texture),
        (share(Share::SheenRoughness, 3), &more.sheen.sheen_roughness_texture),
    ];
    all.into_iter().filter_map(|(role, used)| Some((role, used.as_ref()?)))
}

fn picture_of(buffers: &Buffers<'_>, used: &TextureUse) -> Outcome<Option<Picture>> {
    const NEAREST: u32 = 9728;
    let wrap = |mode| match mode {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let texture = item(&buffers.root.textures, used.index, "texture")?;
    let sampler = texture.sampler.map(|index| item(&buffers.root.samplers, index, "sampler")).transpose()?;
    let sampling = sampler.map(|sampler| Sampling {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        is_crisp: sampler.mag_filter == NEAREST,
    });
    let image = texture.extensions.webp.as_ref().and_then(|webp| webp.source).or(texture.source);
    Ok(image.map(|image| (image, sampling.unwrap_or_default())))
}

/// A picture that cannot be read is left out, with a warning.
fn decode(
    buffers: &Buffers<'_>,
    mut pictures: Vec<Picture>,
    warnings: &mut Vec<String>,
) -> Outcome<HashMap<Picture, Arc<Texture>>> {
    pictures.sort();
    pictures.dedup();
    let fetch = |picture: Picture| {
        let bytes = match item(&buffers.root.images, picture.0, "image")? {
            schema::Image { buffer_view: Some(view), .. } => Ok(Cow::Borrowed(buffers.view(*view)?)),
            schema::Image { uri, .. } => buffers.fetch(uri.as_deref().unwrap_or_default()).map(Cow::Owned),
        };
        Ok((picture, bytes, Err(String::new())))
    };
    let (mut jobs, mut workers) =
        (pictures.into_iter().map(fetch).collect::<Outcome<Vec<_>>>()?, Workers::default());
    let texels: u64 =
        jobs.iter().flat_map(|(_, bytes, _)| bytes).map(|bytes| images::count_pixels(bytes)).sum();
    if texels > limits::TEXELS {
        return Err(format!("its images have {texels} pixels, past the limit of {} in all", limits::TEXELS));
    }
    if jobs.len() > 1 {
        workers.resize(0).map_err(|error| error.to_string())?;
    }
    let sources = &buffers.root.images;
    workers.each_run(&mut jobs, 1, |_, run| {
        let ((image, sampling), bytes, texture) = &mut run[0];
        *texture = bytes.as_ref().map_err(String::clone).and_then(|bytes| {
            images::decode_texture(bytes, *sampling).map_err(|cause| match &sources[*image].uri {
                Some(uri) if !uri.starts_with("data:") => {
                    format!("cannot read `{}`: {cause}", uri.escape_debug())
                }
                _ => cause,
            })
        });
    });
    let decoded = |(picture, _, texture): (Picture, _, Outcome<Texture>)| {
        Some((
            picture,
            Arc::new(
                texture
                    .map_err(|cause| warnings.push(format!("image {} is left out: {cause}", picture.0)))
                    .ok()?,
            ),
        ))
    };
    Ok(jobs.into_iter().filter_map(decoded).collect())
}
