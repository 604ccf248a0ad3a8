//! Reading the values that only a stage's keys take.

use crate::formats::rt::document::{Block, Entry};
use crate::limits::STAGE_MAGNITUDE;
use crate::scene::stage::TOP_LAYER;

impl Entry<'_> {
    /// Numbers within the range that a stage allows.
    pub(super) fn coordinates(&self, counts: &[usize], expected: &str) -> Option<Vec<f64>> {
        let numbers = self.numbers(counts, expected)?;
        match numbers.iter().all(|number| number.abs() <= STAGE_MAGNITUDE) {
            true => Some(numbers),
            false => self.refuse(&format!("within ±{STAGE_MAGNITUDE}")),
        }
    }
}

impl Block<'_> {
    pub(super) fn pair(&self, name: &str) -> Option<[f64; 2]> {
        self.entry(name)?.coordinates(&[2], "two numbers")?.try_into().ok()
    }

    pub(super) fn amount(&self, name: &str) -> Option<f64> {
        self.within(name, 0.0..=STAGE_MAGNITUDE)
    }

    pub(super) fn length(&self, name: &str) -> Option<f64> {
        let needed = format!("more than 0 and at most {STAGE_MAGNITUDE}");
        self.number_that(name, &needed, |length| length > 0.0 && length <= STAGE_MAGNITUDE)
    }

    /// Unlike one in 3D, it may be brighter than white.
    pub(super) fn rgb(&self, name: &str) -> Option<[f32; 3]> {
        let rgb = self.unclamped_colour(name).map(|(colour, factor)| colour * factor.min(1.0))?;
        if f64::from(rgb.max_element()) <= STAGE_MAGNITUDE {
            Some(rgb.into())
        } else {
            self.entry(name)?.refuse("darker")
        }
    }

    /// A colour that only takes light away.
    pub(super) fn tint(&self) -> Option<[f32; 3]> {
        let tint = self.rgb("TINT")?;
        if tint.iter().all(|&value| value <= 1.0) {
            Some(tint)
        } else {
            self.entry("TINT")?.refuse("no brighter than white")
        }
    }

    pub(super) fn fraction(&self, name: &str) -> Option<f32> {
        Some(self.within(name, 0.0..=1.0)? as f32)
    }

    pub(super) fn layer(&self) -> u8 {
        self.whole("LAYER", 0..=TOP_LAYER.into()).unwrap_or(0) as u8
    }

    /// A bit for each layer that it lists.
    pub(super) fn layers(&self, name: &str) -> Option<u64> {
        let entry = self.entry(name)?;
        if entry.rest.name().is_some_and(|word| word.is("none")) {
            return Some(0);
        }
        let numbers = entry.numbers(&[entry.all_numbers()?.len().max(1)], "one layer or more")?;
        match numbers.iter().all(|&number| f64::from((number as u8).min(TOP_LAYER)) == number) {
            true => Some(numbers.iter().fold(0, |mask, &layer| mask | 1 << layer as u8)),
            false => entry.refuse("layers from 0 to 63, or none"),
        }
    }
}
