//! The scenes that rays are cast at. All but the bunny are made up here, in metres.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::bunny::Mesh;

pub struct Shape {
    pub name: &'static str,
    pub meshes: Vec<Mesh>,
    /// Each use of a mesh. With none, the one mesh is the whole scene.
    pub instances: Vec<(usize, Affine3A)>,
    pub view: View,
}

pub struct View {
    pub eye: Vec3,
    pub target: Vec3,
    /// The picture's side at a distance of 1, and in pixels.
    pub width: f32,
    pub pixels: usize,
    pub light: Vec3,
}

pub fn bunny(name: &'static str, mesh: Mesh) -> Shape {
    let (eye, light) = (vec3(0.5, 0.7, 3.2), vec3(-3.0, 5.0, 3.0));
    single(name, mesh, View { eye, target: Vec3::ZERO, width: 0.76, pixels: 1024, light })
}

/// Seen from inside: a few huge triangles, around furniture of every size.
pub fn hall(statue: &Mesh) -> Shape {
    let (mut hall, mut random) = (Mesh::default(), Rng::with_seed(1));
    hall.add(&block(vec3(24.0, 7.0, 12.0)), at(Vec3::ZERO));
    let column = lathe(32, 1, |rise| (0.3, 7.0 * rise));
    let vase = lathe(64, 32, |rise| (0.08 + 0.05 * (rise * 5.0).sin(), 0.4 * rise));
    let lamp = lathe(48, 24, |turn| (0.6 + 0.04 * (turn * TAU).cos(), 0.04 * (turn * TAU).sin()));
    let (table, mut chair) = (on_legs(vec3(1.8, 0.75, 0.9)), on_legs(vec3(0.45, 0.45, 0.45)));
    for slat in 0..5 {
        chair.add(&block(vec3(0.05, 0.5, 0.02)), at(vec3(slat as f32 * 0.1 - 0.2, 0.45, 0.21)));
    }
    for x in (0..7).map(|bay| bay as f32 * 3.0 - 9.0) {
        hall.add(&block(vec3(0.3, 0.4, 12.0)), at(vec3(x, 6.5, 0.0)));
        hall.add(&lamp, at(vec3(x, 4.5, 0.0)));
        for side in [-1.0, 1.0] {
            hall.add(&column, at(vec3(x, 0.0, side * 4.5)));
            let place = at(vec3(x, 0.0, side * 2.0)) * Affine3A::from_rotation_y(random.f32() * TAU);
            hall.add(&table, place);
            hall.add(&vase, place * at(Vec3::Y * 0.75));
            for seat in 0..6 {
                let turn = Affine3A::from_rotation_y((seat / 3) as f32 * PI + random.f32() * 0.3);
                hall.add(&chair, place * turn * at(vec3((seat % 3) as f32 * 0.6 - 0.6, 0.0, 0.6)));
            }
        }
    }
    for x in [-4.0, 6.0] {
        hall.add(statue, at(vec3(x, 0.6, 0.0)) * Affine3A::from_scale(Vec3::splat(0.6)));
    }
    let (eye, target, light) = (vec3(-11.0, 1.7, 0.8), vec3(0.0, 1.2, 0.0), vec3(0.5, 5.5, 1.0));
    single("hall", hall, View { eye, target, width: 1.15, pixels: 1024, light })
}

/// Twenty diagonal pipes, whose 80,000 triangles are each as long as a pipe.
pub fn pipes() -> Shape {
    let (mut pipes, mut random) = (Mesh::default(), Rng::with_seed(2));
    let pipe = lathe(2000, 1, |rise| (0.15, 10.0 * rise - 5.0));
    for _ in 0..20 {
        let diagonal = within(&mut random).signum() + within(&mut random) * 0.3;
        let turn = Quat::from_rotation_arc(Vec3::Y, diagonal.normalize());
        pipes.add(&pipe, Affine3A::from_rotation_translation(turn, within(&mut random) * 1.5));
    }
    let (eye, light) = (vec3(2.0, 3.0, 12.0), vec3(-8.0, 14.0, 8.0));
    single("pipes", pipes, View { eye, target: Vec3::ZERO, width: 0.7, pixels: 128, light })
}

/// One tree with 120,000 leaves.
pub fn foliage() -> Shape {
    let (eye, light) = (vec3(2.0, 3.0, 11.0), vec3(-10.0, 20.0, 10.0));
    let view = View { eye, target: Vec3::Y * 5.0, width: 0.7, pixels: 512, light };
    single("foliage", tree(&mut Rng::with_seed(3), 300, 0.05), view)
}

/// A wood of 2,500 turned and scaled copies of three small trees and a statue, on a ground.
pub fn instances(statue: &Mesh) -> Shape {
    let (mut random, mut standing) = (Rng::with_seed(4), Mesh::default());
    standing.add(statue, Affine3A::from_scale(Vec3::splat(2.0)) * at(Vec3::Y));
    let mut meshes = vec![block(vec3(320.0, 0.01, 320.0)), standing];
    meshes.extend([8, 12, 16].map(|boughs| tree(&mut random, boughs, 0.12)));
    let copy = |number: usize| {
        let place = vec3((number % 50) as f32 - 25.0, 0.0, (number / 50) as f32 - 25.0) * 6.0;
        let (scale, turn) = (0.6 + 0.6 * random.f32(), Quat::from_rotation_y(random.f32() * TAU));
        let shift = place + within(&mut random).with_y(0.0) * 2.0;
        (random.usize(1..5), Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, shift))
    };
    let instances = (0..2500).map(copy).chain([(0, Affine3A::IDENTITY)]).collect();
    let (eye, target, light) = (vec3(10.0, 22.0, 90.0), vec3(0.0, 0.0, 50.0), vec3(-150.0, 300.0, 200.0));
    Shape { name: "instances", meshes, instances, view: View { eye, target, width: 0.8, pixels: 512, light } }
}

fn single(name: &'static str, mesh: Mesh, view: View) -> Shape {
    Shape { name, meshes: vec![mesh], instances: Vec::new(), view }
}

fn at(place: Vec3) -> Affine3A {
    Affine3A::from_translation(place)
}

/// A point of the cube from −1 to 1.
fn within(random: &mut Rng) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// It stands on the origin.
fn block(size: Vec3) -> Mesh {
    let corner = |bits: u32| Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit != 0)));
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Mesh {
        positions: (0..8).map(|bits| (corner(bits) - vec3(0.5, 0.0, 0.5)) * size).collect(),
        triangles: quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    }
}

/// `profile` gives a radius and a height for each number from 0 to 1.
fn lathe(sides: u32, rings: u32, profile: impl Fn(f32) -> (f32, f32)) -> Mesh {
    let point = |number: u32| {
        let (radius, height) = profile((number / sides) as f32 / rings as f32);
        let (sine, cosine) = ((number % sides) as f32 / sides as f32 * TAU).sin_cos();
        vec3(radius * sine, height, radius * cosine)
    };
    let quad = |first: u32| {
        let next = first / sides * sides + (first + 1) % sides;
        [[first, next, next + sides], [first, next + sides, first + sides]]
    };
    Mesh {
        positions: (0..sides * (rings + 1)).map(point).collect(),
        triangles: (0..sides * rings).flat_map(quad).collect(),
    }
}

/// A board on four turned legs.
fn on_legs(size: Vec3) -> Mesh {
    let (mut whole, leg) =
        (Mesh::default(), lathe(12, 8, |rise| (0.025 + 0.008 * (rise * 12.0).sin(), (size.y - 0.04) * rise)));
    whole.add(&block(size.with_y(0.04)), at(Vec3::Y * (size.y - 0.04)));
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        whole.add(&leg, at(vec3(x, 0.0, z) * (size / 2.0 - 0.04)));
    }
    whole
}

/// Each bough ends in a clump of 400 leaves, which face every way.
fn tree(random: &mut Rng, boughs: usize, leaf_size: f32) -> Mesh {
    let mut tree = lathe(12, 4, |rise| (0.25 - 0.1 * rise, 4.0 * rise));
    for _ in 0..boughs {
        let (fork, reach) = (Vec3::Y * (3.0 + random.f32()), within(random) * 2.5 + Vec3::Y * 2.0);
        let turn = Quat::from_rotation_arc(Vec3::Y, reach.normalize());
        let bough = lathe(6, 4, |rise| (0.04 - 0.03 * rise, reach.length() * rise));
        tree.add(&bough, Affine3A::from_rotation_translation(turn, fork));
        for _ in 0..400 {
            let (along, across) = within(random).normalize().any_orthonormal_pair();
            let positions = [along, across * 0.5, -along, across * -0.5].map(|corner| corner * leaf_size);
            let leaf = Mesh { positions: positions.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] };
            tree.add(&leaf, at(fork + reach + (within(random) + within(random)) * 0.5));
        }
    }
    tree
}
