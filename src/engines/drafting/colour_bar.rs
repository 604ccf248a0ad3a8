//! The colour bar: a map's colours along the foot of the picture, with its values under them.

use crate::film::Overlay;
use crate::math::Vec3;
use crate::picture::lettering::{Font, ink_on};
use crate::picture::{ColourMap, colour};
use crate::prepared::Colouring;

/// A panel lies under the bar, to keep it readable over a model.
const PANEL_OPACITY: f32 = 0.75;

/// In a lower picture it would hide the model.
pub const LEAST_HEIGHT: u32 = 144;

/// `paper` is the background's colour.
pub fn draw(colouring: &Colouring, (width, height): (u32, u32), paper: Vec3, overlay: &mut Overlay) {
    let (font, ink) = (Font::for_picture(width.min(height)), ink_on(paper));
    let (width, height, line, letter) = (width as usize, height as usize, font.height(), font.advance());
    let (length, thickness) =
        ((width * 3 / 5).max(width.saturating_sub(4 * letter).min(24 * letter)).max(2), line * 3 / 5);
    let (left, top) =
        (width.saturating_sub(length) / 2, height.saturating_sub(2 * line + thickness + letter));
    for y in top..top + 2 * line + thickness + letter / 2 {
        (left.saturating_sub(letter)..left + length + letter)
            .for_each(|x| overlay.paint((x, y), paper, PANEL_OPACITY));
    }

    // Each class gets a whole step of the bar.
    let (is_of_classes, [low, high]) = (colouring.map == ColourMap::Classes, colouring.range);
    let margin = if is_of_classes { 0.499_f64.copysign(high - low) } else { 0.0 };
    let (first, span) = (low - margin, high - low + 2.0 * margin);
    for x in 0..length {
        let rgb = colouring.map.colour(first + span * x as f64 / (length - 1) as f64, colouring.range);
        (0..thickness).for_each(|y| overlay.paint((left + x, top + line + y), colour::from_bytes(rgb), 1.0));
    }
    let mut write = |text: &str, middle: usize, top: usize| {
        let letters = text.chars().count().min(length / letter);
        let start = middle.saturating_sub(letters * letter / 2).min(length - letters * letter);
        font.draw(text.chars().take(letters), |(x, y), coverage| {
            overlay.paint((left + start + x, top + y), ink, f32::from(coverage) / 255.0);
        });
    };
    write(&colouring.name, length / 2, top);
    for (value, label) in ticks(colouring.range, length / letter, is_of_classes) {
        write(
            &label,
            ((value - first) / span * (length - 1) as f64) as usize,
            top + line + thickness + letter / 4,
        );
    }
}

/// Values with their labels, which fit side by side in so many letters. The ends of a range are always among them.
fn ticks([low, high]: [f64; 2], letters: usize, are_classes: bool) -> Vec<(f64, String)> {
    let span = (high - low).abs();
    let decimals = if are_classes { 0 } else { (2.0 - libm::log10(span).floor()).max(0.0) as usize };
    let label = |value: f64| match decimals > 6 || value.abs() >= 1e12 {
        true => format!("{value:.2e}"),
        false => {
            format!("{value:.decimals$}").parse().map_or(value, |rounded: f64| rounded + 0.0).to_string()
        }
    };
    let spread = |steps: usize| {
        let values = (0..=steps).map(|step| low + (high - low) * step as f64 / steps as f64);
        values.map(|value| (value, label(value))).collect::<Vec<_>>()
    };
    let fits = |ticks: &Vec<(f64, String)>| {
        ticks.iter().all(|(_, label)| (label.len() * 3 / 2 + 1) * (ticks.len() - 1) <= letters)
    };
    let steps = if are_classes { vec![(span as usize).clamp(1, 64)] } else { vec![4, 2] };
    steps.into_iter().map(spread).find(fits).unwrap_or_else(|| spread(1))
}
