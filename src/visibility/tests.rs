//! Light buffers and the other short cuts for a lamp's rays give the answers that the trees give.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;

use super::{Beacon, Form, Goal, QUERIES, Query, Rays, Stacks, Tracer};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{DVec3, Level, Vec3, Vec3s, dispatch};
use crate::scene::{Placement, Time};
use crate::{Mesh, Scene};

fn within(dice: &mut Rng, reach: f32) -> Vec3 {
    (Vec3::new(dice.f32(), dice.f32(), dice.f32()) * 2.0 - 1.0) * reach
}

fn loose(triangles: impl Iterator<Item = [Vec3; 3]>) -> Mesh {
    let positions: Vec<_> = triangles.flatten().map(|corner| corner.as_dvec3().to_array()).collect();
    let triangles: Vec<_> = (0..positions.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Mesh::new(positions, triangles)
}

/// Closed and far from convex, less the share of triangles that `holes` says.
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

/// Around the mesh, just off its triangles, in its shadow, behind the lamp and far away.
fn origins(dice: &mut Rng, tracer: &Tracer, beacon: Beacon) -> Vec<Vec3> {
    let Form::Mesh(instance) = &tracer.layout.bodies[0].form else { unreachable!() };
    let origin = |number: usize| {
        let triangle = dice.usize(..instance.mesh.triangles.len());
        let [a, b, c] = instance.mesh.corners(triangle).map(|corner| instance.place(corner));
        let point = a.lerp(b, dice.f32()).lerp(c, dice.f32());
        let away = if beacon.is_sun { -beacon.place } else { (point - beacon.place).normalize() };
        match number % 5 {
            0 => instance.position + within(dice, 2.0),
            1 => point + (b - a).cross(c - a).normalize_or_zero() * dice.choice([-3e-5, 3e-5]).unwrap(),
            2 => point + away * dice.f32() * 4.0 + within(dice, 0.02),
            3 => point - away * dice.f32() * 20.0,
            _ => point + away * 10_f32.powf(5.0 * dice.f32()),
        }
    };
    (0..100 * QUERIES * LANES).map(origin).collect()
}

#[simd]
fn shares<S: Simd>(simd: S, tracer: &Tracer, beacon: Beacon, origins: &[Vec3], goal: Goal) -> Vec<f32> {
    let mut queries = Vec::new();
    for origins in origins.as_chunks::<LANES>().0 {
        let origin = Vec3s::load(simd, &[0, 1, 2].map(|axis| origins.map(|origin| origin[axis])));
        let place = Vec3s::splat(simd, beacon.place);
        let way = if beacon.is_sun { place } else { place - origin };
        let reach = way.length_squared().sqrt() * if beacon.is_sun { f32::INFINITY } else { 1.0 - 2e-5 };
        queries.push(Query::new(Rays { origin, direction: way.unit() }, reach, first_lanes(simd, LANES)));
    }
    let mut stacks = Stacks::default();
    queries.chunks_mut(QUERIES).for_each(|queries| tracer.trace(simd, queries, goal, &mut stacks));
    queries.iter().flat_map(|query| *query.share).collect()
}

#[test]
fn rays_to_a_lamp_are_blocked_as_the_tree_says() {
    let (mut dice, workers, mut tracer) = (Rng::with_seed(1), Workers::default(), Tracer::default());
    let squashed = Placement {
        scale: DVec3::new(-1.5, 0.3, 1.0),
        angles: DVec3::new(20.0, 50.0, 70.0),
        ..Placement::IDENTITY
    };
    let places = [
        (Vec3::Z, true),
        (Vec3::new(0.6, 0.0, -0.8), true),
        (Vec3::new(6.0, 3.0, 1.0), false),
        (Vec3::new(2.0, -1.0, 3.0), false),
    ];
    let beacons: Vec<_> =
        (0..).zip(places).map(|(number, (place, is_sun))| Beacon { number, place, is_sun }).collect();
    for (number, mesh) in meshes(&mut dice).into_iter().enumerate() {
        let mut world = Scene::from_meshes(&[mesh]).unwrap().world;
        for placement in [Placement::IDENTITY, squashed] {
            world.objects[0].placement = placement;
            tracer.layout.arrange(&world, DVec3::new(-2.0, 1.0, 0.5), Time::START, None);
            tracer.prepare(Level::new(), &workers);
            tracer.prepare_lamps(beacons.iter().copied(), u64::MAX, &workers);
            for &beacon in &beacons {
                assert!(
                    tracer.light_buffers.of(beacon, 0).is_some(),
                    "mesh {number}, lamp {}",
                    beacon.number
                );
                let origins = origins(&mut dice, &tracer, beacon);
                let [quick, slow] = [Goal::Lamp(beacon), Goal::Light { through_glass: true }].map(
                    |goal| dispatch!(Level::new(), simd => shares(simd, &tracer, beacon, &origins, goal)),
                );
                let wrong = (0..origins.len()).find(|&ray| quick[ray] != slow[ray]);
                assert_eq!(
                    wrong.map(|ray| (ray, origins[ray])),
                    None,
                    "mesh {number}, lamp {}",
                    beacon.number
                );
                assert!(number == 3 || slow.contains(&0.0) && slow.contains(&1.0));
            }
        }
    }
}
