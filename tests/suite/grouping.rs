//! A ray's answer does not depend on the rays that it is traced with, nor on the boxes that it goes through.

use glam::DVec3;
use rushlight::{Hit, Mesh, Object, Ray, RayCaster, Scene, Shape};

use crate::support::sized;

/// Bumpy sheets of triangles, one behind another along z.
fn sheets(count: u32, side: u32) -> Scene {
    let (mut dice, mut mesh) = (fastrand::Rng::with_seed(1), Mesh::new([], []));
    for number in 0..count * side * side {
        let [x, y, sheet] = [number % side, number / side % side, number / side / side];
        let [across, up] = [x, y].map(|step| f64::from(step) / f64::from(side - 1) * 2.0 - 1.0);
        mesh.positions.push([across, up, (f64::from(sheet) + dice.f64() * 0.3) / f64::from(count)]);
        // Holes let some rays through.
        if x > 0 && y > 0 && dice.u8(..4) > 0 {
            let [left, below] = [number - 1, number - side];
            mesh.triangles.extend([[number, left, below], [below, left, below - 1]]);
        }
    }
    Scene::from_meshes(&[mesh]).unwrap()
}

fn within(dice: &mut fastrand::Rng, half_side: f64) -> DVec3 {
    (DVec3::new(dice.f64(), dice.f64(), dice.f64()) * 2.0 - 1.0) * half_side
}

/// Small, slanting copies of three meshes and a ball, strewn where the sheets would be.
fn copies() -> Scene {
    let (mut dice, mut scene) = (fastrand::Rng::with_seed(3), Scene::new());
    let parts = [sheets(1, 3), sheets(2, 6), sheets(3, 30)];
    for number in 0..400 {
        let (DVec3 { x, y, z }, slant) = (within(&mut dice, 1.0), dice.f64() * 0.1);
        let pose = [[0.1, slant, 0.0, x], [0.0, 0.1, slant, y], [slant, 0.0, 0.1, z], [0.0, 0.0, 0.0, 1.0]];
        let object = parts.get(number % 4).map_or(Shape::Sphere { radius: 0.5 }.into(), Object::from);
        scene.add(object.pose(pose)).unwrap();
    }
    scene
}

/// Diagonal pipes whose triangles are a thousand times as long as they are wide. Their corners are exact in f32.
fn pipes() -> Vec<[DVec3; 3]> {
    let (mut dice, mut triangles) = (fastrand::Rng::with_seed(4), Vec::new());
    for _ in 0..5 {
        let (middle, half) =
            (within(&mut dice, 0.4), within(&mut dice, 1.0).signum() + within(&mut dice, 0.2));
        let (across, up) = half.normalize().any_orthonormal_pair();
        let corner = |step: u32, end: f64| {
            let (sine, cosine) = (f64::from(step % 300) / 300.0 * std::f64::consts::TAU).sin_cos();
            (middle + half * end + (across * cosine + up * sine) * 0.15).as_vec3().as_dvec3()
        };
        for step in 0..300 {
            let [a, b, c, d] =
                [corner(step, -1.0), corner(step + 1, -1.0), corner(step + 1, 1.0), corner(step, 1.0)];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

fn scene_of(triangles: &[[DVec3; 3]]) -> Scene {
    let positions: Vec<_> = triangles.as_flattened().iter().map(DVec3::to_array).collect();
    let corners: Vec<_> = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Scene::from_meshes(&[Mesh::new(positions, corners)]).unwrap()
}

/// Rays in blocks of 4×4, between two small squares.
fn fan(from: DVec3, to: DVec3, [from_side, to_side]: [f64; 2], reach: f64) -> impl Iterator<Item = Ray> {
    let (across, up) = (to - from).normalize().any_orthonormal_pair();
    (0..1024).map(move |number| {
        let [x, y] = [number / 16 % 8 * 4 + number % 4, number / 128 * 4 + number / 4 % 4].map(f64::from);
        let offset = across * (x / 32.0 - 0.5) + up * (y / 32.0 - 0.5);
        let origin = from + offset * from_side;
        Ray::new(origin.into(), (to + offset * to_side - origin).into()).within(reach)
    })
}

fn answers(caster: &RayCaster, rays: &[Ray]) -> Vec<Option<Hit>> {
    let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
    caster.first_hits(rays, &mut hits).unwrap();
    caster.any_hits(rays, &mut blocked).unwrap();
    assert!(hits.iter().map(Option::is_some).eq(blocked));
    hits
}

#[test]
fn rays_in_packets_hit_what_they_hit_shuffled_and_alone() {
    // The third is too deep for a sweep.
    for scene in [sheets(1, 3), sheets(3, 40), sheets(300, 5), copies(), scene_of(&pipes())] {
        let caster = RayCaster::new(&scene, &sized(1, 1)).unwrap();
        let (mut dice, mut rays) = (fastrand::Rng::with_seed(2), Vec::new());
        for sides in [[0.0, 0.4], [0.3, 0.0], [0.2, 0.2], [0.01, 0.02]] {
            for (depth, reach) in [(-3.0, f64::INFINITY), (4.0, 4.0), (0.5, 1.0)] {
                let [from, to] = [(depth, 2.0), (0.2, 0.5)]
                    .map(|(z, room)| DVec3::new(room * (dice.f64() - 0.5), room * (dice.f64() - 0.5), z));
                rays.extend(fan(from, to, sides, reach));
            }
        }
        let together = answers(&caster, &rays);
        assert!(together.iter().flatten().count() > rays.len() / 4);
        let mut pairs: Vec<_> = rays.into_iter().zip(together).collect();
        dice.shuffle(&mut pairs);
        let (rays, together): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        assert!(answers(&caster, &rays) == together);
        for (ray, hit) in rays.iter().zip(together).take(200) {
            assert_eq!(answers(&caster, &[*ray]), [hit]);
        }
    }
}

#[test]
fn rays_meet_long_thin_triangles_where_a_search_in_f64_does() {
    let (mut dice, triangles) = (fastrand::Rng::with_seed(5), pipes());
    let caster = RayCaster::new(&scene_of(&triangles), &sized(1, 1)).unwrap();
    let mut found = 0;
    for _ in 0..3000 {
        let origin = within(&mut dice, 2.0);
        let direction = (within(&mut dice, 1.0) - origin).normalize();
        // The distance, and the cosine to the normal, by which errors are divided.
        let cross = |&[a, b, c]: &[DVec3; 3]| {
            let sides =
                [(a, b), (b, c), (c, a)].map(|(p, q)| (p - origin).cross(q - origin).dot(direction) > 0.0);
            let normal = (b - a).cross(c - a).normalize();
            let distance = (a - origin).dot(normal) / direction.dot(normal);
            (sides == [sides[0]; 3] && distance > 0.0).then(|| (distance, direction.dot(normal).abs()))
        };
        let expected = triangles.iter().filter_map(cross).min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = answers(&caster, &[Ray::new(origin.into(), direction.into())])[0];
        assert_eq!(hit.is_some(), expected.is_some(), "{origin} {direction}");
        if let Some((hit, (distance, cosine))) = hit.zip(expected) {
            assert!((hit.distance() - distance).abs() * cosine < 1e-5, "{} for {distance}", hit.distance());
            found += 1;
        }
    }
    assert!(found > 1000);
}
