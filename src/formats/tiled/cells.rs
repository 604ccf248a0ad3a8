//! The cells of a tile layer, in any of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::tree::Node;
use crate::budget::Budget;
use crate::embedded::IS_LEAN;
use crate::formats::failure::{Attempt, Outcome};
use crate::limits;
use crate::math::DVec2;

pub struct Cells {
    /// The column and the row of the first. In an infinite map they may be negative.
    pub corner: DVec2,
    pub columns: usize,
    pub numbers: Vec<u32>,
}

/// The chunks of an infinite map are put into one rectangle around them all.
pub fn read(layer: Node<'_>, budget: &Budget) -> Outcome<Cells> {
    let is_whole =
        layer.get("chunks").is_none() && (layer.0["data"].is_array() || !layer.text("data").is_empty());
    let place = |part: Node<'_>| -> Outcome<_> {
        let corner = if is_whole { DVec2::ZERO } else { part.pair(["x", "y"])?.floor() };
        Ok([corner, corner + DVec2::new(part.whole("width", 0)?.into(), part.whole("height", 0)?.into())])
    };
    let parts: Vec<_> = if is_whole { vec![layer] } else { layer.list("chunks").collect() };
    let places = parts.iter().copied().map(place).collect::<Outcome<Vec<_>>>()?;
    let [corner, end] = places
        .iter()
        .copied()
        .reduce(|[low, high], own| [low.min(own[0]), high.max(own[1])])
        .unwrap_or_default();
    let area = |[low, high]: [DVec2; 2]| (high - low).element_product();
    if area([corner, end]).max(places.iter().copied().map(area).sum()) > limits::CELLS as f64 {
        return Err(format!("it is past the limit of {} cells", limits::CELLS));
    }
    // A cell is held as bytes, in its chunk and in the whole.
    drop(budget.claim(area([corner, end]) as usize, 12, "a map's cells")?);
    let (columns, mut numbers) = ((end - corner).x as usize, Vec::new());
    for (part, [low, high]) in parts.into_iter().zip(places) {
        let (width, count) = ((high - low).x as usize, area([low, high]) as usize);
        let own = decode(layer, part, count).map_err(|cause| format!("its cells cannot be read: {cause}"))?;
        if own.len() != count {
            let found = if own.len() > count { "more".into() } else { own.len().to_string() };
            return Err(format!("it should have {count} cells, and has {found}"));
        }
        numbers.resize(area([corner, end]) as usize, 0);
        for (row, cells) in own.chunks(width.max(1)).enumerate() {
            numbers[((low - corner).y as usize + row) * columns + (low - corner).x as usize..][..width]
                .copy_from_slice(cells);
        }
    }
    Ok(Cells { corner, columns, numbers })
}

/// It stops soon after `count` of them.
fn decode(layer: Node<'_>, part: Node<'_>, count: usize) -> Attempt<Vec<u32>> {
    let text = part.text("data");
    if let Some(numbers) = part.0["data"].as_array() {
        let number = |value: &Value| value.as_u64().and_then(|number| number.try_into().ok());
        return Ok(numbers.iter().map(number).collect::<Option<_>>().ok_or("one is not a tile's number")?);
    } else if layer.text("encoding") != "base64" {
        let words = text
            .split(|letter: char| letter == ',' || letter.is_whitespace())
            .filter(|word| !word.is_empty());
        return Ok(words
            .map(|word| word.parse().map_err(|_| format!("{word:.20?} is not a tile's number")))
            .collect::<Outcome<_>>()?);
    }
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match layer.text("compression") {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" if !IS_LEAN => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("the compression {other:.20?} is not zlib, gzip or zstd").into()),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
