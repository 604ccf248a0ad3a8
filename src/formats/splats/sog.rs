//! PlayCanvas's SOG, versions 1 and 2: a `meta.json` and pictures in which each splat has a pixel, loose or in a ZIP file.

use std::f32::consts::SQRT_2;
use std::path::Path;

use serde::Deserialize;

use super::list::{MEAN_HARMONIC, RawSplat, SplatList, model_of, sigmoid, with_largest};
use crate::error::{Diagnostic, Result};
use crate::formats::archive::Archive;
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::formats::files::Files;
use crate::formats::text::Text;
use crate::formats::{images, refusal};
use crate::geometry::Splats;
use crate::math::{DVec3, Vec3};
use crate::scene::Model;

pub const META: &str = "meta.json";
/// A row of the picture of harmonics has so many sets of them.
const SETS_IN_ROW: usize = 64;

#[derive(Deserialize)]
struct Meta {
    version: Option<u32>,
    count: Option<usize>,
    #[serde(default)]
    antialias: bool,
    means: Attribute,
    scales: Attribute,
    quats: Attribute,
    sh0: Attribute,
    #[serde(rename = "shN")]
    harmonics: Option<Attribute>,
}

/// Its bytes are places in a codebook, or in version 1 steps from a least value to a greatest.
#[derive(Deserialize)]
struct Attribute {
    files: Vec<String>,
    /// JSON has `null` for a number that is not finite.
    codebook: Option<Vec<Option<f32>>>,
    mins: Option<Limits>,
    maxs: Option<Limits>,
    #[serde(default)]
    shape: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Limits {
    Shared(f32),
    ByChannel(Vec<f32>),
}

pub fn read_bundle(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let archive = Archive::open(files, path)?;
    let meta = archive.find(META.as_bytes(), &path.join(META));
    read(&archive, &meta.ok_or_else(|| refusal(path, format!("it holds no {META}, so it is no SOG file")))?)
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (text, defects) = (Text::read(files, path)?, Defects::default());
    let _claim = text.budget.claim(text.bytes.len(), 16, "a file's text")?;
    let meta = serde_json::from_slice(&text.bytes)
        .map_err(|cause| format!("it does not describe splats as SOG does: {cause}"));
    let splats =
        meta.and_then(|meta| decode(&meta, (files, path), &defects)).map_err(|cause| refusal(path, cause))?;
    Ok((model_of(splats, DVec3::NEG_Y), defects.warnings(path)))
}

impl Attribute {
    /// The value of one channel, from a number that is at most `full`.
    fn value(&self, channel: usize, number: u16, full: f32) -> f32 {
        let limit = |limits: &Option<Limits>| match limits.as_ref()? {
            Limits::Shared(limit) => Some(*limit),
            Limits::ByChannel(limits) => limits.get(channel).copied(),
        };
        let between = || {
            Some(limit(&self.mins)? + (limit(&self.maxs)? - limit(&self.mins)?) * f32::from(number) / full)
        };
        self.codebook
            .as_ref()
            .map_or_else(between, |book| *book.get(usize::from(number))?)
            .unwrap_or(f32::NAN)
    }

    fn vector(&self, pixel: [u8; 4]) -> Vec3 {
        [0, 1, 2].map(|channel| self.value(channel, pixel[channel].into(), 255.0)).into()
    }
}

fn decode(meta: &Meta, (files, path): (&dyn Files, &Path), defects: &Defects) -> Outcome<Option<Splats>> {
    if let Some(version @ 3..) = meta.version {
        return Err(format!("only versions 1 and 2 of SOG can be read, and its version is {version}"));
    }
    let (count, budget) = (
        meta.count.or(meta.means.shape.first().copied()).ok_or("it does not count its splats")?,
        files.budget(),
    );
    let picture = |attribute: &Attribute, number: usize, pixels: usize| -> Outcome<(Vec<[u8; 4]>, usize)> {
        let name = attribute.files.get(number).ok_or("it names too few pictures")?;
        let found =
            files.find(name.as_bytes(), path).ok_or_else(|| format!("its picture {name:?} is missing"))?;
        let bytes = files.bytes(&found).map_err(|cause| cause.to_string());
        let image = bytes.and_then(|bytes| images::decode(bytes, &found, 12, &budget));
        let image = image.map_err(|cause| format!("cannot read its picture {name:?}: {cause}"))?.into_rgba8();
        match image.as_chunks().0 {
            all if all.len() >= pixels => Ok((all.to_vec(), image.width() as usize)),
            all => Err(format!("its picture {name:?} has {} pixels for {count} splats", all.len())),
        }
    };
    let [low, high, scales, rotations, colours] =
        [(&meta.means, 0), (&meta.means, 1), (&meta.scales, 0), (&meta.quats, 0), (&meta.sh0, 0)]
            .map(|(attribute, number)| picture(attribute, number, count).map(|(pixels, _)| pixels));
    let (low, high, scales, rotations, colours) = (low?, high?, scales?, rotations?, colours?);
    let (sets, width) =
        meta.harmonics.as_ref().map(|harmonics| picture(harmonics, 0, 0)).transpose()?.unwrap_or_default();
    let (labels, _) = meta
        .harmonics
        .as_ref()
        .map(|harmonics| picture(harmonics, 1, count))
        .transpose()?
        .unwrap_or_default();

    let mut list = SplatList::new(count, width / SETS_IN_ROW, defects, &budget)?;
    for number in 0..count {
        let coordinate = |axis: usize| {
            let logarithm =
                meta.means.value(axis, u16::from_le_bytes([low[number][axis], high[number][axis]]), 65_535.0);
            libm::expm1f(logarithm.abs()).copysign(logarithm)
        };
        let ([others @ .., tag], alpha) = (rotations[number], colours[number][3]);
        let others = others.map(|byte| (f32::from(byte) / 255.0 - 0.5) * SQRT_2);
        let [w, x, y, z] =
            tag.checked_sub(252).map_or([f32::NAN; 4], |largest| with_largest(others, largest.into()));
        let splat = RawSplat {
            centre: [0, 1, 2].map(coordinate).into(),
            rotation: [x, y, z, w],
            log_scale: meta.scales.vector(scales[number]),
            opacity: if meta.sh0.codebook.is_some() {
                f32::from(alpha) / 255.0
            } else {
                sigmoid(meta.sh0.value(3, alpha.into(), 255.0))
            },
            colour: meta.sh0.vector(colours[number]) * MEAN_HARMONIC + 0.5,
        };
        let label =
            labels.get(number).map_or(0, |&[low, high, ..]| usize::from(u16::from_le_bytes([low, high])));
        let first = label / SETS_IN_ROW * width + label % SETS_IN_ROW * (width / SETS_IN_ROW);
        list.add(number, splat, |coefficient, channel| {
            let known = meta.harmonics.as_ref().zip(sets.get(first + coefficient));
            known
                .map_or(f32::NAN, |(harmonics, pixel)| harmonics.value(channel, pixel[channel].into(), 255.0))
        })?;
    }
    Ok(list.finish().map(|splats| Splats { is_antialiased: meta.antialias, ..splats }))
}
