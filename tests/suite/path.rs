//! The path tracer against mathematics, and its controls.

use std::time::Duration;

use rushlight::{Engine, Picture, Renderer, Scene, Settings, SimdLevel};
use serde_json::json;

use crate::support::gltf::Gltf;
use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::sketch::Sketch;
use crate::support::{assert_near, draw, scene, scene_with, sized};

const WHITE_SKY: (&str, &str) = ("e.ppm", "P3 1 1 255 255 255 255 ");

fn traced(side: u32, samples: u32) -> Settings {
    sized(side, side).engine(Engine::Path).samples(samples)
}

#[track_caller]
fn mean(picture: &Picture) -> f64 {
    let values = picture.to_linear();
    assert!(values.iter().all(|value| value.is_finite()));
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

#[test]
fn white_materials_vanish_in_a_furnace() {
    let physical = [
        "ROUGHNESS 1; SPECULAR 000000",
        "ROUGHNESS 0",
        "ROUGHNESS 0.6",
        "METALLIC 1; ROUGHNESS 0",
        "METALLIC 1; ROUGHNESS 1",
        "METALLIC 0.5",
    ];
    for keys in physical.into_iter().chain([
        "ROUGHNESS 0; REFRACT 1",
        "ROUGHNESS 0.5; REFRACT 1",
        "REFLECT 0.4; REFRACT 0.5; IOR 1.3",
    ]) {
        let text = format!(
            "ENVIRONMENT e.ppm; MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; {keys}; PRIMITIVE; RADIUS 2.5; PRIMITIVE; TYPE box; LOC 2 -2.6 0"
        );
        let light = mean(&draw(&scene_with(&text, &[WHITE_SKY]), &traced(16, 256)));
        assert!((light - 1.0).abs() < 0.01, "{light} with {keys}");
    }
}

#[test]
fn coats_sheen_and_thin_glass_vanish_in_a_furnace() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(WHITE_SKY.0), WHITE_SKY.1).unwrap();
    let sky = rushlight::Environment::open(folder.path().join(WHITE_SKY.0)).unwrap();
    for extensions in [
        json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3}}),
        json!({"KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}}),
        json!({"KHR_materials_transmission": {"transmissionFactor": 0.7}}),
    ] {
        let square = Gltf::square(
            json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.4}, "extensions": extensions}),
        );
        let light =
            mean(&draw(&square.scene(), &traced(8, 1024).environment(sky.clone()).azimuth(60.0).zoom(4.0)));
        assert!((light - 1.0).abs() < 0.01, "{light} with {extensions}");
    }
}

#[test]
fn a_glowing_room_sums_the_geometric_series() {
    for shape in ["RADIUS 20", "TYPE box; SIZE 30"] {
        let room = scene(&format!(
            "MATERIAL; NAME DEFAULT; DIFFUSE E7E7E7; ROUGHNESS 1; SPECULAR 000000; EMIT FFFFFF; PRIMITIVE; {shape}"
        ));
        let albedo = ((231.0 / 255.0 + 0.055) / 1.055_f64).powf(2.4);
        assert_near(mean(&draw(&room, &traced(16, 256))), 1.0 / (1.0 - albedo), 0.04);
        assert_near(mean(&draw(&room, &traced(16, 64).bounces(2))), 1.0 + albedo + albedo * albedo, 0.01);
    }
}

#[test]
fn light_that_bounces_off_a_fine_texture_takes_its_mean_colour() {
    let stripes = format!("P3 256 1 255 {}", "255 255 255 0 0 0 ".repeat(128));
    let [textured, plain] = ["TEXTURE t.ppm", "DIFFUSE BCBCBC"].map(|paint| {
        let text = format!(
            "MATERIAL; NAME wall; {paint}; ROUGHNESS 1; SPECULAR 000000; MATERIAL; NAME lamp; EMIT FFFFFF; \
             PRIMITIVE; TYPE box; SIZE 30; MATERIAL wall; PRIMITIVE; RADIUS 5; LOC 0 9 0; MATERIAL lamp"
        );
        mean(&draw(&scene_with(&text, &[("t.ppm", &stripes)]), &traced(16, 256)))
    });
    assert_near(textured / plain, 1.0, 0.02);
}

#[test]
fn a_solid_absorbs_by_beers_law_and_one_inside_it_takes_over() {
    let slab = |outer_holds_a_bubble: bool| {
        let glass = |colour: f64| {
            json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": {
                "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1},
                "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [colour, colour, colour]}}})
        };
        let mut gltf = Gltf::new();
        for (colour, half) in [(0.5, 1.5), (1.0, 0.5)].into_iter().take(1 + usize::from(outer_holds_a_bubble))
        {
            let front = gltf.add_square(glass(colour), json!({"translation": [0, 0, half]}));
            let mesh = gltf.json["nodes"][front]["mesh"].clone();
            gltf.root(json!({"mesh": mesh, "translation": [0, 0, -half], "rotation": [0, 1, 0, 0]}));
        }
        let settings = traced(2, 16_384).eye([0.0, 0.0, 9.0]).fov(1.0).background([128; 3]);
        let open = mean(&draw(&Gltf::square(glass(1.0)).scene(), &settings));
        mean(&draw(&gltf.scene(), &settings)) / open
    };
    assert_near(slab(false), 0.125, 0.003);
    assert_near(slab(true), 0.25, 0.005);
}

#[test]
fn direct_light_on_a_classic_scene_is_the_ray_tracers_with_few_lamps_or_many() {
    for copies in [1, 12] {
        let mut sketch = Sketch::random(2, 8).opaque();
        let dim = |number: usize| {
            let mut light = sketch.lights[number % sketch.lights.len()].clone();
            (light.intensity, light.position.x) =
                (0.1 / copies as f64, light.position.x + number as f64 * 0.5);
            light
        };
        sketch.lights = (0..copies).map(dim).collect();
        let [path, whitted] = [traced(24, 512).bounces(1), sized(24, 24).samples(512)]
            .map(|settings| pixels(&draw(&sketch.scene(), &settings.background([0; 3]))));
        assert!(count_differing(&path, &whitted, 3) <= 2, "{copies} lamps");
    }
}

#[test]
fn paths_are_the_same_everywhere() {
    let (scene, settings) =
        (Scene::open("demo:still-life").unwrap(), sized(45, 27).samples(11).denoise(true));
    let expected = draw(&scene, &settings.clone().simd(SimdLevel::Baseline));
    for level in SimdLevel::available() {
        assert_identical(
            &draw(&scene, &settings.clone().simd(level).threads(3)),
            &expected,
            &level.to_string(),
        );
    }
}

fn squared_error(picture: &Picture, reference: &Picture) -> f64 {
    let errors = picture
        .to_rgba8()
        .into_iter()
        .zip(reference.to_rgba8())
        .map(|(a, b)| f64::from(a.abs_diff(b)).powi(2));
    errors.sum::<f64>() / f64::from(3 * picture.width() * picture.height())
}

#[test]
fn sixteen_samples_denoised_beat_128_plain_and_a_noise_level_is_met() {
    // The middle of the picture at its full scale, since a small picture would be all edges.
    let (cornell, settings) = (Scene::open("demo:cornell").unwrap(), sized(96, 96).zoom(3.0).threads(2));
    let reference = draw(&cornell, &settings.clone().samples(1024).seed(1));
    let error = |settings: Settings| squared_error(&draw(&cornell, &settings), &reference);
    let (denoised, plain) =
        (error(settings.clone().samples(16).denoise(true)), error(settings.clone().samples(128)));
    assert!(denoised < plain, "{denoised} and {plain}");

    let adaptive = draw(&cornell, &settings.noise(0.02));
    assert!(
        squared_error(&adaptive, &reference).sqrt() < 0.02 * 255.0 * 1.25 && adaptive.report().samples < 256
    );
}

#[test]
fn a_render_that_is_stopped_or_out_of_time_keeps_a_whole_picture() {
    let (cornell, mut renderer) = (Scene::open("demo:cornell").unwrap(), Renderer::new());
    let timed = renderer.render(&cornell, &sized(40, 40).time(Duration::ZERO)).unwrap();
    renderer.progress().stop();
    let stopped = renderer.render(&cornell, &traced(40, 60_000)).unwrap();
    assert_eq!(
        [&timed, &stopped].map(|picture| (picture.report().samples, picture.report().is_partial)),
        [(1, false), (1, true)]
    );
    assert_near(mean(&stopped) / mean(&draw(&cornell, &traced(40, 32))), 1.0, 0.3);
    assert!(!renderer.render(&cornell, &traced(8, 8)).unwrap().report().is_partial);
}
