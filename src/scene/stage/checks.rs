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

/// The highest layer. A mask has a bit for each.
pub const TOP_LAYER: u8 = 63;

/// What everything that can cast a shadow has.
pub fn check_standing(layer: u8, depth: f64) -> Result<(), &'static str> {
    require(layer <= TOP_LAYER, "its layer must be from 0 to 63")?;
    require(depth > 0.0, "its depth must be more than 0")
}

/// What sprites and tile maps have.
pub fn check_look(tint: [f32; 3], opacity: f32, gloss: f32) -> Result<(), &'static str> {
    let is_share = |value: &f32| (0.0..=1.0).contains(value);
    require(
        tint.iter().chain(&[opacity, gloss]).all(is_share),
        "its tint, opacity and gloss must be from 0 to 1",
    )
}
