//! The STARFIELD block, against the formulas of `docs/starfield.md`.

use std::f64::consts::PI;

use glam::DVec2;
use rushlight::{Engine, Pass, Scene, Settings, SimdLevel};

use crate::support::pixels::{assert_identical, centre, count_differing, pixels, places};
use crate::support::{assert_mentions, assert_near, draw, scene, try_scene};

const SIZE: (u32, u32) = (450, 300);
const CENTRE: DVec2 = DVec2::new(225.0, 150.0);

fn field(keys: &str) -> Scene {
    scene(&format!("RENDER {} {};STARFIELD;{keys}", SIZE.0, SIZE.1))
}

fn at(frame: u64) -> Settings {
    Settings::default().threads(1).frame(frame)
}

/// Each pixel's centre and RGBA, with no background.
fn cut_out(scene: &Scene, frame: u64) -> Vec<(DVec2, [u8; 4])> {
    let centres = places(SIZE.0, SIZE.1).map(|(x, y)| DVec2::new(x.into(), y.into()) + 0.5);
    centres.zip(pixels(&draw(scene, &at(frame).transparent(true)))).collect()
}

/// The depth of a lone star at the default speed.
fn depth(frame: u64) -> f64 {
    1.0 - (frame * 15 % 999) as f64 / 1000.0
}

fn growth(depth: f64) -> f64 {
    (1.0 - depth) / (1.0 + depth)
}

#[track_caller]
fn assert_rounds_down(byte: u8, expected: f64) {
    assert_near(f64::from(byte) + 0.5, expected, 0.55);
}

/// What a picture shows of its only star.
struct Seen {
    centre: DVec2,
    radius: f64,
    colour: [u8; 4],
}

impl Seen {
    fn of(scene: &Scene, frame: u64) -> Self {
        let pixels = cut_out(scene, frame);
        let light: f64 = pixels.iter().map(|(_, rgba)| f64::from(rgba[3])).sum();
        let area = pixels.iter().filter(|(_, rgba)| rgba[3] >= 128).count();
        Self {
            centre: pixels.iter().map(|(place, rgba)| *place * f64::from(rgba[3])).sum::<DVec2>() / light,
            radius: (area as f64 / PI).sqrt(),
            colour: pixels.iter().map(|(_, rgba)| *rgba).max_by_key(|rgba| rgba[3]).unwrap(),
        }
    }
}

/// A lone star that stays in view for most of the flight that starts near this frame, and its x and y.
fn lone_star(keys: &str, frame: u64) -> (Scene, DVec2) {
    let found = (0..500).find_map(|seed| {
        let large = field(&format!("COUNT 1;SEED {seed};RADIUS 12"));
        let place = (Seen::of(&large, frame).centre / CENTRE - 1.0) * depth(frame);
        let is_central = place.abs().cmplt(DVec2::splat(0.2)).all() && place.length() > 0.1;
        is_central.then(|| (field(&format!("COUNT 1;SEED {seed};{keys}")), place))
    });
    found.expect("one star in thirty is central")
}

#[test]
fn a_star_has_the_place_size_and_colour_of_its_depth_at_any_frame() {
    for start in [0, 1_000_000, 999_000_001] {
        let (scene, place) = lone_star("RADIUS 6 18", start);
        for frame in [0, 1, 20, 33, 42].map(|step| start + step) {
            let (seen, z) = (Seen::of(&scene, frame), depth(frame));
            assert_near(seen.centre.distance(place / z * CENTRE + CENTRE), 0.0, 0.1);
            assert_near(seen.radius, 6.0 + 12.0 * growth(z), 0.15);
            for (found, far) in seen.colour.into_iter().zip([0x32, 0x50, 0x96, 0xFF]) {
                assert_rounds_down(found, f64::from(far) * z + 255.0 * (1.0 - z));
            }
        }
    }
}

#[test]
fn every_pixel_of_a_star_follows_the_formula_across_tiles() {
    for (keys, [far, near]) in [("", [1.0, 4.0]), ("RADIUS 20 60", [20.0, 60.0]), ("RADIUS 0.5", [0.5; 2])] {
        let (scene, place) = lone_star(keys, 0);
        for frame in [0, 33, 50] {
            let z = depth(frame);
            let true_radius: f64 = far + (near - far) * growth(z);
            let (radius, centre) = (true_radius.max(1.0), place / z * CENTRE + CENTRE);
            let reach = radius * (2.0 + 2.0 * growth(z).powi(2));
            for (pixel, rgba) in cut_out(&scene, frame) {
                let squared = pixel.distance_squared(centre);
                let circle = ((radius * radius - squared) / (2.0 * radius) + 0.5).clamp(0.0, 1.0);
                let glow = (0.55 * (1.0 - squared / (reach * reach)).max(0.0)).powi(2);
                let expected = circle.max(glow) * true_radius.min(1.0).powi(2);
                // The edge also shows the error in the measured x and y.
                let tolerance =
                    if (-0.1..1.1).contains(&(radius + 0.5 - squared.sqrt())) { 0.06 } else { 0.01 };
                assert_near(f64::from(rgba[3]) / 255.0, expected, tolerance);
            }
        }
    }
}

#[test]
fn a_star_that_passes_the_viewer_returns_far_away_in_a_new_place() {
    let (scene, place) = lone_star("RADIUS 6 18;FAR 000000;NEAR FFFFFF", 67);
    assert!(
        cut_out(&scene, 66).iter().all(|(_, rgba)| rgba[3] == 0),
        "at depth 0.01 it has left the picture"
    );
    let (before, after) = (Seen::of(&scene, 0), Seen::of(&scene, 67));
    assert_near(after.radius, 6.0 + 12.0 * growth(0.994), 0.15);
    assert_rounds_down(after.colour[0], 255.0 * 0.006);
    assert!((before.centre / CENTRE - 1.0).distance(place) > 0.05);
}

#[test]
fn a_streak_reaches_back_to_where_the_star_was() {
    let (scene, place) = lone_star("RADIUS 2;STREAK 30", 0);
    let [head, tail] = [50, 20].map(|frame| place / depth(frame) * CENTRE + CENTRE);
    let mut checked = 0;
    for (pixel, rgba) in cut_out(&scene, 50).into_iter().filter(|(pixel, _)| pixel.distance(head) > 8.0) {
        let share = ((pixel - tail).dot(head - tail) / head.distance_squared(tail)).clamp(0.0, 1.0);
        let cover = (2.0 * share + 0.5 - pixel.distance(tail.lerp(head, share))).clamp(0.0, 1.0);
        assert_near(f64::from(rgba[3]) / 255.0, 0.8 * share * cover, 0.05);
        checked += usize::from(rgba[3] > 20);
    }
    assert!(checked > 30);
}

#[test]
fn the_nearer_star_is_on_top() {
    // At depths 0.5005 and 1, and both cover the centre.
    let picture = draw(&field("COUNT 2;RADIUS 1000;FAR 000000;NEAR FFFFFF"), &at(0));
    assert_rounds_down(centre(&picture)[0], 255.0 * 0.4995);
}

#[test]
fn stars_are_spread_evenly_and_as_many_show_in_any_frame() {
    let scene = field("COUNT 60000;RADIUS 0.2");
    // A third are in view. Each has the light of its circle, and about a tenth more from its glow.
    let quarters = |frame| {
        let mut light = [0.0; 4];
        let values = draw(&scene, &at(frame).transparent(true)).to_linear();
        for ((x, y), rgba) in places(SIZE.0, SIZE.1).zip(values.chunks(4)) {
            light[(x * 2 / SIZE.0 + y * 2 / SIZE.1 * 2) as usize] += f64::from(rgba[3]);
        }
        light
    };
    let mean = quarters(0).iter().sum::<f64>() / 4.0;
    assert_near(mean / (60000.0 / 12.0 * PI * 0.04), 1.1, 0.1);
    // Stepping through the frames before the last one would never end.
    for light in [0, 1_000_000, u64::MAX].into_iter().flat_map(quarters) {
        assert_near(light / mean, 1.0, 0.06);
    }
}

#[test]
fn a_frame_depends_on_its_time_alone() {
    let (scene, mut renderer) = (field("COUNT 2000"), rushlight::Renderer::new());
    let early = pixels(&renderer.render(&scene, &at(3)).unwrap());
    let late = pixels(&renderer.render(&scene, &at(1_000_000)).unwrap());
    assert_eq!(count_differing(&late, &pixels(&draw(&scene, &at(25_000).fps(1.0))), 1), 0);
    assert!(count_differing(&late, &early, 1) > 1000);
}

#[test]
fn many_stars_are_the_same_everywhere() {
    for keys in ["COUNT 200000", "COUNT 70000;STREAK 3;RADIUS 0.3 2"] {
        let (scene, settings) = (field(keys), at(77).size(301, 203));
        let expected = draw(&scene, &settings.clone().simd(SimdLevel::Baseline));
        for (level, threads) in SimdLevel::available().map(|level| (level, 2)).chain([(SimdLevel::Best, 7)]) {
            assert_identical(&draw(&scene, &settings.clone().simd(level).threads(threads)), &expected, keys);
        }
    }
}

#[test]
fn alone_it_has_its_own_size_and_background() {
    let picture = draw(&scene("STARFIELD;COUNT 0"), &at(0));
    assert_eq!((picture.width(), picture.height()), (960, 640));
    assert!(pixels(&picture).iter().all(|&pixel| pixel == [5, 5, 15, 255]));
}

#[test]
fn in_a_scene_it_shows_wherever_nothing_else_does() {
    let stars = field("COUNT 5000");
    let both = field("COUNT 5000;LIGHT;LOC 0 -9 3;PRIMITIVE;TYPE sphere");
    for engine in [Engine::Raster, Engine::Whitted] {
        for transparent in [false, true] {
            let settings = at(9).fps(40.0).engine(engine).transparent(transparent);
            let [behind, found] = [&stars, &both].map(|scene| pixels(&draw(scene, &settings)));
            let mask = pixels(&draw(&both, &settings.pass(Pass::Mask)));
            assert!(mask.iter().filter(|pixel| pixel[0] > 0).count() > 1000);
            for ((found, behind), mask) in found.into_iter().zip(behind).zip(mask) {
                if mask[0] > 0 {
                    assert_eq!(found[3], 255);
                } else if behind[3] > 0 {
                    assert_eq!(
                        count_differing(&[found], &[behind], 1),
                        0,
                        "{engine:?}: {found:?}, {behind:?}"
                    );
                } else {
                    assert_eq!(found[3], 0);
                }
            }
        }
    }
}

#[test]
fn bad_values_are_errors_that_name_the_key() {
    let lines = [
        "COUNT -1",
        "COUNT 2.5",
        "COUNT 10000001",
        "SPEED -0.1",
        "SPEED fast",
        "SEED -1",
        "FAR bluish",
        "NEAR 12",
        "BACKGROUND",
        "RADIUS 4 1",
        "RADIUS -1 2",
        "RADIUS 1 1001",
        "RADIUS 1 2 3",
        "STREAK -1",
    ];
    for line in lines {
        let error = try_scene(&format!("STARFIELD;{line}"), &[]).unwrap_err();
        assert_mentions(error, &[line.split(' ').next().unwrap()]);
    }
    assert_mentions(&try_scene("STARFIELD;CUONT 5", &[]).unwrap().warnings()[0], &["CUONT", "COUNT"]);
}

#[test]
fn extreme_values_give_valid_colours() {
    for keys in ["SPEED 0;STREAK 5", "SPEED 1e12;STREAK 1e12", "RADIUS 0", "RADIUS 1000;STREAK 9"] {
        for (width, height) in [(1, 1), (3, 700), (700, 3)] {
            let picture = draw(&field(keys), &at(u64::MAX).size(width, height));
            assert!(picture.to_linear().iter().all(|value| (0.0..1.001).contains(value)), "{keys}");
        }
    }
}
