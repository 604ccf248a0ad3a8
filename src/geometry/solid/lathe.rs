//! Solids of revolution. A profile is cut into level slices, and each of those is rings between cut cones.

use super::body::{Body, Operation};
use super::piece::Piece;
use crate::limits;
use crate::math::{DAffine3, DVec2, DVec3};

/// A smooth profile is followed by straight steps that turn by about this many radians, and at most so many between points.
const TURN: f64 = 0.05;
const MOST_STEPS: f64 = 16.0;

/// A radius and a height, and the profile's direction there.
type Sample = (DVec2, DVec2);

impl Body {
    /// The points are radii and heights. The first and the last are joined to the axis. A smooth profile passes through
    /// them all, and has a corner where one is given twice.
    pub fn lathe(points: &[[f64; 2]], is_smooth: bool) -> Result<Self, String> {
        if !(2..=limits::PROFILE_POINTS).contains(&points.len()) {
            return Err(format!(
                "a lathe needs from 2 to {} points, and has {}",
                limits::PROFILE_POINTS,
                points.len()
            ));
        } else if !points.iter().all(|&[radius, height]| {
            (0.0..=limits::MAGNITUDE).contains(&radius) && height.abs() <= limits::MAGNITUDE
        }) {
            return Err("each point of a lathe is a radius of 0 or more, and a height".into());
        }
        let points = Vec::from_iter(points.iter().copied().map(DVec2::from));
        let mut edges: Vec<[Sample; 2]> = match is_smooth {
            true => points.chunk_by(|point, next| point != next).flat_map(curve_through).collect(),
            false => {
                points.windows(2).map(|pair| [pair[0], pair[1]].map(|end| (end, pair[1] - pair[0]))).collect()
            }
        };
        edges.iter_mut().for_each(|edge| edge.sort_by(|a, b| a.0.y.total_cmp(&b.0.y)));
        let mut heights = Vec::from_iter(edges.iter().flatten().map(|(point, _)| point.y));
        heights.sort_by(f64::total_cmp);
        let thinnest = points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max) * 1e-7;
        heights.dedup_by(|next, last| *next - *last <= thinnest);

        let mut rings = Vec::new();
        for pair in heights.windows(2) {
            let (slice, middle) = ([pair[0], pair[1]], pair[0].midpoint(pair[1]));
            let mut crossing =
                Vec::from_iter(edges.iter().filter(|[low, high]| low.0.y < middle && middle < high.0.y));
            crossing.sort_by(|a, b| at_height(b, middle).0.x.total_cmp(&at_height(a, middle).0.x));
            crossing.retain(|edge| at_height(edge, middle).0.x > 0.0);
            rings.extend(crossing.chunks(2).map(|walls| {
                Self::combined(Operation::Difference, walls.iter().map(|edge| frustum(edge, slice)))
            }));
            if rings.len() > limits::PROFILE_POINTS * 64 {
                return Err("this lathe's profile goes up and down too often".into());
            }
        }
        match rings.is_empty() {
            true => Err("this lathe is flat; each point is a radius and then a height".into()),
            false => Ok(Self::combined(Operation::Union, rings)),
        }
    }
}

/// Between two points, a smooth profile keeps this share of the smaller radius.
const THINNEST: f64 = 0.75;

/// Cubic pieces whose direction at each point is that of the parabola through it and its neighbours.
fn curve_through(points: &[DVec2]) -> Vec<[Sample; 2]> {
    let chords = Vec::from_iter(points.windows(2).map(|pair| (pair[1] - pair[0]).normalize_and_length()));
    let inner = |at: usize| {
        let [(before, back), (after, ahead)] = [chords[at - 1], chords[at]];
        (before * ahead + after * back) / (back + ahead)
    };
    let direction = |at: usize| match (at, chords.len()) {
        (_, 1) => chords[0].0,
        (0, _) => 2.0 * chords[0].0 - inner(1),
        (_, last) if at == last => 2.0 * chords[last - 1].0 - inner(last - 1),
        _ => inner(at),
    };
    let steps_of = |(at, &(chord, length)): (usize, &(DVec2, f64))| {
        let (start, end) = (points[at], points[at + 1]);
        // The curve lies among its control points, so holding those away from the axis keeps a thin stem whole.
        let held = |radius: f64, outward: f64| {
            let room = radius - THINNEST * start.x.min(end.x);
            if outward < 0.0 { (3.0 * room / (-outward * length)).clamp(0.01, 1.0) } else { 1.0 }
        };
        let [first, last] = [direction(at), direction(at + 1)];
        let [first, last] = [first * held(start.x, first.x), last * held(end.x, -last.x)];
        let (square, cube) = (3.0 * chord - 2.0 * first - last, first + last - 2.0 * chord);
        let steps =
            ((first.distance(chord) + last.distance(chord)) * 1.5 / TURN).ceil().clamp(1.0, MOST_STEPS);
        let sample = move |step: u32| {
            let t = f64::from(step) / steps;
            let point = if t == 1.0 { end } else { start + (first + (square + cube * t) * t) * t * length };
            (point.with_x(point.x.max(0.0)), first + (2.0 * square + 3.0 * cube * t) * t)
        };
        (0..steps as u32).map(move |step| [sample(step), sample(step + 1)])
    };
    chords.iter().enumerate().flat_map(steps_of).collect()
}

fn at_height([low, high]: &[Sample; 2], height: f64) -> Sample {
    let share = ((height - low.0.y) / (high.0.y - low.0.y)).clamp(0.0, 1.0);
    (low.0.lerp(high.0, share), low.1.lerp(high.1, share))
}

fn frustum(edge: &[Sample; 2], slice @ [low, high]: [f64; 2]) -> Body {
    let ([bottom, top], reach) = (slice.map(|height| at_height(edge, height)), (high - low) / 2.0);
    let slope = (top.0.x - bottom.0.x) / (high - low);
    let normal = |(_, way): Sample| {
        (way.perp() * way.perp().dot(DVec2::new(1.0, -slope)).signum()).normalize_or(DVec2::X).as_vec2()
    };
    let (radius, heights) = (bottom.0.x.midpoint(top.0.x) as f32, [-reach as f32, reach as f32]);
    let piece =
        Piece::Frustum { radius, slope: slope as f32, heights, normals: Some([bottom, top].map(normal)) };
    Body::from(piece).moved(DAffine3::from_translation(DVec3::Z * low.midpoint(high)))
}
