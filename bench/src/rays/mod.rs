//! The `rays` suite: ray queries against Embree, on one thread each.

mod embree;
mod shapes;
mod workload;

use anyhow::{Result, ensure};
use glam::{Mat4, Vec3};
use rushlight::{Object, Ray, RayCaster, Scene, Settings, SurfaceHit};

use self::embree::{Answer, Embree, EmbreeScene, Packets};
use self::shapes::Shape;
use self::workload::PlainRay;
use crate::bunny;
use crate::table::{Row, Table};
use crate::timing::race;

/// Two exact tests may round a ray that grazes an outline to different sides. This many in a million may.
const GRAZING_PER_MILLION: usize = 20;
/// Each side also rounds an instance's transform in its own way, and the outlines of far leaves are many.
const GRAZING_INSTANCES_PER_MILLION: usize = 1000;

/// With no names, it takes every shape.
pub fn run(names: &[String]) -> Result<Table> {
    let (embree, mut table) = (Embree::load()?, Table::default());
    let bunnies = bunny::both()?.map(|(name, mesh)| shapes::bunny(name, mesh));
    let statue = &bunnies[0].meshes[0];
    let others = [shapes::hall(statue), shapes::pipes(), shapes::foliage(), shapes::instances(statue)];
    for (title, shapes) in [("The bunny", &bunnies[..]), ("Other shapes", &others)] {
        for shape in shapes.iter().filter(|shape| names.is_empty() || names.contains(&shape.name.into())) {
            compare(&embree, shape, title, &mut table)?;
        }
    }
    Ok(table)
}

fn compare(embree: &Embree, shape: &Shape, title: &str, table: &mut Table) -> Result<()> {
    let (scene, settings) = (our_scene(shape)?, Settings::default().threads(1));
    let (caster, peer) = (RayCaster::new(&scene, &settings)?, embree.build(shape));
    let [ours, theirs] =
        race([&mut || drop(RayCaster::new(&scene, &settings)), &mut || drop(embree.build(shape))]);
    let triangles: usize = shape.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    let size = format!("{triangles} triangles, {:.0} bytes each", caster.memory() as f64 / triangles as f64);
    table.show("Building", Row::new(shape.name, "Embree", ours, theirs, size));

    let camera = workload::camera(&shape.view);
    let mut hits = vec![Answer::default(); camera.len()];
    peer.trace(&Packets::<1>::new(&camera), false, false, &mut hits);
    let points = workload::seen_points(shape, &camera, &hits);
    let mut kinds = vec![
        ("camera", camera),
        ("shadow", workload::shadow(&shape.view, &points)),
        ("bounce out", workload::bounce(&shape.view, &points, 1.0)),
    ];
    if shape.name.ends_with("bunny") {
        kinds.push(("bounce in", workload::bounce(&shape.view, &points, -1.0)));
    }
    for (kind, rays) in kinds {
        let case = Case { shape, kind, rays };
        table.count(title, case.measure(&caster, &peer)?);
    }
    Ok(())
}

fn our_scene(shape: &Shape) -> Result<Scene> {
    let open =
        |mesh: &bunny::Mesh| Ok(Scene::from_files("mesh.obj", [("mesh.obj", mesh.to_obj()?.as_bytes())])?);
    let mut parts = shape.meshes.iter().map(open).collect::<Result<Vec<Scene>>>()?;
    if shape.instances.is_empty() {
        return Ok(parts.remove(0));
    }
    let mut scene = Scene::new();
    for &(mesh, pose) in &shape.instances {
        let rows = Mat4::from(pose).transpose().to_cols_array_2d();
        scene.add(Object::from(&parts[mesh]).pose(rows.map(|row| row.map(f64::from))))?;
    }
    Ok(scene)
}

struct Case<'a> {
    shape: &'a Shape,
    kind: &'a str,
    rays: Vec<PlainRay>,
}

impl Case<'_> {
    /// Shadow rays ask only whether they are blocked. For the others, both sides give a normal and barycentrics.
    fn measure(&self, caster: &RayCaster, peer: &EmbreeScene<'_>) -> Result<Row> {
        let (Self { shape, kind, rays }, name) = (self, format!("{}, {}", self.shape.name, self.kind));
        let (any, coherent) = (*kind == "shadow", !kind.starts_with("bounce"));
        let widen = |vector: Vec3| vector.to_array().map(f64::from);
        let our_rays: Vec<Ray> = rays
            .iter()
            .map(|ray| Ray::new(widen(ray.origin), widen(ray.direction)).within(ray.reach.into()))
            .collect();
        let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
        let (ones, eights, sixteens) =
            (Packets::<1>::new(rays), Packets::<8>::new(rays), Packets::<16>::new(rays));
        let [mut singly, mut by_eight, mut by_sixteen] =
            [(); 3].map(|()| vec![Answer::default(); rays.len()]);
        let [ours, times @ ..] = race([
            &mut || {
                if any {
                    caster.any_hits(&our_rays, &mut blocked)
                } else {
                    caster.first_surfaces(&our_rays, &mut hits)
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

        let agrees = |ray: usize| match any {
            true => blocked[ray] == (answers[ray].distance < 0.0),
            false => same_hit(shape, hits[ray], answers[ray]),
        };
        let differing = (0..rays.len()).filter(|&ray| !agrees(ray)).count();
        let allowed =
            if shape.instances.is_empty() { GRAZING_PER_MILLION } else { GRAZING_INSTANCES_PER_MILLION };
        ensure!(
            differing * 1_000_000 <= rays.len() * allowed,
            "{name}: {differing} rays differ from Embree's"
        );
        let note = format!(
            "{:.2} million rays a second; {differing} of {} differ",
            rays.len() as f64 / ours / 1e6,
            rays.len()
        );
        Ok(Row::new(&name, &format!("Embree, {way}"), ours, theirs, note))
    }
}

/// The same triangle, or its neighbour at the same distance.
fn same_hit(shape: &Shape, ours: Option<SurfaceHit>, theirs: Answer) -> bool {
    let Some(SurfaceHit { hit, .. }) = ours else { return theirs.distance.is_infinite() };
    let tolerance = if hit.triangle() == Some(theirs.triangle as usize) { 1e-4 } else { 1e-5 };
    (hit.distance() as f32 - theirs.distance).abs() < tolerance * workload::scale(&shape.view)
}
