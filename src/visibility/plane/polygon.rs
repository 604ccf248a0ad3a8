//! The visibility polygon of a point.
//!
//! A ray is cast toward every vertex, in order of angle. Between two neighbouring visible vertices, the polygon can
//! bend only where primitives intersect each other, and bisection finds those points.

use std::f64::consts::{PI, TAU};

use super::primitive::{Curve, EPSILON, Ray, Sides};
use super::viewpoint::Viewpoint;
use crate::math::{DVec2, distance_to_edge};

/// How far the polygon may deviate from a circle, in stage units.
const TOLERANCE: f64 = 0.05;
/// After this many bisections, a wedge is about as narrow as an `f64` angle resolves.
const MAX_DEPTH: u32 = 48;

/// Where one of a ray's two sides ends.
#[derive(Clone, Copy)]
struct End {
    direction: DVec2,
    distance: f64,
    point: DVec2,
    curve: Curve,
}

struct Sweep<'a> {
    viewpoint: &'a Viewpoint<'a>,
    /// A box around both the stage and the viewpoint, so that every ray ends.
    enclosure: [[DVec2; 2]; 4],
    outline: Vec<DVec2>,
}

pub fn visibility_polygon(viewpoint: &Viewpoint<'_>) -> Vec<DVec2> {
    let (low, high) = (
        viewpoint.at.min(viewpoint.stage.bounds[0]) - 1.0,
        viewpoint.at.max(viewpoint.stage.bounds[1]) + 1.0,
    );
    let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
    let enclosure = std::array::from_fn(|side| [corners[side], corners[(side + 1) % 4]]);
    let mut sweep = Sweep { viewpoint, enclosure, outline: Vec::new() };
    let rays: Vec<_> = sweep.directions().into_iter().map(|direction| sweep.cast(direction)).collect();
    for ([before, after], [next, _]) in rays.iter().zip(rays.iter().cycle().skip(1)) {
        sweep.outline.extend([before.point, after.point]);
        sweep.fill_between(after, next, MAX_DEPTH);
    }
    let [low, high] = viewpoint.stage.bounds;
    let sides = [(DVec2::NEG_X, -low.x), (DVec2::NEG_Y, -low.y), (DVec2::X, high.x), (DVec2::Y, high.y)];
    without_redundant_vertices(&sides.into_iter().fold(sweep.outline, clipped))
}

impl Sweep<'_> {
    /// The directions of the visible vertices, in order of angle. Neighbours are less than half a turn apart.
    fn directions(&self) -> Vec<DVec2> {
        let (viewpoint, mut offsets) = (self.viewpoint, Vec::new());
        offsets.extend(self.enclosure.map(|[vertex, _]| vertex - viewpoint.at));
        for primitive in &viewpoint.stage.bvh.primitives {
            // A primitive under the viewpoint bounds its view even where the far end is hidden.
            let is_touched = viewpoint.touched.contains(primitive);
            each_vertex(primitive.curve, viewpoint.at, |offset| {
                let (direction, distance) = offset.normalize_and_length();
                if distance > EPSILON
                    && (is_touched || viewpoint.cast(direction, distance).distance >= distance - TOLERANCE)
                {
                    offsets.push(offset);
                }
            });
        }
        let mut by_angle: Vec<_> =
            offsets.into_iter().map(|offset| (libm::atan2(offset.y, offset.x), offset)).collect();
        by_angle.sort_by(|a, b| a.0.total_cmp(&b.0));
        let in_line = |a: DVec2, b: DVec2| {
            a.dot(b) > 0.0 && a.perp_dot(b).abs() < EPSILON / 2.0 * a.length().min(b.length())
        };
        by_angle.dedup_by(|a, b| in_line(a.1, b.1));
        if in_line(by_angle[0].1, by_angle[by_angle.len() - 1].1) {
            by_angle.pop();
        }
        by_angle.into_iter().map(|(_, offset)| offset.normalize()).collect()
    }

    fn cast(&self, direction: DVec2) -> Sides<End> {
        let (ray, ends) = (
            Ray { origin: self.viewpoint.at, direction },
            self.viewpoint.cast_sides(direction, f64::INFINITY),
        );
        [0, 1].map(|side| {
            let walls = self.enclosure.map(Curve::Edge).map(|wall| (wall.intersect(&ray)[side], wall));
            let primitive = ends[side].primitive.map(|primitive| (ends[side].distance, primitive.curve));
            let nearer = |a: (f64, Curve), b: (f64, Curve)| if b.0 < a.0 { b } else { a };
            let (distance, curve) = walls.into_iter().chain(primitive).fold(walls[0], nearer);
            End { direction, distance, point: ray.at(distance), curve }
        })
    }

    /// Adds the polygon's vertices within a wedge in which no primitive visibly ends.
    fn fill_between(&mut self, from: &End, to: &End, depth: u32) {
        if from.curve == to.curve || depth == 0 || from.point.distance(to.point) <= EPSILON {
            return;
        }
        let vertex = match (from.curve, to.curve) {
            (Curve::Edge([a, b]), Curve::Edge([c, d])) => {
                let is_in_line =
                    |point: DVec2, run: DVec2| run.perp_dot(point).abs() <= EPSILON * run.length();
                if is_in_line(to.point - a, b - a) || is_in_line(from.point - c, d - c) {
                    return;
                }
                // The lines' intersection counts only inside the wedge: diverging edges meet behind the viewpoint.
                let vertex = a + (b - a) * ((c - a).perp_dot(d - c) / (b - a).perp_dot(d - c));
                let offset = vertex - self.viewpoint.at;
                let is_within = from.direction.perp_dot(offset) > 0.0 && offset.perp_dot(to.direction) > 0.0;
                (is_within && vertex.is_finite()).then_some(vertex)
            }
            _ if from.point.distance(to.point) <= TOLERANCE / 4.0 => return,
            _ => None,
        };
        let direction =
            vertex.map_or(from.direction + to.direction, |vertex| vertex - self.viewpoint.at).normalize();
        let [before, after] = self.cast(direction);
        match vertex {
            Some(vertex) if before.distance >= vertex.distance(self.viewpoint.at) - EPSILON => {
                self.outline.push(vertex)
            }
            _ => {
                self.fill_between(from, &before, depth - 1);
                self.outline.extend([before.point, after.point]);
                self.fill_between(&after, to, depth - 1);
            }
        }
    }
}

/// Passes `take` the offsets from the viewpoint to an edge's ends, or to points along a circle's visible arc.
fn each_vertex(curve: Curve, viewpoint: DVec2, mut take: impl FnMut(DVec2)) {
    match curve {
        Curve::Edge(ends) => ends.into_iter().for_each(|end| take(end - viewpoint)),
        Curve::Circle(centre, _) if curve.touches(viewpoint) => {
            [1.0, -1.0].into_iter().for_each(|sign| take((centre - viewpoint).perp() * sign));
        }
        Curve::Circle(centre, radius) => {
            let (outward, distance) = (viewpoint - centre).normalize_and_length();
            let half_arc = if distance > radius { libm::acos(radius / distance) } else { PI };
            // A chord over the angle a lies at most r × a² / 8 from its arc.
            let step = (6.0 * TOLERANCE / radius).sqrt().min(TAU / 8.0);
            let steps = (2.0 * half_arc / step).ceil().max(1.0);
            for index in 0..=steps as u32 {
                let turn = DVec2::from_angle(half_arc * (2.0 * f64::from(index) / steps - 1.0));
                take(centre + turn.rotate(outward) * radius - viewpoint);
            }
        }
    }
}

/// One step of Sutherland–Hodgman clipping: keeps the part at most `limit` along `axis`.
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

/// Drops vertices that are duplicates, are collinear with their neighbours or end a spike of no width.
fn without_redundant_vertices(polygon: &[DVec2]) -> Vec<DVec2> {
    let is_redundant = |a: DVec2, b: DVec2, c: DVec2| {
        distance_to_edge(b, [a, c]).min(distance_to_edge(a, [b, c])).min(distance_to_edge(c, [a, b]))
            <= 4.0 * EPSILON
    };
    let mut kept: Vec<DVec2> = Vec::new();
    for &next in polygon {
        while matches!(kept[..], [.., a, b] if is_redundant(a, b, next)) {
            kept.pop();
        }
        kept.push(next);
    }
    let mut ring = &kept[..];
    while let [first, second, ..] = *ring
        && let [_, .., before, last] = *ring
    {
        ring = match (is_redundant(before, last, first), is_redundant(last, first, second)) {
            (true, _) => &ring[..ring.len() - 1],
            (false, true) => &ring[1..],
            (false, false) => return ring.to_vec(),
        };
    }
    Vec::new()
}
