//! Keeping edited values short enough to read in a file.

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = libm::exp10(decimals.clamp(0, 15).into()).round();
    (value * scale).round() / scale + 0.0
}

/// How many decimals give a number of this size so many digits.
pub fn decimals_for(size: f64, digits: f64) -> i32 {
    (digits - libm::log10(size.abs())) as i32
}
