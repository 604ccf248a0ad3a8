//! Conversions between bytes, display values and linear light. The transfer function is sRGB's (IEC 61966-2-1).

use std::sync::LazyLock;

use crate::math::Vec3;

/// Values are truncated to bytes, as RT does. This fraction of a step is added first, so that byte / 255 still gives
/// that byte after the rounding errors of averaging.
pub const BYTE_NUDGE: f32 = 0.01;

pub fn from_bytes(rgb: [u8; 3]) -> Vec3 {
    Vec3::from_array(rgb.map(|byte| f32::from(byte) / 255.0))
}

/// Reads `RRGGBB`, with or without a leading `#` or `0x`.
pub fn parse_hex(text: &[u8]) -> Option<[u8; 3]> {
    let digits =
        [&b"#"[..], b"0x", b"0X"].iter().find_map(|prefix| text.strip_prefix(*prefix)).unwrap_or(text);
    let value =
        digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))?;
    let [_, r, g, b] = value.to_be_bytes();
    (digits.len() == 6).then_some([r, g, b])
}

/// As `RRGGBB`.
pub fn hex(colour: [f32; 3]) -> String {
    colour.map(|value| format!("{:02X}", to_byte(value))).concat()
}

/// `(value × 255 + BYTE_NUDGE) as u8`, in a form that compilers can vectorise.
#[inline]
pub fn to_byte(value: f32) -> u8 {
    // At 2²³ a float's last bit is worth 1, so adding it rounds to the nearest integer.
    const ROUNDER: f32 = (1 << 23) as f32;
    let scaled = value * 255.0 + BYTE_NUDGE;
    let scaled = if scaled > 0.0 { scaled } else { 0.0 };
    let scaled = if scaled < 255.0 { scaled } else { 255.0 };
    let nearest = scaled + ROUNDER;
    (nearest.to_bits() - u32::from(nearest - ROUNDER > scaled)) as u8
}

/// Decodes an sRGB value to linear light.
pub fn to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::pow((f64::from(value) + 0.055) / 1.055, 2.4) as f32 }
}

#[inline]
pub fn byte_to_linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));
    TABLE[usize::from(byte)]
}

/// Encodes linear light as sRGB.
pub fn from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055 }
}

/// The inverse depths of a frame's farthest and nearest covered pixels.
pub struct DepthRange {
    farthest: f32,
    nearest: f32,
}

impl DepthRange {
    pub fn of(depths: &[f32]) -> Self {
        let covered = depths.iter().filter(|&&depth| depth > 0.0);
        let (near, far) =
            covered.fold((f32::INFINITY, 0.0f32), |(near, far), &at| (near.min(at), far.max(at)));
        Self { farthest: far.recip(), nearest: near.recip() }
    }

    /// The depth view's grey: linear in inverse depth, from 40 at the farthest to 255 at the nearest. A miss is 0.
    pub fn grey(&self, depth: f32) -> u8 {
        let range = self.nearest - self.farthest;
        if depth <= 0.0 {
            0
        } else if range <= self.nearest * 1e-5 {
            // A flat surface facing the camera: stretching its rounding errors would draw noise.
            u8::MAX
        } else {
            (40.5 + 215.0 * (depth.recip() - self.farthest) / range) as u8
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_trip_through_linear_light() {
        for byte in 0..=255 {
            assert_eq!(to_byte(from_linear(to_linear(from_bytes([byte; 3]).x))), byte);
        }
        assert_eq!(to_linear(1.0), 1.0);
        assert!((to_linear(0.5) - 0.214_041).abs() < 1e-6);
    }

    #[test]
    fn a_byte_is_the_scaled_value_rounded_down() {
        let steps = (-2_000..70_000).map(|step| step as f32 / 65_280.0);
        for value in steps.chain([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30]) {
            assert_eq!(to_byte(value), (value * 255.0 + BYTE_NUDGE) as u8, "{value}");
        }
    }

    #[test]
    fn hex_colours_have_six_digits() {
        for text in ["0aFF10", "#0AFF10", "0x0aff10"] {
            assert_eq!(parse_hex(text.as_bytes()), Some([10, 255, 16]));
        }
        for text in ["", "fff", "+0AFF1", "0AFF10FF0AFF10", "GG0000"] {
            assert_eq!(parse_hex(text.as_bytes()), None, "{text}");
        }
    }
}
