//! The colours that stand for values.

/// A scale of colours for [`Settings::colour_by`](crate::Settings::colour_by).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColourMap {
    /// From purple through green to yellow, in steps that look even.
    #[default]
    Viridis,
    /// From black through red to white.
    Magma,
    /// From blue through red to yellow.
    Plasma,
    /// From blue to yellow. It looks alike to those who confuse red and green.
    Cividis,
    /// A rainbow, which shows small differences best.
    Turbo,
    /// From blue through white to red, for values on both sides of a middle.
    BlueRed,
    /// From black to white.
    Grey,
    /// A colour for each whole number. They suit the classes of a LAS file: 2 is brown ground, and 6 is a red roof.
    Classes,
}

/// Never classified, unclassified, ground, three heights of plants, building, noise, key point, water, and others.
const CLASSES: [u32; 20] = [
    0x8C8C8C, 0xBDBDBD, 0xA6763D, 0xB2DF8A, 0x5FB35A, 0x1B7837, 0xE0533D, 0xE78AC3, 0xFDBF6F, 0x3A86D4,
    0x8C510A, 0x555C66, 0xF2E85C, 0x7FDBD8, 0xFF9F1C, 0x9467BD, 0x17A2A2, 0xC5B0D5, 0xD01C8B, 0x2B3F9E,
];

impl ColourMap {
    /// The sRGB colour of a value, given those at the map's ends.
    pub(crate) fn colour(self, value: f64, [low, high]: [f64; 2]) -> [u8; 3] {
        let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
        match self {
            _ if value.is_nan() => [0x80; 3],
            Self::Viridis => colorous::VIRIDIS.eval_continuous(share).as_array(),
            Self::Magma => colorous::MAGMA.eval_continuous(share).as_array(),
            Self::Plasma => colorous::PLASMA.eval_continuous(share).as_array(),
            Self::Cividis => colorous::CIVIDIS.eval_continuous(share).as_array(),
            Self::Turbo => colorous::TURBO.eval_continuous(share).as_array(),
            Self::BlueRed => colorous::RED_BLUE.eval_continuous(1.0 - share).as_array(),
            Self::Grey => [(share * 255.0 + 0.5) as u8; 3],
            Self::Classes => {
                let class = (value.round() as i64).rem_euclid(CLASSES.len() as i64);
                let [_, rgb @ ..] = CLASSES[class as usize].to_be_bytes();
                rgb
            }
        }
    }
}
