//! Stopping an encoder through the file that it writes.

use std::io::{self, Write};

use super::spending::Budget;

/// A writer that fails once the budget is spent.
pub struct Timed<'a, W>(pub W, pub &'a Budget);

impl<W: Write> Write for Timed<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
