//! A picture does not depend on the thread count or the SIMD level.

use rushlight::{Demo, Engine, Pass, Renderer, Scene, Settings, SimdLevel};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::sketch::Sketch;
use crate::support::{draw, models, sized};

/// Neither side is a whole number of tiles or lanes.
fn small() -> Settings {
    sized(75, 43)
}

#[track_caller]
fn assert_same_everywhere(scene: &Scene, settings: &Settings) {
    let expected = draw(scene, &settings.clone().threads(1).simd(SimdLevel::Baseline));
    assert_eq!(expected.report().warnings, []);
    let levels = SimdLevel::available().map(|level| (level, 2));
    for (level, threads) in levels.chain([(SimdLevel::Best, 1), (SimdLevel::Best, 7)]) {
        let picture = draw(scene, &settings.clone().threads(threads).simd(level));
        assert_identical(
            &picture,
            &expected,
            &format!("{scene:?} at {level} on {threads} threads with {settings:?}"),
        );
    }
}

#[test]
fn every_demo_is_the_same_everywhere() {
    for demo in Demo::all() {
        assert_same_everywhere(&Scene::open(format!("demo:{}", demo.name())).unwrap(), &small().samples(3));
    }
}

#[test]
fn every_model_is_the_same_everywhere_in_every_engine() {
    for model in models::all() {
        let scene = model.gltf.scene();
        for engine in ENGINES {
            assert_same_everywhere(&scene, &(model.options)(small().samples(2).engine(engine)));
        }
    }
}

#[test]
fn few_bodies_and_many_are_the_same_everywhere() {
    for (seed, count) in [(1, 8), (2, 8), (3, 23), (4, 25), (5, 150)] {
        assert_same_everywhere(&Sketch::random(seed, count).scene(), &small());
    }
}

#[test]
fn soft_shadows_and_depth_of_field_are_the_same_everywhere() {
    for (count, samples) in [(8, 1), (8, 19), (40, 4)] {
        let mut sketch = Sketch::random(6, count);
        sketch.lights[0].size = 0.8;
        let lens = if samples > 1 { 0.3 } else { 0.0 };
        assert_same_everywhere(&sketch.scene(), &small().samples(samples).aperture(lens).seed(9));
    }
}

#[test]
fn every_pass_is_the_same_everywhere() {
    let scene = Sketch::random(7, 30).scene();
    for pass in [Pass::Depth, Pass::Normal, Pass::Mask, Pass::Albedo] {
        assert_same_everywhere(&scene, &small().samples(2).pass(pass).transparent(true).cull(true));
    }
}

#[test]
fn rasterized_pictures_are_the_same_everywhere() {
    for (seed, samples) in [(1, 1), (2, 4), (3, 7)] {
        let mut sketch = Sketch::random(seed, 30);
        sketch.lights[0].size = 0.5;
        let settings = sized(301, 139).engine(Engine::Raster).samples(samples).wireframe(seed == 2);
        assert_same_everywhere(&sketch.scene(), &settings);
    }
}

#[test]
fn another_seed_gives_other_noise_of_the_same_picture() {
    let (scene, mut renderer) = (Sketch::random(8, 8).scene(), Renderer::new());
    let [a, b] =
        [1, 2].map(|seed| pixels(&renderer.render(&scene, &small().samples(16).seed(seed)).unwrap()));
    assert!(count_differing(&a, &b, 0) > 50);
    assert_eq!(count_differing(&a, &b, 64), 0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn levels_without_code_of_their_own_are_accepted_where_the_processor_has_them() {
    let scene = Scene::open("demo:cube").unwrap();
    let has_avx2 = SimdLevel::available().any(|level| level == SimdLevel::Avx2);
    for level in [SimdLevel::Sse42, SimdLevel::Avx512] {
        match rushlight::render(&scene, &small().simd(level)) {
            Ok(picture) => assert_identical(&picture, &draw(&scene, &small()), &level.to_string()),
            Err(error) => {
                assert!(level == SimdLevel::Avx512 || !has_avx2, "{error}");
                assert!(error.to_string().contains("does not have the SIMD level"), "{error}");
            }
        }
    }
}
