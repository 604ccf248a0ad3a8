//! How a texture is read.

/// The space in which a texture's texels are averaged.
#[derive(Clone, Copy, PartialEq)]
pub enum TexelSpace {
    /// As they are stored: data, or colours in a picture of display values.
    Stored,
    /// Red, green and blue are sRGB, and are decoded first. The mip-maps are stored as sRGB again.
    Linear,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Sampling {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels are squares.
    pub is_crisp: bool,
    #[serde(default)]
    pub minification: Minification,
    /// For a cut-out, the alpha from which a texel is there. The smaller levels' alpha is then the share of such texels.
    #[serde(default)]
    pub cutoff: Option<u8>,
}

/// How a texture is read where its texels are smaller than a pixel.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Minification {
    /// From the mip levels that suit the pixel.
    #[default]
    Trilinear,
    /// At full size.
    Bilinear,
    /// At full size, and from one texel.
    Nearest,
}

/// What lies beyond a picture's edge.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}
