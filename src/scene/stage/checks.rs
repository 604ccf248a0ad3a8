//! Range checks that the parts of a stage have in common.

use crate::limits;

pub fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub fn are_in_range(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.abs() <= limits::STAGE_MAGNITUDE)
}

pub fn are_colours(colours: &[[f32; 3]]) -> bool {
    colours.as_flattened().iter().all(|&value| (0.0..=limits::STAGE_MAGNITUDE).contains(&f64::from(value)))
}

pub const OUT_OF_RANGE: &str = "its numbers must be within ±1e7";
