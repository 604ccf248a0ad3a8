//! Ray diagrams.

use rushlight::SimdLevel;

use crate::support::pixels::{assert_identical, pixel, places};
use crate::support::{assert_mentions, assert_near, draw, scene, sized};

const ONE_CIRCLE: &str = "RENDER 400 300;STAGE;RAYS 4;LIGHT;LOC 100.5 150.5;COLOUR FF0000;OCCLUDER;LOC 300 150.5;RADIUS 40;COLOUR 0000FF";

#[test]
fn a_ray_ends_at_the_first_occluder_or_the_edge() {
    let picture = draw(&scene(ONE_CIRCLE), &sized(400, 300));
    for (x, y) in [(259, 150), (0, 150), (100, 0), (100, 299)] {
        assert_eq!(pixel(&picture, x, y), [204, 0, 0, 255]);
    }
    assert_eq!(pixel(&picture, 300, 150), [0, 0, 255, 255]);
    for (x, y) in [(341, 150), (399, 150), (200, 149), (200, 151)] {
        assert_eq!(pixel(&picture, x, y), [0, 0, 0, 255]);
    }
}

#[test]
fn every_ray_leaves_its_length_in_ink_across_all_tiles() {
    let picture = draw(
        &scene("RENDER 400 400;STAGE;LIGHT;LOC 200.3 199.1"),
        &sized(400, 400).rays(37).transparent(true),
    );
    let in_ring = |&(x, y): &(u32, u32)| {
        (60.0..190.0).contains(&f64::hypot(f64::from(x) - 199.8, f64::from(y) - 198.6))
    };
    let values = picture.to_linear();
    let alpha = |(x, y): (u32, u32)| f64::from(values[(y * 400 + x) as usize * 4 + 3]);
    let ink = places(400, 400).filter(in_ring).map(alpha).sum::<f64>() / 0.8;
    assert_near(ink, 37.0 * 130.0, 15.0);
}

#[test]
fn threads_and_levels_change_nothing() {
    let (scene, settings) = (scene(ONE_CIRCLE), sized(333, 211).rays(150));
    let plain = draw(&scene, &settings.clone().simd(SimdLevel::Baseline));
    assert_identical(&plain, &draw(&scene, &settings.threads(3)), "three threads");
}

#[test]
fn too_many_rays_are_refused() {
    assert_mentions(
        rushlight::render(&scene(ONE_CIRCLE), &sized(8, 8).rays(u32::MAX)).unwrap_err(),
        &["limit", "100000"],
    );
}
