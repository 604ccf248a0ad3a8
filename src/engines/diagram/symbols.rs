//! The symbols of occluders and lights, anti-aliased by their signed distance (`depth`: in pixels, positive inside).

use super::painter::{TilePainter, centre, coverage, pixels_in};
use crate::math::{DVec2, Vec3, distance_to_edge};
use crate::scene::stage::{Footprint, Light, ShadowCaster};
use crate::stage_setup::DiagramContext;

/// A shape is filled and has a lighter rim inside its outline. A line is all rim.
pub fn draw_caster(caster: &ShadowCaster, painter: &mut TilePainter<'_>) {
    let rim = DiagramContext::RIM * painter.diagram.line_width();
    let area = painter.near(caster.bounds, rim + 1.0);
    if area.iter().any(|span| span.is_empty()) {
        return;
    }
    let (fill, opacity) = painter.diagram.fill(caster);
    let paint = |painter: &mut TilePainter<'_>, xy, depth: f64| {
        let inner = coverage(depth - rim);
        let colour = fill.lerp(Vec3::ONE, DiagramContext::RIM_WHITENESS * (1.0 - inner as f32));
        painter.paint(xy, colour, coverage(depth) * (1.0 + (opacity - 1.0) * inner));
    };
    match &caster.footprint {
        &Footprint::Circle { centre, radius } => {
            pixels_in(area).for_each(|xy| {
                paint(painter, xy, depth_in_circle(xy, centre, radius, painter.diagram.scale))
            });
        }
        Footprint::Edges { edges, is_closed, .. } => {
            let [columns, rows] = area;
            let mut distances = vec![f64::INFINITY; columns.len() * rows.len()];
            let index = |[x, y]: [usize; 2]| (y - rows.start) * columns.len() + x - columns.start;
            let mut is_inside = vec![false; distances.len()];
            for &[from, to] in edges {
                let ends = [from, to].map(|end| end * painter.diagram.scale);
                for xy in pixels_in(painter.near([from.min(to), from.max(to)], rim + 1.0)) {
                    distances[index(xy)] = distances[index(xy)].min(distance_to_edge(centre(xy), ends));
                }
                let [from, to] = ends;
                for y in painter.span(1, from.y.min(to.y), from.y.max(to.y)) {
                    let scanline = y as f64 + 0.5;
                    if (from.y <= scanline) != (to.y <= scanline) {
                        let crossing = from.x + (to.x - from.x) * (scanline - from.y) / (to.y - from.y);
                        (columns.start.max((crossing + 0.5) as usize)..columns.end)
                            .for_each(|x| is_inside[index([x, y])] ^= true);
                    }
                }
            }
            for xy in pixels_in([columns.clone(), rows.clone()]) {
                let distance = distances[index(xy)];
                let depth = match (is_closed, is_inside[index(xy)]) {
                    (false, _) => rim - distance,
                    (true, true) => distance,
                    (true, false) => -distance,
                };
                paint(painter, xy, depth);
            }
        }
    }
}

/// A bulb with a pale core, in a glow.
pub fn draw_light(light: &Light, painter: &mut TilePainter<'_>) {
    let (position, colour) = (DVec2::from(light.position), Vec3::from(light.colour));
    let [bulb, glow] = painter.diagram.bulb();
    for xy in pixels_in(painter.near([position; 2], glow.max(bulb + 1.0))) {
        let distance = centre(xy).distance(position * painter.diagram.scale);
        let fade = (1.0 - distance / glow).max(0.0);
        painter.paint(xy, colour, fade * fade * fade);
        painter.paint(xy, colour.lerp(Vec3::ONE, DiagramContext::BULB_WHITENESS), coverage(bulb - distance));
    }
}

/// The signed distance in pixels. If the picture's aspect ratio is not the stage's, it is right only near the
/// outline.
fn depth_in_circle(xy: [usize; 2], middle: DVec2, radius: f64, scale: DVec2) -> f64 {
    let (outward, distance) = (centre(xy) / scale - middle).normalize_and_length();
    (radius - distance) / (outward / scale).length()
}
