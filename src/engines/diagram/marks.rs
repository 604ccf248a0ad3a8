//! How a diagram shows occluders and lights.

use super::sheet::{Sheet, centre, coverage, places};
use crate::math::{DVec2, Vec3, distance_to_edge};
use crate::scene::stage::{Blocker, Footing, Light};

/// In pens.
const RIM: f64 = 1.5;

/// A shape is filled and has a lighter rim inside its outline. A line is all rim.
pub fn draw_blocker(blocker: &Blocker, sheet: &mut Sheet<'_>) {
    let rim = RIM * sheet.figure.pen();
    let area = sheet.near(blocker.bounds, rim + 1.0);
    if area.iter().any(|span| span.is_empty()) {
        return;
    }
    let (fill, opacity) = sheet.figure.fill(blocker);
    let paint = |sheet: &mut Sheet<'_>, place, depth: f64| {
        let inner = coverage(depth - rim);
        let colour = fill.lerp(Vec3::ONE, 0.45 * (1.0 - inner as f32));
        sheet.paint(place, colour, coverage(depth) * (1.0 + (opacity - 1.0) * inner));
    };
    match &blocker.footing {
        &Footing::Circle { centre, radius } => {
            places(area).for_each(|place| {
                paint(sheet, place, depth_in_circle(place, centre, radius, sheet.figure.scale))
            });
        }
        Footing::Edges { edges, is_closed, .. } => {
            let [columns, rows] = area;
            let mut distances = vec![f64::INFINITY; columns.len() * rows.len()];
            let index = |[x, y]: [usize; 2]| (y - rows.start) * columns.len() + x - columns.start;
            let mut is_inside = vec![false; distances.len()];
            for &[from, to] in edges {
                let ends = [from, to].map(|end| end * sheet.figure.scale);
                for place in places(sheet.near([from.min(to), from.max(to)], rim + 1.0)) {
                    distances[index(place)] =
                        distances[index(place)].min(distance_to_edge(centre(place), ends));
                }
                let [from, to] = ends;
                for y in sheet.span(1, from.y.min(to.y), from.y.max(to.y)) {
                    let level = y as f64 + 0.5;
                    if (from.y <= level) != (to.y <= level) {
                        let crossing = from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y);
                        (columns.start.max((crossing + 0.5) as usize)..columns.end)
                            .for_each(|x| is_inside[index([x, y])] ^= true);
                    }
                }
            }
            for place in places([columns.clone(), rows.clone()]) {
                let distance = distances[index(place)];
                let depth = match (is_closed, is_inside[index(place)]) {
                    (false, _) => rim - distance,
                    (true, true) => distance,
                    (true, false) => -distance,
                };
                paint(sheet, place, depth);
            }
        }
    }
}

/// A bulb with a pale core, in a glow.
pub fn draw_light(light: &Light, sheet: &mut Sheet<'_>) {
    let (position, colour) = (DVec2::from(light.position), Vec3::from(light.colour));
    let [bulb, glow] = sheet.figure.bulb();
    for place in places(sheet.near([position; 2], glow.max(bulb + 1.0))) {
        let distance = centre(place).distance(position * sheet.figure.scale);
        let nearness = (1.0 - distance / glow).max(0.0);
        sheet.paint(place, colour, nearness * nearness * nearness);
        sheet.paint(place, colour.lerp(Vec3::ONE, 0.8), coverage(bulb - distance));
    }
}

/// In pixels. If the picture has other proportions than the stage, this is right only near the outline.
fn depth_in_circle(place: [usize; 2], middle: DVec2, radius: f64, scale: DVec2) -> f64 {
    let (outward, distance) = (centre(place) / scale - middle).normalize_and_length();
    (radius - distance) / (outward / scale).length()
}
