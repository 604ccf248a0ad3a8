//! Tracing the outline of an image's alpha: contour following along the texels' edges, then smoothing of staircases,
//! then simplification (Douglas and Peucker 1973).

use crate::budget::{Budget, Meter, Refusal};
use crate::math::{DVec2, distance_to_edge};
use crate::texture::Mip;

/// How far a simplified edge may deviate, in texels.
const TOLERANCE: f64 = 0.6;
/// The most that a corner takes while its contour is smoothed and simplified.
const CORNER_BYTES: usize = 96;

/// The closed loops around some texels that hang together, and around their holes. They are in the unit square, and the
/// opaque side of each edge lies toward its `perp()`.
pub type Island = Vec<Vec<DVec2>>;

pub fn trace(picture: &Mip, budget: &Budget) -> Result<Vec<Island>, Refusal> {
    let mut meter = Meter::new(budget, "a sprite's outline");
    meter.add(picture.width * picture.height * (1 + 2 * size_of::<u32>()))?;
    let size = DVec2::new(picture.width as f64, picture.height as f64);
    let mut is_top_traced = vec![false; picture.width * picture.height];
    let (mut islands, mut labels) = (Vec::<Island>::new(), vec![0; picture.width * picture.height]);
    for (x, y) in (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y))) {
        let corner = DVec2::new(x as f64, y as f64);
        let is_top = is_solid(picture, corner) && !is_solid(picture, corner - DVec2::Y);
        if is_top && !is_top_traced[y * picture.width + x] {
            let corners = follow_contour(picture, corner, &mut is_top_traced, &mut meter)?;
            let _claim = budget.claim(corners.len(), CORNER_BYTES, "a sprite's outline")?;
            if labels[y * picture.width + x] == 0 {
                islands.push(Island::new());
                flood(picture, (y * picture.width + x) as u32, islands.len() as u32, &mut labels);
            }
            islands[labels[y * picture.width + x] as usize - 1]
                .push(simplified(smoothed(&corners, size), budget).map(|point| point / size).collect());
        }
    }
    budget.check().map(|()| islands)
}

/// Labels the solid texels that can be reached from one, also across corners.
fn flood(picture: &Mip, start: u32, label: u32, labels: &mut [u32]) {
    let mut waiting = vec![start];
    labels[start as usize] = label;
    while let Some(at) = waiting.pop() {
        let (column, row) = (at as usize % picture.width, at as usize / picture.width);
        for y in row.saturating_sub(1)..picture.height.min(row + 2) {
            for x in column.saturating_sub(1)..picture.width.min(column + 2) {
                if labels[y * picture.width + x] == 0 && picture.texel(x, y)[3] >= 128 {
                    labels[y * picture.width + x] = label;
                    waiting.push((y * picture.width + x) as u32);
                }
            }
        }
    }
}

fn is_solid(picture: &Mip, point: DVec2) -> bool {
    let (x, y) = (point.x as usize, point.y as usize);
    let is_inside = point.min_element() >= 0.0 && x < picture.width && y < picture.height;
    is_inside && picture.texel(x, y)[3] >= 128
}

/// The corners of the contour that leaves `start` to the right. Texels that touch diagonally count as connected.
fn follow_contour(
    picture: &Mip,
    start: DVec2,
    is_top_traced: &mut [bool],
    meter: &mut Meter,
) -> Result<Vec<DVec2>, Refusal> {
    let (mut at, mut heading, mut corners) = (start, DVec2::X, Vec::new());
    loop {
        if heading == DVec2::X {
            is_top_traced[at.y as usize * picture.width + at.x as usize] = true;
        }
        at += heading;
        let inward = heading.perp();
        let turned = match [-inward, inward].map(|side| is_solid(picture, at + (heading + side) / 2.0)) {
            [true, _] => -inward,
            [false, true] => heading,
            [false, false] => inward,
        };
        if turned != heading {
            meter.add(size_of::<DVec2>())?;
            corners.push(at);
        }
        heading = turned;
        if at == start && heading == DVec2::X {
            return Ok(corners);
        }
    }
}

#[derive(Clone, Copy)]
struct Point {
    at: DVec2,
    is_kept: bool,
}

/// Cuts the corners of staircases, which stand for slopes. Right angles, the runs that lead to them and the runs on
/// the image's border are kept.
fn smoothed(corners: &[DVec2], size: DVec2) -> Vec<Point> {
    let count = corners.len();
    let run_to = |corner: usize| corners[corner % count] - corners[(corner - 1) % count];
    let is_long = |corner: usize| run_to(corner).length_squared() > 1.0;
    let is_tip = |corner: usize| !is_long(corner) && run_to(corner - 1).dot(run_to(corner + 1)) < 0.0;
    let is_square = |corner| is_long(corner) && is_long(corner + 1) || is_tip(corner) || is_tip(corner + 1);
    let mut points = Vec::new();
    for corner in count..2 * count {
        let at = corners[corner % count];
        if at.min_element() == 0.0 || at.cmpeq(size).any() || (corner - 1..=corner + 1).any(is_square) {
            points.push(Point { at, is_kept: true });
        } else {
            let cut = [-run_to(corner), run_to(corner + 1)].map(|run| at + run.normalize() / 2.0);
            points.extend(cut.map(|at| Point { at, is_kept: false }));
        }
    }
    points
}

/// Douglas–Peucker simplification between the points that are already kept. It gives up when the budget is spent.
fn simplified(mut points: Vec<Point>, budget: &Budget) -> impl Iterator<Item = DVec2> + use<> {
    let first = points.iter().position(|point| point.is_kept).unwrap_or(0);
    points.rotate_left(first);
    points[0].is_kept = true;
    points.push(points[0]);
    let kept: Vec<usize> = (0..points.len()).filter(|&index| points[index].is_kept).collect();
    let mut spans: Vec<_> = kept.windows(2).map(|ends| (ends[0], ends[1])).collect();
    while let Some((from, to)) = spans.pop().filter(|_| !budget.is_spent()) {
        let chord = [points[from].at, points[to].at];
        let deviations = (from + 1..to).map(|index| (distance_to_edge(points[index].at, chord), index));
        if let Some((_, farthest)) =
            deviations.filter(|deviation| deviation.0 > TOLERANCE).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            points[farthest].is_kept = true;
            spans.extend([(from, farthest), (farthest, to)]);
        }
    }
    points.into_iter().skip(1).filter(|point| point.is_kept).map(|point| point.at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::texture::{TexelSpace, Texture};

    /// In texels, for a picture 128 square.
    fn loops(is_solid: impl Fn(DVec2) -> bool) -> Vec<Vec<DVec2>> {
        let centre = |index: u32| DVec2::new(f64::from(index % 128), f64::from(index / 128)) + 0.5;
        let texels: Vec<_> =
            (0..128 * 128).map(|index| [127 + u8::from(is_solid(centre(index))); 4]).collect();
        let texture = Texture::new(128, &texels, Default::default());
        let loops = trace(texture.level_from_texels(0, TexelSpace::Stored), &Budget::default()).unwrap();
        loops.iter().flatten().map(|points| points.iter().map(|point| point * 128.0).collect()).collect()
    }

    fn area(points: &[DVec2]) -> f64 {
        points.iter().zip(points.iter().cycle().skip(1)).map(|(a, &b)| a.perp_dot(b) / 2.0).sum()
    }

    #[test]
    fn tiles_and_square_corners_are_exact() {
        let shapes =
            |loops: Vec<Vec<DVec2>>| loops.iter().map(|one| (one.len(), area(one))).collect::<Vec<_>>();
        assert_eq!(shapes(loops(|_| false)), []);
        assert_eq!(shapes(loops(|_| true)), [(4, 16384.0)]);
        assert_eq!(shapes(loops(|at| at != DVec2::splat(9.5))), [(4, 16384.0), (4, -1.0)]);
        let stepped =
            |at: DVec2| at.min_element() > 10.0 && at.x < 50.0 && at.y < 20.0 + f64::from(at.x > 30.0);
        assert_eq!(shapes(loops(stepped)), [(6, 420.0)]);
    }

    #[test]
    fn a_ring_has_a_few_dozen_edges_near_each_of_its_circles() {
        let centre = DVec2::splat(64.0);
        let loops = loops(|at| (30.0..60.0).contains(&at.distance(centre)));
        assert_eq!(loops.len(), 2);
        for (points, radius) in loops.iter().zip([60.0_f64, -30.0]) {
            assert!((12..=60).contains(&points.len()), "{}", points.len());
            assert!(points.iter().all(|point| (point.distance(centre) - radius.abs()).abs() < 0.75));
            assert!((area(points) / (std::f64::consts::PI * radius * radius.abs()) - 1.0).abs() < 0.03);
        }
    }
}
