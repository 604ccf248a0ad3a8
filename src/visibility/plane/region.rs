//! The polygon that a viewer sees.
//!
//! A ray goes toward every corner. Between two neighbouring corners that are seen, the outline can bend only where
//! pieces cross each other, and more rays find those places.

use std::f64::consts::{PI, TAU};

use super::piece::{Curve, Ray, Sides, TOUCH};
use super::viewer::Viewer;
use crate::math::{DVec2, distance_to_edge};

/// How far the polygon may stray from a circle.
const TOLERANCE: f64 = 0.05;
/// By then a wedge has been halved to nothing.
const DEEPEST: u32 = 48;

/// Where one side of a ray ends.
#[derive(Clone, Copy)]
struct End {
    direction: DVec2,
    distance: f64,
    point: DVec2,
    curve: Curve,
}

struct Survey<'a> {
    viewer: &'a Viewer<'a>,
    /// Walls around both the stage and the viewer, so that every ray ends.
    frame: [[DVec2; 2]; 4],
    outline: Vec<DVec2>,
}

pub fn seen_by(viewer: &Viewer<'_>) -> Vec<DVec2> {
    let (low, high) = (viewer.at.min(DVec2::ZERO) - 1.0, viewer.at.max(viewer.stage.size) + 1.0);
    let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
    let frame = std::array::from_fn(|side| [corners[side], corners[(side + 1) % 4]]);
    let mut survey = Survey { viewer, frame, outline: Vec::new() };
    let rays: Vec<_> = survey.directions().into_iter().map(|direction| survey.cast(direction)).collect();
    for ([before, after], [next, _]) in rays.iter().zip(rays.iter().cycle().skip(1)) {
        survey.outline.extend([before.point, after.point]);
        survey.fill_between(after, next, DEEPEST);
    }
    let size = viewer.stage.size;
    let sides = [(DVec2::NEG_X, 0.0), (DVec2::NEG_Y, 0.0), (DVec2::X, size.x), (DVec2::Y, size.y)];
    without_idle_corners(&sides.into_iter().fold(survey.outline, clipped))
}

impl Survey<'_> {
    /// Toward the corners that matter, in order of angle. Neighbours are less than half a turn apart.
    fn directions(&self) -> Vec<DVec2> {
        let (viewer, mut offsets) = (self.viewer, Vec::new());
        offsets.extend(self.frame.map(|[corner, _]| corner - viewer.at));
        for piece in &viewer.stage.tree.pieces {
            // What the viewer stands on bounds its view even where the far end is hidden.
            let is_touched = viewer.touched.contains(piece);
            each_corner(piece.curve, viewer.at, |offset| {
                let (direction, distance) = offset.normalize_and_length();
                if distance > TOUCH
                    && (is_touched || viewer.stop(direction, distance).distance >= distance - TOLERANCE)
                {
                    offsets.push(offset);
                }
            });
        }
        let mut by_angle: Vec<_> =
            offsets.into_iter().map(|offset| (libm::atan2(offset.y, offset.x), offset)).collect();
        by_angle.sort_by(|a, b| a.0.total_cmp(&b.0));
        let in_line = |a: DVec2, b: DVec2| {
            a.dot(b) > 0.0 && a.perp_dot(b).abs() < TOUCH / 2.0 * a.length().min(b.length())
        };
        by_angle.dedup_by(|a, b| in_line(a.1, b.1));
        if in_line(by_angle[0].1, by_angle[by_angle.len() - 1].1) {
            by_angle.pop();
        }
        by_angle.into_iter().map(|(_, offset)| offset.normalize()).collect()
    }

    fn cast(&self, direction: DVec2) -> Sides<End> {
        let (ray, stops) =
            (Ray { origin: self.viewer.at, direction }, self.viewer.stops(direction, f64::INFINITY));
        [0, 1].map(|side| {
            let walls = self.frame.map(Curve::Edge).map(|wall| (wall.crossing(&ray)[side], wall));
            let piece = stops[side].piece.map(|piece| (stops[side].distance, piece.curve));
            let nearer = |a: (f64, Curve), b: (f64, Curve)| if b.0 < a.0 { b } else { a };
            let (distance, curve) = walls.into_iter().chain(piece).fold(walls[0], nearer);
            End { direction, distance, point: ray.at(distance), curve }
        })
    }

    /// Adds the corners within a wedge in which no piece is seen to end.
    fn fill_between(&mut self, from: &End, to: &End, depth: u32) {
        if from.curve == to.curve || depth == 0 || from.point.distance(to.point) <= TOUCH {
            return;
        }
        let corner = match (from.curve, to.curve) {
            (Curve::Edge([a, b]), Curve::Edge([c, d])) => {
                let is_in_line = |point: DVec2, run: DVec2| run.perp_dot(point).abs() <= TOUCH * run.length();
                if is_in_line(to.point - a, b - a) || is_in_line(from.point - c, d - c) {
                    return;
                }
                // Edges that part, with others between them, meet behind the viewer.
                let corner = a + (b - a) * ((c - a).perp_dot(d - c) / (b - a).perp_dot(d - c));
                let offset = corner - self.viewer.at;
                let is_within = from.direction.perp_dot(offset) > 0.0 && offset.perp_dot(to.direction) > 0.0;
                (is_within && corner.is_finite()).then_some(corner)
            }
            _ if from.point.distance(to.point) <= TOLERANCE / 4.0 => return,
            _ => None,
        };
        let direction =
            corner.map_or(from.direction + to.direction, |corner| corner - self.viewer.at).normalize();
        let [before, after] = self.cast(direction);
        match corner {
            Some(corner) if before.distance >= corner.distance(self.viewer.at) - TOUCH => {
                self.outline.push(corner)
            }
            _ => {
                self.fill_between(from, &before, depth - 1);
                self.outline.extend([before.point, after.point]);
                self.fill_between(&after, to, depth - 1);
            }
        }
    }
}

/// Gives the offsets from the viewer to an edge's ends, or to points along the side of a circle that faces it.
fn each_corner(curve: Curve, viewer: DVec2, mut take: impl FnMut(DVec2)) {
    match curve {
        Curve::Edge(ends) => ends.into_iter().for_each(|end| take(end - viewer)),
        Curve::Circle(centre, _) if curve.touches(viewer) => {
            [1.0, -1.0].into_iter().for_each(|sign| take((centre - viewer).perp() * sign));
        }
        Curve::Circle(centre, radius) => {
            let (outward, distance) = (viewer - centre).normalize_and_length();
            let half_arc = if distance > radius { libm::acos(radius / distance) } else { PI };
            // A chord over the angle a lies at most r × a² / 8 from its arc.
            let step = (6.0 * TOLERANCE / radius).sqrt().min(TAU / 8.0);
            let steps = (2.0 * half_arc / step).ceil().max(1.0);
            for index in 0..=steps as u32 {
                let turn = DVec2::from_angle(half_arc * (2.0 * f64::from(index) / steps - 1.0));
                take(centre + turn.rotate(outward) * radius - viewer);
            }
        }
    }
}

/// The part of a polygon that lies at most `limit` along an axis.
fn clipped(polygon: Vec<DVec2>, (axis, limit): (DVec2, f64)) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(polygon.len());
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (before, after) = (from.dot(axis) - limit, to.dot(axis) - limit);
        kept.extend((before <= 0.0).then_some(from));
        if (before <= 0.0) != (after <= 0.0) {
            let crossing = from.lerp(to, before / (before - after));
            kept.push(crossing - axis * crossing.dot(axis) + axis * limit);
        }
    }
    kept
}

/// Leaves out corners that repeat, lie on a straight run or end a spike of no width.
fn without_idle_corners(polygon: &[DVec2]) -> Vec<DVec2> {
    let is_idle = |a: DVec2, b: DVec2, c: DVec2| {
        distance_to_edge(b, [a, c]).min(distance_to_edge(a, [b, c])).min(distance_to_edge(c, [a, b]))
            <= 4.0 * TOUCH
    };
    let mut kept: Vec<DVec2> = Vec::new();
    for &next in polygon {
        while matches!(kept[..], [.., a, b] if is_idle(a, b, next)) {
            kept.pop();
        }
        kept.push(next);
    }
    let mut ring = &kept[..];
    while let [first, second, ..] = *ring
        && let [_, .., before, last] = *ring
    {
        ring = match (is_idle(before, last, first), is_idle(last, first, second)) {
            (true, _) => &ring[..ring.len() - 1],
            (false, true) => &ring[1..],
            (false, false) => return ring.to_vec(),
        };
    }
    Vec::new()
}
