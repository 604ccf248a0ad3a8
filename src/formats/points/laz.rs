//! The compressed points of a LAZ file. The `laz` crate trusts the sizes in a file, so they are checked first.

use std::cell::Cell;
use std::fmt::Display;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::{LasZipDecompressor, LazItemType, LazVlr};

use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::formats::integers::{bytes_at, u32_at};
use crate::limits;

/// The decoder keeps about 2 kB of statistics for each byte of a point, and makes them anew for each chunk.
const LONGEST_RECORD: usize = 1024;
/// The kind of compression in which each chunk has its fields in layers.
const LAYERED: u8 = 3;
/// What a point counts for toward the limit on unpacked bytes: the length of the shortest record.
const POINT_BYTES: u64 = 20;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in the `laz` crate's decoder, whose panics become errors.
pub fn is_decoding() -> bool {
    IS_DECODING.get()
}

/// Calls the decoder, which panics at some damaged files.
fn catching<T, E: Display>(decode: impl FnOnce() -> Result<T, E>) -> Outcome<T> {
    IS_DECODING.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    outcome.map_err(|_| damaged("its points cannot be decoded"))?.map_err(damaged)
}

fn damaged(cause: impl Display) -> String {
    format!("it is cut short or damaged: {cause}")
}

/// Calls `take` with each of so many records of this length. They start at `start`, and `scheme` describes them.
pub fn each_record(
    (file, start): (&[u8], usize),
    scheme: &[u8],
    (count, length): (usize, usize),
    take: &mut dyn FnMut(&[u8]) -> Outcome,
) -> Outcome {
    let vlr = LazVlr::from_buffer(scheme).map_err(damaged)?;
    let has_sizes =
        vlr.items().iter().all(|item| item.size() > 0 && item.size() == bytes_of(item.item_type()));
    if !has_sizes || vlr.items_size() != length as u64 || length > LONGEST_RECORD {
        return Err(damaged("its compression does not suit its points"));
    } else if count as u64 * POINT_BYTES > limits::archived_bytes(file.len()) {
        return Err(limits::past_archive(file.len()));
    }
    check_sizes((file, start), scheme[0], &vlr, (count, length)).ok_or(CUT_SHORT)?;

    let mut source = Cursor::new(file);
    source.set_position(start as u64);
    let (mut decoder, mut record) = (catching(|| LasZipDecompressor::new(source, vlr))?, vec![0; length]);
    (0..count).try_for_each(|_| catching(|| decoder.decompress_one(&mut record)).and_then(|()| take(&record)))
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
    let word = |at: usize| u32_at(file, at);
    let offset =
        |at: usize| usize::try_from(i64::from_le_bytes(bytes_at(file, at)?)).ok().filter(|&at| at > start);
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
