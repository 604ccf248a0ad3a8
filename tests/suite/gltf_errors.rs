//! Broken glTF files, and those that ask for what the reader does not do.

use rushlight::Scene;
use serde_json::{Value, json};

use crate::support::assert_mentions;
use crate::support::gltf::*;

#[track_caller]
fn assert_refused(gltf: &Gltf, cause: &[&str]) {
    let message = gltf.try_scene().map(|scene| scene.info()).unwrap_err().to_string();
    assert_mentions(&message, &["model.gltf"]);
    assert_mentions(&message, cause);
}

fn changed(pointer: &str, value: Value) -> Gltf {
    let mut gltf = Gltf::quartered();
    *gltf.json.pointer_mut(pointer).unwrap() = value;
    gltf
}

/// Checks that the square is drawn in plain white, with one warning.
#[track_caller]
fn assert_warns(gltf: &Gltf, cause: &str) {
    let scene = gltf.try_scene().unwrap();
    let [warning] = scene.warnings() else { panic!("not one warning: {:?}", scene.warnings()) };
    assert_mentions(warning.message(), &[cause]);
    assert_quarters(&scene, [WHITE; 4]);
}

#[test]
fn an_unknown_extension_warns_if_optional_and_is_an_error_if_required() {
    let mut gltf = Gltf::square(json!({"extensions": {"EXT_materials_unheard_of": {"factor": 1}}}));
    assert_warns(&gltf, "EXT_materials_unheard_of");
    gltf.json["extensionsRequired"] = json!(["EXT_materials_unheard_of"]);
    assert_refused(&gltf, &["EXT_materials_unheard_of"]);
}

#[test]
fn an_http_uri_is_never_fetched() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let site = format!("http://{}", listener.local_addr().unwrap());
    assert_refused(&changed("/buffers/0/uri", format!("{site}/model.bin").into()), &[&site]);
    assert_warns(&changed("/images/0/uri", format!("{site}/picture0.png").into()), &site);
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_missing_buffer_is_an_error_and_a_missing_or_broken_picture_a_warning() {
    assert_refused(&changed("/buffers/0/uri", "lost.bin".into()), &["lost.bin"]);
    assert_warns(&changed("/images/0/uri", "lost.png".into()), "lost.png");
    let mut gltf = Gltf::quartered();
    gltf.files[0].1.truncate(40);
    assert_warns(&gltf, "picture0.png");
}

#[test]
fn a_file_cut_short_anywhere_is_an_error_that_names_it() {
    let mut gltf = Gltf::quartered();
    for (name, bytes) in [("model.glb", gltf.glb()), ("model.gltf", gltf.text())] {
        for length in 0..bytes.len() {
            let error = Scene::from_files(name, [(name, &bytes[..length])]).map(|_| length).unwrap_err();
            assert_mentions(&error, &[name]);
            if length >= 12 {
                assert_mentions(&error, &["cut short"]);
            }
        }
    }
    gltf.bin.truncate(100);
    assert_refused(&gltf, &["buffer", "100"]);
}

#[test]
fn a_count_larger_than_the_file_is_an_error() {
    for count in [7, 4_000_000_000, u64::MAX / 2] {
        assert_refused(&changed("/accessors/3/count", count.into()), &["accessor", &count.to_string()]);
        assert_refused(&changed("/accessors/0/count", count.into()), &["accessor", &count.to_string()]);
    }
    for key in ["byteLength", "byteOffset"] {
        assert_refused(&changed(&format!("/bufferViews/0/{key}"), u64::MAX.into()), &["buffer"]);
    }
    let zeros = json!({"componentType": FLOAT, "type": "VEC3", "count": 4_000_000_000_u64});
    assert_refused(&changed("/accessors/0", zeros), &["accessor", "4000000000"]);
}

#[test]
fn an_index_out_of_range_is_an_error() {
    let mut gltf = Gltf::quartered();
    gltf.primitive()["indices"] = gltf.accessor(&[0_u8, 1, 77], UNSIGNED_BYTE, "SCALAR").into();
    assert_refused(&gltf, &["77", "vert"]);
    for (pointer, list) in [
        ("/scene", "scene"),
        ("/scenes/0/nodes/0", "node"),
        ("/nodes/0/mesh", "mesh"),
        ("/meshes/0/primitives/0/material", "material"),
        ("/meshes/0/primitives/0/attributes/POSITION", "accessor"),
        ("/accessors/0/bufferView", "buffer"),
        ("/bufferViews/0/buffer", "buffer"),
        ("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "texture"),
    ] {
        assert_refused(&changed(pointer, 77.into()), &[list, "77"]);
    }
}

#[test]
fn a_sparse_index_or_a_joint_out_of_range_is_an_error() {
    let mut gltf = Gltf::quartered();
    let indices = json!({"bufferView": gltf.view(&[77]), "componentType": UNSIGNED_BYTE});
    gltf.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": indices, "values": {"bufferView": 1}});
    assert_refused(&gltf, &["sparse", "77"]);

    let mut gltf = Gltf::quartered();
    let joints = gltf.accessor(&[[77_u8, 0, 0, 0]; 4], UNSIGNED_BYTE, "VEC4");
    let weights = gltf.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]);
    gltf.set_attribute("JOINTS_0", joints);
    gltf.set_attribute("WEIGHTS_0", weights);
    let joint = gltf.root(json!({}));
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", json!({"joints": [joint]})).into();
    assert_refused(&gltf, &["joint", "77"]);
}

#[test]
fn attributes_of_different_lengths_are_an_error() {
    assert_refused(&changed("/accessors/1/count", 3.into()), &["NORMAL"]);
}

#[test]
fn a_cycle_of_nodes_is_an_error() {
    for nodes in [
        json!([{"mesh": 0, "children": [0]}]),
        json!([{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [1]}]),
    ] {
        assert_refused(&changed("/nodes", nodes), &["node", "cycle"]);
    }
}

#[test]
fn nodes_that_double_at_every_level_are_refused() {
    let levels = (1..64).map(|next| json!({"children": [next, next]}));
    assert_refused(&changed("/nodes", levels.chain([json!({"mesh": 0})]).collect()), &["node"]);
}

#[test]
fn a_long_chain_of_nodes_does_not_overflow_the_stack() {
    let chain = (1..50_000).map(|next| json!({"children": [next]}));
    assert_quarters(&changed("/nodes", chain.chain([json!({"mesh": 0})]).collect()).scene(), QUARTERS);
}

#[test]
fn version_1_is_refused_by_name() {
    assert_refused(&changed("/asset/version", "1.0".into()), &["1.0"]);
}
