//! glTF's materials and their textures.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytes::Bytes;

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::schema::{self, TextureUse};
use crate::limits;
use crate::math::{Affine2, Mat2, Vec2, Vec3};
use crate::scene::{
    AlphaMode, ColourParam, Material, ScalarParam, SceneGraph, ShadingModel, TextureBinding, TextureSlot,
};
use crate::texture::{ImageFile, Sampling, Texture, Wrap};

/// An image's number, and how it is read.
type Picture = (usize, Sampling);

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
    let textures = open(buffers, pictures, warnings)?;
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

/// Nothing is decoded yet. A picture that cannot be read is left out, with a warning.
fn open(
    buffers: &Buffers<'_>,
    pictures: BTreeSet<Picture>,
    warnings: &mut Vec<String>,
) -> Outcome<HashMap<Picture, Arc<Texture>>> {
    let mut contents = Vec::new();
    for image in pictures.iter().map(|picture| picture.0).collect::<BTreeSet<_>>() {
        contents.push(match item(&buffers.root.images, image, "image")? {
            schema::Image { buffer_view: Some(view), .. } => (image, Ok(buffers.view(*view)?)),
            schema::Image { uri, .. } => {
                (image, buffers.fetch(uri.as_deref().unwrap_or_default()).map(Bytes::from))
            }
        });
    }
    // A picture that lies in a buffer keeps all of it in memory, so it is copied out unless pictures are most of that.
    let stored: usize = contents.iter().flat_map(|(_, bytes)| bytes).map(Bytes::len).sum();
    let are_copied = stored < buffers.bytes_fetched() / 2;
    let _claim = buffers.budget.claim(stored, are_copied.into(), "the images")?;
    let mut files = HashMap::new();
    for (image, bytes) in contents {
        let uri = buffers.root.images[image].uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = uri.map_or(format!("image {image}"), |uri| uri.escape_debug().to_string());
        let file = bytes.and_then(|bytes| {
            let bytes = if are_copied { Bytes::copy_from_slice(&bytes) } else { bytes };
            let file = ImageFile::new(bytes, &name).and_then(|file| file.verified(&buffers.budget));
            file.map_err(|cause| if uri.is_some() { format!("cannot read `{name}`: {cause}") } else { cause })
        });
        match file {
            Ok(file) => _ = files.insert(image, file),
            Err(cause) => warnings.push(format!("image {image} is left out: {cause}")),
        }
    }
    let texture = |picture @ (image, sampling): Picture| {
        Some((picture, Arc::new(Texture::of_file(files.get(&image)?.clone(), sampling))))
    };
    let textures: HashMap<_, _> = pictures.into_iter().filter_map(texture).collect();
    match textures.values().map(|texture| (texture.width * texture.height) as u64).sum() {
        ..=limits::TEXELS => Ok(textures),
        texels => {
            Err(format!("its images have {texels} pixels, past the limit of {} in all", limits::TEXELS))
        }
    }
}
