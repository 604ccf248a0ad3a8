//! Lights, shadows and the lens, against formulas.

use std::f64::consts::PI;

use crate::support::pixels::{centre, pixels};
use crate::support::{GAIN, assert_near, draw, scene, sized};

const MATT_FLOOR: &str = "MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; SPECULAR 000000; PRIMITIVE; TYPE plane";
const BYTE: f64 = 1.0 / 255.0;

/// The brightness of a matt white floor at (x, 0, 0), seen from just above it.
fn floor_at(x: f64, blocks: &str, samples: u32) -> f64 {
    let scene =
        scene(&format!("CAMERA; LOC {x} 0 0.1; DIR {x} 0 0; UP 0 1 0; FOV 0.01; {MATT_FLOOR}; {blocks}"));
    f64::from(centre(&draw(&scene, &sized(1, 1).samples(samples)))[0]) / 255.0
}

/// How much of a unit disk lies before a straight edge at this distance past its centre.
fn share_of_disk(edge: f64) -> f64 {
    let edge = edge.clamp(-1.0, 1.0);
    0.5 + (edge.asin() + edge * (1.0 - edge * edge).sqrt()) / PI
}

#[test]
fn a_point_light_fades_by_half_and_the_cosine() {
    for x in [0.0, 1.0, 3.0, 8.0] {
        let squared: f64 = x * x + 4.0;
        let unfaded = GAIN * 0.25 * 2.0 / squared.sqrt();
        assert_near(floor_at(x, "LIGHT; LOC 0 0 2; INTENSITY 0.25", 1), unfaded, BYTE);
        assert_near(
            floor_at(x, "LIGHT; LOC 0 0 2; INTENSITY 0.25; HALF 9", 1),
            unfaded * 9.0 / (9.0 + squared),
            BYTE,
        );
    }
}

#[test]
fn a_sun_is_the_same_everywhere_and_casts_parallel_shadows() {
    let blocks = "LIGHT; TYPE sun; DIR 3 0 -4; INTENSITY 0.25; PRIMITIVE; TYPE disk; LOC 0 0 400";
    for x in [-1000.0, 0.0, 298.9, 301.1] {
        assert_near(floor_at(x, blocks, 1), GAIN * 0.25 * 0.8, BYTE);
    }
    for x in [299.1, 300.9] {
        assert_eq!(floor_at(x, blocks, 1), 0.0);
    }
}

#[test]
fn a_spot_is_a_point_light_in_its_core_and_dark_outside_its_angle() {
    let at = |degrees: f64, kind: &str| {
        floor_at(degrees.to_radians().tan(), &format!("LIGHT; LOC 0 0 1; INTENSITY 0.25; {kind}"), 1)
    };
    let share = |degrees| at(degrees, "TYPE spot; DIR 0 0 -1; ANGLE 40") / at(degrees, "TYPE point");
    assert_eq!([0.0, 29.0, 40.1, 70.0].map(share), [1.0, 1.0, 0.0, 0.0]);
    assert!([40.1, 38.0, 35.0, 32.0, 29.0].map(share).is_sorted_by(|outer, inner| outer < inner));
}

#[test]
fn each_glass_body_dims_a_shadow_once() {
    let glass = "LIGHT; LOC 0 0 9; INTENSITY 0.25; MATERIAL; NAME DEFAULT; REFRACT 0.5; PRIMITIVE; LOC 0 0 2";
    assert_near(floor_at(0.0, glass, 1), GAIN * 0.25 * 0.5, BYTE);
    assert_near(
        floor_at(0.0, &format!("{glass}; PRIMITIVE; TYPE box; LOC 0 0 5"), 1),
        GAIN * 0.25 * 0.25,
        BYTE,
    );
}

#[test]
fn a_penumbra_is_as_wide_as_the_light_seen_past_the_edge() {
    // The roof's edge is a fifth of the way up to a light of radius 2, so the penumbra reaches 0.5 each way.
    let light = "LIGHT; LOC 0 0 50; SIZE 2; INTENSITY 0.25";
    let roof = "PRIMITIVE; TYPE box; SIZE 20 20 0.001; LOC -10 0 10";
    for x in [-0.55, -0.4, -0.2, 0.0, 0.2, 0.4, 0.55] {
        let share = floor_at(x, &format!("{light}; {roof}"), 1024) / floor_at(x, light, 1);
        assert_near(share, share_of_disk(x / 0.5), if x.abs() > 0.5 { 0.0 } else { 0.02 });
    }
}

#[test]
fn ambient_and_emitted_light_need_no_lamp() {
    let text = "AMBIENT FFFFFF 0.2; MATERIAL; NAME DEFAULT; DIFFUSE FF6400; EMIT 000A14; PRIMITIVE";
    let picture = draw(&scene(text), &sized(1, 1));
    assert_eq!(centre(&picture), [51, 30, 20, 255]);
    assert_eq!(picture.report().warnings, []);
}

/// The middle row across the edge of a glowing wall at this distance, with the lens focused at 10.
fn edge_through_lens(distance: f64, samples: u32) -> Vec<f64> {
    // Nine pixels of height make each 0.01 wide on the picture plane.
    let scene = scene(&format!(
        "BACKGROUND 000000; CAMERA; LOC 0 0 0; DIR 0 10 0; APERTURE 1; FOV {}; MATERIAL; NAME DEFAULT; \
         EMIT FFFFFF; PRIMITIVE; TYPE box; SIZE 100 0.001 100; LOC 50 {distance} 0",
        2.0 * 0.045_f64.atan().to_degrees()
    ));
    let picture = pixels(&draw(&scene, &sized(32, 9).samples(samples)));
    picture[4 * 32..5 * 32].iter().map(|pixel| f64::from(pixel[0]) / 255.0).collect()
}

#[test]
fn a_thin_lens_blurs_an_edge_by_its_circle_of_confusion() {
    for distance in [5.0, 20.0] {
        let radius_in_pixels = f64::abs(1.0 / distance - 1.0 / 10.0) / 0.01;
        for (x, found) in edge_through_lens(distance, 512).into_iter().enumerate() {
            assert_near(found, share_of_disk((x as f64 - 15.5) / radius_in_pixels), 0.03);
        }
    }
}

#[test]
fn an_edge_is_sharp_in_focus_or_with_one_sample() {
    for row in [edge_through_lens(10.0, 64), edge_through_lens(5.0, 1)] {
        assert_eq!(row, [[0.0; 16], [1.0; 16]].concat());
    }
}
