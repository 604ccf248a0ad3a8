//! How large points are drawn.

use super::option_type::{OptionType, Parsed};
use super::value::OptionValue;

/// The width of each point of a cloud.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PointSize {
    /// The same at any distance. By name it is a number, or text such as `3px`.
    Pixels(f64),
    /// In the scene's units, so that far points are smaller, down to one pixel. By name it is text such as `0.05u`.
    Units(f64),
}

impl OptionType for PointSize {
    fn read(value: &OptionValue) -> Parsed<Self> {
        let text = value.text().unwrap_or_default().trim().to_ascii_lowercase();
        let before = |unit: &str| text.strip_suffix(unit)?.trim().parse().ok();
        let size = value
            .float()
            .or(before("px"))
            .map(Self::Pixels)
            .or(before("u").or(before("units")).map(Self::Units));
        Ok(size.ok_or("expected pixels, such as 3, or a length in the scene's units, such as 0.05u")?)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        let (Self::Pixels(size) | Self::Units(size)) = self;
        matches!(self, Self::Units(_)).encode(bytes);
        size.encode(bytes);
    }
}
