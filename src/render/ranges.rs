//! Checking that a setting's number is within its range.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};

pub fn check_range(name: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Result<()> {
    value.filter(|value| !range.contains(value)).map_or(Ok(()), |value| {
        Err(Error::settings(format!("{name} must be from {} to {}, not {value}", range.start(), range.end())))
    })
}
