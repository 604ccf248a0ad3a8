//! The rays of one light.

use std::f64::consts::TAU;
use std::ops::Range;

use super::sheet::{Sheet, centre, coverage};
use crate::math::{DVec2, Vec3};
use crate::scene::stage::Light;

/// Below 1, so that rays show where they cross.
const OPACITY: f64 = 0.8;

pub struct Fan<'a> {
    pub light: &'a Light,
    pub lengths: &'a [f64],
}

impl Fan<'_> {
    pub fn draw(&self, sheet: &mut Sheet<'_>) {
        let start = DVec2::from(self.light.position) * sheet.figure.scale;
        for ray in self.rays_toward(sheet).map(|ray| ray.rem_euclid(self.lengths.len() as i64) as usize) {
            if self.lengths[ray] > 0.0 {
                let (direction, stretch) =
                    (sheet.figure.direction(ray) * sheet.figure.scale).normalize_and_length();
                draw_line(sheet, start, direction, self.lengths[ray] * stretch, self.light.colour.into());
            }
        }
    }

    /// Those that pass through a circle around the sheet. Their numbers wrap round.
    fn rays_toward(&self, sheet: &Sheet<'_>) -> Range<i64> {
        let [columns, rows] = &sheet.extent;
        let low = (centre([columns.start, rows.start]) - sheet.figure.pen()) / sheet.figure.scale;
        let high = (centre([columns.end, rows.end]) + sheet.figure.pen()) / sheet.figure.scale;
        let (offset, radius) =
            (low.midpoint(high) - DVec2::from(self.light.position), low.distance(high) / 2.0);
        if offset.length() <= radius {
            return 0..self.lengths.len() as i64;
        }
        let (angle, spread) = (libm::atan2(offset.y, offset.x), libm::asin(radius / offset.length()));
        let number = |angle: f64| (angle / TAU * self.lengths.len() as f64).ceil() as i64;
        number(angle - spread)..number(angle + spread)
    }
}

fn draw_line(sheet: &mut Sheet<'_>, start: DVec2, direction: DVec2, length: f64, colour: Vec3) {
    let major = direction.abs().max_position();
    let (minor, half_width) = (1 - major, sheet.figure.pen() / 2.0);
    // Across the minor axis the pixels' shares sum to the same at every step, so the line does not look twisted.
    let (slope, half_span) = (direction[minor] / direction[major], half_width / direction[major].abs());
    let end = start[major] + direction[major] * length;
    for along in
        sheet.span(major, start[major].min(end) - half_span - 1.0, start[major].max(end) + half_span + 1.0)
    {
        let middle = start[minor] + (along as f64 + 0.5 - start[major]) * slope;
        for across in sheet.span(minor, middle - half_span, middle + half_span) {
            let place = if major == 0 { [along, across] } else { [across, along] };
            let travelled = direction.dot(centre(place) - start);
            let share = coverage(half_span - (across as f64 + 0.5 - middle).abs());
            sheet.paint(place, colour, OPACITY * share * coverage(travelled) * coverage(length - travelled));
        }
    }
}
