//! Finding the creases, borders and outlines of meshes, and the parts of them that the camera sees.
//!
//! A ray tests each pixel's length of an edge. A depth buffer would need a bias that depends on the surfaces' slopes.

use super::strokes::{self, Stroke};
use crate::budget::Meter;
use crate::error::Result;
use crate::film::Overlay;
use crate::geometry::{Edges, Join, Rays};
use crate::integrator::FrameContext;
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{DVec3, Vec2, Vec3, Vec3s, dispatch};
use crate::picture::Camera;
use crate::visibility::{
    InstanceTable, Occlusion, PerMesh, PlacedMesh, QUERIES, Queries, Query, QueryKind, TraversalScratch,
};

/// One thread takes so many edges at a time.
const RUN: usize = 512;
/// A stroke is at most so many steps long, which keeps its box small and lets it follow a lens's curve.
const STROKE_STEPS: usize = 8;
/// A surface hides an edge only if it is nearer by this many pixels' widths.
const BIAS: f64 = 0.75;

#[derive(Clone, Copy)]
pub struct EdgeStyle {
    pub colour: Vec3,
    /// In pixels.
    pub width: f32,
    /// Faces make a crease if the cosine of the angle between their normals is less than this.
    pub crease_cosine: f32,
}

#[derive(Default)]
pub struct EdgeFinder {
    meshes: PerMesh<Edges>,
    traversals: PerWorker<TraversalScratch>,
}

/// About a pixel's length of an edge.
struct Step {
    stroke: Stroke,
    /// In the camera's space.
    middle: DVec3,
    is_first: bool,
}

struct Sight<'a> {
    frame: &'a FrameContext<'a>,
    camera: &'a Camera,
    /// What the camera sees is on the positive side of each: a normal and an offset, in its space.
    planes: Vec<(DVec3, f64)>,
    /// The cosine of the angle from the view axis at which the lens ends.
    least_cosine: f64,
}

impl EdgeFinder {
    /// Finds the edges of the meshes that are new.
    pub fn prepare(&mut self, table: &InstanceTable, job: Job<'_>) -> Result<()> {
        self.meshes.update(table, job, |mesh, _| Ok(Edges::of(mesh, job.budget)?))
    }

    /// Takes another's edges, or none.
    pub fn share_meshes(&mut self, other: Option<&Self>) {
        self.meshes = other.map(|other| other.meshes.clone()).unwrap_or_default();
    }

    pub fn draw(
        &mut self,
        (frame, camera): (&FrameContext<'_>, &Camera),
        style: EdgeStyle,
        overlay: &mut Overlay,
        job: Job<'_>,
    ) -> Result<()> {
        self.prepare(frame.table(), job)?;
        self.traversals.provide_for(job.workers);
        let (sight, mut runs) = (Sight::new(frame, camera, style.width), Vec::new());
        let mut meter = Meter::new(job.budget, "the edges");
        for (number, instance) in frame.table().instances.iter().enumerate() {
            let Some((placed, edges)) = instance.mesh().zip(self.meshes.of(number)) else { continue };
            if instance.properties.occlusion != Occlusion::ShadowCatcher {
                for lines in lines_of(placed, edges, style.crease_cosine, frame).chunks(RUN) {
                    meter.add(lines.len() * (size_of::<[u32; 2]>() + 4 * size_of::<Stroke>()))?;
                    runs.push((placed, lines.to_vec(), Vec::new()));
                }
            }
        }
        job.workers.each_run(&mut runs, 1, |_, run| {
            let ((placed, lines, strokes), traversal) =
                (&mut run[0], &mut *self.traversals.mine(job.workers));
            let mut steps = Vec::new();
            for (number, line) in lines.iter().enumerate().take_while(|_| !job.is_cancelled()) {
                sight.cut(line.map(|vertex| sight.in_camera_space(placed, vertex)), &mut steps);
                if steps.len() >= RUN || number + 1 == lines.len() {
                    dispatch!(job.level, simd => sight.keep_seen(simd, &steps, traversal, strokes));
                    steps.clear();
                }
            }
        });
        strokes::draw(
            runs.into_iter().flat_map(|(.., strokes)| strokes),
            (style.colour, style.width),
            overlay,
            job,
        );
        Ok(())
    }
}

/// The vertices of the borders, the creases, and the edges between a face that the camera sees and one turned from it.
fn lines_of(
    placed: &PlacedMesh,
    edges: &Edges,
    crease_cosine: f32,
    frame: &FrameContext<'_>,
) -> Vec<[u32; 2]> {
    let to_object = placed.transform.to_object;
    let (forward, from_eye) = (to_object * frame.view.forward, to_object * placed.transform.position);
    let is_drawn = |join: &&Join| {
        let sight = match frame.view.is_ortho {
            true => forward,
            false => Vec3::from(placed.mesh.vertices[join.vertices[0] as usize].position) + from_eye,
        };
        let [first, second] = join.triangles.map(|triangle| edges.normals[triangle as usize].dot(sight));
        join.cosine < crease_cosine
            || (first < 0.0) != (if join.is_reversed { second > 0.0 } else { second < 0.0 })
    };
    edges
        .joins
        .iter()
        .filter(is_drawn)
        .map(|join| join.vertices)
        .chain(edges.borders.iter().copied())
        .collect()
}

impl<'a> Sight<'a> {
    fn new(frame: &'a FrameContext<'a>, camera: &'a Camera, margin: f32) -> Self {
        let (Camera { intrinsics: [fx, fy, cx, cy], size, optics, .. }, margin) =
            (*camera, f64::from(margin) + 1.0);
        let mut planes = Vec::new();
        if !optics.is_wide() {
            planes.extend([(DVec3::Z, -optics.near.max(1e-20)), (DVec3::NEG_Z, optics.far)]);
        }
        if !optics.is_warped() {
            for (axis, focal, centre, side) in [(DVec3::X, fx, cx, size.0), (DVec3::Y, fy, cy, size.1)] {
                for (inward, room) in [(axis, centre + margin), (-axis, f64::from(side) - centre + margin)] {
                    planes.push(if optics.is_ortho() {
                        (inward, room / focal)
                    } else {
                        (inward.with_z(room / focal), 0.0)
                    });
                }
            }
        }
        Self { frame, camera, planes, least_cosine: optics.least_cosine() }
    }

    fn in_camera_space(&self, placed: &PlacedMesh, vertex: u32) -> DVec3 {
        let position = Vec3::from(placed.mesh.vertices[vertex as usize].position).as_dvec3();
        self.camera.rotation
            * (placed.transform.to_render.as_dmat3() * position + placed.transform.position.as_dvec3())
    }

    /// The picture shrinks things by this.
    fn depth(&self, point: DVec3) -> f64 {
        match &self.camera.optics {
            optics if optics.is_ortho() => 1.0,
            optics if optics.is_warped() => point.length(),
            _ => point.z,
        }
    }

    fn pixel(&self, point: DVec3) -> Option<Vec2> {
        let (optics, depth) = (&self.camera.optics, self.depth(point));
        let is_within = !optics.is_warped()
            || (point.z >= self.least_cosine * depth
                && (!optics.is_wide() || (optics.near..=optics.far).contains(&depth)));
        Some(self.camera.pixel_at(optics.project(point).filter(|_| is_within)?).as_vec2())
    }

    /// Adds the steps of the part of a line that is in view.
    fn cut(&self, [mut from, mut to]: [DVec3; 2], steps: &mut Vec<Step>) {
        for &(normal, offset) in &self.planes {
            let (before, after) = (normal.dot(from) + offset, normal.dot(to) + offset);
            match (before < 0.0, after < 0.0) {
                (true, true) => return,
                (true, false) => from = from.lerp(to, before / (before - after)),
                (false, true) => to = from.lerp(to, before / (before - after)),
                (false, false) => {}
            }
        }
        let (first, last, [fx, fy, ..]) = (self.depth(from), self.depth(to), self.camera.intrinsics);
        let span = to / last - from / first;
        let length =
            if self.camera.optics.is_warped() { 2.0 * span.length() } else { span.truncate().length() };
        let count = (length * fx.max(fy)).ceil().clamp(1.0, 1e5);
        // Steps that are even in the picture are not even in space.
        let at = |step: f64| from.lerp(to, step * first / (step * first + (count - step) * last));
        let (mut start, mut is_first) = (self.pixel(from), true);
        for step in (0..count as usize).map(|step| step as f64) {
            let end = self.pixel(at(step + 1.0));
            // One that crosses a panorama's seam would run through the whole picture.
            let stroke = start.zip(end).filter(|(start, end)| start.distance_squared(*end) < 256.0);
            steps.extend(stroke.map(|stroke| Step {
                stroke: stroke.into(),
                middle: at(step + 0.5),
                is_first,
            }));
            (start, is_first) = (end, stroke.is_none());
        }
    }

    /// Adds the steps that nothing hides to the strokes, and joins those that follow each other.
    #[simd]
    fn keep_seen<S: Simd>(
        &self,
        simd: S,
        steps: &[Step],
        traversal: &mut TraversalScratch,
        strokes: &mut Vec<Stroke>,
    ) {
        let (view, mut joined) = (&self.frame.view, STROKE_STEPS);
        for batch in steps.chunks(QUERIES * LANES) {
            let mut queries = Queries::new();
            for group in batch.chunks(LANES) {
                let (mut ends, mut biases) = ([[1.0; LANES]; 3], [0.0; LANES]);
                for (lane, Step { middle, .. }) in group.iter().enumerate() {
                    [ends[0][lane], ends[1][lane], ends[2][lane]] =
                        (self.camera.rotation.transpose() * *middle).as_vec3().into();
                    biases[lane] = (BIAS * self.depth(*middle) / self.camera.intrinsics[1]
                        + 1e-5 * middle.length()) as f32;
                }
                let ends = Vec3s::load(simd, &ends);
                let direction = if view.is_ortho { Vec3s::splat(simd, view.forward) } else { ends.unit() };
                let origin =
                    if view.is_ortho { ends - direction * ends.dot(direction) } else { Vec3s::zero(simd) };
                let rays = view.clipped(Rays { origin, direction });
                let reach = (ends - rays.origin).dot(direction) - load(simd, &biases, 0);
                queries.push(Query::new(rays, reach, first_lanes(simd, group.len()) & reach.simd_gt(0.0)));
            }
            self.frame.tracer.trace(simd, &mut queries, QueryKind::ClosestHit { cull: true }, traversal);
            for (group, query) in batch.chunks(LANES).zip(&queries) {
                let hidden = LaneSet::of(query.hits.found());
                for (lane, step) in group.iter().enumerate() {
                    joined = match strokes.last_mut() {
                        _ if hidden.contains(lane) => STROKE_STEPS,
                        Some([_, end]) if joined < STROKE_STEPS && !step.is_first => {
                            *end = step.stroke[1];
                            joined + 1
                        }
                        _ => {
                            strokes.push(step.stroke);
                            1
                        }
                    };
                }
            }
        }
    }
}
