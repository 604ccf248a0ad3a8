//! Animated WebP: a container of lossless frames, each encoded as a still picture is.

use std::io::{Seek, SeekFrom, Write};

use super::Attempt;

/// A file starts with `RIFF`, its length and `WEBP`.
const HEADER: usize = 12;

pub struct Animation<W> {
    file: W,
    size: (u32, u32),
}

/// A number in the 24 bits that the container gives most of them.
fn field(value: u32) -> [u8; 3] {
    let [low, middle, high, _] = value.to_le_bytes();
    [low, middle, high]
}

impl<W: Write + Seek> Animation<W> {
    pub fn new(mut file: W, (width, height): (u32, u32), has_alpha: bool) -> Attempt<Self> {
        const ANIMATED: u8 = 0x02;
        const ALPHA: u8 = 0x10;
        file.write_all(b"RIFF\0\0\0\0WEBP")?;
        let (mut animation, flags) =
            (Self { file, size: (width, height) }, ANIMATED | if has_alpha { ALPHA } else { 0 });
        animation.chunk(b"VP8X", &[&[flags, 0, 0, 0], &field(width - 1), &field(height - 1)])?;
        // A clear background, and no end to the loop.
        animation.chunk(b"ANIM", &[&[0; 6]])?;
        Ok(animation)
    }

    /// `still` is a whole WebP file of the animation's size.
    pub fn add(&mut self, still: &[u8], milliseconds: u32) -> Attempt {
        const REPLACES: u8 = 0x02;
        let fields = [0, 0, self.size.0 - 1, self.size.1 - 1, milliseconds].map(field);
        self.chunk(b"ANMF", &[fields.as_flattened(), &[REPLACES], &still[HEADER..]])
    }

    pub fn finish(mut self) -> Attempt {
        let length =
            u32::try_from(self.file.stream_position()? - 8).map_err(|_| "a WebP file holds at most 4 GiB")?;
        self.file.seek(SeekFrom::Start(4))?;
        self.file.write_all(&length.to_le_bytes())?;
        Ok(self.file.flush()?)
    }

    /// Every chunk here has an even length, so none needs padding.
    fn chunk(&mut self, name: &[u8; 4], pieces: &[&[u8]]) -> Attempt {
        let length = u32::try_from(pieces.iter().map(|piece| piece.len()).sum::<usize>())?;
        Ok([name, &length.to_le_bytes()[..]]
            .iter()
            .chain(pieces)
            .try_for_each(|piece| self.file.write_all(piece))?)
    }
}
