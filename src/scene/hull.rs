//! A few points whose convex hull holds a model closely, for framing it.

use std::f64::consts::TAU;

use super::animation::AnimationTime;
use super::clip::{Clip, ClipTime};
use super::graph::SceneGraph;
use super::pose::{Pose, PosedShape};
use crate::math::{Bounds, DVec3};

const CELLS: usize = 8;
/// With more vertices than this in all, the shapes' boxes stand for them.
const MOST_VERTICES: usize = 40_000_000;
/// The same, for one pose among many.
const MOST_VERTICES_PER_POSE: usize = 400_000;
/// Fewer poses are measured if all would deform more vertices than this. A node or a shape counts as ten.
const MOST_DEFORMED: usize = 50_000_000;
/// Strays make the whole so many times the size of the rest, and have at most this share of a square of that size.
const STRAY_DISTANCE: f64 = 4.0;
const STRAY_AREA: f64 = 2e-5;

/// Tight boxes around what lies in each cell of a coarse grid.
struct Cells {
    whole: Bounds,
    per_length: DVec3,
    boxes: [Bounds; CELLS * CELLS * CELLS],
    counts: [usize; CELLS * CELLS * CELLS],
}

impl Cells {
    fn within(whole: Bounds) -> Self {
        Self { whole, per_length: CELLS as f64 / whole.size(), boxes: [Bounds::EMPTY; _], counts: [0; _] }
    }

    fn add(&mut self, point: DVec3) {
        let [x, y, z] = ((point - self.whole.min) * self.per_length)
            .to_array()
            .map(|cell| (cell as usize).min(CELLS - 1));
        let number = (z * CELLS + y) * CELLS + x;
        self.counts[number] += 1;
        let cell = &mut self.boxes[number];
        *cell = Bounds { min: cell.min.min(point), max: cell.max.max(point) };
    }

    /// Where the points lie once the cells farthest from the fullest, with at most so many points in all, are left out.
    fn bulk(&self, mut spare: usize) -> Bounds {
        let mut cells: Vec<_> =
            self.counts.iter().zip(&self.boxes).filter(|(count, _)| **count > 0).collect();
        let middle =
            cells.iter().max_by_key(|(count, _)| **count).map_or(DVec3::ZERO, |(_, cell)| cell.centre());
        cells.sort_by(|(_, a), (_, b)| b.centre().distance(middle).total_cmp(&a.centre().distance(middle)));
        let kept = cells
            .into_iter()
            .skip_while(|(count, _)| spare.checked_sub(**count).map(|left| spare = left).is_some());
        kept.map(|(_, cell)| *cell).fold(Bounds::EMPTY, Bounds::union)
    }

    fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    fn bounds(&self) -> Bounds {
        self.boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union)
    }

    fn corners(&self) -> Vec<DVec3> {
        self.boxes.iter().filter(|cell| !cell.is_empty()).flat_map(|cell| cell.corners()).collect()
    }
}

/// The middle of the meshes' centres.
pub fn centre(graph: &SceneGraph, pose: &Pose) -> DVec3 {
    let centres = pose.shapes(graph).filter_map(|(_, shape)| {
        let mesh = shape.geometry.mesh()?;
        Some(shape.transform.transform_point3(mesh.origin + mesh.bounds.centre()))
    });
    Bounds::of(centres).centre()
}

/// The points for a graph at rest, and how many stray vertices they leave out.
pub fn at_rest(graph: &SceneGraph) -> (Vec<DVec3>, usize) {
    let pose = Pose::new(graph, &AnimationTime::REST);
    let mut shapes = Vec::with_capacity(graph.shapes.len());
    shapes.extend(pose.shapes(graph).map(|(_, shape)| shape));
    let all = cells_of(&shapes, MOST_VERTICES);
    let bulk = without_strays(&shapes, &all);
    let kept = bulk.as_ref().unwrap_or(&all);
    (kept.corners(), all.count() - kept.count())
}

/// Strays are a few vertices far from the rest. They would shrink the model to a dot, and be too small to see themselves.
fn without_strays(shapes: &[PosedShape], all: &Cells) -> Option<Box<Cells>> {
    let meshes = || shapes.iter().filter_map(|shape| Some((shape.geometry.mesh()?, &shape.transform)));
    let meshes = || meshes().map(|(mesh, transform)| (mesh, mesh.vertex_transform(transform)));
    let count = meshes().map(|(mesh, _)| mesh.vertex_count()).fold(0, usize::saturating_add);
    if count != all.count() || meshes().count() < shapes.len() {
        return None;
    }
    // Even a small model may have a stray triangle or two.
    let (most, mut found) = ((count / 100).max(6.min(count / 4)), None::<Box<Cells>>);
    let contains = |room: Bounds, point: DVec3| point.clamp(room.min, room.max) == point;
    // Strays may lie at very different distances.
    for _ in 0..4 {
        let cells = found.as_deref().unwrap_or(all);
        let (bulk, size) = (cells.bulk(most - (count - cells.count())), cells.bounds().diagonal());
        if bulk.is_empty() || bulk.size() == DVec3::ZERO || bulk.diagonal() * STRAY_DISTANCE > size {
            break;
        }
        let room = Bounds::around(bulk.centre(), DVec3::splat(bulk.diagonal()));
        let points = || {
            meshes().flat_map(|(mesh, transform)| {
                mesh.positions().map(move |point| transform.transform_point3(point))
            })
        };
        let mut near = Box::new(Cells::within(Bounds::of(points().filter(|&point| contains(room, point)))));
        points().filter(|&point| contains(room, point)).for_each(|point| near.add(point));
        // A line shows whatever its width, and so does a large floor with few vertices.
        let mut stray_area = 0.0;
        for (mesh, transform) in meshes().filter(|(mesh, _)| mesh.cloud.is_empty()) {
            let elements = (0..mesh.elements())
                .map(|element| mesh.corners(element).map(|at| transform.transform_point3(at.as_dvec3())));
            for [a, b, c] in elements.filter(|corners| !corners.iter().all(|&corner| contains(room, corner)))
            {
                stray_area += if mesh.lines.is_empty() {
                    (b - a).cross(c - a).length() / 2.0
                } else {
                    a.distance(b) * size
                };
            }
        }
        if stray_area > size * size * STRAY_AREA
            || near.bounds().diagonal() * STRAY_DISTANCE > size
            || count - near.count() > most
        {
            break;
        }
        found = Some(near);
    }
    found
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
    for &seconds in moments.iter().step_by(work.saturating_mul(moments.len()).div_ceil(MOST_DEFORMED).max(1))
    {
        pose.set(graph, &AnimationTime { clip: Some(at(seconds)), ..AnimationTime::REST });
        let mut moved = Vec::new();
        for (shape, rests) in graph.shapes.values().zip(&mut rests) {
            match pose.has_moved(graph, shape) {
                true => moved.extend(pose.shape(graph, shape)),
                false => *rests = true,
            }
        }
        if moved.iter().all(PosedShape::is_within_limit) {
            points.extend(of_shapes(&moved, MOST_VERTICES_PER_POSE));
        }
    }
    pose.set(graph, &AnimationTime::REST);
    let resting = graph.shapes.values().zip(rests).filter(|(_, rests)| *rests);
    points.extend(of_shapes(
        &resting.filter_map(|(shape, _)| pose.shape(graph, shape)).collect::<Vec<_>>(),
        MOST_VERTICES,
    ));
    of_points(&points)
}

fn of_shapes(shapes: &[PosedShape], most_vertices: usize) -> Vec<DVec3> {
    cells_of(shapes, most_vertices).corners()
}

fn cells_of(shapes: &[PosedShape], most_vertices: usize) -> Box<Cells> {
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
    cells.into()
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
