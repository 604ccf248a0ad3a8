//! How far one key press changes a value.

/// Each step changes the value by a tenth, and by at least `min_step`. A value outside `range` is not pulled in.
pub fn stepped(value: f64, steps: f64, min_step: f64, range: std::ops::RangeInclusive<f64>) -> f64 {
    (value + steps * (value * 0.1).max(min_step)).clamp(range.start().min(value), range.end().max(value))
}

/// As [`stepped`], for a count, which always moves by one or more.
pub fn stepped_count(count: u32, steps: f64, min: u32, max: u32) -> u32 {
    let exact = stepped(count.into(), steps, 1.0, min.into()..=max.into());
    (if steps > 0.0 { exact.ceil() } else { exact.floor() }) as u32
}
