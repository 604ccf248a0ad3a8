//! The ground and shadow catchers.

use rushlight::{Engine, Material, MaterialModel, Object, Pass, Picture, Scene, Settings, Shape};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{assert_identical, count_differing, over_white, pixel, pixels, places};
use crate::support::{assert_mentions, assert_near, draw, scene, scene_with, sized};

const CATCHER: &str = "MATERIAL; NAME catcher; SHADOW_CATCHER; PRIMITIVE; TYPE plane; MATERIAL catcher;";
const RED: &str = "MATERIAL; NAME DEFAULT; DIFFUSE FF2020; ROUGHNESS 0.5;";

fn on_white(side: u32) -> Settings {
    sized(side, side).background([255; 3]).samples(2)
}

/// From straight above, 16 units across.
fn from_above(side: u32) -> Settings {
    on_white(side).eye([0.0, 0.0, 8.0]).up([0.0, 1.0, 0.0]).fov(90.0).ortho(true)
}

fn red_ball() -> Scene {
    scene(&format!("CAMERA; LOC 0 -9 3; DIR 0 0 -0.5; {RED} PRIMITIVE"))
}

#[test]
fn a_ball_keeps_off_the_share_of_an_even_sky_that_it_hides() {
    let text = format!("ENVIRONMENT e.ppm; {CATCHER} {RED} PRIMITIVE; LOC 0 0 1");
    let scene = scene_with(&text, &[("e.ppm", "P3 1 1 255 255 255 255 ")]);
    for engine in ENGINES {
        let light = draw(&scene, &from_above(256).engine(engine)).to_linear();
        for (x, y) in [(150, 128), (128, 100), (100, 150), (170, 120)] {
            let squared = [x, y].map(|at| ((at as f64 + 0.5) / 16.0 - 8.0).powi(2)).iter().sum::<f64>() + 1.0;
            assert_near(light[(y * 256 + x) * 3].into(), 1.0 - squared.powf(-1.5), 0.015);
        }
    }
}

#[test]
fn the_border_is_white_and_the_shadow_is_the_same_in_every_engine_and_for_every_seed() {
    let (ball, settings) = (red_ball(), on_white(60).ground(true).zoom(1.5));
    let mask = pixels(&draw(&ball, &settings.clone().pass(Pass::Mask).zoom(1.7)));
    let around = |picture: Picture| -> Vec<_> {
        let border = places(60, 60).filter(|&(x, y)| x.min(y) == 0 || x.max(y) == 59);
        assert!(border.into_iter().all(|(x, y)| pixel(&picture, x, y) == [255; 4]));
        pixels(&picture).into_iter().zip(&mask).filter(|(_, mask)| mask[0] == 0).map(|(own, _)| own).collect()
    };
    let first = around(draw(&ball, &settings.clone().engine(Engine::Raster)));
    assert!(first.iter().filter(|shade| shade[1] < 230).count() > 20);
    for engine in ENGINES {
        let other = around(draw(&ball, &settings.clone().engine(engine).seed(5).denoise(true)));
        assert!(count_differing(&first, &other, 0) < 20, "{engine}");
    }
}

#[test]
fn a_shadow_takes_the_colour_of_glass_and_follows_its_strength() {
    let lit =
        "ENVIRONMENT none; LIGHT; TYPE sun; DIR 1 0 -1; MATERIAL; NAME DEFAULT; DIFFUSE FF4040; ROUGHNESS 0;";
    let shadow = |keys: &str, strength: f64| {
        let scene = scene(&format!("{CATCHER} {lit} {keys}; PRIMITIVE; LOC 0 0 2.5"));
        pixel(&draw(&scene, &from_above(64).ground_strength(strength)), 42, 32)
    };
    let ([red, green, ..], [solid, same, ..]) = (shadow("REFRACT 1", 1.0), shadow("", 1.0));
    assert!(red > 235 && green < 150 && solid < 150 && solid.abs_diff(same) < 3, "{red} {green} {solid}");
    assert_near(shadow("", 0.5)[0].into(), f64::from(solid).midpoint(255.0), 1.5);
    assert_eq!(shadow("", 0.0), [255; 4]);
}

#[test]
fn the_reflection_is_the_mirror_image_and_a_transparent_picture_is_right_over_white() {
    for engine in ENGINES {
        let settings = on_white(96).engine(engine).ground(true).ground_strength(0.0).ground_reflection(1.0);
        let picture = draw(&red_ball(), &settings);
        let ([red, green, ..], beside) = (pixel(&picture, 48, 62), pixel(&picture, 20, 62));
        assert!(red > green.saturating_add(20) && beside == [255; 4], "{red} {green} in {engine}");

        let [opaque, cut] =
            [false, true].map(|it| draw(&red_ball(), &settings.clone().ground_strength(1.0).transparent(it)));
        assert_eq!(count_differing(&pixels(&opaque), &over_white(&cut), 2), 0, "{engine}");
        for (light, cut) in opaque.to_linear().chunks(3).zip(cut.to_linear().chunks(4)) {
            assert_near((cut[1] * cut[3] + 1.0 - cut[3]).into(), light[1].into(), 1e-4);
        }
    }
}

#[test]
fn a_shadow_catcher_hides_what_is_behind_it_and_is_in_no_pass_of_data() {
    let mut scene = scene(&format!("{RED} PRIMITIVE; LOC 0 0 -2"));
    let mut catcher = Material::default();
    catcher.model = MaterialModel::ShadowCatcher;
    scene.add(Object::from(Shape::Sphere { radius: 4.0 }).material(&catcher)).unwrap();
    for engine in ENGINES {
        let settings = from_above(32).engine(engine);
        assert_eq!(pixel(&draw(&scene, &settings), 16, 16), [255; 4], "{engine}");
        assert_near(draw(&scene, &settings.pass(Pass::Depth)).to_linear()[16 * 32 + 16].into(), 9.06, 0.05);
    }
}

#[test]
fn parts_have_the_ground_of_the_whole_where_its_cells_are_larger_than_pixels() {
    let settings = sized(700, 90).samples(1).zoom(2.0).ground(true).ground_reflection(0.5).threads(2);
    let parts = [(0, 0, 353, 90), (353, 0, 347, 70), (353, 70, 347, 20)]
        .map(|(x, y, width, height)| draw(&red_ball(), &settings.clone().region(x, y, width, height)));
    assert_identical(&Picture::merge(&parts).unwrap(), &draw(&red_ball(), &settings), "the ground");
}

#[test]
fn settings_of_the_ground_are_checked() {
    let refusal = |settings: Settings| rushlight::render(&red_ball(), &settings).unwrap_err();
    assert_mentions(refusal(on_white(4).ground_strength(f64::NAN)), &["strength", "0 to 2"]);
    assert_mentions(refusal(on_white(4).ground_reflection(-1.0)), &["reflection", "0 to 1"]);
    assert_mentions(
        &draw(&red_ball(), &on_white(4).ground_reflection(0.5)).report().warnings[0],
        &["without a ground"],
    );
}
