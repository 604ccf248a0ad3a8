//! Batches of ray queries for the library's users.

use std::sync::{Mutex, PoisonError};

use super::hits::{Hit, Ray, SurfaceHit};
use super::{resolved, timing};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{Geometry, Rays};
use crate::job::{Job, Progress, Workers};
use crate::math::lanes::*;
use crate::math::{DVec3, Level, Vec3s, dispatch, prefetch};
use crate::prepared::{FrameNeeds, Overrides, PreparedScene, TextureNeeds};
use crate::scene::Scene;
use crate::settings::Settings;
use crate::shading::{
    ColourPipeline, Detail, HitGroups, OcclusionTester, ShadingOptions, SurfaceLocation, TriangleLanes,
};
use crate::visibility::{Hits, QUERIES, Queries, Query, QueryKind, Tracer, TraversalScratch};

/// How many rays a thread takes at a time.
const RAYS_PER_TASK: usize = 16_384;

/// A scene made ready for ray queries. Every surface counts, from either side, glass too, unless the settings have an
/// [alpha cutoff](Settings::alpha_cutoff).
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
    prepared: PreparedScene,
    /// The body and the id of each instance.
    bodies: Vec<[u32; 2]>,
    /// Rays pass surfaces that are less opaque than this. It is 0 if there are none.
    alpha_cutoff: f32,
    workers: Workers,
    level: Level,
    /// What earlier tasks have left. Making it anew would cost more than a small batch does.
    spare_scratch: Mutex<Vec<TraversalScratch>>,
}

impl RayCaster {
    /// Builds the search trees of the scene. Of the settings, only those of motion, the alpha cutoff, the quota, the threads and the
    /// SIMD level matter.
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        let (prepared, bodies, workers, spare_scratch) = Default::default();
        let mut caster = Self {
            prepared,
            bodies,
            alpha_cutoff: 0.0,
            workers,
            level: resolved::level(settings)?,
            spare_scratch,
        };
        caster.update(scene, settings).map(|()| caster)
    }

    /// Follows the scene's edits, or goes to another frame. Only what has changed is built again.
    pub fn update(&mut self, scene: &Scene, settings: &Settings) -> Result<()> {
        resolved::check_data_options(settings)?;
        self.workers.resize(settings.threads)?;
        self.level = resolved::level(settings)?;
        let scene = &*timing::scene_now(scene, settings)?;
        let needs = FrameNeeds {
            when: &timing::animation_time(scene, settings)?,
            overrides: Overrides { is_solid: true, ..Overrides::default() },
            camera: None,
            points: Default::default(),
            options: ShadingOptions { pipeline: ColourPipeline::Display, ..ShadingOptions::default() },
            environment: (None, 0.0, DVec3::Y, 0.0),
            textures: TextureNeeds::default(),
            light_turn: None,
            shows_shadow_catchers: true,
            only_id: None,
            traces_rays: true,
            shadowed_samples: 0,
            samples_lights: false,
        };
        let (progress, budget) = (&Progress::default(), &Budget::new(settings.quota));
        let job = Job { workers: &self.workers, level: self.level, progress, budget, slice: None };
        self.prepared.update(&scene.world, &needs, job).inspect_err(|_| self.bodies.clear())?;
        // The quota is for building, and not for the queries.
        self.prepared.shading.budget = Budget::default();
        self.alpha_cutoff =
            settings.alpha_cutoff.filter(|_| self.prepared.shading.has_alpha).unwrap_or(0.0) as f32;

        let graph = &scene.world.graph;
        let are_meshes = graph
            .shapes
            .values()
            .map(|shape| !matches!(graph.geometries[shape.geometry], Geometry::Primitive(_)));
        let mut next = [0, are_meshes.clone().filter(|is_mesh| !is_mesh).count() as u32];
        let take_next = |is_mesh: bool| {
            next[usize::from(is_mesh)] += 1;
            next[usize::from(is_mesh)] - 1
        };
        let (of_shapes, instances) =
            (Vec::from_iter(are_meshes.map(take_next)), &self.prepared.scene_bvh.table.instances);
        self.bodies = instances
            .iter()
            .map(|instance| [of_shapes[instance.properties.shape as usize], instance.properties.id])
            .collect();
        Ok(())
    }

    /// The bytes that the search trees take, with their own copies of the triangles.
    pub fn memory(&self) -> usize {
        self.prepared.scene_bvh.bytes()
    }

    /// Finds each ray's first hit. The two slices must be equally long.
    pub fn first_hits(&self, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.share_out(
            rays,
            hits,
            |rays, hits, traversal| dispatch!(self.level, simd => self.find_hits(simd, rays, hits, traversal)),
        )
    }

    /// The same with the normal, the barycentric coordinates and the texture coordinates of each hit.
    pub fn first_surfaces(&self, rays: &[Ray], hits: &mut [Option<SurfaceHit>]) -> Result<()> {
        self.share_out(
            rays,
            hits,
            |rays, hits, traversal| dispatch!(self.level, simd => self.find_surfaces(simd, rays, hits, traversal)),
        )
    }

    /// Finds whether each ray hits anything, which is quicker. The two slices must be equally long.
    pub fn any_hits(&self, rays: &[Ray], blocked: &mut [bool]) -> Result<()> {
        if self.alpha_cutoff > 0.0 {
            let mut hits = vec![None; blocked.len()];
            self.first_hits(rays, &mut hits)?;
            blocked.iter_mut().zip(hits).for_each(|(blocked, hit)| *blocked = hit.is_some());
            return Ok(());
        }
        self.share_out(
            rays,
            blocked,
            |rays, blocked, traversal| dispatch!(self.level, simd => self.find_blocked(simd, rays, blocked, traversal)),
        )
    }

    fn share_out<T: Send>(
        &self,
        rays: &[Ray],
        answers: &mut [T],
        work: impl Fn(&[Ray], &mut [T], &mut TraversalScratch) + Sync,
    ) -> Result<()> {
        if rays.len() != answers.len() {
            return Err(Error::settings(format!(
                "there are {} rays but room for {} answers",
                rays.len(),
                answers.len()
            )));
        }
        self.workers.each_run(answers, RAYS_PER_TASK, |first, answers| {
            let spare = || self.spare_scratch.lock().unwrap_or_else(PoisonError::into_inner);
            let mut traversal = spare().pop().unwrap_or_default();
            work(&rays[first..][..answers.len()], answers, &mut traversal);
            spare().push(traversal);
        });
        Ok(self.prepared.shading.budget.check()?)
    }

    #[simd]
    fn find_hits<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        answers: &mut [Option<Hit>],
        traversal: &mut TraversalScratch,
    ) {
        let mut queries = Queries::new();
        for (rays, answers) in rays.chunks(QUERIES * LANES).zip(answers.chunks_mut(QUERIES * LANES)) {
            self.trace_to_closest(simd, rays, &mut queries, traversal);
            answers.fill(None);
            for (Query { hits, .. }, answers) in queries.iter().zip(answers.chunks_mut(LANES)) {
                for lane in LaneSet::of(hits.found()) {
                    answers[lane] = Some(self.hit(hits, lane));
                }
            }
        }
    }

    #[simd]
    fn find_surfaces<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        answers: &mut [Option<SurfaceHit>],
        traversal: &mut TraversalScratch,
    ) {
        let (mut queries, mut triangles) = (Queries::new(), TriangleLanes::blank(simd));
        let PreparedScene { scene_bvh, shading, .. } = &self.prepared;
        for (rays, answers) in rays.chunks(QUERIES * LANES).zip(answers.chunks_mut(QUERIES * LANES)) {
            self.trace_to_closest(simd, rays, &mut queries, traversal);
            let groups = rays.chunks(LANES).zip(answers.chunks_mut(LANES));
            for (Query { rays, hits, .. }, (given, answers)) in queries.iter().zip(groups) {
                // Memory is slower than coherent rays are, so the next batch's is fetched meanwhile.
                for lane in QUERIES * LANES..(QUERIES + 1) * LANES {
                    prefetch(simd, given, lane);
                    prefetch(simd, answers, lane);
                }
                if !hits.found().all_true() {
                    answers.fill(None);
                }
                if hits.found().any_true() {
                    let location = shading.locate(simd, &scene_bvh.table, (rays, hits), &mut triangles);
                    self.write_surfaces(hits, &location, answers);
                }
            }
        }
    }

    #[inline(always)]
    fn write_surfaces<S: Simd>(
        &self,
        hits: &Hits<S>,
        location: &SurfaceLocation<S>,
        answers: &mut [Option<SurfaceHit>],
    ) {
        let SurfaceLocation {
            barycentrics: [second, third],
            uv: [u, v],
            geometric_normal: face,
            shading_normal: normal,
        } = location;
        let is_mesh = hits.instance.simd_ge(self.prepared.scene_bvh.table.primitives.len() as i32);
        let first = only(is_mesh, -*second + 1.0 - *third);
        // A transpose moves eight of each hit's numbers at once.
        let rows = transpose(u.simd, [u, v, &normal.x, &normal.y, &normal.z, &face.x, &face.y, &face.z]);
        for lane in LaneSet::of(hits.found()) {
            let [u, v, x, y, z, face_x, face_y, face_z] = *rows[lane];
            answers[lane] = Some(SurfaceHit {
                hit: self.hit(hits, lane),
                normal: [x, y, z],
                face_normal: [face_x, face_y, face_z],
                barycentrics: [first[lane], second[lane], third[lane]],
                uv: [u, v],
            });
        }
    }

    #[inline(always)]
    fn hit<S: Simd>(&self, hits: &Hits<S>, lane: usize) -> Hit {
        let (table, instance) = (&self.prepared.scene_bvh.table, hits.instance[lane] as usize);
        let [body, id] = self.bodies[instance];
        Hit {
            distance: hits.distance[lane],
            body,
            id,
            triangle: if instance >= table.primitives.len() { hits.triangle[lane] as u32 } else { u32::MAX },
        }
    }

    #[inline(always)]
    fn trace_to_closest<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        queries: &mut Queries<S>,
        traversal: &mut TraversalScratch,
    ) {
        self.trace(simd, rays, QueryKind::ClosestHit { cull: false }, queries, traversal);
        if self.alpha_cutoff > 0.0 {
            self.pass_through_holes(simd, rays, queries, traversal);
        }
    }

    #[simd]
    fn pass_through_holes<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        queries: &mut Queries<S>,
        traversal: &mut TraversalScratch,
    ) {
        let (PreparedScene { scene_bvh, shading, .. }, mut groups) = (&self.prepared, HitGroups::new());
        let mut tester =
            OcclusionTester { tracer: self.tracer(), shading, traversal, rays: &mut 0, soft_rays: 0 };
        for (query, rays) in queries.iter_mut().zip(rays.chunks(LANES)) {
            let group = groups.first(simd, 1);
            (group[0].rays, group[0].hits) = (query.rays, query.hits);
            shading.find_surfaces(simd, &scene_bvh.table, Detail::Outline, group);
            let t_max = self.query(simd, rays).hits.distance;
            tester.pass_through_holes(simd, &mut group[0], (t_max, false), self.alpha_cutoff);
            query.hits = group[0].hits;
        }
    }

    #[simd]
    fn find_blocked<S: Simd>(
        &self,
        simd: S,
        rays: &[Ray],
        answers: &mut [bool],
        traversal: &mut TraversalScratch,
    ) {
        let mut queries = Queries::new();
        for (rays, answers) in rays.chunks(QUERIES * LANES).zip(answers.chunks_mut(QUERIES * LANES)) {
            self.trace(
                simd,
                rays,
                QueryKind::Transmittance { through_glass: false },
                &mut queries,
                traversal,
            );
            for (query, (answers, rays)) in
                queries.iter().zip(answers.chunks_mut(LANES).zip(rays.chunks(LANES)))
            {
                for ((answer, ray), left) in answers.iter_mut().zip(rays).zip(*query.transmittance.x) {
                    *answer = (ray.t_max > 0.0) & (left == 0.0);
                }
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
        self.tracer().trace(simd, queries, kind, traversal);
    }

    fn tracer(&self) -> Tracer<'_> {
        Tracer { scene_bvh: &self.prepared.scene_bvh, is_called_off: &|| false }
    }

    /// Up to eight rays in lanes.
    #[inline(always)]
    fn query<S: Simd>(&self, simd: S, rays: &[Ray]) -> Query<S> {
        let mut padded;
        let rays: &[Ray; LANES] = match rays.first_chunk() {
            Some(eight) => eight,
            None => {
                padded = [Ray::NOWHERE; LANES];
                padded[..rays.len()].copy_from_slice(rays);
                &padded
            }
        };
        let (mut records, origin) = ([[0.0; LANES]; LANES], self.prepared.scene_bvh.table.origin);
        for (record, ray) in records.iter_mut().zip(rays) {
            let ([x, y, z], [along_x, along_y, along_z]) =
                ((DVec3::from(ray.origin) - origin).as_vec3().to_array(), ray.direction);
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
