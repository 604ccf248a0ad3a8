//! Surfaces that let the camera or the light through: cut-outs, blends and glass.

use rushlight::{Engine, Pass};
use serde_json::{Value, json};

use crate::support::gltf::*;
use crate::support::{draw, scene_with, sized};

fn card(mode: &str, alpha: f64) -> Value {
    let mut material = unlit([0.0, 0.0, 0.0, alpha]);
    material["alphaMode"] = mode.into();
    material
}

/// Adds cards evenly from z = 1 to z = 2.
fn add_cards(gltf: &mut Gltf, material: Value, count: u32) {
    let first = gltf.add_square(material, json!({"translation": [0, 0, 1]}));
    let mesh = gltf.json["nodes"][first]["mesh"].clone();
    for card in 1..count {
        gltf.root(json!({"mesh": mesh, "translation": [0.0, 0.0, 1.0 + f64::from(card) / f64::from(count)]}));
    }
}

#[test]
fn a_red_square_shows_through_a_thousand_clear_cards() {
    for mode in ["MASK", "BLEND"] {
        let mut gltf = Gltf::square(unlit([1.0, 0.0, 0.0, 1.0]));
        add_cards(&mut gltf, card(mode, 0.0), 1000);
        let scene = gltf.scene();
        for engine in ENGINES {
            let floats = |pass| {
                let settings = front(engine).fov(0.1).size(3, 3).samples(2).pass(pass);
                draw(&scene, &settings).to_linear()
            };
            assert_eq!(floats(Pass::Colour)[12..15], [1.0, 0.0, 0.0], "{mode} in {engine}");
            assert_eq!(floats(Pass::Albedo)[12..15], [1.0, 0.0, 0.0], "{mode} in {engine}");
            assert!((floats(Pass::Depth)[4] - 100.0).abs() < 1e-3, "{mode} in {engine}");
        }
    }
}

#[test]
fn a_hundred_faint_cards_leave_the_product_of_what_each_leaves() {
    let mut gltf = Gltf::square(unlit([1.0; 4]));
    add_cards(&mut gltf, card("BLEND", 0.01), 100);
    assert_light(&gltf.scene(), [0.2, 0.1], [0.99_f64.powi(100); 3]);
}

/// A white square under a sun that comes past `add`'s surfaces, which lie in front of it from x = 2 to 4.
fn sunlit_through(add: impl Fn(&mut Gltf)) -> Gltf {
    let mut gltf = Gltf::square(matte(1.0));
    add(&mut gltf);
    for node in gltf.json["nodes"].as_array_mut().unwrap().iter_mut().skip(1) {
        let z = node["translation"][2].as_f64().unwrap();
        node["translation"] = json!([z + 2.0, 0.0, z + 2.0]);
    }
    let sun = json!({"type": "directional", "intensity": std::f64::consts::PI * 2.0_f64.sqrt()});
    gltf.light(sun, json!({"rotation": turn(glam::DVec3::Y, 45.0)}));
    gltf
}

#[track_caller]
fn assert_shadowed(gltf: &Gltf, expected: [f64; 3]) {
    for engine in ENGINES {
        let direct = |settings: rushlight::Settings| {
            if engine == Engine::Path { settings.bounces(1) } else { settings }.shadows(true)
        };
        let found = measure(&gltf.scene(), engine, [0.0; 2], direct);
        let is_near = found.iter().zip(expected).all(|(a, b)| (a.value - b).abs() < 0.01 + a.noise);
        assert!(is_near, "{found:?} is not {expected:?} in {engine}");
    }
}

#[test]
fn light_shines_through_a_hundred_clear_cards() {
    assert_shadowed(&sunlit_through(|gltf| add_cards(gltf, card("MASK", 0.0), 100)), [1.0; 3]);
}

#[test]
fn a_cut_out_elsewhere_leaves_the_shadow_of_glass_as_it_is() {
    let text = "ENVIRONMENT none; CAMERA; LOC 0 0 0.5; UP 0 1 0; FOV 1; LIGHT; TYPE sun; MATERIAL; NAME glass; REFRACT 0.5; \
        MATERIAL; NAME DEFAULT; ROUGHNESS 1; PRIMITIVE; TYPE plane; PRIMITIVE; LOC 0 0 3; MATERIAL glass";
    let files = [
        ("m.obj", "mtllib m.mtl\nusemtl m\nv 9 0 1\nv 9 1 1\nv 9 0 2\nf 1 2 3"),
        ("m.mtl", "newmtl m\nd 0.5"),
    ];
    for engine in [Engine::Raster, Engine::Whitted] {
        let [without, with] = [text.to_owned(), format!("{text}; OBJECT; FILE m.obj")]
            .map(|text| draw(&scene_with(&text, &files), &sized(4, 4).engine(engine)).to_linear());
        assert!(without[0] > 0.1 && without == with, "{without:?} and {with:?} in {engine}");
    }
}

#[test]
fn red_glass_casts_a_red_shadow() {
    let glass = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
    });
    assert_shadowed(&sunlit_through(|gltf| add_cards(gltf, glass.clone(), 1)), [0.96, 0.48, 0.0]);
}
