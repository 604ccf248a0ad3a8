//! NumPy's array file, version 1.0, for little-endian 32-bit floats or ids in C order.

use crate::limits;
use crate::picture::{Encoding, Picture};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const FLOATS: &str = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
const IDS: &str = "{'descr': '<u4', 'fortran_order': False, 'shape': (";

pub fn encode(picture: &Picture) -> Vec<u8> {
    let (layout, values) = if picture.to_ids().is_some() {
        (IDS, picture.values.clone())
    } else {
        (FLOATS, picture.to_linear())
    };
    file_of(layout, [picture.height() as usize, picture.width() as usize, picture.channels()], &values)
}

/// The shape is the height, the width and the channels.
#[cfg(feature = "commands")]
pub fn encode_floats(shape: [usize; 3], values: &[f32]) -> Vec<u8> {
    file_of(FLOATS, shape, values)
}

fn file_of(layout: &str, [height, width, channels]: [usize; 3], values: &[f32]) -> Vec<u8> {
    let channels = if channels > 1 { format!(", {channels}") } else { String::new() };
    let header = format!("{layout}{height}, {width}{channels}), }}");
    // The format wants the data to start at a multiple of 64 bytes, after a line feed.
    let length = (MAGIC.len() + 2 + header.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    let mut bytes =
        [MAGIC, &(length as u16).to_le_bytes(), format!("{header:0$}\n", length - 1).as_bytes()].concat();
    bytes.extend(values.iter().copied().flat_map(f32::to_le_bytes));
    bytes
}

pub fn decode(bytes: &[u8]) -> Result<Picture, String> {
    let ([width, height, channels], encoding, data) =
        split(bytes).ok_or("expected float32 values, as height × width, or height × width × 1 to 4")?;
    limits::check_picture_size(width, height)?;
    if data.len() as u64 != u64::from(width) * u64::from(height) * u64::from(channels) * 4 {
        return Err("its length does not match the shape in its header".into());
    }
    let values = data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    Ok(Picture::new((width, height), channels as usize, encoding, values))
}

fn split(bytes: &[u8]) -> Option<([u32; 3], Encoding, &[u8])> {
    let (length, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (header, data) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
    let header = str::from_utf8(header).ok()?;
    let (shape, _) = header.strip_prefix(FLOATS).or(header.strip_prefix(IDS))?.split_once(')')?;
    match shape.split(',').map(|side| side.trim().parse().ok()).collect::<Option<Vec<u32>>>()?[..] {
        [height, width] if header.starts_with(IDS) => Some(([width, height, 1], Encoding::Id, data)),
        _ if header.starts_with(IDS) => None,
        [height, width] => Some(([width, height, 1], Encoding::Linear, data)),
        [height, width, 2] => Some(([width, height, 2], Encoding::Flow, data)),
        [height, width, channels @ (1 | 3 | 4)] => Some(([width, height, channels], Encoding::Linear, data)),
        _ => None,
    }
}
