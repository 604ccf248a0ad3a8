//! The ways to pack a glTF model: GLB, URIs, WebP, Draco and meshopt.

use image::ImageFormat;
use rushlight::{Pass, Scene};
use serde_json::json;

use crate::support::gltf::*;
use crate::support::{assert_mentions, assert_near};

const DRACO: &[u8] = include_bytes!("../files/dome-draco.glb");
const MESHOPT: &[u8] = include_bytes!("../files/dome-meshopt.glb");

#[track_caller]
fn single(name: &str, bytes: &[u8]) -> Scene {
    let scene = Scene::from_files(name, [(name, bytes)]).unwrap();
    assert_eq!(scene.warnings(), []);
    scene
}

fn data_uri(kind: &str, bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = bytes.chunks(3).flat_map(|group| {
        let bits =
            group.iter().zip([16, 8, 0]).map(|(&byte, shift)| usize::from(byte) << shift).sum::<usize>();
        (0..4).map(move |at| if at > group.len() { '=' } else { DIGITS[bits >> (18 - 6 * at) & 63].into() })
    });
    format!("data:{kind};base64,{}", String::from_iter(digits))
}

#[test]
fn a_glb_holds_its_buffer_and_its_pictures() {
    assert_quarters(&single("MODEL.GLB", &Gltf::quartered().glb()), QUARTERS);
}

#[test]
fn data_uris_hold_buffers_and_pictures() {
    let mut gltf = Gltf::quartered();
    gltf.json["buffers"][0]["uri"] = data_uri("application/octet-stream", &gltf.bin).into();
    gltf.json["images"][0]["uri"] = data_uri("image/png", &gltf.files[0].1).into();
    assert_quarters(&single("model.gltf", &gltf.text()), QUARTERS);
}

#[test]
fn uris_are_percent_decoded_and_start_at_the_models_folder() {
    let mut gltf = Gltf::quartered();
    gltf.json["images"][0]["uri"] = "maps/caf%C3%A9%20wall+1.png".into();
    let text = [b"\xEF\xBB\xBF", &gltf.text()[..]].concat();
    let files =
        [("in/a.gltf", &text), ("in/model.bin", &gltf.bin), ("in/maps/café wall+1.png", &gltf.files[0].1)];
    assert_quarters(
        &Scene::from_files("in/a.gltf", files.map(|(name, bytes)| (name, &bytes[..]))).unwrap(),
        QUARTERS,
    );
}

#[test]
fn a_webp_picture_is_preferred_to_its_fallback_and_needs_none() {
    let mut gltf = Gltf::quartered();
    let reversed = [YELLOW, BLUE, GREEN, RED];
    gltf.files.push(("picture.webp".into(), encode(2, &reversed, ImageFormat::WebP)));
    let extensions =
        json!({"EXT_texture_webp": {"source": gltf.add("images", json!({"uri": "picture.webp"}))}});
    gltf.json["textures"][0]["extensions"] = extensions.clone();
    assert_quarters(&gltf.scene(), reversed);
    gltf.json["textures"][0] = json!({"sampler": 0, "extensions": extensions});
    gltf.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_quarters(&gltf.scene(), reversed);
}

/// The dome is described in `tests/files/README.md`.
#[test]
fn draco_and_meshopt_give_the_mesh_that_was_compressed() {
    let plain = single("dome.glb", include_bytes!("../files/dome.glb"));
    for (name, bytes) in [
        ("draco.glb", DRACO),
        ("draco-sequential.glb", include_bytes!("../files/dome-draco-sequential.glb")),
        ("meshopt.glb", MESHOPT),
        ("meshopt-filtered.glb", include_bytes!("../files/dome-meshopt-filtered.glb")),
    ] {
        let scene = single(name, bytes);
        assert_eq!(scene.info().triangles, 72, "{name}");
        assert_near(scene.info().area, plain.info().area, 0.01);
        assert_bounds(&scene, [-1.125, -1.125, 0.3672], [1.125, 1.125, 1.0]);
        assert_pass(&scene, Pass::Normal, [0.75, 0.0], &[0.351, 0.0, 0.936]);
        assert_quarters(&scene, QUARTERS.map(|[red, green, blue, _]| [red, green, blue / 255 * 188, 255]));
        assert_alike(&scene, &plain, name);
    }
}

#[test]
fn damage_to_compressed_data_never_panics() {
    for original in [DRACO, MESHOPT] {
        let data = 28 + u32::from_le_bytes(original[12..16].try_into().unwrap()) as usize;
        let mut refusals = 0;
        for at in data..original.len() {
            let mut bytes = original.to_vec();
            bytes[at] ^= 0xA5;
            if let Err(error) = Scene::from_files("dome.glb", [("dome.glb", &bytes[..])]) {
                assert_mentions(error, &["dome.glb"]);
                refusals += 1;
            }
        }
        assert!(refusals > 0);
    }
}
