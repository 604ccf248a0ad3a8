//! The Point Cloud Library's PCD: as text, binary, or compressed with LZF.

use std::path::Path;

use bstr::ByteSlice;

use super::list::{Point, PointList};
use crate::budget::Budget;
use crate::error::{Diagnostic, Result};
use crate::formats::defects::Defects;
use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::formats::files::Files;
use crate::formats::integers::{sign_extended, u32_at};
use crate::formats::refusal;
use crate::formats::text::{Text, Word};
use crate::limits;
use crate::math::DVec3;
use crate::scene::Model;

struct Column {
    name: String,
    /// `f`, `i` or `u`.
    kind: u8,
    /// Of one number, in bytes.
    size: usize,
    count: usize,
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (raw, defects) = (files.read(path)?, Defects::default());
    // Binary data is not copied as text.
    let mut length = 0;
    let is_binary = raw.split_inclusive(|&byte| byte == b'\n').take(1000).any(|line| {
        length += line.len();
        let line = line[..line.len().min(100)].trim_ascii().to_ascii_lowercase();
        line.starts_with(b"data") && line.contains_str("binary")
    });
    let (text, binary) = raw.split_at(if is_binary { length } else { raw.len() });
    let model = decode(&Text::decode(path, text, files.budget())?.unpadded(), binary, &defects);
    Ok((model.map_err(|cause| refusal(path, cause))?, defects.warnings(path)))
}

fn decode(text: &Text, binary: &[u8], defects: &Defects) -> Outcome<Model> {
    let mut lines = text.lines().map(|line| line.values()).filter(|words| words.clone().next().is_some());
    let mut header = foldhash::HashMap::<Vec<u8>, Vec<Word<'_>>>::default();
    while !header.contains_key(&b"data"[..]) {
        let mut words = lines
            .next()
            .filter(|_| header.len() < 100)
            .ok_or("this is not a PCD file: its header has no DATA line")?;
        header.extend(words.next().map(|key| (key.bytes.to_ascii_lowercase(), words.take(10_000).collect())));
    }
    let word = |key: &str, at: usize| header.get(key.as_bytes())?.get(at).copied();
    let number = |key: &str, at: usize| {
        word(key, at)?.bytes.to_str().ok()?.parse::<u32>().ok().map(|number| number as usize)
    };
    let column = |(at, name): (usize, Word<'_>)| Column {
        name: name.shown().to_lowercase(),
        kind: word("type", at).map_or(b'f', |kind| kind.bytes[0].to_ascii_lowercase()),
        size: number("size", at).unwrap_or(4),
        count: number("count", at).unwrap_or(1),
    };
    let columns: Vec<Column> =
        (0..).map_while(|at| word("fields", at).or(word("columns", at))).enumerate().map(column).collect();
    let is_known = |column: &&Column| {
        matches!((column.kind, column.size), (b'f', 4 | 8) | (b'i' | b'u', 1 | 2 | 4 | 8))
            && (1..1 << 16).contains(&column.count)
    };
    if let Some(odd) = columns.iter().find(|column| !is_known(column)) {
        return Err(format!("its field `{}` has a type, a size or a count that cannot be read", odd.name));
    }
    let count =
        number("points", 0).or_else(|| number("width", 0)?.checked_mul(number("height", 0).unwrap_or(1)));
    let (count, mut cloud) =
        (count.ok_or("its header does not count its points")?, CloudOfColumns::new(&columns, &text.budget)?);

    if word("data", 0).is_some_and(|kind| kind.is("ascii")) {
        for number in 0..count {
            let mut words = lines.next().ok_or(CUT_SHORT)?;
            for (value, column) in cloud.record.iter_mut().zip(&columns) {
                let word =
                    words.next().ok_or_else(|| format!("point {number} lacks its `{}`", column.name))?;
                *value = defects
                    .number(word.bytes, || format!("point {number}"))
                    .map_or_else(|| word.number(), Ok)?;
                words.by_ref().take(column.count - 1).for_each(drop);
            }
            cloud.add()?;
        }
        return Ok(cloud.list.into_model());
    }
    let stride: usize = columns.iter().map(|column| column.size * column.count).sum();
    let is_compressed = word("data", 0).is_some_and(|kind| kind.is("binary_compressed"));
    let unpacked = is_compressed.then(|| unpack_lzf(binary, &text.budget)).transpose()?;
    let data = unpacked.as_deref().unwrap_or(binary).get(..count.saturating_mul(stride)).ok_or(CUT_SHORT)?;
    for number in 0..count {
        let mut before = 0;
        for (value, column) in cloud.record.iter_mut().zip(&columns) {
            // Compressed data has one field after another, and plain data one point after another.
            let width = column.size * column.count;
            *value = column.value(
                &data[if is_compressed {
                    before * count + number * width
                } else {
                    number * stride + before
                }..],
            );
            before += width;
        }
        cloud.add()?;
    }
    Ok(cloud.list.into_model())
}

impl Column {
    fn is_colour(&self) -> bool {
        self.name == "rgb" || self.name == "rgba"
    }

    /// A colour's bits are read as a whole number, since as a float they may be NaN.
    fn value(&self, bytes: &[u8]) -> f64 {
        let bits = bytes[..self.size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match (self.kind, self.size) {
            (b'f', 4) if !self.is_colour() => f32::from_bits(bits as u32).into(),
            (b'f', 8) => f64::from_bits(bits),
            (b'i', size) => sign_extended(bits, size) as f64,
            _ => bits as f64,
        }
    }
}

/// Turns each record into a point, by the names of its columns.
struct CloudOfColumns {
    /// The first number of each column.
    record: Vec<f64>,
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    colour: Option<usize>,
    others: Vec<usize>,
    list: PointList,
}

impl CloudOfColumns {
    fn new(columns: &[Column], budget: &Budget) -> Outcome<Self> {
        let find = |prefix: &str| {
            let [x, y, z] = ["x", "y", "z"]
                .map(|axis| columns.iter().position(|column| column.name.strip_prefix(prefix) == Some(axis)));
            Some([x?, y?, z?])
        };
        let (position, normal, colour) = (
            find("").ok_or("its points lack x, y or z")?,
            find("normal_"),
            columns.iter().position(Column::is_colour),
        );
        let is_used = |at: &usize| {
            position.contains(at) || normal.is_some_and(|normal| normal.contains(at)) || colour == Some(*at)
        };
        // Padding is called `_`.
        let others = (0..columns.len())
            .filter(|at| !is_used(at) && columns[*at].count == 1 && columns[*at].name != "_");
        let others: Vec<_> = others.take(limits::FIELDS).collect();
        let list = PointList::new(others.iter().map(|&at| &columns[at].name), budget);
        Ok(Self { record: vec![0.0; columns.len()], position, normal, colour, others, list })
    }

    fn add(&mut self) -> Outcome {
        let vector = |places: [usize; 3]| DVec3::from(places.map(|at| self.record[at]));
        let colour = |at: usize| {
            // As text, it is a whole number or the float that has its bits.
            let value = self.record[at];
            let is_whole = value.fract() == 0.0 && value.abs() <= u32::MAX.into();
            let [_, rgb @ ..] =
                if is_whole { value as i64 as u32 } else { (value as f32).to_bits() }.to_be_bytes();
            rgb.map(u16::from)
        };
        let values: arrayvec::ArrayVec<f32, { limits::FIELDS }> =
            self.others.iter().map(|&at| self.record[at] as f32).collect();
        Ok(self.list.add(Point {
            position: vector(self.position),
            normal: self.normal.map(vector),
            colour: self.colour.map(colour),
            values: &values,
        })?)
    }
}

/// The data starts with its length, packed and unpacked.
fn unpack_lzf(data: &[u8], budget: &Budget) -> Outcome<Vec<u8>> {
    let (mut packed, whole) = u32_at(data, 0)
        .zip(u32_at(data, 4))
        .and_then(|(packed, whole)| Some((data[8..].get(..packed)?, whole)))
        .ok_or(CUT_SHORT)?;
    // Three bytes give at most 264.
    let _claim = budget.claim(whole.min(packed.len().saturating_mul(88)), 1, "an unpacked file")?;
    let mut bytes = Vec::new();
    let mut step = |bytes: &mut Vec<u8>| {
        let control = usize::from(*packed.split_off_first()?);
        if control < 32 {
            bytes.extend(packed.split_off(..=control)?);
            return Some(());
        }
        let run =
            2 + (control >> 5) + if control >> 5 == 7 { usize::from(*packed.split_off_first()?) } else { 0 };
        let start =
            bytes.len().checked_sub(((control & 31) << 8) + usize::from(*packed.split_off_first()?) + 1)?;
        (start..start + run).for_each(|at| bytes.push(bytes[at]));
        Some(())
    };
    while bytes.len() < whole {
        step(&mut bytes).ok_or("its compressed data is cut short or damaged")?;
    }
    Ok(bytes)
}
