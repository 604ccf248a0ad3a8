//! Tone maps, and turning the environment.

use rushlight::{Engine, Environment, PictureFormat, Scene, ToneMap};
use serde_json::json;

use crate::gltf_lighting::slab;
use crate::support::draw;
use crate::support::gltf::*;
use crate::support::pixels::{count_differing, pixel};

#[test]
fn each_tone_map_shows_middle_grey_as_its_formula_says() {
    let scene = Gltf::square(json!({"emissiveFactor": [0.18, 0.18, 0.18]})).scene();
    for (tone, grey) in
        [(ToneMap::Neutral, 105), (ToneMap::Aces, 127), (ToneMap::Agx, 128), (ToneMap::Linear, 118)]
    {
        for engine in ENGINES {
            let found = centre_bytes(&scene, engine, |settings| settings.tone(tone));
            assert_eq!(count_differing(&[found], &[[grey, grey, grey, 255]], 1), 0, "{found:?} by {tone:?}");
        }
    }
}

#[test]
fn a_model_that_is_all_unlit_keeps_its_very_colours() {
    let scene = Gltf::square(unlit([1.0, 0.014444, 0.0, 1.0])).scene();
    for engine in ENGINES {
        assert_eq!(centre_bytes(&scene, engine, |settings| settings), [255, 32, 0, 255]);
    }
    assert_eq!(draw(&scene, &front(Engine::Raster)).report().warnings, []);
}

#[test]
fn an_unlit_colour_stays_exact_among_lit_things_and_behind_their_holes() {
    let mut gltf = Gltf::square(unlit([1.0, 0.014444, 0.0, 1.0]));
    let hole = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}});
    gltf.add_square(hole, json!({"translation": [0, 1.5, 1]}));
    gltf.add_square(json!({"emissiveFactor": [0.18, 0.18, 0.18]}), json!({"translation": [0, -2.5, 0]}));
    for (engine, samples) in ENGINES.into_iter().flat_map(|engine| [(engine, 1), (engine, 4)]) {
        let picture = draw(&gltf.scene(), &front(engine).samples(samples));
        let found = [40, 25, 77].map(|row| pixel(&picture, 40, row));
        assert_eq!(found, [[255, 32, 0, 255], [255, 32, 0, 255], [105, 105, 105, 255]], "{engine:?}");
    }
}

#[test]
fn coloured_points_keep_their_colours() {
    let properties =
        ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"].join("\nproperty ");
    let file = format!(
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty {properties}\nend_header\n0 0 0 255 32 9\n1 1 0 0 0 0\n"
    );
    let scene = Scene::from_files("m.ply", [("m.ply", file.as_bytes())]).unwrap();
    assert_eq!(pixel(&draw(&scene, &front(Engine::Raster)), 40, 40), [255, 32, 9, 255]);
}

#[test]
fn the_background_looks_the_same_through_clear_glass() {
    let mut gltf = slab([1.0; 3], json!({"KHR_materials_specular": {"specularFactor": 0}}));
    gltf.json["scenes"][0]["nodes"] = json!([0]);
    for tone in [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx, ToneMap::Linear] {
        let found = centre_bytes(&gltf.scene(), Engine::Raster, |settings| {
            settings.tone(tone).background([90, 130, 170])
        });
        assert_eq!(count_differing(&[found], &[[90, 130, 170, 255]], 1), 0, "{found:?} by {tone:?}");
    }
}

#[test]
fn the_environment_turns_counter_clockwise_from_above() {
    // The left half lies toward −x, and a quarter turn brings it to +z, which the square faces.
    let texels = format!("P3 16 1 255 {}{}", "255 255 255 ".repeat(8), "0 0 0 ".repeat(8));
    let sky = Environment::from_file("sky.ppm", texels.as_bytes()).unwrap();
    for engine in ENGINES {
        let light = |degrees| {
            let lit = |settings: rushlight::Settings| {
                settings.environment(sky.clone()).environment_rotation(degrees)
            };
            measure(&Gltf::square(matte(1.0)).scene(), engine, [0.0; 2], lit)[0].value
        };
        assert!(light(90.0) > 0.95 && light(-90.0) < 0.05 && (light(0.0) - 0.5).abs() < 0.05, "{engine:?}");
    }
}

#[test]
fn a_png_of_colours_says_that_it_is_srgb() {
    let file =
        draw(&Gltf::square(matte(1.0)).scene(), &front(Engine::Raster)).encode(PictureFormat::Png).unwrap();
    assert!(png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().info().srgb.is_some());
}
