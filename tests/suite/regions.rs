//! Regions against the whole picture.

use rushlight::{Engine, Pass, Picture, PictureFormat, Renderer, Scene, Settings};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{assert_identical, pixels};
use crate::support::{draw, models, sized};

/// They start inside tiles and on their edges, and one is a single pixel.
const REGIONS: [[u32; 4]; 6] = [
    [0, 0, 131, 67],
    [131, 0, 169, 67],
    [0, 67, 256, 63],
    [256, 67, 44, 62],
    [256, 129, 43, 1],
    [299, 129, 1, 1],
];

fn parts(scene: &Scene, settings: &Settings) -> [Picture; 6] {
    let mut renderer = Renderer::new();
    REGIONS.map(|[x, y, width, height]| {
        renderer.render(scene, &settings.clone().region(x, y, width, height)).unwrap()
    })
}

fn demo(name: &str) -> Scene {
    Scene::open(format!("demo:{name}")).unwrap()
}

#[test]
fn parts_have_the_very_pixels_of_the_whole_in_every_engine() {
    let whole = || sized(300, 130).samples(1);
    let starry = crate::support::scene("STARFIELD; LIGHT; LOC 2 -4 5; PRIMITIVE; RADIUS 2");
    for (scene, settings) in [
        (demo("gallery"), whole().samples(2)),
        (demo("chess"), whole().engine(Engine::Raster).samples(4)),
        (demo("still-life"), whole().engine(Engine::Raster).pass(Pass::Depth)),
        (demo("cornell"), whole().samples(2).denoise(true)),
        (demo("still-life"), whole().samples(2).denoise(true).transparent(true).glass_alpha(true)),
        (demo("cornell"), whole().samples(24).noise(0.05).bounces(1)),
        (demo("lanterns"), whole()),
        (demo("rays"), whole()),
        (demo("starfield"), whole().frame(9)),
        (starry, whole().transparent(true)),
    ] {
        let merged = Picture::merge(&parts(&scene, &settings)).unwrap();
        assert_identical(&merged, &draw(&scene, &settings), &format!("{scene:?}"));
    }
}

#[test]
fn parts_of_a_model_have_the_very_pixels_of_the_whole_in_every_engine() {
    let mut renderer = Renderer::new();
    for model in models::all() {
        let scene = model.gltf.scene();
        for engine in ENGINES {
            let settings = (model.options)(sized(140, 70).samples(2).engine(engine));
            let parts = [(0, 0, 67, 70), (67, 0, 73, 37), (67, 37, 73, 33)].map(|(x, y, width, height)| {
                renderer.render(&scene, &settings.clone().region(x, y, width, height)).unwrap()
            });
            let case = format!("{} in {engine}", model.name);
            assert_identical(&Picture::merge(&parts).unwrap(), &draw(&scene, &settings), &case);
        }
    }
}

#[test]
fn a_region_costs_its_share_of_the_rays() {
    let (scene, whole) = (demo("gallery"), sized(256, 256).pass(Pass::Mask));
    assert_eq!(
        draw(&scene, &whole.clone().region(64, 128, 64, 32)).report().rays * 32,
        draw(&scene, &whole).report().rays
    );
}

#[test]
fn parts_keep_their_place_and_their_values_in_files() {
    let scene = demo("still-life");
    for pass in [Pass::Colour, Pass::Depth, Pass::Normal, Pass::Mask] {
        let settings =
            sized(300, 130).engine(Engine::Raster).shadows(false).samples(2).transparent(true).pass(pass);
        let (whole, parts) = (draw(&scene, &settings), parts(&scene, &settings));
        let through = |name, format| {
            Picture::merge(
                &parts
                    .each_ref()
                    .map(|part| Picture::from_file(name, &part.encode(format).unwrap()).unwrap()),
            )
            .unwrap()
        };
        assert_identical(&through("part.exr", PictureFormat::Exr), &whole, "EXR");
        assert!(pass == Pass::Depth || pixels(&through("part.png", PictureFormat::Png)) == pixels(&whole));
    }
}

#[test]
fn a_changed_stage_is_another_render() {
    let (mut scene, settings) = (demo("rays"), sized(20, 10));
    let left = draw(&scene, &settings.clone().region(0, 0, 10, 10));
    scene.stage_mut().unwrap().lights[0].height += 1.0;
    assert!(Picture::merge(&[left, draw(&scene, &settings.region(10, 0, 10, 10))]).is_err());
}
