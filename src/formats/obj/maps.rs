//! The texture lines of MTL files: options, and then a file's name.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::files::Files;
use crate::formats::images;
use crate::formats::log::Log;
use crate::formats::text::Words;
use crate::math::{Affine2, Mat2, Vec2};
use crate::scene::{ScalarParam, TextureBinding, TextureSlot};
use crate::texture::{ImageFile, Sampling, Texture, Wrap};

/// Keeps the pictures read so far, so that one used twice is stored once.
pub struct Maps<'f> {
    files: &'f dyn Files,
    /// Or why one cannot be read.
    pictures: HashMap<(PathBuf, Sampling), Result<Picture, String>>,
}

struct Picture {
    file: ImageFile,
    plain: Arc<Texture>,
    as_normals: OnceCell<Arc<Texture>>,
}

struct Options {
    offset: Vec2,
    scale: Vec2,
    bump: f32,
    channel: Option<usize>,
    sampling: Sampling,
}

impl<'f> Maps<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, pictures: HashMap::new() }
    }

    pub fn read(&mut self, slot: TextureSlot, mut line: Words<'_>, log: &Log<'_>) -> Option<TextureBinding> {
        let Options { offset, scale, bump, channel, sampling } = read_options(&mut line);
        let name = line.name()?;
        let skip =
            |cause: &str| log.warn(name, format!("the texture `{}` is left out: {cause}", name.shown()));
        let Some(path) = self.files.find(name.bytes, &log.text.path) else {
            skip("cannot find it");
            return None;
        };
        let read = |(path, _): &(PathBuf, _)| match images::read_image_file(self.files, path) {
            Ok(file) => {
                let plain = Arc::new(Texture::of_file(file.clone(), sampling));
                Ok(Picture { file, plain, as_normals: OnceCell::new() })
            }
            Err(error) => Err(error.diagnostics()[0].message.clone()),
        };
        let picture = self.pictures.entry((path, sampling)).or_insert_with_key(read);
        let Picture { file, plain, as_normals } = picture.as_ref().map_err(|cause| skip(cause)).ok()?;
        let mut texture = plain;
        let slot = match slot {
            TextureSlot::Normal { .. } => {
                // Files name height maps and normal maps with the same key.
                texture = as_normals.get_or_init(|| Arc::new(Texture::of_bumps(file.clone(), sampling)));
                TextureSlot::Normal { scale: bump }
            }
            TextureSlot::Scalar { parameter, .. } => TextureSlot::Scalar {
                parameter,
                channel: channel.unwrap_or(
                    if parameter == ScalarParam::Opacity && texture.has_alpha(&log.text.budget) {
                        3
                    } else {
                        0
                    },
                ),
            },
            other => other,
        };
        // The file's v runs up, and ours down.
        let transform = Affine2::from_mat2_translation(
            Mat2::from_diagonal(scale),
            Vec2::new(offset.x, 1.0 - scale.y - offset.y),
        );
        Some(TextureBinding { transform, ..TextureBinding::new(slot, texture.clone()) })
    }
}

fn read_options(line: &mut Words<'_>) -> Options {
    let mut options = Options {
        offset: Vec2::ZERO,
        scale: Vec2::ONE,
        bump: 1.0,
        channel: None,
        sampling: Sampling::default(),
    };
    loop {
        let mut rest = *line;
        let Some(option) = rest.next().map(|word| word.bytes.to_ascii_lowercase()) else { return options };
        let numbers: Vec<f32> =
            rest.map_while(|word| word.number().ok()).take(3).map(|number| number as f32).collect();
        let pair =
            |missing: f32| Vec2::from_array([0, 1].map(|at| numbers.get(at).copied().unwrap_or(missing)));
        let word = rest.values().next().map(|word| word.bytes.to_ascii_lowercase()).unwrap_or_default();
        match &option[..] {
            b"-o" => options.offset = pair(0.0),
            b"-s" => options.scale = pair(1.0),
            b"-bm" => options.bump = pair(1.0).x,
            b"-clamp" if word == b"on" => options.sampling.wrap = [Wrap::Clamp; 2],
            b"-imfchan" => options.channel = b"rgbm".iter().position(|&letter| word == [letter]),
            b"-t" | b"-mm" | b"-boost" | b"-texres" | b"-clamp" | b"-blendu" | b"-blendv" | b"-cc"
            | b"-type" => {}
            _ => return options,
        }
        rest.nth(numbers.len().max(1) - 1);
        *line = rest;
    }
}
