//! A few points whose convex hull holds a model closely, for framing it.

use std::f64::consts::TAU;

use super::{Object, Time};
use crate::math::{Bounds, DVec3};

const CELLS: usize = 8;
/// With more vertices than this over all uses, the uses' own boxes stand for them.
pub const CLOSE: usize = 40_000_000;
/// The same, for one pose among many.
pub const QUICK: usize = 400_000;

/// Tight boxes around what lies in each cell of a coarse grid.
struct Cells {
    whole: Bounds,
    per_length: DVec3,
    boxes: [Bounds; CELLS * CELLS * CELLS],
}

impl Cells {
    fn within(whole: Bounds) -> Self {
        Self { whole, per_length: CELLS as f64 / whole.size(), boxes: [Bounds::EMPTY; _] }
    }

    fn add(&mut self, point: DVec3) {
        let [x, y, z] = ((point - self.whole.min) * self.per_length)
            .to_array()
            .map(|cell| (cell as usize).min(CELLS - 1));
        let cell = &mut self.boxes[(z * CELLS + y) * CELLS + x];
        *cell = Bounds { min: cell.min.min(point), max: cell.max.max(point) };
    }

    fn corners(&self) -> Vec<DVec3> {
        self.boxes.iter().filter(|cell| !cell.is_empty()).flat_map(|cell| cell.corners()).collect()
    }
}

pub fn of_objects(objects: &[Object], most_vertices: usize) -> Vec<DVec3> {
    let mut cells =
        Cells::within(objects.iter().map(Object::rough_bounds).fold(Bounds::EMPTY, Bounds::union));
    let is_vast = objects.iter().map(|object| object.mesh.vertices.len()).fold(0, usize::saturating_add)
        > most_vertices;
    for object in objects {
        let transform = object.transform(Time::START);
        let add = |point| cells.add(transform.transform_point3(point));
        if is_vast {
            object.mesh.bounds.corners().for_each(add)
        } else {
            object.mesh.positions().for_each(add)
        }
    }
    cells.corners()
}

pub fn of_points(points: &[DVec3]) -> Vec<DVec3> {
    let mut cells = Cells::within(Bounds::of(points.iter().copied()));
    points.iter().for_each(|&point| cells.add(point));
    cells.corners()
}

/// Around all that the points sweep as they turn about a line through `centre` along the unit vector `axis`.
pub fn revolved(points: &[DVec3], centre: DVec3, axis: DVec3) -> Vec<DVec3> {
    const SIDES: u32 = 48;
    // Each point's distance from the line, and its height along it.
    let section =
        |&point: &DVec3| DVec3::new((point - centre).cross(axis).length(), (point - centre).dot(axis), 0.0);
    let mut profile = of_points(&points.iter().map(section).collect::<Vec<_>>());
    profile.dedup();
    let (across, along) = axis.any_orthonormal_pair();
    let outward = (0..SIDES)
        .map(|side| libm::sincos(TAU * f64::from(side) / f64::from(SIDES)))
        .map(|(sine, cosine)| across * cosine + along * sine);
    outward.flat_map(|way| profile.iter().map(move |at| centre + way * at.x + axis * at.y)).collect()
}
