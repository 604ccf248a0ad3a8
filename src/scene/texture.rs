//! Pictures that lie on surfaces, with their mip-maps.

/// A picture, and its copies at half the size, a quarter and so on down to one texel.
pub struct Texture {
    pub levels: Vec<Mip>,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sampling {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels are squares.
    pub is_crisp: bool,
}

/// What lies beyond a picture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// One size of a texture. A border of one texel holds what lies beyond each edge, so filters need no wrapping.
pub struct Mip {
    pub width: usize,
    pub height: usize,
    /// RGBA, in rows of `width + 2` from the top.
    pub texels: Vec<[u8; 4]>,
}

impl Texture {
    /// `rgba` is at least one whole row, from the top.
    pub fn new(width: usize, rgba: &[[u8; 4]], sampling: Sampling) -> Self {
        let first = Mip::from_rows(width, rgba.len() / width, sampling, |y, row| {
            row.copy_from_slice(&rgba[y * width..][..width])
        });
        Self { levels: std::iter::successors(Some(first), |mip| mip.halved(sampling)).collect(), sampling }
    }

    pub fn has_alpha(&self) -> bool {
        self.levels[0].texels.iter().any(|texel| texel[3] < u8::MAX)
    }
}

impl Mip {
    fn from_rows(
        width: usize,
        height: usize,
        sampling: Sampling,
        fill: impl Fn(usize, &mut [[u8; 4]]),
    ) -> Self {
        let beyond = |axis: usize, side: usize| {
            if sampling.wrap[axis] == Wrap::Repeat { [side, 1] } else { [1, side] }
        };
        let (stride, [left, right], [above, below]) = (width + 2, beyond(0, width), beyond(1, height));
        let mut texels = vec![[0; 4]; stride * (height + 2)];
        for (y, row) in texels.chunks_exact_mut(stride).skip(1).take(height).enumerate() {
            fill(y, &mut row[1..=width]);
            (row[0], row[width + 1]) = (row[left], row[right]);
        }
        texels.copy_within(above * stride..(above + 1) * stride, 0);
        texels.copy_within(below * stride..(below + 1) * stride, (height + 1) * stride);
        Self { width, height, texels }
    }

    fn halved(&self, sampling: Sampling) -> Option<Self> {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let line = |y: usize| &self.texels[(y + 1) * (self.width + 2) + 1..][..self.width + 1];
        // On an odd side, one texel counts twice. Putting it in the middle keeps the picture centred.
        let first = |at: usize, side: usize| 2 * at - usize::from(side % 2 == 1 && 2 * at > side / 2);
        (self.width * self.height > 1).then(|| {
            Self::from_rows(width, height, sampling, |y, row| {
                let (upper, lower) = (line(first(y, self.height)), line(first(y, self.height) + 1));
                for (x, texel) in row.iter_mut().enumerate() {
                    let x = first(x, self.width);
                    *texel = mean([upper[x], upper[x + 1], lower[x], lower[x + 1]]);
                }
            })
        })
    }
}

fn mean(texels: [[u8; 4]; 4]) -> [u8; 4] {
    const EVEN_BYTES: u32 = 0x00FF_00FF;
    let words = texels.map(u32::from_le_bytes);
    let of_two_channels = |shift: u32| {
        (words.iter().map(|word| word >> shift & EVEN_BYTES).sum::<u32>() + 0x0002_0002) >> 2 & EVEN_BYTES
    };
    (of_two_channels(0) | of_two_channels(8) << 8).to_le_bytes()
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.levels[0].width, self.levels[0].height)
    }
}
