//! Less noise in the path tracer: a room's openings, clamping and regularisation.

use std::f64::consts::PI;

use rushlight::{Engine, Picture, Scene, Settings};

use crate::support::pixels::assert_identical;
use crate::support::{assert_near, draw, scene_with, sized};

const WHITE_SKY: (&str, &str) = ("e.ppm", "P3 1 1 255 255 255 255 ");
const MATT: &str = "MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; ROUGHNESS 1; SPECULAR 000000;";

fn traced(samples: u32) -> Settings {
    sized(24, 24).engine(Engine::Path).samples(samples)
}

/// The mean of red, and its standard deviation over the pixels as a fraction of that.
fn statistics(picture: &Picture) -> (f64, f64) {
    let values: Vec<f64> = picture.to_linear().into_iter().step_by(3).map(f64::from).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (
        mean,
        (values.iter().map(|value| (value / mean - 1.0).powi(2)).sum::<f64>() / values.len() as f64).sqrt(),
    )
}

/// A white room 4 wide and 2 high with a skylight of 0.6, seen by a narrow view of the floor below that.
fn room(light: &str) -> Scene {
    let slabs = [
        ("0 0 -0.5", "6 6 1"),
        ("2.5 0 1", "1 6 3"),
        ("-2.5 0 1", "1 6 3"),
        ("0 2.5 1", "6 1 3"),
        ("0 -2.5 1", "6 1 3"),
        ("1.3 0 1.995", "2 6 0.01"),
        ("-1.3 0 1.995", "2 6 0.01"),
        ("0 1.3 1.995", "6 2 0.01"),
        ("0 -1.3 1.995", "6 2 0.01"),
    ];
    let walls: String =
        slabs.map(|(at, size)| format!("PRIMITIVE; TYPE box; LOC {at}; SIZE {size};")).concat();
    scene_with(&format!("{light}; CAMERA; LOC 0 -1 1; FOV 1; {MATT} {walls}"), &[WHITE_SKY])
}

#[test]
fn a_skylight_gives_its_form_factor_with_little_noise() {
    let sine = 0.3 / 2f64.hypot(0.3);
    let expected = 4.0 / PI * sine * sine.atan();
    for light in ["ENVIRONMENT e.ppm", "ENVIRONMENT none; AMBIENT FFFFFF"] {
        let (mean, noise) = statistics(&draw(&room(light), &traced(32).bounces(1)));
        assert_near(mean / expected, 1.0, 0.02);
        // Rays that go by the cosine alone would have a noise of about 1.
        assert!(noise < 0.3, "{noise} with {light}");
    }
}

#[test]
fn a_room_is_as_bright_under_either_sky_and_its_parts_agree() {
    let (room, settings) = (room("ENVIRONMENT e.ppm"), traced(32));
    let parts = [0, 12].map(|x| draw(&room, &settings.clone().region(x, 0, 12, 24).threads(2)));
    let whole = draw(&room, &settings);
    assert_identical(&Picture::merge(&parts).unwrap(), &whole, "the room");
    let [panorama, ambient] = ["ENVIRONMENT e.ppm", "ENVIRONMENT none; AMBIENT FFFFFF"]
        .map(|light| statistics(&draw(&self::room(light), &traced(64).bounces(20))).0);
    assert_near(panorama / ambient, 1.0, 0.04);
}

/// A small lamp over a floor, with a pane of glass between or without.
fn lamp_over_floor(pane: &str) -> Scene {
    let lamp =
        "MATERIAL; NAME lamp; ROUGHNESS 1; EMIT FFFFFF 800; PRIMITIVE; LOC 0 0 4; RADIUS 0.1; MATERIAL lamp;";
    let glass = "MATERIAL; NAME glass; DIFFUSE FFFFFF; ROUGHNESS 0; REFRACT 1;";
    let text = format!(
        "ENVIRONMENT none; CAMERA; LOC 0 -3 1; FOV 1; {MATT} {glass} {lamp} PRIMITIVE; TYPE plane; {pane}"
    );
    scene_with(&text, &[])
}

const PANE: &str = "PRIMITIVE; TYPE box; LOC 0 0 2; SIZE 2 2 0.01; MATERIAL glass";

#[test]
fn regularisation_lets_a_small_lamp_shine_smoothly_through_glass() {
    let [(_, noisy), (mean, smooth)] = [false, true]
        .map(|regularise| statistics(&draw(&lamp_over_floor(PANE), &traced(64).regularise(regularise))));
    // The lamp gives 800 (0.1 / 4)², and each face of the pane reflects 4%.
    assert_near(mean, 0.5 * 0.96 * 0.96, 0.025);
    assert!(noisy > 2.0 && smooth < 0.2, "{noisy} and {smooth}");
}

#[test]
fn regularisation_keeps_a_furnace_white() {
    let text = format!(
        "ENVIRONMENT e.ppm; {MATT} MATERIAL; NAME glass; DIFFUSE FFFFFF; ROUGHNESS 0; REFRACT 1; \
        PRIMITIVE; RADIUS 2; LOC 0 3 0; PRIMITIVE; LOC 1 0 0; MATERIAL glass"
    );
    assert_near(
        statistics(&draw(&scene_with(&text, &[WHITE_SKY]), &traced(64).regularise(true))).0,
        1.0,
        0.01,
    );
}

#[test]
fn a_clamp_limits_indirect_light_in_units_of_white_and_leaves_direct_light() {
    let (direct, behind_glass) = (lamp_over_floor(""), lamp_over_floor(PANE));
    let once = traced(4).bounces(1);
    assert_identical(&draw(&direct, &once.clone().clamp(0.01)), &draw(&direct, &once), "direct light");
    let brightest =
        |settings: Settings| draw(&behind_glass, &settings).to_linear().into_iter().fold(0.0, f32::max);
    assert!(brightest(traced(16).clamp(0.0)) > 30.0);
    for exposure in [0.0, 3.0] {
        assert!((0.2..0.8).contains(&brightest(traced(16).clamp(4.0).exposure(exposure))));
    }
}
