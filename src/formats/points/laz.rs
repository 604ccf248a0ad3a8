//! The compressed points of a LAZ file. The `laz` crate trusts the sizes in a file, so they are checked first.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::{LasZipDecompressor, LazItemType, LazVlr};

use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::limits;

/// The decoder keeps about 2 kB of statistics for each byte of a point, and makes them anew for each chunk.
const LONGEST_RECORD: usize = 1024;
/// The kind of compression in which each chunk has its fields in layers.
const LAYERED: u8 = 3;

/// Calls `take` with each of so many records of this length. They start at `start`, and `scheme` describes them.
pub fn each_record(
    (file, start): (&[u8], usize),
    scheme: &[u8],
    (count, length): (usize, usize),
    take: &mut dyn FnMut(&[u8]) -> Outcome,
) -> Outcome {
    let damaged = |cause: &dyn std::fmt::Display| format!("it is cut short or damaged: {cause}");
    let vlr = LazVlr::from_buffer(scheme).map_err(|cause| damaged(&cause))?;
    let has_sizes =
        vlr.items().iter().all(|item| item.size() > 0 && item.size() == bytes_of(item.item_type()));
    if !has_sizes || vlr.items_size() != length as u64 || length > LONGEST_RECORD {
        return Err(damaged(&"its compression does not suit its points"));
    } else if count as u64 * 20 > limits::archived_bytes(file.len()) {
        return Err(limits::past_archive(file.len()));
    }
    check_sizes((file, start), scheme[0], &vlr, (count, length)).ok_or(CUT_SHORT)?;

    let mut source = Cursor::new(file);
    source.set_position(start as u64);
    let decode = || {
        let (mut decoder, mut record) =
            (LasZipDecompressor::new(source, vlr).map_err(|cause| damaged(&cause))?, vec![0; length]);
        (0..count).try_for_each(|_| {
            decoder.decompress_one(&mut record).map_err(|cause| damaged(&cause)).and_then(|()| take(&record))
        })
    };
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(damaged(&"its points cannot be decoded")))
}

fn bytes_of(item: LazItemType) -> u16 {
    match item {
        LazItemType::Byte(bytes) | LazItemType::Byte14(bytes) => bytes,
        LazItemType::RGB12 | LazItemType::RGB14 => 6,
        LazItemType::GpsTime | LazItemType::RGBNIR14 => 8,
        LazItemType::Point10 => 20,
        LazItemType::WavePacket13 | LazItemType::WavePacket14 => 29,
        LazItemType::Point14 => 30,
    }
}

/// `None` if the table of chunks, or a chunk's layers, would be larger than the file.
fn check_sizes(
    (file, start): (&[u8], usize),
    compression: u8,
    vlr: &LazVlr,
    (count, length): (usize, usize),
) -> Option<()> {
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let offset = |at: usize| {
        usize::try_from(i64::from_le_bytes(*file.get(at..)?.first_chunk()?)).ok().filter(|&at| at > start)
    };
    if compression == 1 {
        return vlr.items().iter().all(|item| item.version() <= 2).then_some(());
    }
    // A writer that could not go back has put the table's place at the end.
    let table = offset(start).or_else(|| offset(file.len().checked_sub(8)?))?;
    word(table.checked_add(4)?).filter(|&chunks| chunks <= file.len() / length)?;
    if vlr.items().iter().any(|item| (item.version() > 2) != (compression == LAYERED)) {
        return None;
    }
    let layers = vlr.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(bytes) => usize::from(bytes),
        _ => 1,
    });
    // A layered chunk has its first point as it is, its count of points, the size of each layer, and the layers.
    let (layers, mut at, mut left): (usize, _, _) = (layers.sum(), start + 8, count);
    while compression == LAYERED && left > 0 {
        let points = word(at + length).filter(|&points| points > 0)?;
        if !vlr.uses_variable_size_chunks() && points != left.min(vlr.chunk_size() as usize) {
            return None;
        }
        let sizes = at + length + 4;
        at = (0..layers)
            .try_fold(sizes + 4 * layers, |end, layer| end.checked_add(word(sizes + 4 * layer)?))
            .filter(|&end| end <= file.len())?;
        left = left.saturating_sub(points);
    }
    Some(())
}
