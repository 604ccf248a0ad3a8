//! What the tests of every topic share.

pub mod archives;
#[cfg(feature = "commands")]
pub mod folder;
pub mod gltf;
pub mod imports;
pub mod meshes;
pub mod models;
pub mod oracle;
pub mod pixels;
pub mod random;
pub mod sketch;
pub mod splats;
pub mod user;
pub mod workshop;

use glam::DVec3;
use rushlight::{Pass, Picture, Result, Scene, Settings};

/// RT multiplies every light by this.
pub const GAIN: f64 = 3.415;

/// A vector as scene and OBJ files spell it, with every digit.
pub fn words(vector: DVec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

/// Reads a scene in which `;` also ends a line, beside these files (name, content).
pub fn try_scene(text: &str, files: &[(&str, &str)]) -> Result<Scene> {
    let text = text.replace(';', "\n");
    let files = files.iter().copied().chain([("scene", text.as_str())]);
    Scene::from_files("scene", files.map(|(name, content)| (name, content.as_bytes())))
}

/// As [`try_scene`], for a scene that must have neither errors nor warnings.
#[track_caller]
pub fn scene_with(text: &str, files: &[(&str, &str)]) -> Scene {
    let scene = try_scene(text, files).unwrap();
    assert_eq!(scene.warnings(), []);
    scene
}

/// As [`scene_with`], for a scene that refers to no file.
#[track_caller]
pub fn scene(text: &str) -> Scene {
    scene_with(text, &[])
}

/// Opens the first of these files (name, content).
pub fn open_first(files: &[(&str, &[u8])]) -> Result<Scene> {
    Scene::from_files(files[0].0, files.iter().copied())
}

/// The albedo at a point of the plane z = 0, as seen from +z. Its alpha is 0 where nothing is.
#[track_caller]
pub fn albedo_at(scene: &Scene, [x, y]: [f64; 2]) -> [u8; 4] {
    let from_above = sized(1, 1).eye([x, y, 50.0]).target([x, y, 0.0]).up([0.0, 1.0, 0.0]).fov(0.01);
    pixels::centre(&draw(scene, &from_above.samples(1).pass(Pass::Albedo).transparent(true)))
}

/// One thread, since the tests themselves run side by side.
pub fn sized(width: u32, height: u32) -> Settings {
    Settings::default().size(width, height).threads(1)
}

#[track_caller]
pub fn draw(scene: &Scene, settings: &Settings) -> Picture {
    rushlight::render(scene, settings).unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}
