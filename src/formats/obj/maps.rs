//! The texture lines of MTL files: options, and then a file's name.

use std::collections::HashMap;
use std::rc::Rc;

use bstr::ByteSlice;

use super::udim;
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::formats::model_textures::{ModelTexture, ModelTextures};
use crate::formats::text::Words;
use crate::math::{Affine2, Mat2, Vec2};
use crate::scene::{ScalarParam, TextureBinding, TextureSlot};
use crate::texture::{Sampling, Wrap};

pub struct Maps<'f> {
    textures: ModelTextures<'f>,
    /// Those that have a file, for each name with a UDIM tile in it.
    tiles: HashMap<Vec<u8>, Rc<[u32]>>,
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
        Self { textures: ModelTextures::new(files), tiles: HashMap::new() }
    }

    /// The UDIM tiles that a line has pictures for, if it names any.
    pub fn tiles(&mut self, mut line: Words<'_>, log: &Log<'_>) -> Rc<[u32]> {
        read_options(&mut line);
        let Some(name) = line.name().filter(|name| udim::marker_in(name.bytes).is_some()) else {
            return [].into();
        };
        let has_file =
            |&tile: &u32| self.textures.files.find(&udim::named(name.bytes, tile), &log.text.path).is_some();
        self.tiles.entry(name.bytes.into()).or_insert_with(|| udim::TILES.filter(has_file).collect()).clone()
    }

    /// A line's use of a picture, and that picture.
    pub fn read(
        &mut self,
        (slot, tile): (TextureSlot, Option<u32>),
        mut line: Words<'_>,
        log: &Log<'_>,
    ) -> Option<(TextureBinding, Rc<ModelTexture>)> {
        let Options { mut offset, scale, bump, channel, mut sampling } = read_options(&mut line);
        let name = line.name()?;
        let tile = tile.filter(|_| udim::marker_in(name.bytes).is_some());
        if let Some(tile) = tile {
            (offset, sampling.wrap) = (offset - udim::corner(tile), [Wrap::Clamp; 2]);
        }
        let reference = tile.map_or_else(|| name.bytes.into(), |tile| udim::named(name.bytes, tile));
        let path = self.textures.files.find(&reference, &log.text.path);
        let shown =
            if tile.is_some() { reference.to_str_lossy().escape_debug().to_string() } else { name.shown() };
        let picture =
            self.textures.read(&shown, path, sampling).map_err(|warning| log.warn(name, warning)).ok()?;
        let (slot, texture) = match slot {
            TextureSlot::Normal { .. } => (TextureSlot::Normal { scale: bump }, picture.normals()),
            TextureSlot::Scalar { parameter, .. } => {
                let is_alpha =
                    || parameter == ScalarParam::Opacity && picture.with_holes(&log.text.budget).is_some();
                let channel = channel.unwrap_or_else(|| if is_alpha() { 3 } else { 0 });
                (TextureSlot::Scalar { parameter, channel }, &picture.plain)
            }
            other => (other, &picture.plain),
        };
        // The file's v runs up, and ours down.
        let transform = Affine2::from_mat2_translation(
            Mat2::from_diagonal(scale),
            Vec2::new(offset.x, 1.0 - scale.y - offset.y),
        );
        Some((TextureBinding { transform, ..TextureBinding::new(slot, texture.clone()) }, picture))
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
