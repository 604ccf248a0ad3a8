//! Cameras and light for models: framing, calibration, environments and tone mapping.

use glam::{DMat3, DVec2, DVec3};
use rushlight::{Engine, Environment, Pass, Scene};

use crate::support::gltf::ENGINES;
use crate::support::meshes::Mesh;
use crate::support::pixels::{centre, pixel, pixels, places};
use crate::support::{assert_mentions, assert_near, draw, scene, scene_with, sized};

fn model(mesh: &Mesh) -> Scene {
    Scene::from_files("m.obj", [("m.obj", mesh.obj().as_bytes())]).unwrap()
}

#[test]
fn a_model_fills_the_picture_from_any_side_at_any_scale() {
    for (scale, offset) in [(1e-6, 0.0), (1.0, 5e6), (1e6, 0.0)] {
        let scene = model(&Mesh::ball(2).mapped(|point| point * DVec3::new(3.0, 1.0, 0.5) * scale + offset));
        for (azimuth, elevation, ortho) in [(30.0, 22.0, false), (-100.0, 90.0, false), (200.0, -40.0, true)]
        {
            let mask = draw(
                &scene,
                &sized(100, 100).azimuth(azimuth).elevation(elevation).ortho(ortho).pass(Pass::Mask),
            )
            .to_linear();
            let covered = places(100, 100).zip(mask).filter(|&(_, value)| value > 0.0);
            let margin = covered.map(|((x, y), _)| x.min(y).min(99 - x).min(99 - y)).min().unwrap();
            assert!((2..=7).contains(&margin), "{margin} at scale {scale} from {azimuth}");
        }
    }
}

#[test]
fn a_point_lands_where_opencvs_formula_puts_it() {
    let (point, intrinsics @ [fx, fy, cx, cy]) = (DVec3::new(0.3, -0.2, 0.4), [310.0, 270.0, 41.3, 77.9]);
    let (turn, shift) =
        (DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7), DVec3::new(0.2, -0.3, 4.0));
    let seen = turn * point + shift;
    let expected = DVec2::new(fx * seen.x / seen.z + cx, fy * seen.y / seen.z + cy);
    // A small square about the point that faces the camera, so that its picture is symmetric.
    let square = Mesh::cube().mapped(|corner| point + turn.transpose() * corner.with_z(0.0) * 0.04);
    for engine in ENGINES {
        let settings = sized(160, 120).engine(engine).samples(256).transparent(true).pass(Pass::Albedo);
        let settings = settings
            .intrinsics(intrinsics)
            .pose([0, 1, 2].map(|row| turn.row(row).extend(shift[row]).into()));
        let alphas = draw(&model(&square), &settings).to_linear().into_iter().skip(3).step_by(4);
        let sum: DVec3 = places(160, 120)
            .zip(alphas)
            .map(|((x, y), alpha)| DVec3::new(x.into(), y.into(), 1.0) * f64::from(alpha))
            .sum();
        assert!(
            (sum.truncate() / sum.z).distance(expected) < 0.05,
            "{} for {expected} in {engine}",
            sum / sum.z
        );
    }
}

#[test]
fn white_materials_vanish_in_an_even_environment() {
    for keys in [
        "ROUGHNESS 0.5",
        "METALLIC 1; ROUGHNESS 0",
        "METALLIC 1; ROUGHNESS 1",
        "METALLIC 0.5",
        "ROUGHNESS 0; REFRACT 1",
    ] {
        let text = format!(
            "MAXDEPTH 9; ENVIRONMENT e.ppm; MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; {keys}; PRIMITIVE; RADIUS 2"
        );
        let scene = scene_with(&text, &[("e.ppm", "P3 1 1 255 255 255 255 ")]);
        // The path tracer's furnace is in `path.rs`, where pixels are averaged.
        for engine in [Engine::Raster, Engine::Whitted] {
            draw(&scene, &sized(20, 20).engine(engine))
                .to_linear()
                .into_iter()
                .for_each(|light| assert_near(light.into(), 1.0, 0.01));
        }
    }
}

#[test]
fn a_panoramas_middle_is_behind_the_scene_and_its_top_is_up() {
    let picture = format!(
        "P3 8 2 255 {}",
        (0..16)
            .map(|at| format!("{} {} 0 ", 255 * u8::from(at % 8 == 5 || at % 8 == 6), 255 * u8::from(at < 8)))
            .collect::<String>()
    );
    let scene = scene_with("ENVIRONMENT e.ppm; PRIMITIVE; LOC 0 0 -99", &[("e.ppm", &picture)]);
    let toward = |way: [f64; 3]| draw(&scene, &sized(1, 1).eye([0.0; 3]).target(way)).to_linear();
    for (way, expected) in
        [([0.0, 1.0, 2.0], [0.0, 1.0]), ([1.0, 0.0, -2.0], [1.0, 0.0]), ([-1.0, 0.0, -2.0], [0.0, 0.0])]
    {
        toward(way)
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found.into(), expected, 1e-3));
    }
}

#[test]
fn tone_mapping_is_khronos_neutral_and_floats_keep_the_light() {
    let glow = |stops: f64| {
        let scene = scene("ENVIRONMENT none; MATERIAL; NAME DEFAULT; METALLIC 1; EMIT FF0000 0.5; PRIMITIVE");
        draw(&scene, &sized(1, 1).exposure(stops))
    };
    // Above the knee, a peak of 4 becomes 1 − 0.24² / 3.48, and 1 / (0.15 × (4 − that) + 1) of its colour is kept.
    assert_eq!([centre(&glow(0.0)), centre(&glow(3.0))], [[188, 0, 0, 255], [253, 150, 150, 255]]);
    assert_eq!(glow(3.0).to_linear(), [4.0, 0.0, 0.0]);
}

#[test]
fn a_background_is_exact_and_a_transparent_one_leaves_no_dark_fringe() {
    let (cube, settings) = (model(&Mesh::cube()), sized(60, 60).colour([250, 128, 0]));
    assert_eq!(pixel(&draw(&cube, &settings.clone().background([250, 251, 3])), 0, 0), [250, 251, 3, 255]);
    let picture = pixels(&draw(&cube, &settings.transparent(true).pass(Pass::Albedo)));
    assert!(picture.iter().filter(|pixel| (1..255).contains(&pixel[3])).count() > 50);
    assert!(picture.iter().all(|pixel| pixel[3] == 0 || pixel[..3] == [250, 128, 0]));
}

#[test]
fn occlusion_darkens_a_corner() {
    let corner = scene(
        "AMBIENT FFFFFF; CAMERA; LOC 0 -9 9; DIR 0 -1.01 0; PRIMITIVE; TYPE plane; PRIMITIVE; TYPE box; SIZE 90 2 90",
    );
    for engine in [Engine::Raster, Engine::Whitted] {
        assert_near(
            centre(&draw(&corner, &sized(1, 1).engine(engine).occlusion(true)))[0].into(),
            127.0,
            10.0,
        );
    }
}

#[test]
fn the_ground_shows_only_its_shadow() {
    let cube = model(&Mesh::cube());
    for engine in ENGINES {
        let [with, without] = [true, false].map(|ground| {
            let settings = sized(40, 40).engine(engine).samples(1).eye([6.0, 5.0, 9.0]).transparent(true);
            pixels(&draw(&cube, &settings.ground(ground).zoom(if ground { 1.0 } else { 0.85 })))
        });
        let added: Vec<_> =
            with.iter().zip(&without).filter(|(with, without)| without[3] == 0 && with[3] > 0).collect();
        // The studio's lamps are warm and cool, so the shadow is not quite black.
        let is_shade = |shade: &[u8; 4]| {
            shade[..3].iter().all(|&value| u32::from(value) * u32::from(shade[3]) < 8 * 255)
        };
        assert!(
            added.len() > 30 && added.iter().all(|(shade, _)| is_shade(shade) && shade[3] < 200),
            "{engine}"
        );
    }
}

#[test]
fn the_studio_keeps_metal_from_being_black() {
    let ball = scene("MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; METALLIC 1; ROUGHNESS 0; PRIMITIVE; RADIUS 9");
    assert!(pixels(&draw(&ball, &sized(30, 30).fov(170.0))).iter().all(|pixel| pixel[0] > 50));
    let dark = draw(&ball, &sized(1, 1).environment(Environment::none()));
    assert_mentions(&dark.report().warnings[0], &["black"]);
}
