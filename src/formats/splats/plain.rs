//! `.splat` files: 32 bytes for each splat, and no header.

use std::path::Path;

use super::list::{RawSplat, SplatList, model_of};
use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::formats::files::Files;
use crate::formats::refusal;
use crate::geometry::Splats;
use crate::math::{DVec3, Vec3};
use crate::scene::Model;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let defects = Defects::default();
    let splats =
        decode(&files.read(path)?, &defects, &files.budget()).map_err(|cause| refusal(path, cause))?;
    Ok((model_of(splats, DVec3::NEG_Y), defects.warnings(path)))
}

fn decode(bytes: &[u8], defects: &Defects, budget: &Budget) -> Outcome<Option<Splats>> {
    let (records, []) = bytes.as_chunks::<32>() else {
        return Err(format!(
            "it is cut short, or holds no splats: its {} bytes are not a multiple of 32",
            bytes.len()
        ));
    };
    let mut list = SplatList::new(records.len(), 0, defects, budget)?;
    for (number, record) in records.iter().enumerate() {
        let words: &[[u8; 4]] = record.as_chunks().0;
        let vector = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis])));
        let [red, green, blue, opacity] = words[6].map(|byte| f32::from(byte) / 255.0);
        let [w, x, y, z] = words[7].map(|byte| f32::from(byte) - 128.0);
        let (log_scale, colour) = (vector(3).abs().map(libm::logf), Vec3::new(red, green, blue));
        list.add(
            number,
            RawSplat { centre: vector(0), rotation: [x, y, z, w], log_scale, opacity, colour },
            |_, _| 0.0,
        )?;
    }
    Ok(list.finish())
}
