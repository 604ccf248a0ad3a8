//! A torch circles a pillar while a guard watches: `cargo run --release --example game_loop`.
//!
//! Each frame is drawn into a buffer that a game would hand to its window. The last is saved as `game_loop.png`.
#![expect(clippy::print_stdout, reason = "an example is a program")]

use rushlight::stage::{Light, Occluder, Sightlines, Stage};
use rushlight::{Renderer, Scene, Settings};

const GUARD: [f64; 2] = [60.0, 180.0];

fn main() -> rushlight::Result<()> {
    let mut stage = Stage::new(640, 360);
    stage.ambient = [0.05, 0.06, 0.1];
    stage.occluders.push(Occluder::circle([320.0, 180.0], 36.0));
    stage.occluders.push(Occluder::line([[140.0, 60.0], [140.0, 150.0]]));
    let mut torch = Light::at([0.0; 2]);
    (torch.colour, torch.intensity, torch.size) = ([1.0, 0.75, 0.45], 4.0, 8.0);
    stage.lights.push(torch);

    let (mut scene, settings) = (Scene::from(stage), Settings::default());
    let (mut renderer, mut rgba) = (Renderer::new(), vec![0; 640 * 360 * 4]);
    for frame in 0..120 {
        let stage = scene.stage_mut().expect("the scene was made from a stage");
        let (sine, cosine) = f64::from(frame * 3).to_radians().sin_cos();
        let player = [320.0 + 120.0 * cosine, 180.0 + 120.0 * sine];
        stage.lights[0].position = player;
        if frame % 15 == 0 {
            let sightlines = Sightlines::new(stage)?;
            let (is_seen, [red, ..]) = (sightlines.can_see(GUARD, player), sightlines.light_at(GUARD));
            println!("frame {frame:3}: torch seen: {is_seen:5}, light on the guard: {red:.3}");
        }
        renderer.render_into(&scene, &settings, &mut rgba)?;
    }
    renderer.render(&scene, &settings)?.save("game_loop.png")
}
