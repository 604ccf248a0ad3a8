//! Variants, visibility, pointers, older materials, and the corners of glTF's core.

use rushlight::{Engine, Pass, Scene};
use serde_json::json;

use crate::gltf_lighting::sunlit;
use crate::support::gltf::*;
use crate::support::{assert_mentions, assert_near, draw};

#[test]
fn a_variant_is_chosen_by_name() {
    let mut gltf = Gltf::square(unlit([1.0, 0.0, 0.0, 1.0]));
    let blue = gltf.add("materials", unlit([0.0, 0.0, 1.0, 1.0]));
    gltf.json["extensions"] =
        json!({"KHR_materials_variants": {"variants": [{"name": "As built"}, {"name": "Navy"}]}});
    gltf.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": blue, "variants": [1]}]}});
    let scene = gltf.scene();
    assert_eq!(scene.variants().collect::<Vec<_>>(), ["As built", "Navy"]);
    let mut renderer = rushlight::Renderer::new();
    for (name, expected) in [("navy", BLUE), ("As built", RED), ("Navy", BLUE)] {
        let picture = renderer.render(&scene, &front(Engine::Raster).variant(name)).unwrap();
        assert_eq!(crate::support::pixels::centre(&picture), expected);
    }
    let error = renderer.render(&scene, &front(Engine::Raster).variant("Pink")).unwrap_err();
    assert_mentions(error, &["no variant \"Pink\"", "\"As built\", \"Navy\""]);
    gltf.primitive()["extensions"]["KHR_materials_variants"]["mappings"][0]["variants"] = json!([2]);
    assert_mentions(gltf.try_scene().unwrap_err(), &["variant 2"]);
}

#[test]
fn a_hidden_node_hides_its_meshes_and_lights_but_not_its_camera() {
    let mut gltf = sunlit(matte(1.0), 0.0);
    let square = gltf.add_square(unlit([1.0; 4]), json!({"translation": [0, 0, 1]}));
    let camera =
        gltf.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 0.1, "znear": 0.1}}));
    let eye = gltf.add("nodes", json!({"camera": camera, "translation": [0, 0, 5]}));
    let hidden =
        json!({"children": [1, square, eye], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let hidden = gltf.add("nodes", hidden);
    gltf.json["scenes"][0]["nodes"] = json!([0, hidden]);
    assert_light(&gltf.scene(), [0.0; 2], [0.0; 3]);
    let depths = draw(&gltf.scene(), &crate::support::sized(1, 1).camera(0).pass(Pass::Depth)).to_linear();
    assert_near(depths[0].into(), 5.0, 1e-3);
}

#[test]
fn a_camera_has_its_near_and_far_planes() {
    for (near, far, depth) in [(0.1, 9.0, 4.0), (4.5, 9.0, 5.0), (4.5, 4.9, 0.0)] {
        let mut gltf = Gltf::square(matte(1.0));
        gltf.add_square(matte(1.0), json!({"translation": [0, 0, 1]}));
        let lens = json!({"yfov": 0.1, "znear": near, "zfar": far});
        let camera = gltf.add("cameras", json!({"type": "perspective", "perspective": lens}));
        gltf.root(json!({"camera": camera, "translation": [0, 0, 5]}));
        for engine in ENGINES {
            let settings = crate::support::sized(1, 1).camera(0).pass(Pass::Depth).engine(engine);
            assert_near(draw(&gltf.scene(), &settings).to_linear()[0].into(), depth, 1e-3);
        }
    }
}

#[test]
fn specular_glossiness_gives_the_reflectance_and_the_roughness() {
    let glossy = json!({"diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.02, 0.02, 0.02], "glossinessFactor": 1, "specularGlossinessTexture": {"index": 0}});
    let mut gltf = sunlit(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}), 0.0);
    gltf.texture(1, &[[255, 255, 0, 153]], json!({}));
    let highlight = 0.02 / (4.0 * 0.4_f64.powi(4));
    assert_light(&gltf.scene(), [0.0; 2], [0.5 * 0.98 + highlight, highlight, 0.0]);
}

#[test]
fn json_may_repeat_a_key_and_write_an_integer_with_a_point() {
    let gltf = Gltf::square(unlit([0.0, 1.0, 0.0, 1.0]));
    let open = |from, to| {
        let text = String::from_utf8(gltf.text()).unwrap().replace(from, to);
        Scene::from_files("model.gltf", [("model.gltf", text.as_bytes()), ("model.bin", &gltf.bin[..])])
    };
    for to in ["\"count\":6.0", "\"count\":0.6e1", "\"count\":3,\"count\":6"] {
        assert_eq!(open("\"count\":6", to).unwrap().info().triangles, 2);
    }
    assert_mentions(open("\"count\":6", "\"count\":6.5").unwrap_err(), &["6.5", "line 1"]);
    assert_mentions(open("\"2.0\"", "\"2.1\",\"minVersion\":\"2.1\"").unwrap_err(), &["needs glTF 2.1"]);
}

#[test]
fn a_sampler_without_mip_maps_reads_the_full_size() {
    let seen = |filter: u32| {
        let mut material = unlit([1.0; 4]);
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        let mut gltf = Gltf::square(material);
        let stripes: Vec<_> = (0..256 * 256).map(|at| if at % 2 == 0 { WHITE } else { BLACK }).collect();
        gltf.texture(256, &stripes, json!({"minFilter": filter}));
        linear_at(&draw(&gltf.scene(), &front(Engine::Raster)), 0.05, 0.0)[0]
    };
    // The pixel lies at texel 134.4, a tenth of the way from a white one's middle to a black one's.
    for (filter, expected) in [(NEAREST, 1.0), (9729, 0.9), (9987, 0.5)] {
        assert_near(seen(filter), expected, 0.02);
    }
}

#[test]
fn joints_that_mirror_a_mesh_leave_its_front_outside() {
    let mut gltf = sunlit(matte(0.5), 0.0);
    let (joints, weights) =
        (gltf.accessor(&[[0_u8; 4]; 4], UNSIGNED_BYTE, "VEC4"), gltf.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]));
    gltf.set_attribute("JOINTS_0", joints);
    gltf.set_attribute("WEIGHTS_0", weights);
    let joint = gltf.root(json!({"scale": [-1, 1, 1]}));
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", json!({"joints": [joint]})).into();
    assert_light(&gltf.scene(), [0.0; 2], [0.5; 3]);
}

#[test]
fn a_shrunken_cut_out_covers_the_share_of_its_texels_that_pass_the_cutoff() {
    for (alphas, share) in [([255, 0, 0, 0], 0.25), ([120; 4], 0.0), ([140, 140, 140, 120], 0.75)] {
        let mut material = unlit([1.0; 4]);
        material["alphaMode"] = "MASK".into();
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        let mut gltf = Gltf::square(material);
        let stripes: Vec<_> = (0..256 * 256).map(|at| [255, 255, 255, alphas[at % 4]]).collect();
        gltf.texture(256, &stripes, json!({"minFilter": NEAREST}));
        for engine in ENGINES {
            let settings =
                front(engine).samples(if engine == Engine::Path { 256 } else { 1 }).size(9, 9).fov(0.9);
            let light = draw(&gltf.scene(), &settings).to_linear();
            assert_near(light.iter().sum::<f32>() as f64 / light.len() as f64, share, 0.015);
        }
    }
}
