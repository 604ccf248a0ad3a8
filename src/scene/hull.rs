//! A few points whose convex hull holds a model closely, for framing it.

use std::f64::consts::TAU;

use super::animation::AnimationTime;
use super::clip::{Clip, ClipTime};
use super::graph::SceneGraph;
use super::pose::{Pose, PosedShape};
use crate::math::{Bounds, DVec3};

const CELLS: usize = 8;
/// With more vertices than this in all, the shapes' boxes stand for them.
const CLOSE: usize = 40_000_000;
/// The same, for one pose among many.
const QUICK: usize = 400_000;
/// Fewer poses are measured if all would deform more vertices than this. A node or a shape counts as ten.
const SURVEY: usize = 50_000_000;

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

pub fn at_rest(graph: &SceneGraph) -> Vec<DVec3> {
    let pose = Pose::new(graph, &AnimationTime::REST);
    let mut shapes = Vec::with_capacity(graph.shapes.len());
    shapes.extend(pose.shapes(graph).map(|(_, shape)| shape));
    of_shapes(&shapes, CLOSE)
}

/// Around every pose of the clip with this name.
pub fn through_clip(graph: &SceneGraph, name: &Option<String>) -> Vec<DVec3> {
    let at = |seconds| ClipTime { name: name.clone(), seconds };
    let clips = graph.animations.values().filter_map(|animation| at(0.0).choose(animation.clips()?));
    let (mut pose, mut points) = (Pose::default(), Vec::new());
    // The shapes that some pose leaves as they are at rest. They are measured once, and closely.
    let mut rests = vec![false; graph.shapes.len()];
    let moments: Vec<f64> = clips.flat_map(Clip::survey).collect();
    let deformed = graph
        .shapes
        .values()
        .filter_map(|shape| Some(shape.deformation.as_ref()?.deformer.base.vertex_count()));
    let work = deformed.fold(10 * (graph.nodes.len() + graph.shapes.len()), usize::saturating_add);
    for &seconds in moments.iter().step_by(work.saturating_mul(moments.len()).div_ceil(SURVEY).max(1)) {
        pose.set(graph, &AnimationTime { clip: Some(at(seconds)), ..AnimationTime::REST });
        let mut moved = Vec::new();
        for (shape, rests) in graph.shapes.values().zip(&mut rests) {
            match pose.has_moved(graph, shape) {
                true => moved.extend(pose.shape(graph, shape)),
                false => *rests = true,
            }
        }
        if moved.iter().all(PosedShape::is_within_limit) {
            points.extend(of_shapes(&moved, QUICK));
        }
    }
    pose.set(graph, &AnimationTime::REST);
    let resting = graph.shapes.values().zip(rests).filter(|(_, rests)| *rests);
    points.extend(of_shapes(
        &resting.filter_map(|(shape, _)| pose.shape(graph, shape)).collect::<Vec<_>>(),
        CLOSE,
    ));
    of_points(&points)
}

fn of_shapes(shapes: &[PosedShape], most_vertices: usize) -> Vec<DVec3> {
    let bounds = |shape: &PosedShape| shape.geometry.bounds(&shape.transform);
    let mut cells = Cells::within(shapes.iter().filter_map(bounds).fold(Bounds::EMPTY, Bounds::union));
    let meshes = shapes.iter().filter_map(|shape| shape.geometry.mesh());
    let is_vast = meshes.map(|mesh| mesh.vertex_count()).fold(0, usize::saturating_add) > most_vertices;
    for shape in shapes {
        let Some(mesh) = shape.geometry.mesh() else {
            bounds(shape).into_iter().flat_map(Bounds::corners).for_each(|corner| cells.add(corner));
            continue;
        };
        let transform = mesh.vertex_transform(&shape.transform);
        let add = |point| cells.add(transform.transform_point3(point));
        if is_vast { mesh.bounds.corners().for_each(add) } else { mesh.positions().for_each(add) }
    }
    cells.corners()
}

fn of_points(points: &[DVec3]) -> Vec<DVec3> {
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
