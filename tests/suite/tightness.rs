//! No ray slips between triangles, no surface shadows itself and no light leaks, at any scale or place.

use glam::DVec3;
use rushlight::{Pass, Ray, RayCaster, SimdLevel};

use crate::support::meshes::Mesh;
use crate::support::pixels::{count_differing, pixels};
use crate::support::random::Dice;
use crate::support::sketch::rotation;
use crate::support::{draw, scene, scene_with, sized, words};

const FAR: DVec3 = DVec3::new(5e6, -3e6, 2e5);
/// Each a unit of length and an offset.
const PLACES: [(f64, DVec3); 5] =
    [(1e-3, DVec3::ZERO), (1.0, DVec3::ZERO), (1e3, DVec3::ZERO), (1e-3, FAR), (1.0, FAR)];

/// Rays from inside the mesh at each corner, and at points along each edge.
fn rays_at_seams(mesh: &Mesh, origins: [DVec3; 2]) -> Vec<Ray> {
    let edges = mesh.corners().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let targets: Vec<DVec3> =
        edges.flat_map(|(a, b)| [0.0, 1e-7, 0.3, 0.5].map(|share| a.lerp(b, share))).collect();
    let from =
        |origin: DVec3| targets.iter().map(move |target| Ray::new(origin.into(), (target - origin).into()));
    origins.into_iter().flat_map(from).collect()
}

#[test]
fn no_ray_escapes_a_closed_mesh_through_an_edge_or_a_corner() {
    let mut dice = Dice::new(1);
    for (unit, offset) in PLACES {
        for (mesh, turn) in
            [(Mesh::cube(), 0.0), (Mesh::cube(), 37.0), (Mesh::ball(3), 0.0), (Mesh::ball(3), 71.0)]
        {
            let (turn, scale) = (DVec3::splat(turn), DVec3::new(1.0, 0.5, 2.0) * unit);
            let placed = mesh.mapped(|point| rotation(turn) * (point * scale) + offset);
            let text = format!(
                "OBJECT; FILE own.obj; LOC {}; ROTATE {}; SCALE {}",
                words(offset),
                words(turn),
                words(scale)
            );
            let instanced = scene_with(&text, &[("own.obj", &mesh.obj())]);
            let baked = scene_with("OBJECT; FILE placed.obj", &[("placed.obj", &placed.obj())]);
            let rays = rays_at_seams(&placed, [offset, offset + dice.vector(-0.2, 0.2) * unit]);
            for (scene, level) in
                SimdLevel::available().flat_map(|level| [(&instanced, level), (&baked, level)])
            {
                let caster = RayCaster::new(scene, &sized(1, 1).simd(level)).unwrap();
                let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
                caster.first_hits(&rays, &mut hits).unwrap();
                caster.any_hits(&rays, &mut blocked).unwrap();
                let escaped =
                    hits.iter().zip(blocked).filter(|(hit, blocked)| hit.is_none() || !blocked).count();
                assert_eq!(escaped, 0, "{text} at {level}");
            }
        }
    }
}

#[test]
fn a_camera_in_a_closed_mesh_sees_no_background_along_its_seams() {
    // With odd sides, the middle row and column and the diagonals run exactly along edges.
    for mesh in [Mesh::cube(), Mesh::ball(4)] {
        let scene = scene_with(
            "CAMERA; LOC 0 0 0; DIR 0 1 0; FOV 120; OBJECT; FILE m.obj",
            &[("m.obj", &mesh.obj())],
        );
        assert!(
            draw(&scene, &sized(129, 129).pass(Pass::Mask)).to_linear().iter().all(|&covered| covered == 1.0)
        );
    }
}

#[test]
fn no_convex_shape_shadows_itself() {
    let ball = Mesh::ball(2).obj();
    for (unit, offset) in PLACES {
        let place = |x, y, z| words(DVec3::new(x, y, z) * unit + offset);
        for shape in [
            format!("PRIMITIVE; TYPE sphere; RADIUS {unit}"),
            format!("PRIMITIVE; TYPE cylinder; DIR 1 0 3; RADIUS {unit}"),
            format!("PRIMITIVE; TYPE disk; NORMAL 1 -1 3; RADIUS {unit}"),
            format!("PRIMITIVE; TYPE box; ROTATE 10 20 30; SIZE {unit}"),
            format!("OBJECT; FILE ball.obj; ROTATE 10 20 30; SCALE {unit}"),
            "PRIMITIVE; TYPE plane; NORMAL 0.1 0.1 1".into(),
        ] {
            // Without a highlight, a convex surface is in its own shadow only where it is black anyway.
            let text = format!(
                "MATERIAL; NAME DEFAULT; SPECULAR 000000; CAMERA; LOC {}; DIR {centre}; LIGHT; LOC {}; {shape}; LOC {centre}",
                place(0.3, -5.0, 1.0),
                place(4.0, -3.0, 2.0),
                centre = place(0.0, 0.0, 0.0),
            );
            let scene = scene_with(&text, &[("ball.obj", &ball)]);
            let [with, without] =
                [true, false].map(|shadows| pixels(&draw(&scene, &sized(64, 64).shadows(shadows))));
            assert!(without.iter().filter(|pixel| pixel[0] > 0 && pixel[1] == 0).count() > 100, "{text}");
            assert_eq!(count_differing(&with, &without, 0), 0, "{text}");
        }
    }
}

#[test]
fn no_light_leaks_into_a_closed_room() {
    let cube = Mesh::cube().obj();
    for (unit, offset) in PLACES {
        let place = |point: DVec3| words(point * unit + offset);
        let centre = place(DVec3::ZERO);
        let wall = |normal: DVec3| {
            format!("PRIMITIVE; TYPE plane; NORMAL {}; LOC {};", words(normal), place(normal))
        };
        for room in [
            format!("PRIMITIVE; TYPE sphere; RADIUS {unit}; LOC {centre}"),
            format!("PRIMITIVE; TYPE box; SIZE {}; LOC {centre}", 2.0 * unit),
            format!("OBJECT; FILE cube.obj; SCALE {unit}; LOC {centre}"),
            DVec3::AXES.map(|axis| wall(axis) + &wall(-axis)).concat(),
        ] {
            // The camera looks straight into a corner, and lights stand outside each wall that meets there.
            let lights =
                DVec3::AXES.map(|axis| format!("LIGHT; INTENSITY 99; LOC {};", place(axis * 3.0))).concat();
            let text = format!(
                "MAXDEPTH 5; MATERIAL; NAME DEFAULT; REFLECT 0.5; CAMERA; LOC {centre}; DIR {}; FOV 100; {lights} {room}",
                place(DVec3::ONE)
            );
            let picture = pixels(&draw(&scene_with(&text, &[("cube.obj", &cube)]), &sized(65, 65)));
            assert_eq!(picture.iter().filter(|&&pixel| pixel != [0, 0, 0, 255]).count(), 0, "{text}");
        }
    }
}

#[test]
fn a_sheet_a_millimetre_above_the_floor_casts_its_shadow_far_from_the_origin() {
    let place = |x, y, z| words(DVec3::new(x, y, z) + FAR);
    let scene = scene(&format!(
        "CAMERA; LOC {}; DIR {}; FOV 0.001; LIGHT; TYPE sun; PRIMITIVE; TYPE plane; LOC {floor}; \
         PRIMITIVE; TYPE disk; RADIUS 0.5; LOC {}",
        place(0.0, -1.0, 0.0005),
        place(0.0, 0.0, 0.0),
        place(0.0, 0.0, 0.001),
        floor = place(0.0, 0.0, 0.0),
    ));
    assert_eq!(pixels(&draw(&scene, &sized(1, 1))), [[0, 0, 0, 255]]);
    assert_eq!(pixels(&draw(&scene, &sized(1, 1).shadows(false)))[0][0], 255);
}
