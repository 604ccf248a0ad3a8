//! The rays of one light.

use std::f64::consts::TAU;
use std::ops::Range;

use super::painter::{TilePainter, centre, coverage};
use crate::math::{DVec2, Vec3};
use crate::scene::stage::Light;
use crate::stage_setup::DiagramContext;

pub struct Fan<'a> {
    pub light: &'a Light,
    pub lengths: &'a [f64],
}

impl Fan<'_> {
    pub fn draw(&self, painter: &mut TilePainter<'_>) {
        let start = DVec2::from(self.light.position) * painter.diagram.scale;
        for ray in self.rays_toward(painter).map(|ray| ray.rem_euclid(self.lengths.len() as i64) as usize) {
            if self.lengths[ray] > 0.0 {
                let (direction, stretch) =
                    (painter.diagram.direction(ray) * painter.diagram.scale).normalize_and_length();
                draw_line(painter, start, direction, self.lengths[ray] * stretch, self.light.colour.into());
            }
        }
    }

    /// The rays that pass through the tile's bounding circle. The indices are modulo the number of rays.
    fn rays_toward(&self, painter: &TilePainter<'_>) -> Range<i64> {
        let [columns, rows] = &painter.extent;
        let low =
            (centre([columns.start, rows.start]) - painter.diagram.line_width()) / painter.diagram.scale;
        let high = (centre([columns.end, rows.end]) + painter.diagram.line_width()) / painter.diagram.scale;
        let (offset, radius) =
            (low.midpoint(high) - DVec2::from(self.light.position), low.distance(high) / 2.0);
        if offset.length() <= radius {
            return 0..self.lengths.len() as i64;
        }
        let (angle, spread) = (libm::atan2(offset.y, offset.x), libm::asin(radius / offset.length()));
        let ray_at = |angle: f64| (angle / TAU * self.lengths.len() as f64).ceil() as i64;
        ray_at(angle - spread)..ray_at(angle + spread)
    }
}

fn draw_line(painter: &mut TilePainter<'_>, start: DVec2, direction: DVec2, length: f64, colour: Vec3) {
    let major = direction.abs().max_position();
    let (minor, half_width) = (1 - major, painter.diagram.line_width() / 2.0);
    // As in Wu's lines, the coverage across the minor axis has the same sum at every step, so the line has no
    // ropiness.
    let (slope, half_span) = (direction[minor] / direction[major], half_width / direction[major].abs());
    let end = start[major] + direction[major] * length;
    for along in
        painter.span(major, start[major].min(end) - half_span - 1.0, start[major].max(end) + half_span + 1.0)
    {
        let middle = start[minor] + (along as f64 + 0.5 - start[major]) * slope;
        for across in painter.span(minor, middle - half_span, middle + half_span) {
            let xy = if major == 0 { [along, across] } else { [across, along] };
            let travelled = direction.dot(centre(xy) - start);
            let cross_coverage = coverage(half_span - (across as f64 + 0.5 - middle).abs());
            painter.paint(
                xy,
                colour,
                DiagramContext::RAY_OPACITY
                    * cross_coverage
                    * coverage(travelled)
                    * coverage(length - travelled),
            );
        }
    }
}
