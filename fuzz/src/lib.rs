//! What every fuzz target asks of the library: an error or a finite picture, and never a panic.

use rushlight::{Engine, Environment, Picture, Scene, Settings};

/// Parts an input into the file that is opened and the one that it refers to.
const DIVIDER: &[u8] = b"\n--side--\n";

/// Opens the input under this name, and draws it with an engine that depends on its length.
pub fn open_and_draw(name: &str, input: &[u8]) {
    let divider = input.windows(DIVIDER.len()).position(|window| window == DIVIDER);
    let (main, side) = divider.map_or((input, &[][..]), |at| (&input[..at], &input[at + DIVIDER.len()..]));
    let sides = ["side.bin", "side.mtl", "side.obj", "side.png"].map(|name| (name, side));
    let Ok(scene) = Scene::from_files(name, sides.into_iter().chain([(name, main)])) else { return };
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
