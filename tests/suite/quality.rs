//! The settings that each quality stands for.

use rushlight::{Engine, Quality, Scene};

use crate::support::pixels::assert_identical;
use crate::support::{assert_mentions, draw, scene, sized};

#[test]
fn a_quality_is_its_settings_and_gives_way_to_each_of_them() {
    let text = "ENGINE whitted; SUPER 2; CAMERA; LOC 0 -9 3; MATERIAL; NAME DEFAULT; ROUGHNESS 0.2; PRIMITIVE; PRIMITIVE; TYPE plane";
    let (scene, new) = (scene(text), || sized(20, 20));
    let traced = new().engine(Engine::Path).samples(64).regularise(true).clamp(10.0);
    for (short, long) in [
        (new().quality(Quality::Draft), new().engine(Engine::Raster).samples(4)),
        (new().quality(Quality::Good), new().engine(Engine::Whitted).samples(16).occlusion(true)),
        (new().quality(Quality::Best), traced.clone().denoise(true)),
        (new().quality(Quality::Best).denoise(false).samples(3), traced.samples(3)),
        (
            new().quality(Quality::Best).engine(Engine::Raster).occlusion(false),
            new().engine(Engine::Raster).samples(16),
        ),
    ] {
        let picture = draw(&scene, &short);
        assert_identical(&picture, &draw(&scene, &long), &format!("{short:?}"));
        assert_eq!(picture.report().warnings, []);
    }
}

#[test]
fn a_stage_has_no_quality() {
    let (stage, settings) = (Scene::open("demo:rays").unwrap(), sized(16, 9));
    let picture = draw(&stage, &settings.clone().quality(Quality::Best));
    assert_identical(&picture, &draw(&stage, &settings), "a stage");
    assert_mentions(&picture.report().warnings[0], &["no use for quality"]);
}
