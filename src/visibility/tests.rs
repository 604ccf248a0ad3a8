//! Light buffers and the other short cuts for a light's rays give the answers that the trees give.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;

use super::tracer::Tracer;
use super::{
    DeltaLight, InstanceProperties, ListedSet, Occlusion, PlacedLight, QUERIES, Query, QueryKind, SceneBvh,
    TraversalScratch,
};
use crate::geometry::Rays;
use crate::job::{Job, Workers};
use crate::math::lanes::*;
use crate::math::{DAffine3, DVec3, Level, Vec3, Vec3s, dispatch};
use crate::scene::Transform;
use crate::{Mesh, Scene, Shape};

const OPAQUE: InstanceProperties = InstanceProperties {
    shape: 0,
    is_hidden: false,
    material: 0,
    id: 0,
    occlusion: Occlusion::Solid,
    transmittance: Vec3::ZERO,
    is_culled: false,
};

fn within(dice: &mut Rng, half_side: f32) -> Vec3 {
    (Vec3::new(dice.f32(), dice.f32(), dice.f32()) * 2.0 - 1.0) * half_side
}

fn loose(triangles: impl Iterator<Item = [Vec3; 3]>) -> Mesh {
    let positions: Vec<_> = triangles.flatten().map(|corner| corner.as_dvec3().to_array()).collect();
    let triangles: Vec<_> = (0..positions.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Mesh::new(positions, triangles)
}

/// Closed and far from convex, less the fraction of triangles that `holes` says.
fn lumpy(dice: &mut Rng, holes: f32) -> Mesh {
    let corner = |ring: u32, step: u32| {
        let (down, round) = (f64::from(ring) / 16.0 * PI, f64::from(step % 24) / 24.0 * TAU);
        let radius = 0.7 + 0.3 * (4.0 * down).sin() * (3.0 * round).cos();
        (DVec3::new(down.sin() * round.cos(), down.sin() * round.sin(), down.cos()) * radius).as_vec3()
    };
    let quads =
        (0..16 * 24).map(|n| [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| corner(n / 24 + i, n % 24 + j)));
    loose(quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).filter(|_| dice.f32() >= holes))
}

fn cube(faces: usize) -> Mesh {
    let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let corner = |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.7 } else { 0.7 }));
    loose(quads[..faces].iter().map(|quad| quad.map(corner)).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))
}

fn meshes(dice: &mut Rng) -> [Mesh; 6] {
    let scraps: Vec<_> =
        (0..1500).map(|_| (within(dice, 0.8), [(); 3].map(|()| within(dice, 0.15)))).collect();
    // A sun along z sees these edge-on, and each edge has a triangle on both sides.
    let fin =
        |n: u8| [Vec3::X, -Vec3::X, Vec3::Z].map(|corner| corner + Vec3::Y * (f32::from(n) / 8.0 - 0.5));
    [
        lumpy(dice, 0.0),
        lumpy(dice, 0.1),
        loose(scraps.into_iter().map(|(centre, corners)| corners.map(|corner| centre + corner))),
        loose((0..9).map(fin).flat_map(|[a, b, c]| [[a, b, c], [a, c, b]])),
        cube(6),
        cube(3),
    ]
}

/// Around the mesh, just off its triangles, in its shadow, behind the light and far away.
fn origins(dice: &mut Rng, scene_bvh: &SceneBvh, light: PlacedLight) -> Vec<Vec3> {
    let placed = scene_bvh.table.instances[0].mesh().unwrap();
    let origin = |index: usize| {
        let triangle = dice.usize(..placed.mesh.triangles.len());
        let [a, b, c] = placed.mesh.corners(triangle).map(|corner| placed.transform.point_to_render(corner));
        let point = a.lerp(b, dice.f32()).lerp(c, dice.f32());
        let away = if light.is_sun { -light.position } else { (point - light.position).normalize() };
        match index % 5 {
            0 => placed.transform.position + within(dice, 2.0),
            1 => point + (b - a).cross(c - a).normalize_or_zero() * dice.choice([-3e-5, 3e-5]).unwrap(),
            2 => point + away * dice.f32() * 4.0 + within(dice, 0.02),
            3 => point - away * dice.f32() * 20.0,
            _ => point + away * 10_f32.powf(5.0 * dice.f32()),
        }
    };
    (0..100 * QUERIES * LANES).map(origin).collect()
}

#[simd]
fn transmittances<S: Simd>(
    simd: S,
    scene_bvh: &SceneBvh,
    light: PlacedLight,
    origins: &[Vec3],
    kind: QueryKind,
) -> Vec<f32> {
    let mut queries = Vec::new();
    for origins in origins.as_chunks::<LANES>().0 {
        let origin = Vec3s::load(simd, &[0, 1, 2].map(|axis| origins.map(|origin| origin[axis])));
        let place = Vec3s::splat(simd, light.position);
        let way = if light.is_sun { place } else { place - origin };
        let t_max = way.length_squared().sqrt() * if light.is_sun { f32::INFINITY } else { 1.0 - 2e-5 };
        queries.push(Query::new(Rays { origin, direction: way.unit() }, t_max, first_lanes(simd, LANES)));
    }
    let mut traversal = TraversalScratch::default();
    queries.chunks_mut(QUERIES).for_each(|queries| {
        Tracer { scene_bvh, is_called_off: &|| false }.trace(simd, queries, kind, &mut traversal)
    });
    queries.iter().flat_map(|query| *query.transmittance.x).collect()
}

#[test]
fn rays_to_a_light_are_blocked_as_the_tree_says() {
    let (mut dice, workers, mut scene_bvh) = (Rng::with_seed(1), Workers::default(), SceneBvh::default());
    let squashed = Transform::Euler {
        scale: DVec3::new(-1.5, 0.3, 1.0),
        angles: DVec3::new(20.0, 50.0, 70.0),
        translation: DVec3::ZERO,
    };
    let eye = DVec3::new(-2.0, 1.0, 0.5);
    let places = [
        (Vec3::Z, true),
        (Vec3::new(0.6, 0.0, -0.8), true),
        (Vec3::new(6.0, 3.0, 1.0), false),
        (Vec3::new(2.0, -1.0, 3.0), false),
    ];
    let light = |(index, (position, is_sun)): (usize, (Vec3, bool))| DeltaLight {
        index,
        position: position.as_dvec3() + if is_sun { DVec3::ZERO } else { eye },
        is_sun,
    };
    let lights: Vec<_> = (0..).zip(places).map(light).collect();
    for (index, mesh) in meshes(&mut dice).into_iter().enumerate() {
        let geometry = Scene::from_meshes(&[mesh]).unwrap().world.graph.geometries.at(0).clone();
        for transform in [Transform::IDENTITY, squashed] {
            scene_bvh.table.replace([(geometry.clone(), transform.to_affine(), OPAQUE)].into_iter());
            let (progress, budget) = &Default::default();
            scene_bvh
                .build(Job { workers: &workers, level: Level::new(), progress, budget, slice: None })
                .unwrap();
            scene_bvh.build_light_buffers(lights.iter().copied(), u64::MAX, &|_| 1.0, &workers);
            scene_bvh.table.rebase(eye);
            scene_bvh.follow_table();
            for light in lights.iter().map(|light| light.relative_to(eye)) {
                assert!(
                    scene_bvh.light_buffers.of(light.index, 0).is_some(),
                    "mesh {index}, light {}",
                    light.index
                );
                let origins = origins(&mut dice, &scene_bvh, light);
                let [quick, slow] = [
                    QueryKind::ToDeltaLight(light),
                    QueryKind::Transmittance { through_glass: true },
                ]
                .map(|kind| dispatch!(Level::new(), simd => transmittances(simd, &scene_bvh, light, &origins, kind)));
                let wrong = (0..origins.len()).find(|&ray| quick[ray] != slow[ray]);
                assert_eq!(wrong.map(|ray| (ray, origins[ray])), None, "mesh {index}, light {}", light.index);
                assert!(index == 3 || slow.contains(&0.0) && slow.contains(&1.0));
            }
        }
    }
}

/// Fails if a ray to the light's disk is blocked by an instance that its cone left out. Returns how many cones left out all.
#[simd]
fn count_clear_cones<S: Simd>(simd: S, scene_bvh: &SceneBvh, light: PlacedLight, dice: &mut Rng) -> usize {
    let (radius, mut traversal, mut clear) = (0.4, TraversalScratch::default(), 0);
    let (tracer, all) = (Tracer { scene_bvh, is_called_off: &|| false }, first_lanes(simd, LANES));
    for _ in 0..2000 {
        let start = within(dice, 3.0);
        let to_centre = if light.is_sun { light.position } else { light.position - start };
        let origin = Vec3s::splat(simd, start);
        let axis = Rays { origin, direction: Vec3s::splat(simd, to_centre.normalize()) };
        let length = if light.is_sun { f32::INFINITY } else { to_centre.length() };
        let listed = scene_bvh.listed_toward(simd, (light, radius), (axis, floats(simd, length)), all);
        clear += usize::from(listed == ListedSet::NONE);

        let (across, up) = to_centre.normalize().any_orthonormal_pair();
        let turns = [(); LANES].map(|()| (dice.f32() * TAU as f32).sin_cos());
        let rim = turns.map(|(sine, cosine)| to_centre + (across * sine + up * cosine) * radius);
        let way = Vec3s::load(simd, &[0, 1, 2].map(|axis| rim.map(|point| point[axis])));
        let t_max = way.length_squared().sqrt() * if light.is_sun { f32::INFINITY } else { 1.0 };
        let query = [Query::new(Rays { origin, direction: way.unit() }, t_max, all)];
        let (mut culled, mut whole, kind) = (query, query, QueryKind::Transmittance { through_glass: true });
        tracer.trace_among(simd, &mut culled, (kind, listed), &mut traversal);
        tracer.trace(simd, &mut whole, kind, &mut traversal);
        assert_eq!(*culled[0].transmittance.x, *whole[0].transmittance.x, "{start}");
    }
    clear
}

#[test]
fn a_cone_of_shadow_rays_keeps_every_instance_that_they_meet() {
    let (mut dice, workers, mut scene_bvh) = (Rng::with_seed(1), Workers::default(), SceneBvh::default());
    let mut scene = Scene::new();
    for shape in [Shape::Plane, Shape::Disk { radius: 0.6 }, Shape::Box { size: [1.0, 0.2, 0.5] }] {
        scene.add(shape).unwrap();
    }
    let instance = |(index, height): (usize, f64)| {
        let place = DVec3::new(height, height, -height);
        (scene.world.graph.geometries.at(index).clone(), DAffine3::from_translation(place), OPAQUE)
    };
    scene_bvh.table.replace([-2.0, -0.5, 1.0].into_iter().enumerate().map(instance));
    let (progress, budget) = &Default::default();
    scene_bvh.build(Job { workers: &workers, level: Level::new(), progress, budget, slice: None }).unwrap();
    scene_bvh.table.rebase(DVec3::ZERO);
    scene_bvh.follow_table();
    // The last one's disk reaches through the plane.
    for (position, is_sun, is_ever_clear) in [
        (Vec3::new(0.6, 0.8, 0.0), true, true),
        (Vec3::splat(2.0), false, true),
        (Vec3::Y * -1.8, false, false),
    ] {
        let light = PlacedLight { index: 0, position, is_sun };
        let clear = dispatch!(Level::new(), simd => count_clear_cones(simd, &scene_bvh, light, &mut dice));
        assert_eq!(clear > 500, is_ever_clear, "{clear} from {position}");
    }
}
