//! The `rays` suite: ray queries against Embree, on one thread each.

mod embree;
mod workload;

use anyhow::{Result, ensure};
use rushlight::{Hit, Ray, RayCaster, Scene, Settings};

use self::embree::{Embree, EmbreeScene, Packets};
use self::workload::PlainRay;
use crate::bunny;
use crate::table::{Row, Table};
use crate::timing::race;

/// Two exact tests may round a ray that grazes an outline to different sides. This many in a million may.
const GRAZING_PER_MILLION: usize = 20;

pub fn run() -> Result<Table> {
    let (embree, mut table) = (Embree::load()?, Table::default());
    let settings = Settings::default().threads(1);
    for (name, mesh) in bunny::both()? {
        let scene = Scene::from_files("bunny.obj", [("bunny.obj", mesh.to_obj()?.as_bytes())])?;
        let caster = RayCaster::new(&scene, &settings)?;
        let [ours, theirs] =
            race([&mut || drop(RayCaster::new(&scene, &settings)), &mut || drop(embree.build(&mesh, true))]);
        let size = format!("{:.1} bytes a triangle", caster.memory() as f64 / mesh.triangles.len() as f64);
        table.show("Building", Row::new(name, "Embree robust", ours, theirs, size));

        let peers = [embree.build(&mesh, true), embree.build(&mesh, false)];
        let camera = workload::camera();
        let mut hits = vec![(0.0, 0); camera.len()];
        peers[0].trace(&Packets::<1>::new(&camera), false, false, &mut hits);
        let points = workload::seen_points(&mesh, &camera, &hits);
        for (kind, rays) in [
            ("camera", camera),
            ("shadow", workload::shadow(&points)),
            ("bounce out", workload::bounce(&points, 1.0)),
            ("bounce in", workload::bounce(&points, -1.0)),
        ] {
            let case = Case {
                name: format!("{name}, {kind}"),
                any: kind == "shadow",
                coherent: !kind.starts_with("bounce"),
                rays,
            };
            table.count("Against Embree's robust mode", case.measure(&caster, &peers[0], "Embree robust")?);
            table.show(
                "Against Embree's default mode, which is not watertight",
                case.measure(&caster, &peers[1], "Embree")?,
            );
        }
    }
    Ok(table)
}

struct Case {
    name: String,
    /// Whether it asks only if a ray is blocked.
    any: bool,
    coherent: bool,
    rays: Vec<PlainRay>,
}

impl Case {
    fn measure(&self, caster: &RayCaster, peer: &EmbreeScene<'_>, peer_name: &str) -> Result<Row> {
        let Self { any, coherent, ref rays, .. } = *self;
        let widen = |vector: glam::Vec3| vector.to_array().map(f64::from);
        let our_rays: Vec<Ray> = rays
            .iter()
            .map(|ray| Ray::new(widen(ray.origin), widen(ray.direction)).within(ray.reach.into()))
            .collect();
        let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
        let (ones, eights, sixteens) =
            (Packets::<1>::new(rays), Packets::<8>::new(rays), Packets::<16>::new(rays));
        let [mut singly, mut by_eight, mut by_sixteen] = [(); 3].map(|()| vec![(0.0, 0); rays.len()]);
        let [ours, times @ ..] = race([
            &mut || {
                if any {
                    caster.any_hits(&our_rays, &mut blocked)
                } else {
                    caster.first_hits(&our_rays, &mut hits)
                }
                .unwrap()
            },
            &mut || peer.trace(&ones, any, false, &mut singly),
            &mut || peer.trace(&eights, any, coherent, &mut by_eight),
            &mut || peer.trace(&sixteens, any, coherent, &mut by_sixteen),
        ]);
        let ways = times.into_iter().zip([
            ("single", singly),
            ("packets of 8", by_eight),
            ("packets of 16", by_sixteen),
        ]);
        let (theirs, (way, answers)) = ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three");

        let agrees = |ray: usize| {
            if any { blocked[ray] == (answers[ray].0 < 0.0) } else { same_hit(hits[ray], answers[ray]) }
        };
        let differing = (0..rays.len()).filter(|&ray| !agrees(ray)).count();
        ensure!(
            differing * 1_000_000 <= rays.len() * GRAZING_PER_MILLION,
            "{}: {differing} rays differ from {peer_name}'s",
            self.name
        );
        let note = format!(
            "{:.1} million rays a second; {differing} of {} differ",
            rays.len() as f64 / ours / 1e6,
            rays.len()
        );
        Ok(Row::new(&self.name, &format!("{peer_name}, {way}"), ours, theirs, note))
    }
}

/// The same triangle, or its neighbour at the same distance.
fn same_hit(ours: Option<Hit>, (distance, triangle): (f32, u32)) -> bool {
    let Some(hit) = ours else { return distance.is_infinite() };
    let tolerance = if hit.triangle() == Some(triangle as usize) { 1e-4 } else { 1e-5 };
    (hit.distance() - f64::from(distance)).abs() < tolerance
}
