//! Niantic's SPZ, versions 1 to 4. Each attribute is a run of bytes: all in one gzip stream, or each in one of Zstandard.

use std::f32::consts::FRAC_1_SQRT_2;
use std::path::Path;

use super::list::{MEAN_HARMONIC, RawSplat, SplatList, coefficients, model_of, with_largest};
use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::formats::archive::{gunzip, is_gzip, unpack};
use crate::formats::defects::Defects;
use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::formats::files::Files;
use crate::formats::integers::u32_at;
use crate::formats::refusal;
use crate::geometry::Splats;
use crate::limits;
use crate::math::{DVec3, Vec3};
use crate::scene::Model;

const MAGIC: &[u8] = b"NGSP";

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (defects, budget) = (Defects::default(), files.budget());
    let splats = unpacked(files.read(path)?, &budget).and_then(|bytes| decode(&bytes, &defects, &budget));
    Ok((model_of(splats.map_err(|cause| refusal(path, cause))?, DVec3::Y), defects.warnings(path)))
}

fn word(bytes: &[u8], at: usize) -> Outcome<usize> {
    Ok(u32_at(bytes, at).ok_or(CUT_SHORT)?)
}

/// The first 16 bytes of the header, which all versions share, and then the attributes.
fn unpacked(file: Vec<u8>, budget: &Budget) -> Outcome<Vec<u8>> {
    let most = limits::archived_bytes(file.len());
    if is_gzip(&file) {
        return gunzip(&file, budget).map_err(|cause| cause.to_string());
    } else if !file.starts_with(MAGIC) || word(&file, 4)? != 4 {
        return Ok(file);
    }
    let (table, streams) = (word(&file, 16)?, usize::from(file[15]));
    let mut rest = file.get(table..).ok_or(CUT_SHORT)?;
    let (sizes, mut bytes) = (rest.split_off(..16 * streams).ok_or(CUT_SHORT)?, file[..16].to_vec());
    for sizes in sizes.chunks(16) {
        let stream = rest.split_off(..word(sizes, 0)?).ok_or(CUT_SHORT)?;
        let decoder = ruzstd::decoding::StreamingDecoder::new(stream)
            .map_err(|cause| format!("it is damaged: {cause}"))?;
        let part = unpack(decoder, most.saturating_sub(bytes.len() as u64), file.len(), budget)
            .map_err(|cause| cause.to_string())?;
        let _claim = budget.claim(part.len(), 1, "an unpacked file")?;
        bytes.extend(part);
    }
    Ok(bytes)
}

fn decode(bytes: &[u8], defects: &Defects, budget: &Budget) -> Outcome<Option<Splats>> {
    if !bytes.starts_with(MAGIC) {
        return Err("this is not an SPZ file".into());
    }
    let (version, count, [degree, fraction_bits, flags, _]) =
        (word(bytes, 4)?, word(bytes, 8)?, (word(bytes, 12)? as u32).to_le_bytes());
    if !(1..=4).contains(&version) {
        return Err(format!("only versions 1 to 4 of SPZ can be read, and its version is {version}"));
    } else if degree > 4 {
        return Err(format!("it is damaged: its harmonics have the degree {degree}"));
    }
    let (harmonics, mut rest) = (coefficients(degree.into()), &bytes[16..]);
    let widths = [if version == 1 { 6 } else { 9 }, 1, 3, 3, if version < 3 { 3 } else { 4 }, 3 * harmonics];
    let mut runs = [&[][..]; 6];
    for (run, width) in runs.iter_mut().zip(widths) {
        *run = rest.split_off(..count.saturating_mul(width)).ok_or(CUT_SHORT)?;
    }

    let (mut list, step) =
        (SplatList::new(count, harmonics, defects, budget)?, libm::exp2f(-f32::from(fraction_bits)));
    for number in 0..count {
        let [position, alpha, colour, scale, rotation, rest] =
            std::array::from_fn(|run| &runs[run][number * widths[run]..][..widths[run]]);
        let vector = |bytes: &[u8]| Vec3::from([0, 1, 2].map(|at| f32::from(bytes[at])));
        let coordinate = |axis: usize| match version {
            1 => exr::prelude::f16::from_le_bytes(position.as_chunks().0[axis]).to_f32(),
            _ => {
                (i32::from_le_bytes([0, position[3 * axis], position[3 * axis + 1], position[3 * axis + 2]])
                    >> 8) as f32
                    * step
            }
        };
        let splat = RawSplat {
            centre: [0, 1, 2].map(coordinate).into(),
            rotation: match rotation.try_into() {
                Ok(word) => smallest_three(u32::from_le_bytes(word)),
                Err(_) => with_largest((vector(rotation) / 127.5 - 1.0).into(), 3),
            },
            log_scale: vector(scale) / 16.0 - 10.0,
            opacity: f32::from(alpha[0]) / 255.0,
            colour: (vector(colour) / 255.0 - 0.5) * (MEAN_HARMONIC / 0.15) + 0.5,
        };
        list.add(number, splat, |coefficient, channel| {
            (f32::from(rest[3 * coefficient + channel]) - 128.0) / 128.0
        })?;
    }
    // Its axes are those of a PLY file, turned half way around x.
    Ok(list.finish().map(|splats| Splats { is_antialiased: flags & 1 == 1, faces_away: true, ..splats }))
}

/// The place of the largest component is in the two highest bits. Each other has a sign and nine bits.
fn smallest_three(word: u32) -> [f32; 4] {
    let component = |shift: u32| {
        let size = (word >> shift & 511) as f32 * (FRAC_1_SQRT_2 / 511.0);
        if word >> shift & 512 == 0 { size } else { -size }
    };
    with_largest([20, 10, 0].map(component), (word >> 30) as usize)
}
