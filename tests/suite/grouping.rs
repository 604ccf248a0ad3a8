//! A ray's answer does not depend on the rays that it is traced with.

use glam::DVec3;
use rushlight::{Hit, Mesh, Ray, RayCaster, Scene};

use crate::support::sized;

/// Bumpy sheets of triangles, one behind another along z.
fn sheets(count: u32, side: u32) -> RayCaster {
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
    RayCaster::new(&Scene::from_meshes(&[mesh]).unwrap(), &sized(1, 1)).unwrap()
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
    // The last is too deep for a sweep.
    for caster in [sheets(1, 3), sheets(3, 40), sheets(300, 5)] {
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
