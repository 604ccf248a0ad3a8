//! Rushlight against the oracle, on seeded random scenes.

use glam::DVec3;
use rushlight::{Pass, Ray, RayCaster, Scene};

use crate::support::oracle::Oracle;
use crate::support::pixels::{count_differing, pixels};
use crate::support::random::Dice;
use crate::support::sketch::Sketch;
use crate::support::{assert_near, draw, sized};

const WIDTH: u32 = 61;
const HEIGHT: u32 = 43;

/// Rounding may put a pixel on the other side of an outline, so one in a thousand may differ.
#[track_caller]
fn assert_agrees(scene: &Scene, expected: &[[u8; 4]], case: &str) {
    let differing = count_differing(&pixels(&draw(scene, &sized(WIDTH, HEIGHT))), expected, 1);
    assert!(differing * 1000 <= expected.len(), "{differing} pixels differ: {case}");
}

#[track_caller]
fn assert_sketch_agrees(sketch: &Sketch, seed: u64) {
    assert_agrees(&sketch.scene(), &Oracle::new(sketch).picture(WIDTH, HEIGHT), &format!("seed {seed}"));
}

#[test]
fn each_shape_alone_on_a_floor_looks_as_the_oracle_draws_it() {
    (0..48).for_each(|seed| assert_sketch_agrees(&Sketch::random(seed, 1), seed));
}

#[test]
fn opaque_scenes_look_as_the_oracle_draws_them() {
    (100..112).for_each(|seed| assert_sketch_agrees(&Sketch::random(seed, 8).opaque(), seed));
}

#[test]
fn scenes_of_glass_and_mirrors_look_as_the_oracle_draws_them() {
    (200..224).for_each(|seed| assert_sketch_agrees(&Sketch::random(seed, 8), seed));
}

#[test]
fn scenes_with_enough_bodies_for_a_search_tree_look_as_the_oracle_draws_them() {
    (300..304).for_each(|seed| assert_sketch_agrees(&Sketch::random(seed, 48), seed));
}

#[test]
fn scenes_look_the_same_at_any_scale_and_place() {
    let far = DVec3::new(5e6, -3e6, 2e5);
    for (seed, count) in [(400, 8), (401, 8), (402, 8), (403, 8), (404, 32)] {
        let sketch = Sketch::random(seed, count);
        let expected = Oracle::new(&sketch).picture(WIDTH, HEIGHT);
        for (unit, offset) in [(1e-3, DVec3::ZERO), (1e3, DVec3::ZERO), (1.0, far), (1e-2, far)] {
            assert_agrees(
                &sketch.scene_at(unit, offset),
                &expected,
                &format!("seed {seed} × {unit} + {offset}"),
            );
        }
    }
}

#[test]
fn depths_normals_masks_and_albedos_describe_the_first_hit() {
    for seed in 500..504 {
        let sketch = Sketch::random(seed, 8);
        let (oracle, scene) = (Oracle::new(&sketch), sketch.scene());
        let [depths, normals, mask, albedo] = [Pass::Depth, Pass::Normal, Pass::Mask, Pass::Albedo]
            .map(|pass| draw(&scene, &sized(WIDTH, HEIGHT).pass(pass)));
        let (depths, normals, mask, albedo) =
            (depths.to_linear(), normals.to_linear(), mask.to_linear(), pixels(&albedo));
        let forward = (sketch.target - sketch.eye).normalize();
        for (at, ray) in oracle.camera_rays(WIDTH, HEIGHT).enumerate() {
            let normal = glam::Vec3::from_slice(&normals[at * 3..]).as_dvec3();
            let Some(hit) = oracle.first_hit(sketch.eye, ray) else {
                assert_eq!((depths[at], normal, mask[at]), (0.0, DVec3::ZERO, 0.0));
                continue;
            };
            assert_near(f64::from(depths[at]) / (hit.distance * ray.dot(forward)), 1.0, 1e-3);
            assert_near(normal.distance(hit.normal * -hit.normal.dot(ray).signum()), 0.0, 5e-3);
            assert_eq!(mask[at], 1.0);
            assert_eq!(albedo[at][..3], sketch.bodies[hit.body].material.diffuse);
        }
    }
}

#[test]
fn ray_queries_in_all_directions_find_what_the_oracle_finds() {
    for (seed, count) in [(600, 8), (601, 64)] {
        let (sketch, mut dice) = (Sketch::random(seed, count), Dice::new(seed));
        let segments: Vec<_> =
            (0..4099).map(|_| (dice.vector(-3.0, 3.0), dice.direction(), dice.between(0.1, 9.0))).collect();
        let ray = |&(from, along, reach): &(DVec3, DVec3, f64)| {
            Ray::new(from.into(), (along * 7.0).into()).within(reach)
        };
        let rays: Vec<Ray> = segments.iter().map(ray).collect();
        let caster = RayCaster::new(&sketch.scene(), &sized(1, 1).threads(2)).unwrap();
        let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
        caster.first_hits(&rays, &mut hits).unwrap();
        caster.any_hits(&rays, &mut blocked).unwrap();
        let oracle = Oracle::new(&sketch);
        for (at, &(from, along, reach)) in segments.iter().enumerate() {
            let expected = oracle.first_hit(from, along).filter(|hit| hit.distance < reach);
            assert_eq!(blocked[at], expected.is_some(), "ray {at}");
            assert_near(
                hits[at].map_or(-1.0, |hit| hit.distance()),
                expected.map_or(-1.0, |hit| hit.distance),
                1e-3,
            );
        }
    }
}
