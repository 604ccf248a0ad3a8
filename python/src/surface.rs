//! A caller's own pixels, which a render fills.

use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use crate::calls::SettingsError;

#[derive(FromPyObject)]
pub struct Surface<'py> {
    bytes: PyReadwriteArray1<'py, u8>,
    /// A flat buffer has neither a size nor a count of bytes from one row to the next.
    size: Option<(u32, u32)>,
    pitch: Option<usize>,
    /// For each byte of a pixel, which of red, green, blue and alpha it takes.
    order: Vec<usize>,
}

impl Surface<'_> {
    pub fn check(&self, (width, height): (u32, u32)) -> PyResult<()> {
        let (length, needed) = (self.bytes.as_slice()?.len(), u64::from(width) * u64::from(height) * 4);
        Err(SettingsError::new_err(match self.size {
            Some((across, down)) if (across, down) != (width, height) => {
                format!(
                    "out is {across} wide and {down} high, but the picture is {width}x{height}; give size= to fit it"
                )
            }
            None if length as u64 != needed => {
                format!("out has {length} bytes, but {width}x{height} in RGBA needs {needed}")
            }
            _ => return Ok(()),
        }))
    }

    /// Its bytes, if they are laid out as a renderer writes them.
    pub fn as_rgba(&mut self) -> Option<&mut [u8]> {
        self.bytes.as_slice_mut().ok().filter(|_| self.order == [0, 1, 2, 3] && self.pitch.is_none())
    }

    pub fn fill(&mut self, rgba: &[u8], width: usize) -> PyResult<()> {
        fn copy<const N: usize>(row: &mut [u8], pixels: &[[u8; 4]], pick: impl Fn([u8; 4]) -> [u8; N]) {
            row.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(to, &from)| *to = pick(from));
        }
        let rows = self.bytes.as_slice_mut()?.chunks_mut(self.pitch.unwrap_or(width * self.order.len()));
        for (row, pixels) in rows.zip(rgba.as_chunks().0.chunks(width)) {
            match self.order[..] {
                [0, 1, 2, 3] => copy(row, pixels, |pixel| pixel),
                // As most displays have it. Whole words let the compiler use vectors.
                [2, 1, 0, 3] => copy(row, pixels, |pixel| {
                    let word = u32::from_le_bytes(pixel);
                    (word & 0xFF00_FF00 | (word & 0x00FF_00FF).rotate_left(16)).to_le_bytes()
                }),
                [a, b, c, d] => copy(row, pixels, |pixel| [pixel[a], pixel[b], pixel[c], pixel[d]]),
                [a, b, c] => copy(row, pixels, |pixel| [pixel[a], pixel[b], pixel[c]]),
                _ => copy(row, pixels, |[red, ..]| [red]),
            }
        }
        Ok(())
    }
}
