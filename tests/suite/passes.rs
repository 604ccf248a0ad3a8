//! Several passes in one render.

use rushlight::{Pass, Renderer, Scene};

use crate::support::gltf::ENGINES;
use crate::support::pixels::assert_identical;
use crate::support::{assert_mentions, draw, models, sized};

const PASSES: [Pass; 5] = [Pass::Normal, Pass::Colour, Pass::Depth, Pass::Albedo, Pass::Mask];

#[test]
fn each_pass_has_the_bytes_of_a_render_of_its_own() {
    let cut_outs = models::all().into_iter().find(|model| model.name == "alpha-mask").unwrap().gltf.scene();
    for (scene, ground) in [(Scene::open("demo:gallery").unwrap(), false), (cut_outs, true)] {
        for engine in ENGINES {
            let whole = sized(300, 70).samples(2).engine(engine).ground(ground);
            for settings in [whole.clone(), whole.region(100, 20, 170, 47)] {
                let pictures = Renderer::new().render_passes(&scene, &settings, &PASSES).unwrap();
                for (picture, pass) in pictures.iter().zip(PASSES) {
                    let alone = draw(&scene, &settings.clone().pass(pass));
                    assert_identical(picture, &alone, &format!("{pass:?} of {scene:?} in {engine}"));
                }
            }
        }
    }
}

#[test]
fn a_stage_gives_its_passes_too() {
    let (scene, settings) = (Scene::open("demo:lanterns").unwrap(), sized(64, 36));
    let passes = [Pass::Mask, Pass::Normal, Pass::Colour];
    for (picture, pass) in
        Renderer::new().render_passes(&scene, &settings, &passes).unwrap().iter().zip(passes)
    {
        assert_identical(picture, &draw(&scene, &settings.clone().pass(pass)), &format!("{pass:?}"));
    }
}

#[test]
fn a_pass_cannot_be_asked_for_twice() {
    let scene = Scene::open("demo:cube").unwrap();
    let outcome =
        Renderer::new().render_passes(&scene, &sized(8, 8), &[Pass::Depth, Pass::Mask, Pass::Depth]);
    assert_mentions(outcome.unwrap_err(), &["Depth", "twice"]);
}
