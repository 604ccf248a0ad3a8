//! The texture lines of MTL files: options, and then a file's name.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::files::Files;
use crate::formats::images;
use crate::formats::log::Log;
use crate::formats::text::Words;
use crate::math::{Affine2, Mat2, Vec2, Vec3};
use crate::scene::{Sampling, ScalarParam, Texture, TextureBinding, TextureSlot, Wrap};

/// A height map's white stands this share of its width above its black.
const RELIEF: f32 = 0.01;

/// Keeps the pictures read so far, so that one used twice is stored once.
pub struct Maps<'f> {
    files: &'f dyn Files,
    /// Or why one cannot be read.
    pictures: HashMap<(PathBuf, Sampling), Result<Picture, String>>,
}

struct Picture {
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
        let read = |(path, _): &(PathBuf, _)| match images::read_texture(self.files, path, sampling) {
            Ok(texture) => Ok(Picture { plain: Arc::new(texture), as_normals: OnceCell::new() }),
            Err(error) => Err(error.diagnostics()[0].message.clone()),
        };
        let picture = self.pictures.entry((path, sampling)).or_insert_with_key(read);
        let Picture { plain, as_normals } = picture.as_ref().map_err(|cause| skip(cause)).ok()?;
        let mut texture = plain;
        let slot = match slot {
            TextureSlot::Normal { .. } => {
                texture =
                    as_normals.get_or_init(|| normals_of_heights(plain).map_or(plain.clone(), Arc::new));
                TextureSlot::Normal { scale: bump }
            }
            TextureSlot::Scalar { parameter, .. } => TextureSlot::Scalar {
                parameter,
                channel: channel.unwrap_or(if parameter == ScalarParam::Opacity && texture.has_alpha() {
                    3
                } else {
                    0
                }),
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

/// Files name height maps and normal maps with the same key. A grey picture is taken for heights.
fn normals_of_heights(texture: &Texture) -> Option<Texture> {
    let (full, stride) = (&texture.full, texture.full.width + 2);
    let normal = |number: usize| {
        let at = (number / full.width + 1) * stride + number % full.width + 1;
        let rise = |to: usize, from: usize| {
            (f32::from(full.texels[to][0]) - f32::from(full.texels[from][0])) / 510.0
                * RELIEF
                * full.width as f32
        };
        let [x, y, z] = (Vec3::new(rise(at - 1, at + 1), rise(at + stride, at - stride), 1.0).normalize()
            * 127.5
            + 128.0)
            .to_array();
        [x as u8, y as u8, z as u8, 255]
    };
    let is_grey =
        full.texels.iter().all(|[red, green, blue, _]| red.abs_diff(*blue).max(green.abs_diff(*blue)) < 8);
    is_grey.then(|| {
        Texture::new(
            full.width,
            &(0..full.width * full.height).map(normal).collect::<Vec<_>>(),
            texture.sampling,
        )
    })
}
