//! ASPRS's LAS, versions 1.0 to 1.4, with points of the formats 0 to 10.

use std::path::Path;

use super::laz;
use super::list::{Point, PointList};
use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::formats::files::Files;
use crate::formats::integers::{bytes_at, u32_at};
use crate::formats::refusal;
use crate::limits;
use crate::math::DVec3;
use crate::scene::Model;

/// For each format of points, a record's least length, and where its colour is.
const FORMATS: [(usize, Option<usize>); 11] = [
    (20, None),
    (28, None),
    (26, Some(20)),
    (34, Some(28)),
    (57, None),
    (63, Some(28)),
    (30, None),
    (36, Some(30)),
    (38, Some(30)),
    (59, None),
    (67, Some(30)),
];
/// From this one on, a record has a whole byte for its class and four bits for its return.
const FIRST_EXTENDED: usize = 6;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    Ok((decode(&files.read(path)?, &files.budget()).map_err(|cause| refusal(path, cause))?, Vec::new()))
}

fn decode(file: &[u8], budget: &Budget) -> Outcome<Model> {
    if !file.starts_with(b"LASF") {
        return Err("this is not a LAS or LAZ file: it does not start with `LASF`".into());
    }
    let byte = |at: usize| file.get(at).copied().ok_or(CUT_SHORT);
    let short = |at| bytes_at(file, at).map(|bytes| usize::from(u16::from_le_bytes(bytes))).ok_or(CUT_SHORT);
    let word = |at| u32_at(file, at).ok_or(CUT_SHORT);
    let vector = |at| {
        bytes_at::<24>(file, at)
            .map(|bytes| DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(bytes.as_chunks().0[axis]))))
            .ok_or(CUT_SHORT)
    };
    let (minor, kind, start, length) = (byte(25)?, byte(104)?, word(96)?, short(105)?);
    let (scale, offset, format) = (vector(131)?, vector(155)?, usize::from(kind & 0x3F));
    let count = if minor >= 4 { u64::from_le_bytes(bytes_at(file, 247).ok_or(CUT_SHORT)?) } else { 0 }
        .max(word(107)? as u64);
    let Some(&(_, colour)) = FORMATS.get(format).filter(|(least, _)| length >= *least) else {
        return Err(format!("it is damaged: there is no format {format} of points with {length} bytes"));
    };
    if count >= limits::MESH_TRIANGLES as u64 {
        return Err(format!("its {count} points are past the limit of {}", limits::MESH_TRIANGLES));
    }

    let mut list = PointList::new(["intensity", "class", "return"], budget);
    let mut add = |record: &[u8]| {
        let short = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
        let steps = DVec3::from([0, 1, 2].map(|axis| i32::from_le_bytes(record.as_chunks().0[axis]).into()));
        let (class, echo) = if format < FIRST_EXTENDED {
            (record[15] & 31, record[14] & 7)
        } else {
            (record[16], record[14] & 15)
        };
        let (colour, values) = (
            colour.map(|at| [at, at + 2, at + 4].map(short)),
            &[short(12).into(), class.into(), echo.into()],
        );
        Ok(list.add(Point { position: steps * scale + offset, normal: None, colour, values })?)
    };
    if kind & 0x80 == 0 {
        let records = file.get(start..).and_then(|rest| rest.get(..(count as usize).checked_mul(length)?));
        records.ok_or(CUT_SHORT)?.chunks(length).try_for_each(add)?;
    } else {
        // Each record of variable length has its owner at 2, its length at 20, and its data at 54.
        let mut at = short(94)?;
        while at < start && !bytes_at::<18>(file, at).ok_or(CUT_SHORT)?[2..].starts_with(b"laszip encoded") {
            at += 54 + short(at + 20)?;
        }
        let scheme = file.get(at + 54..start).ok_or("it is damaged: it does not say how it is compressed")?;
        laz::each_record((file, start), scheme, (count as usize, length), &mut add)?;
    }
    Ok(list.into_model())
}
