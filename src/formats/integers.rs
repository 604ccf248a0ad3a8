//! Reading the numbers of binary files.

/// The `N` bytes at this offset. `None` if the file ends before they do.
pub fn bytes_at<const N: usize>(file: &[u8], at: usize) -> Option<[u8; N]> {
    file.get(at..)?.first_chunk().copied()
}

/// The little-endian `u32` at this offset, as a count or another offset.
pub fn u32_at(file: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(bytes_at(file, at)?) as usize)
}

/// The signed integer in the lowest `size` bytes of `bits`.
#[inline]
pub fn sign_extended(bits: u64, size: usize) -> i64 {
    (bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)
}
