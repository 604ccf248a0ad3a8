//! The keys of a material's pattern.

use super::document::Block;
use crate::limits;
use crate::math::DVec3;
use crate::scene::{Pattern, PatternKind};

const KEYS: [&str; 7] = [
    "PATTERN_COLOUR",
    "PATTERN_ROUGHNESS",
    "PATTERN_SIZE",
    "PATTERN_ROTATE",
    "PATTERN_LOC",
    "BUMP",
    "TURBULENCE",
];

pub fn read_pattern(block: &Block<'_>) -> Option<Pattern> {
    if block.entry("PATTERN").is_none() {
        block.warn_of_unused(&KEYS, "this material has no PATTERN");
    }
    let default = Pattern::new(block.choice("PATTERN", PatternKind::ALL)?);
    let (roughness, bump) = (block.within("PATTERN_ROUGHNESS", 0.0..=1.0), block.within("BUMP", -1e3..=1e3));
    let narrow = |vector: Option<DVec3>, default| vector.map_or(default, |vector| vector.as_vec3().into());
    Some(Pattern {
        // One that changes nothing else goes to black, so that it shows.
        colour: block
            .colour("PATTERN_COLOUR")
            .map(Into::into)
            .or(default.colour.filter(|_| roughness.or(bump).is_none())),
        roughness: roughness.map(|roughness| roughness as f32),
        bump: bump.unwrap_or(0.0) as f32,
        size: narrow(
            block.vector_that("PATTERN_SIZE", "more than 0", |side| side >= limits::MAGNITUDE.recip()),
            default.size,
        ),
        rotation: narrow(block.vector("PATTERN_ROTATE"), default.rotation),
        origin: narrow(block.vector("PATTERN_LOC"), default.origin),
        turbulence: block
            .within("TURBULENCE", -1e3..=1e3)
            .map_or(default.turbulence, |turbulence| turbulence as f32),
        ..default
    })
}
