//! What the rasterizer and the ray tracer make of rough surfaces, glow and grazing angles, against the path tracer.

use glam::DVec3;
use rushlight::{Engine, Pass, Scene, Settings};
use serde_json::json;

use crate::gltf_lighting::surface;
use crate::support::gltf::*;
use crate::support::{assert_near, draw, scene_with, sized};

const DIRECT: [Engine; 2] = [Engine::Raster, Engine::Whitted];

/// The mean of red in each column.
fn columns(scene: &Scene, settings: &Settings) -> Vec<f64> {
    let picture = draw(scene, settings);
    let (light, width) = (picture.to_linear(), picture.width() as usize);
    let column = |x: usize| light[x * 3..].iter().step_by(width * 3).map(|&red| f64::from(red)).sum::<f64>();
    (0..width).map(|x| column(x) / f64::from(picture.height())).collect()
}

#[test]
fn rough_glass_and_rough_metal_blur_an_edge_as_the_path_tracer_does() {
    let sheet = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
    let mut solid = sheet.clone();
    solid["KHR_materials_volume"] = json!({"thicknessFactor": 1});
    for (metallic, extensions, z) in [(0.0, sheet, -4), (0.0, solid, -16), (1.0, json!({}), 4)] {
        let mut gltf = Gltf::square(surface([1.0; 3], metallic, 0.3, extensions));
        // It is one-sided, so the camera looks through the one that the metal mirrors.
        let facing = turn(DVec3::Y, if z > 0 { 180.0 } else { 0.0 });
        gltf.add_square(
            unlit([1.0; 4]),
            json!({"translation": [50, 0, z], "scale": [50, 50, 1], "rotation": facing}),
        );
        let view = |engine| front(engine).size(16, 16).fov(1.0).reflections(true);
        let expected = columns(&gltf.scene(), &view(Engine::Path).samples(256));
        assert!((0.1..0.4).contains(&expected[5]), "{expected:?}");
        for engine in DIRECT {
            let found = columns(&gltf.scene(), &view(engine));
            found.iter().zip(&expected).for_each(|(&found, &expected)| assert_near(found, expected, 0.05));
        }
    }
}

#[test]
fn a_glowing_ball_lights_a_floor_by_the_inverse_square_law() {
    let text = "ENVIRONMENT none; CAMERA; LOC 0 -9 9; FOV 0.1; MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; ROUGHNESS 1; SPECULAR 000000; \
        MATERIAL; NAME lamp; ROUGHNESS 1; EMIT FFFFFF 8; PRIMITIVE; TYPE plane; PRIMITIVE; LOC 0 0 4; RADIUS 1; MATERIAL lamp;";
    for (more, expected) in [("", 0.5), ("PRIMITIVE; TYPE disk; LOC 0 0 2; RADIUS 1", 0.0)] {
        for engine in DIRECT {
            let picture = draw(&scene_with(&format!("{text}{more}"), &[]), &sized(1, 1).engine(engine));
            assert_near(picture.to_linear()[0].into(), expected, 0.01);
            assert_eq!(picture.report().warnings, []);
        }
    }
}

#[test]
fn the_cornell_box_is_about_as_bright_as_the_path_tracer_makes_it() {
    let scene = Scene::open("demo:cornell").unwrap();
    let view = |engine| sized(16, 16).engine(engine).samples(64);
    let expected = columns(&scene, &view(Engine::Path));
    for engine in DIRECT {
        for (found, expected) in columns(&scene, &view(engine)).into_iter().zip(&expected).skip(1).take(14) {
            assert_near(found / expected, 1.0, 0.35);
        }
    }
}

#[test]
fn stripes_stay_sharp_along_a_grazing_view_and_blend_across_it() {
    for (is_along, contrast) in [(true, 1.0), (false, 0.0)] {
        let mut material = unlit([1.0; 4]);
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        let mut gltf = Gltf::square(material);
        gltf.json["nodes"][0]["rotation"] = json!(turn(DVec3::X, -82.0));
        // A stripe is five pixels wide, or 0.7 of one where it is foreshortened.
        let stripe = |at: usize| if is_along { at % 256 / 32 } else { at / 256 / 32 };
        let texels: Vec<_> =
            (0..256 * 256).map(|at| if stripe(at) % 2 == 0 { WHITE } else { BLACK }).collect();
        gltf.texture(256, &texels, json!({}));
        for engine in ENGINES {
            let picture = draw(&gltf.scene(), &front(engine).pass(Pass::Colour));
            let [light, dark] = [0.125, 0.375].map(|x| linear_at(&picture, x - 0.02, 0.0)[0]);
            assert_near(light - dark, contrast, 0.1);
            assert!(is_along || (light - 0.5).abs() < 0.15, "{light} in {engine:?}");
        }
    }
}
