//! Draws a scene to `render.png`: `cargo run --release --example render [SCENE]`.
#![expect(clippy::print_stderr, reason = "an example is a program")]

use rushlight::{Scene, Settings};

fn main() -> rushlight::Result<()> {
    let scene = Scene::open(std::env::args_os().nth(1).unwrap_or("demo:gallery".into()))?;
    let picture = rushlight::render(&scene, &Settings::default().size(640, 360).samples(16))?;
    for warning in scene.warnings().iter().chain(&picture.report().warnings) {
        eprintln!("warning: {warning}");
    }
    picture.save("render.png")?;
    eprintln!("wrote render.png");
    Ok(())
}
