//! The camera, backgrounds, culling, shading and placed objects, against formulas.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use rushlight::{Pass, Shading};

use crate::support::meshes::Mesh;
use crate::support::pixels::{assert_identical, centre, count_differing, pixel, pixels};
use crate::support::sketch::rotation;
use crate::support::{assert_near, draw, scene, scene_with, sized};

const RED_BALL: &str = "MATERIAL; NAME DEFAULT; EMIT C80000; PRIMITIVE; TYPE sphere";

#[test]
fn the_background_comes_out_byte_for_byte() {
    let scene = scene(RED_BALL);
    for (byte, samples) in (0..=255).zip([1, 3, 7, 10].into_iter().cycle()) {
        let picture = draw(&scene, &sized(5, 5).samples(samples).background([byte, 255 - byte, 1]));
        assert_eq!(pixel(&picture, 0, 0), [byte, 255 - byte, 1, 255]);
    }
    assert_eq!(pixel(&draw(&scene, &sized(5, 5)), 0, 0), [127, 127, 127, 255]);
}

#[test]
fn alpha_is_coverage_and_edges_take_no_colour_from_the_background() {
    let picture = pixels(&draw(&scene(RED_BALL), &sized(40, 40).samples(64).fov(20.0).transparent(true)));
    let radius = 0.1_f64.asin().tan() / 10_f64.to_radians().tan() * 20.0;
    assert_near(picture.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum(), PI * radius * radius, 1.0);
    assert!(picture.iter().filter(|pixel| (1..255).contains(&pixel[3])).count() > 50);
    assert!(picture.iter().all(|pixel| pixel[3] == 0 || pixel[..3] == [200, 0, 0]));
}

#[test]
fn settings_override_the_files_camera() {
    let bodies = "LIGHT; PRIMITIVE; TYPE box";
    let written = scene(&format!(
        "RENDER 30 20; SUPER 4; CAMERA; LOC 3 2 4; DIR 0 0.2 0; UP 0 1 0; FOV 35; APERTURE 0.1; {bodies}"
    ));
    let given = sized(30, 20).samples(4).eye([3.0, 2.0, 4.0]).target([0.0, 0.2, 0.0]).up([0.0, 1.0, 0.0]);
    let overridden = draw(
        &scene(&format!("RENDER 9 9; SUPER 2; CAMERA; FOV 80; {bodies}")),
        &given.fov(35.0).aperture(0.1),
    );
    assert_identical(&overridden, &draw(&written, &Default::default()), "camera");
}

#[test]
fn culling_looks_through_back_faces_only() {
    let cube = Mesh::cube().obj();
    for shell in ["PRIMITIVE; TYPE sphere", "PRIMITIVE; TYPE box; SIZE 2", "OBJECT; FILE cube.obj"] {
        let scene = scene_with(&format!("CULL on; CAMERA; DIR 0 5 0; {shell}"), &[("cube.obj", &cube)]);
        let (outside, inside) = (sized(1, 1).pass(Pass::Depth), sized(1, 1).pass(Pass::Depth).eye([0.0; 3]));
        for (settings, depth) in [(outside, 9.0), (inside.clone(), 0.0), (inside.cull(false), 1.0)] {
            assert_near(draw(&scene, &settings).to_linear()[0].into(), depth, 1e-5);
        }
    }
}

#[test]
fn a_mirrored_object_keeps_its_outside_out() {
    let text = "CULL on; OBJECT; FILE cube.obj; SCALE -1 1 1";
    let depth = draw(&scene_with(text, &[("cube.obj", &Mesh::cube().obj())]), &sized(1, 1).pass(Pass::Depth));
    assert_near(depth.to_linear()[0].into(), 9.0, 1e-5);
}

#[test]
fn of_coplanar_disks_the_later_shows() {
    for count in [2, 40] {
        let disk = |n| {
            format!(
                "MATERIAL; NAME m; EMIT {n:02X}0000; PRIMITIVE; TYPE disk; NORMAL 0 1 1; RADIUS {}; MATERIAL m;",
                50 - n
            )
        };
        let picture = pixels(&draw(&scene(&(1..=count).map(disk).collect::<String>()), &sized(16, 16)));
        assert_eq!(picture, [[count, 0, 0, 255]; 256]);
    }
}

#[test]
fn smooth_shading_interpolates_normals_and_flat_shading_does_not() {
    let scene = scene_with("OBJECT; FILE m.obj", &[("m.obj", &Mesh::ball(0).smooth_obj())]);
    // On an octahedron the weights of the corners are the point's own coordinates.
    let point = DVec3::new(0.2, -0.5, 0.3);
    for (shading, expected) in [(Shading::Smooth, point), (Shading::Flat, point.signum())] {
        let picture = draw(&scene, &sized(1, 1).target(point.into()).pass(Pass::Normal).shading(shading));
        assert_near(
            Vec3::from_slice(&picture.to_linear()).as_dvec3().distance(expected.normalize()),
            0.0,
            1e-4,
        );
    }
}

#[test]
fn an_object_is_scaled_then_turned_then_moved() {
    let text = "OBJECT; FILE m.obj; SCALE 1 2 3; ROTATE 90 0 90; LOC 10 20 30";
    let info = scene_with(text, &[("m.obj", &Mesh::cube().mapped(|point| (point + 1.0) / 2.0).obj())]).info();
    let (min, max) = info.bounds.unwrap();
    assert_near(DVec3::from(min).distance(DVec3::new(10.0, 20.0, 30.0)), 0.0, 1e-9);
    assert_near(DVec3::from(max).distance(DVec3::new(13.0, 21.0, 32.0)), 0.0, 1e-9);
    assert_near(info.area, 22.0, 1e-9);
}

#[test]
fn instances_look_like_meshes_moved_by_hand() {
    let (ball, view) = (Mesh::ball(2), "LIGHT; LOC -6 -4 3; INTENSITY 0.3;");
    let left = ball.mapped(|point| {
        rotation(DVec3::new(10.0, 20.0, 30.0)) * (point * DVec3::new(1.0, 0.5, 2.0)) - DVec3::X
    });
    let right = ball.mapped(|point| point * DVec3::new(-1.0, 1.0, 1.0) + DVec3::new(1.5, 1.0, 0.0));
    let by_hand = scene_with(
        &format!("{view} OBJECT; FILE left.obj; OBJECT; FILE right.obj"),
        &[("left.obj", &left.obj()), ("right.obj", &right.obj())],
    );
    let instanced = scene_with(
        &format!(
            "{view} OBJECT; FILE m.obj; SCALE 1 0.5 2; ROTATE 10 20 30; LOC -1 0 0; \
             OBJECT; FILE m.obj; SCALE -1 1 1; LOC 1.5 1 0"
        ),
        &[("m.obj", &ball.obj())],
    );
    assert_eq!(instanced.info().triangles, 256);
    let [a, b] = [by_hand, instanced].map(|scene| pixels(&draw(&scene, &sized(64, 48))));
    assert_eq!(count_differing(&a, &b, 1), 0);
}

#[test]
fn a_mirror_shows_the_background_even_when_that_is_transparent() {
    let mirror = scene("BACKGROUND 204060; LIGHT; MATERIAL; NAME DEFAULT; REFLECT 1; PRIMITIVE");
    assert_eq!(centre(&draw(&mirror, &sized(1, 1).transparent(true))), [0x20, 0x40, 0x60, 255]);
}

#[test]
fn an_unused_material_changes_no_pixel() {
    let used = "LIGHT; LOC 3 -6 5; MATERIAL; NAME DEFAULT; DIFFUSE C08040; REFLECT 0.3; PRIMITIVE; PRIMITIVE; TYPE plane; LOC 0 0 -1";
    let physical = used.replace("REFLECT", "ROUGHNESS").replace("LIGHT; LOC 3 -6 5; ", "");
    for (text, unused) in
        [(used, "ROUGHNESS 0.5"), (used, "METALLIC 0; REFRACT 1"), (&physical, "EMIT FFFFFF")]
    {
        for engine in crate::support::gltf::ENGINES {
            let [without, with] = [text.to_owned(), format!("{text}; MATERIAL; NAME spare; {unused}")]
                .map(|text| draw(&scene(&text), &sized(48, 27).samples(2).engine(engine)));
            crate::support::pixels::assert_identical(&without, &with, &format!("{unused} in {engine}"));
        }
    }
}
