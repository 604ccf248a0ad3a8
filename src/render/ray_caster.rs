//! Batches of ray queries for the library's users.

use super::resolved;
use crate::error::{Error, Result};
use crate::geometry::{Geometry, Rays};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{DVec3, Level, Vec3, Vec3s, dispatch};
use crate::scene::{AnimationTime, Pose, PosedShape, Scene};
use crate::settings::Settings;
use crate::visibility::{
    InstanceProperties, Occlusion, QUERIES, Queries, Query, QueryKind, SceneBvh, TraversalScratch,
};

/// How many rays a thread takes at a time.
const RAYS_PER_TASK: usize = 16_384;

/// A ray in the scene's own axes and units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: [f64; 3],
    direction: [f32; 3],
    t_max: f32,
}

impl Ray {
    /// An endless ray. The direction may have any length; with none, or with a NaN, the ray hits nothing.
    pub fn new(origin: [f64; 3], direction: [f64; 3]) -> Self {
        match DVec3::from(direction).try_normalize().filter(|_| DVec3::from(origin).is_finite()) {
            Some(direction) => Self { origin, direction: direction.as_vec3().into(), t_max: f32::INFINITY },
            None => Self { origin: [0.0; 3], direction: [0.0, 0.0, 1.0], t_max: 0.0 },
        }
    }

    /// The same ray, ending after this distance.
    #[must_use]
    pub fn within(self, distance: f64) -> Self {
        Self { t_max: if distance > 0.0 { self.t_max.min(distance as f32) } else { 0.0 }, ..self }
    }
}

/// Where a ray first meets the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    distance: f32,
    instance: u32,
    /// `u32::MAX` on a primitive.
    triangle: u32,
}

impl Hit {
    /// How far along the ray, in the scene's units.
    pub fn distance(&self) -> f64 {
        self.distance.into()
    }

    /// What was hit, counted from 0: the primitives in the file's order, and then the meshes.
    pub fn body(&self) -> usize {
        self.instance as usize
    }

    /// The triangle within that mesh, counted from 0 in the file's order; `None` on a primitive.
    pub fn triangle(&self) -> Option<usize> {
        (self.triangle != u32::MAX).then_some(self.triangle as usize)
    }
}

/// A scene made ready for ray queries. Every surface counts, from either side, glass too.
///
/// Neighbours in a batch that run close together are traced together, so keep them side by side.
/// Arithmetic is f32 about the scene's middle: start a ray from a surface about 1e-5 of the scene's size off it.
///
/// ```
/// use rushlight::{Ray, RayCaster, Scene, Settings};
///
/// let scene = Scene::from_text("PRIMITIVE\n TYPE sphere\n RADIUS 2")?;
/// let caster = RayCaster::new(&scene, &Settings::default())?;
/// let mut hits = [None];
/// caster.first_hits(&[Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])], &mut hits)?;
/// assert_eq!(hits[0].map(|hit| hit.distance()), Some(3.0));
/// # Ok::<(), rushlight::Error>(())
/// ```
pub struct RayCaster {
    scene_bvh: SceneBvh,
    workers: Workers,
    level: Level,
}

impl RayCaster {
    /// Builds the search trees of the scene at frame 0. Of the settings, only the threads and the SIMD level matter.
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        let mut caster = Self {
            scene_bvh: SceneBvh::default(),
            workers: Workers::default(),
            level: resolved::level(settings)?,
        };
        caster.workers.resize(settings.threads)?;
        let graph = &scene.world.graph;
        let pose = Pose::new(graph, &AnimationTime::REST);
        // Points and lines have no size, so no ray meets them.
        let has_size = |shape: &PosedShape| !matches!(shape.geometry, Geometry::Billboards(_));
        let mut shapes: Vec<_> = pose.shapes(graph).map(|(_, shape)| shape).filter(has_size).collect();
        shapes.sort_by_key(|shape| shape.geometry.mesh().is_some());
        let (occlusion, transmittance) = (Occlusion::Solid, Vec3::ZERO);
        let properties =
            InstanceProperties { material: 0, id: 0, occlusion, transmittance, is_culled: false };
        caster
            .scene_bvh
            .table
            .replace(shapes.into_iter().map(|shape| (shape.geometry, shape.transform, properties)));
        caster.scene_bvh.build(caster.level, &caster.workers);
        caster.scene_bvh.follow_table();
        Ok(caster)
    }

    /// The bytes that the search trees take, with their own copies of the triangles.
    pub fn memory(&self) -> usize {
        self.scene_bvh.bytes()
    }

    /// Finds each ray's first hit. The two slices must be equally long.
    pub fn first_hits(&self, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.share_out(
            rays,
            hits,
            |rays, hits| dispatch!(self.level, simd => self.find_hits(simd, rays, hits)),
        )
    }

    /// Finds whether each ray hits anything, which is quicker. The two slices must be equally long.
    pub fn any_hits(&self, rays: &[Ray], blocked: &mut [bool]) -> Result<()> {
        self.share_out(
            rays,
            blocked,
            |rays, blocked| dispatch!(self.level, simd => self.find_blocked(simd, rays, blocked)),
        )
    }

    fn share_out<T: Send>(
        &self,
        rays: &[Ray],
        answers: &mut [T],
        work: impl Fn(&[Ray], &mut [T]) + Sync,
    ) -> Result<()> {
        if rays.len() != answers.len() {
            return Err(Error::settings(format!(
                "there are {} rays but room for {} answers",
                rays.len(),
                answers.len()
            )));
        }
        self.workers.each_run(answers, RAYS_PER_TASK, |first, answers| {
            work(&rays[first..][..answers.len()], answers)
        });
        Ok(())
    }

    #[simd]
    fn find_hits<S: Simd>(&self, simd: S, rays: &[Ray], answers: &mut [Option<Hit>]) {
        let (mut queries, mut traversal) = (Queries::new(), TraversalScratch::default());
        for (rays, answers) in rays.chunks(QUERIES * LANES).zip(answers.chunks_mut(QUERIES * LANES)) {
            self.trace(simd, rays, QueryKind::ClosestHit { cull: false }, &mut queries, &mut traversal);
            answers.fill(None);
            for (Query { hits, .. }, answers) in queries.iter().zip(answers.chunks_mut(LANES)) {
                for lane in LaneSet::of(hits.found()) {
                    let instance = hits.instance[lane] as u32;
                    let is_mesh = instance as usize >= self.scene_bvh.table.primitives.len();
                    let triangle = if is_mesh { hits.triangle[lane] as u32 } else { u32::MAX };
                    answers[lane] = Some(Hit { distance: hits.distance[lane], instance, triangle });
                }
            }
        }
    }

    #[simd]
    fn find_blocked<S: Simd>(&self, simd: S, rays: &[Ray], answers: &mut [bool]) {
        let (mut queries, mut traversal) = (Queries::new(), TraversalScratch::default());
        for (rays, answers) in rays.chunks(QUERIES * LANES).zip(answers.chunks_mut(QUERIES * LANES)) {
            self.trace(
                simd,
                rays,
                QueryKind::Transmittance { through_glass: false },
                &mut queries,
                &mut traversal,
            );
            for (at, (answer, ray)) in answers.iter_mut().zip(rays).enumerate() {
                *answer = (ray.t_max > 0.0) & (queries[at / LANES].transmittance.x[at % LANES] == 0.0);
            }
        }
    }

    #[inline(always)]
    fn trace<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        kind: QueryKind,
        queries: &mut Queries<S>,
        traversal: &mut TraversalScratch,
    ) {
        queries.clear();
        for rays in rays.chunks(LANES) {
            queries.push(self.query(simd, rays));
        }
        self.scene_bvh.trace(simd, queries, kind, traversal);
    }

    /// Up to eight rays in lanes.
    #[inline(always)]
    fn query<S: Simd>(&self, simd: S, rays: &[Ray]) -> Query<S> {
        let mut records = [[0.0; LANES]; LANES];
        for (record, ray) in records.iter_mut().zip(rays) {
            let [x, y, z] = (DVec3::from(ray.origin) - self.scene_bvh.table.origin).as_vec3().to_array();
            let [along_x, along_y, along_z] = ray.direction;
            *record = [x, y, z, 0.0, along_x, along_y, along_z, ray.t_max];
        }
        let [x, y, z, _, along_x, along_y, along_z, t_max] = transpose(simd, records.each_ref());
        let rays = Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) };
        Query::new(rays, t_max, t_max.simd_gt(0.0))
    }
}

impl std::fmt::Debug for RayCaster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RayCaster").finish_non_exhaustive()
    }
}
