//! KTX2 textures, against the picture that they were made from.

use rushlight::{Engine, Pass};
use serde_json::json;

use crate::support::gltf::*;
use crate::support::pixels::{pixels, places};
use crate::support::{assert_mentions, draw, sized};

/// Each with whether it has alpha, and the mean error that its encoding leaves.
pub const FILES: [(&[u8], bool, f64); 4] = [
    (include_bytes!("../files/ramps-etc1s.ktx2"), true, 9.0),
    (include_bytes!("../files/ramps-etc1s-opaque.ktx2"), false, 9.0),
    (include_bytes!("../files/ramps-uastc.ktx2"), true, 6.0),
    (include_bytes!("../files/ramps-uastc-plain.ktx2"), false, 4.5),
];

/// The picture is 30×22, so its last blocks are only partly used.
fn ramps((x, y): (u32, u32)) -> [u32; 4] {
    [40 + x * 6, 200 - y * 7, if (x / 4 + y / 4) % 2 == 1 { 200 } else { 60 }, 255 - x * 8]
}

pub fn square_of(file: &[u8]) -> Gltf {
    let mut material = unlit([1.0; 4]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    material["alphaMode"] = "BLEND".into();
    let mut gltf = Gltf::square(material);
    gltf.json["nodes"][0]["scale"] = json!([30, 22, 1]);
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    gltf.add("images", json!({"uri": "ramps.ktx2"}));
    gltf.add("samplers", json!({"magFilter": NEAREST, "minFilter": NEAREST}));
    gltf.add("textures", json!({"sampler": 0, "extensions": {"KHR_texture_basisu": {"source": 0}}}));
    gltf.files.push(("ramps.ktx2".into(), file.into()));
    gltf
}

#[test]
fn each_encoding_gives_back_its_picture() {
    let view = front(Engine::Raster).size(30, 22).fov(2.0 * 0.22_f64.atan().to_degrees()).transparent(true);
    for (file, has_alpha, tolerance) in FILES {
        let found = pixels(&draw(&square_of(file).scene(), &view));
        for channel in 0..4 {
            let expected =
                places(30, 22).map(|at| if channel < 3 || has_alpha { ramps(at)[channel] } else { 255 });
            let error: u32 =
                found.iter().zip(expected).map(|(found, own)| own.abs_diff(found[channel].into())).sum();
            assert!(
                f64::from(error) / 660.0 < tolerance,
                "{error} in channel {channel} of {} bytes",
                file.len()
            );
        }
    }
}

#[test]
fn a_damaged_file_is_named_with_its_cause() {
    let warning_for = |file: &[u8]| square_of(file).try_scene().unwrap().warnings()[0].clone();
    let changed = |file: &[u8], at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    let (uastc, ..) = FILES[2];
    assert_mentions(warning_for(&uastc[..500]), &["ramps.ktx2", "cut short"]);
    assert_mentions(warning_for(&changed(uastc, 36, 6)), &["ramps.ktx2", "cube map"]);
    assert_mentions(warning_for(&changed(uastc, 44, 3)), &["ramps.ktx2", "only Basis Universal"]);
    assert_mentions(warning_for(&changed(uastc, 22, 1)), &["ramps.ktx2", "too large"]);
    // A wider picture has too few blocks, which only decoding finds.
    for (file, kind) in [(uastc, "UASTC"), (FILES[0].0, "ETC1S")] {
        let picture = draw(&square_of(&changed(file, 21, 2)).scene(), &sized(8, 8).pass(Pass::Albedo));
        assert_mentions(&picture.report().warnings[0], &["ramps.ktx2", kind, "damaged"]);
    }
}
