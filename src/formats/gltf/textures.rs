//! glTF's images, and how they are sampled.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytes::Bytes;

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::schema::{self, TextureUse};
use crate::limits;
use crate::texture::{ImageFile, Minification, Sampling, Texture, Wrap};

/// An image's number, and how it is read.
type Picture = (usize, Sampling);

/// A texture with a `cutoff` is always mip-mapped, since one texel cannot tell how much of a pixel is covered.
pub fn picture_of(buffers: &Buffers<'_>, used: &TextureUse, cutoff: Option<u8>) -> Outcome<Option<Picture>> {
    const NEAREST: u32 = 9728;
    const LINEAR: u32 = 9729;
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
        minification: match sampler.min_filter {
            _ if cutoff.is_some() => Minification::Trilinear,
            NEAREST => Minification::Nearest,
            LINEAR => Minification::Bilinear,
            _ => Minification::Trilinear,
        },
        cutoff,
    });
    let schema::TextureExtensions { webp, basis } = &texture.extensions;
    let image = webp.iter().chain(basis).find_map(|other| other.source).or(texture.source);
    Ok(image.map(|image| (image, sampling.unwrap_or(Sampling { cutoff, ..Sampling::default() }))))
}

/// Nothing is decoded yet. A picture that cannot be read is left out, with a warning.
pub fn open(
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
    let mut files = Vec::new();
    for (image, bytes) in contents {
        let uri = buffers.root.images[image].uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = uri.map_or(format!("image {image}"), |uri| uri.escape_debug().to_string());
        let blame = uri.map_or(String::new(), |_| format!("cannot read `{name}`: "));
        let file = bytes.and_then(|bytes| {
            let bytes = if are_copied { Bytes::copy_from_slice(&bytes) } else { bytes };
            ImageFile::new(bytes, name).map_err(|cause| format!("{blame}{cause}"))
        });
        files.push((image, blame, file));
    }
    let texels: u64 = files.iter().flat_map(|(.., file)| file).map(|file| file.pixels() as u64).sum();
    if texels > limits::TEXELS {
        return Err(format!("its images have {texels} pixels, past the limit of {} in all", limits::TEXELS));
    }
    let mut textures = HashMap::new();
    for (image, blame, file) in files {
        match file.and_then(|file| file.verified(&buffers.budget).map_err(|cause| blame + &cause)) {
            Ok(file) => {
                let uses =
                    pictures.range((image, Sampling::default())..).take_while(|picture| picture.0 == image);
                textures.extend(
                    uses.map(|&picture| (picture, Arc::new(Texture::of_file(file.clone(), picture.1)))),
                );
            }
            Err(cause) => warnings.push(format!("image {image} is left out: {cause}")),
        }
    }
    Ok(textures)
}
