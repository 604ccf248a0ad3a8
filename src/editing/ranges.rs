//! Checking that the numbers which a caller gives are within their range.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};

pub fn check_range<T: PartialOrd + Display>(
    name: &str,
    values: &[T],
    range: RangeInclusive<T>,
) -> Result<()> {
    values.iter().find(|value| !range.contains(value)).map_or(Ok(()), |value| {
        Err(Error::settings(format!("{name} must be from {} to {}, not {value}", range.start(), range.end())))
    })
}
