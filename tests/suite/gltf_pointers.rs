//! `KHR_animation_pointer`: a clip's frame against the still file that has the same value.

use rushlight::{Engine, Environment, Pass, Settings};
use serde_json::{Value, json};

use crate::gltf_lighting::surface;
use crate::support::gltf::*;
use crate::support::pixels::{assert_identical, pixels};
use crate::support::{assert_mentions, draw, sized};

/// Glass with maps over a coloured backdrop, under a spot light, with a camera.
fn still() -> Gltf {
    let map = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 1], "rotation": 0.25, "offset": [0, 0]}}});
    let extensions = json!({
        "KHR_materials_emissive_strength": {"emissiveStrength": 0.5},
        "KHR_materials_transmission": {"transmissionFactor": 0},
        "KHR_materials_iridescence": {"iridescenceFactor": 0},
    });
    let mut material = surface([1.0, 0.5, 0.5], 0.0, 0.5, extensions);
    material["pbrMetallicRoughness"]["baseColorTexture"] = map;
    (material["normalTexture"], material["emissiveFactor"]) =
        (json!({"index": 0, "scale": 0.25}), json!([0.25, 0, 0]));
    let mut gltf = Gltf::square(material);
    gltf.texture(2, &QUARTERS, json!({}));
    gltf.json["nodes"][0]["extensions"] = json!({"KHR_node_visibility": {"visible": true}});
    let wider = gltf.floats(&CORNERS);
    gltf.primitive()["targets"] = json!([{"POSITION": wider}]);
    gltf.json["nodes"][0]["weights"] = json!([0]);
    gltf.add_square(matte(0.5), json!({"translation": [1, 0, -1]}));
    let spot = json!({"type": "spot", "intensity": 9, "color": [1, 1, 0.5], "range": 50, "spot": {"outerConeAngle": 0.5}});
    gltf.light(spot, json!({"translation": [0, 0, 3]}));
    let camera = gltf
        .add("cameras", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9}}));
    gltf.root(json!({"camera": camera, "translation": [0, 0, 4]}));
    gltf
}

/// A clip that takes a second to go from one value to another.
fn animated(mut gltf: Gltf, pointer: &str, how: &str, numbers: &[f32]) -> Gltf {
    gltf.animate("Change", (0, "pointer", how), &[0.0, 1.0], numbers);
    gltf.json["animations"][0]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    gltf
}

fn view(engine: Engine) -> Settings {
    sized(24, 24).camera(0).engine(engine).samples(4).fps(2.0).environment(Environment::studio())
}

#[test]
fn halfway_through_a_clip_a_property_is_as_in_a_still_file() {
    let cases: [(&str, &[f32]); 17] = [
        ("/nodes/0/weights/0", &[0.5]),
        ("/nodes/1/translation", &[0.0, 1.0, -1.0]),
        ("/materials/0/pbrMetallicRoughness/baseColorFactor", &[0.25, 0.5, 1.0, 1.0]),
        ("/materials/0/pbrMetallicRoughness/metallicFactor", &[1.0]),
        ("/materials/0/emissiveFactor", &[0.0, 0.5, 1.0]),
        ("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", &[3.0]),
        ("/materials/0/extensions/KHR_materials_transmission/transmissionFactor", &[1.0]),
        ("/materials/0/extensions/KHR_materials_iridescence/iridescenceFactor", &[1.0]),
        ("/materials/0/normalTexture/scale", &[2.0]),
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
            &[0.25, 0.5],
        ),
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
            &[1.0],
        ),
        ("/extensions/KHR_lights_punctual/lights/0/color", &[0.0, 0.5, 1.0]),
        ("/extensions/KHR_lights_punctual/lights/0/intensity", &[20.0]),
        ("/extensions/KHR_lights_punctual/lights/0/range", &[3.5]),
        ("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", &[0.25]),
        ("/cameras/0/perspective/yfov", &[0.5]),
        ("/cameras/0/perspective/zfar", &[4.5]),
    ];
    for (pointer, value) in cases {
        let mut changed = still();
        *changed.json.pointer_mut(pointer).unwrap() =
            if let [one] = value { json!(one) } else { Value::from(value) };
        let ends: Vec<f32> =
            [0.5, 1.5].iter().flat_map(|factor| value.iter().map(move |at| at * factor)).collect();
        let scene = animated(still(), pointer, "LINEAR", &ends).scene();
        for engine in ENGINES {
            let halfway = draw(&scene, &view(engine).frame(1));
            assert_identical(
                &halfway,
                &draw(&changed.scene(), &view(engine)),
                &format!("{pointer} in {engine:?}"),
            );
            assert_ne!(pixels(&halfway), pixels(&draw(&still().scene(), &view(engine))), "{pointer}");
        }
    }
}

#[test]
fn a_clip_hides_and_shows_a_node_even_if_it_is_skinned() {
    let mut skinned = with_three_clips();
    skinned.json["animations"] = json!([]);
    for mut gltf in [Gltf::quartered(), skinned] {
        gltf.json["nodes"][0]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
        let scene =
            animated(gltf, "/nodes/0/extensions/KHR_node_visibility/visible", "STEP", &[0.0, 1.0]).scene();
        let mut renderer = rushlight::Renderer::new();
        for (frame, expected) in [(1, 0.0), (2, 1.0), (0, 0.0)] {
            let mask = renderer.render(&scene, &front(Engine::Raster).pass(Pass::Mask).fps(2.0).frame(frame));
            assert_eq!(linear_at(&mask.unwrap(), 0.0, 0.0), [expected], "frame {frame}");
        }
    }
}

#[test]
fn a_pointer_to_nothing_is_named() {
    for pointer in
        ["/nodes/7/translation", "/materials/0/glitter", "/nodes/0/weights/1", "/skins/0", "nonsense"]
    {
        let scene = animated(still(), pointer, "LINEAR", &[0.0, 1.0]).try_scene().unwrap();
        assert_mentions(&scene.warnings()[0], &[pointer, "leads to nothing"]);
    }
    let scene = animated(still(), "/materials/0/emissiveFactor", "LINEAR", &[0.0, 1.0]).try_scene().unwrap();
    assert_mentions(&scene.warnings()[0], &["2 numbers for 2 keyframes"]);
}
