//! Decoding buffer views that meshoptimizer has compressed (`EXT_meshopt_compression`).

use bytemuck::cast_slice_mut;
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::outcome::Outcome;
use super::schema::Meshopt;
use crate::budget::Budget;

/// No valid data is compressed more than this, so a higher ratio means a false count.
const MAX_RATIO: usize = 2_048;

pub fn decode(compression: &Meshopt, bytes: &[u8], budget: &Budget) -> Outcome<Vec<u8>> {
    let &Meshopt { count, byte_stride: stride, .. } = compression;
    let length = count.checked_mul(stride).filter(|length| length / MAX_RATIO <= bytes.len());
    let length = length
        .ok_or_else(|| format!("its count of {count} is more than its {} bytes can hold", bytes.len()))?;
    let _claim = budget.claim(length, 2, "a buffer")?;
    // Allocated as words, so that the bytes are aligned for a cast to any component type.
    let mut words = vec![0_u32; length.div_ceil(4)];
    let data: &mut [u8] = &mut cast_slice_mut(&mut words)[..length];
    let is_decoded = match (compression.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            vertexcodec::decode_vertex_buffer(data, count, stride, bytes).is_ok()
        }
        ("TRIANGLES", 2) if count % 3 == 0 => {
            indexcodec::decode_index_buffer::<u16>(cast_slice_mut(data), bytes).is_ok()
        }
        ("TRIANGLES", 4) if count % 3 == 0 => {
            indexcodec::decode_index_buffer::<u32>(cast_slice_mut(data), bytes).is_ok()
        }
        ("INDICES", 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(data), bytes).is_ok(),
        ("INDICES", 4) => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(data), bytes).is_ok(),
        _ => false,
    };
    match (is_decoded, compression.filter.as_deref().unwrap_or("NONE"), stride) {
        (true, "NONE", _) => {}
        (true, "OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(data)),
        (true, "OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(data)),
        (true, "QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(data)),
        (true, "EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(cast_slice_mut(data)),
        (true, "COLOR", 4) => vertexfilter::decode_filter_color8(data),
        (true, "COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(data)),
        _ => return Err("its meshopt data is damaged".into()),
    }
    Ok(data.to_vec())
}
