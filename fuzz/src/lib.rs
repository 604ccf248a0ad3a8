//! What every fuzz target asks of the library: an error or a finite picture, and never a panic.

use std::io::{Cursor, Write};

use rushlight::{Engine, Environment, Picture, Scene, Settings};

/// Divides an input into the file that is opened and the one that it refers to.
const DIVIDER: &[u8] = b"\n--side--\n";

fn divided(input: &[u8]) -> (&[u8], &[u8]) {
    let divider = input.windows(DIVIDER.len()).position(|window| window == DIVIDER);
    divider.map_or((input, &[][..]), |at| (&input[..at], &input[at + DIVIDER.len()..]))
}

/// The input is a model part and a slicer's settings, which are packed here so that their checksums hold.
pub fn open_3mf(input: &[u8]) {
    let ((model, settings), mut archive) = (divided(input), zip::ZipWriter::new(Cursor::new(Vec::new())));
    for (name, content) in [
        ("3D/3dmodel.model", model),
        ("3D/my map.png", b"P3 1 1 255 9 9 9 "),
        ("Metadata/model_settings.config", settings),
        ("Metadata/Slic3r_PE.config", b"; filament_colour = #FF0000;#00FF00"),
    ] {
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    draw(Scene::from_files("main.3mf", [("main.3mf", &archive.finish().unwrap().into_inner()[..])]), input);
}

pub fn open_archive(input: &[u8]) {
    open_and_draw(if input.starts_with(&[0x1F]) { "main.obj.gz" } else { "main.zip" }, input);
}

/// Splats in PLY and glTF files are among the seeds of those targets.
pub fn open_splats(input: &[u8]) {
    open_and_draw(if input.starts_with(b"NGSP") { "main.spz" } else { "main.splat" }, input);
}

/// The input is a `meta.json`, and the one picture that it names for everything.
pub fn open_sog(input: &[u8]) {
    open_and_draw("meta.json", input);
}

/// Opens the input under this name, and draws it.
pub fn open_and_draw(name: &str, input: &[u8]) {
    let (main, side) = divided(input);
    let sides = ["side.bin", "side.mtl", "side.obj", "side.png", "side.tsx"].map(|name| (name, side));
    draw(Scene::from_files(name, sides.into_iter().chain([(name, main)])), input);
}

/// The engine depends on the input's length.
fn draw(opened: rushlight::Result<Scene>, input: &[u8]) {
    let Ok(scene) = opened else { return };
    let engine = [Engine::Raster, Engine::Whitted, Engine::Path][input.len() % 3];
    let settings = Settings::default().size(8, 6).samples(1).frame(7).threads(1).engine(engine);
    if let Ok(picture) = rushlight::render(&scene, &settings) {
        assert!(picture.to_linear().iter().all(|value| value.is_finite()));
    }
}

/// Reads the input as a picture, a part of one and a panorama.
pub fn read_picture(input: &[u8]) {
    // Every other format is known by its signature.
    let name = match input {
        [0x93, ..] => "a.npy",
        [0x76, ..] => "a.exr",
        _ => "a.tga",
    };
    let Ok(picture) = Picture::from_file(name, input) else { return };
    assert!(!picture.to_rgba8().is_empty());
    assert!(Environment::from_file(name, input).is_ok());
    if let Ok(whole) = Picture::merge(&[picture]) {
        assert!(!whole.to_rgba8().is_empty());
    }
}
