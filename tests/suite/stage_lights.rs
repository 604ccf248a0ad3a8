//! Light and shadow on a 2D stage, against formulas and a slow oracle.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use rushlight::stage::{Light, Occluder, Shape, Stage};
use rushlight::{Renderer, Scene, Settings, SimdLevel};

use crate::support::pixels::{assert_identical, pixels, places};
use crate::support::random::Dice;
use crate::support::{assert_mentions, assert_near, draw};

fn one_thread() -> Settings {
    Settings::default().threads(1)
}

/// High and unfading, so that every pixel gets most of it.
fn steady(position: [f64; 2], size: f64) -> Light {
    let mut light = Light::at(position);
    (light.falloff, light.size, light.height) = ([1.0, 0.0, 0.0], size, 400.0);
    light
}

fn stage_of(light: Light, occluders: impl Into<Vec<Occluder>>) -> Stage {
    let mut stage = Stage::new(301, 150);
    (stage.lights, stage.occluders) = (vec![light], occluders.into());
    stage
}

/// For each pixel, its centre and the share of each colour of light that reaches it.
fn shares(stage: &Stage) -> Vec<(DVec2, [f64; 3])> {
    let scene = Scene::from(stage.clone());
    let [shaded, open] = [true, false].map(|shadows| pixels(&draw(&scene, &one_thread().shadows(shadows))));
    let share =
        |(a, b): (&[u8; 4], &[u8; 4])| [0, 1, 2].map(|channel| f64::from(a[channel]) / f64::from(b[channel]));
    let centres = places(stage.size.0, stage.size.1).map(|(x, y)| DVec2::new(x.into(), y.into()) + 0.5);
    centres.zip(shaded.iter().zip(&open).map(share)).collect()
}

fn square(low: [f64; 2], side: f64) -> Occluder {
    let [x, y] = low;
    Occluder::polygon([[x, y], [x + side, y], [x + side, y + side], [x, y + side]])
}

#[test]
fn falloff_follows_the_formula() {
    let mut light = Light::at([70.0, 40.0]);
    (light.colour, light.intensity, light.radius, light.height) = ([1.0, 0.5, 0.25], 1.7, 250.0, 35.0);
    let mut stage = stage_of(light, []);
    (stage.floor, stage.ambient) = ([0.8, 1.0, 0.6], [0.1, 0.0, 0.2]);
    for ((x, y), found) in places(301, 150).zip(pixels(&draw(&stage.clone().into(), &one_thread()))) {
        let distance = (DVec2::new(x.into(), y.into()) - DVec2::new(69.5, 39.5)).extend(35.0).length();
        let d = distance / 250.0;
        let arriving = 1.7 * 35.0 / distance * (0.4 + 3.0 * d + 20.0 * d * d).recip().min(1.0);
        for (channel, byte) in found.into_iter().enumerate().take(3) {
            let sum = f64::from(stage.ambient[channel]) + f64::from(light.colour[channel]) * arriving;
            assert_near(f64::from(byte) + 0.5, (f64::from(stage.floor[channel]) * sum).min(1.0) * 255.0, 0.7);
        }
    }
}

#[test]
fn a_cone_lights_only_its_angle() {
    for angle in [20.0, 120.0] {
        let mut light = steady([100.0, 70.0], 0.0);
        (light.direction, light.angle) = ([2.0, 1.0], angle);
        for ((x, y), found) in places(301, 150).zip(pixels(&draw(&stage_of(light, []).into(), &one_thread())))
        {
            let off = DVec2::new(f64::from(x) - 99.5, f64::from(y) - 69.5)
                .angle_to(DVec2::new(2.0, 1.0))
                .abs()
                .to_degrees();
            assert!(off < angle || found[0] == 0, "{x}, {y}");
            assert!(off > angle * 0.75 || found[0] > 200, "{x}, {y}");
        }
    }
}

#[test]
fn a_circles_shadow_lies_between_its_tangents_and_spares_the_circle() {
    let (light, centre) = (DVec2::new(20.0, 60.0), DVec2::new(110.0, 70.0));
    for (point, [share, ..]) in
        shares(&stage_of(steady(light.into(), 0.0), [Occluder::circle(centre.into(), 20.0)]))
    {
        let within = (20.0 / light.distance(centre)).asin() - (point - light).angle_to(centre - light).abs();
        let is_behind = point.distance_squared(light) > light.distance_squared(centre) - 400.0
            && point.distance(centre) >= 20.0;
        assert!(within.abs() < 1e-4 || share == f64::from(!(within > 0.0 && is_behind)), "{point}");
    }
}

#[test]
fn a_penumbra_is_as_wide_as_similar_triangles_say_and_follows_the_disks_area() {
    // The wall ends level with the light and halfway to the last column, so the penumbra there is as wide as the light.
    let stage = stage_of(steady([0.5, 75.0], 12.0), [Occluder::line([[150.5, 75.0], [150.5, 900.0]])]);
    for (point, [share, ..]) in shares(&stage).into_iter().filter(|(point, _)| point.x == 300.5) {
        let u = ((75.0 - point.y) / 12.0).clamp(-1.0, 1.0);
        assert_near(share, 0.5 + (u * (1.0 - u * u).sqrt() + u.asin()) / PI, 0.012);
    }
}

#[test]
fn a_low_occluders_shadow_ends_where_its_height_says() {
    for size in [0.0, 6.0] {
        let mut crate_ = square([70.0, 60.0], 30.0);
        crate_.height = 200.0;
        let row = shares(&stage_of(steady([10.0, 75.5], size), [crate_]))
            .into_iter()
            .filter(|(point, _)| point.y == 75.5);
        let dark: Vec<f64> = row.filter(|(_, share)| share[0] < 0.5).map(|(point, _)| point.x).collect();
        // The far side is 90 away and half as high as the light.
        assert_eq!((dark[0], dark[dark.len() - 1], dark.len()), (100.5, 189.5, 90), "size {size}");
    }
}

#[test]
fn touching_tiles_leak_no_light_at_their_sides_or_corners() {
    let upright = (-3..13).map(|row| square([100.0, f64::from(row) * 15.5], 15.5));
    let staircase =
        (-3..13).map(|step| square([40.0 + f64::from(step) * 15.5, f64::from(step) * 15.5], 15.5));
    for (wall, slope, start) in [(upright.collect::<Vec<_>>(), 0.0, 116.0), (staircase.collect(), 1.0, 57.0)]
    {
        for (place, size) in [([20.5, 46.5], 0.0), ([24.5, 77.5], 0.0), ([20.0, 62.0], 9.0)] {
            let behind = shares(&stage_of(steady(place, size), wall.clone()))
                .into_iter()
                .filter(|(point, _)| point.x > start + slope * point.y);
            assert_eq!(behind.filter(|(_, share)| share[0] > 0.0).count(), 0, "from {place:?}");
        }
    }
}

#[test]
fn a_light_inside_an_occluder_lights_only_that_occluder() {
    for size in [0.0, 30.0] {
        for (point, [share, ..]) in
            shares(&stage_of(steady([60.0, 60.0], size), [square([50.0, 50.0], 40.0)]))
        {
            assert_eq!(share, f64::from(point.min_element() > 50.0 && point.max_element() < 90.0), "{point}");
        }
    }
}

fn random_stage(seed: u64, size: f64, has_extras: bool) -> Stage {
    let mut dice = Dice::new(seed);
    let occluder = |number: usize| {
        let centre = [55.0 + (number % 5) as f64 * 52.0, 26.0 + (number / 5) as f64 * 50.0];
        let (count, winding) = (3 + number % 6, [TAU, -TAU][number % 2]);
        let corner = |corner| {
            (DVec2::from_angle(corner as f64 / count as f64 * winding) * dice.between(3.0, 17.0)).into()
        };
        let star: Vec<[f64; 2]> = (0..count).map(corner).collect();
        let mut occluder = match number % 4 {
            0 => Occluder::circle(centre, dice.between(1.0, 14.0)),
            1 => Occluder::line(&star[..3]),
            _ => Occluder::polygon(star),
        };
        occluder.position = centre;
        match (number + seed as usize) % 3 {
            0 if has_extras => occluder.height = dice.between(30.0, 200.0),
            1 if has_extras => occluder.tint = [0.9, 0.5, 0.0],
            _ => {}
        }
        occluder
    };
    stage_of(steady([29.0 + (seed % 5) as f64 * 52.0, 51.3], size), (0..15).map(occluder).collect::<Vec<_>>())
}

/// The shares of the way from `from` along `way` at which an occluder's outline is crossed, ahead of `from`.
fn crossings(occluder: &Occluder, from: DVec2, way: DVec2) -> Vec<f64> {
    let from = from - DVec2::from(occluder.position);
    let edge = |(&a, &b): (&[f64; 2], &[f64; 2])| {
        let (start, along) = (DVec2::from(a) - from, DVec2::from(b) - DVec2::from(a));
        (0.0..1.0)
            .contains(&(start.perp_dot(way) / way.perp_dot(along)))
            .then(|| start.perp_dot(along) / way.perp_dot(along))
    };
    let all: Vec<f64> = match &occluder.shape {
        Shape::Circle(radius) => {
            let half = (from.dot(way).powi(2)
                - way.length_squared() * (from.length_squared() - radius * radius))
                .sqrt();
            [-half, half].map(|half| (half - from.dot(way)) / way.length_squared()).into()
        }
        Shape::Line(points) => points.iter().zip(&points[1..]).filter_map(edge).collect(),
        Shape::Polygon(points) => points.iter().zip(points.iter().cycle().skip(1)).filter_map(edge).collect(),
        _ => unreachable!(),
    };
    all.into_iter().filter(|&share| share > 0.0).collect()
}

/// Sends rays to strips of the light's disk.
fn oracle(stage: &Stage, point: DVec2, strips: u32) -> [f64; 3] {
    let (light, mut sum, mut area) = (&stage.lights[0], [0.0; 3], 0.0);
    let is_own = |occluder: &&Occluder| {
        !matches!(occluder.shape, Shape::Line(_))
            && crossings(occluder, point, DVec2::new(1.0, 0.0123)).len() % 2 == 1
    };
    let others: Vec<&Occluder> = stage.occluders.iter().filter(|occluder| !is_own(occluder)).collect();
    let top = stage.occluders.iter().find(is_own).map_or(0.0, |own| own.height.min(light.height));
    for strip in 0..strips {
        let (u, way) =
            (f64::from(2 * strip + 1) / f64::from(strips) - 1.0, DVec2::from(light.position) - point);
        let way = way + way.perp().normalize() * u * light.size;
        let blocks = |occluder: &&&Occluder| {
            crossings(occluder, point, way)
                .iter()
                .any(|&share| share < 1.0 && top + share * (light.height - top) < occluder.height)
        };
        let passing = others.iter().filter(blocks).fold([1.0; 3], |passing, occluder| {
            [0, 1, 2].map(|at| passing[at] * f64::from(occluder.tint[at]))
        });
        (sum, area) =
            ([0, 1, 2].map(|at| sum[at] + passing[at] * (1.0 - u * u).sqrt()), area + (1.0 - u * u).sqrt());
    }
    sum.map(|sum| sum / area)
}

#[test]
fn shadows_agree_with_the_oracle_on_random_stages() {
    for (seed, size, strips, step) in
        [(1, 0.0, 1, 3), (2, 0.0, 1, 3), (3, 0.0, 1, 3), (4, 3.0, 100, 53), (5, 12.0, 100, 53)]
    {
        let stage = random_stage(seed, size, size == 0.0);
        let differs = |(point, found): &&(DVec2, [f64; 3])| {
            oracle(&stage, *point, strips).iter().zip(found).any(|(a, b)| (a - b).abs() > 0.035)
        };
        let found = shares(&stage);
        let wrong: Vec<_> = found.iter().step_by(step).filter(differs).collect();
        assert!(wrong.len() <= 2, "seed {seed}: {} pixels, such as {:?}", wrong.len(), wrong[0]);
    }
}

#[test]
fn a_stage_is_the_same_everywhere() {
    for (size, samples) in [(0.0, 1), (7.0, 1), (7.0, 3)] {
        let (scene, settings) =
            (Scene::from(random_stage(6, size, true)), one_thread().size(211, 131).samples(samples));
        let expected = draw(&scene, &settings.clone().simd(SimdLevel::Baseline));
        for level in SimdLevel::available() {
            assert_identical(
                &draw(&scene, &settings.clone().simd(level).threads(3)),
                &expected,
                &level.to_string(),
            );
        }
    }
}

#[test]
fn a_renderer_follows_changes_to_occluders() {
    let (mut scene, mut renderer) = (Scene::from(random_stage(7, 2.0, true)), Renderer::new());
    let changes: [fn(&mut Stage); 5] = [
        |_| {},
        |stage| stage.occluders[3].position[0] += 70.0,
        |stage| stage.occluders[9].colour = Some([1.0, 0.0, 0.0]),
        |stage| drop(stage.occluders.remove(0)),
        |stage| stage.floor = [0.5; 3],
    ];
    for change in changes {
        change(scene.stage_mut().unwrap());
        assert_identical(
            &renderer.render(&scene, &one_thread()).unwrap(),
            &draw(&scene, &one_thread()),
            "changed",
        );
    }
}

#[test]
fn wrong_values_are_errors_that_name_their_place() {
    let refusal = |stage: Stage| rushlight::render(&stage.into(), &one_thread()).unwrap_err();
    assert_mentions(refusal(stage_of(Light::at([f64::NAN, 0.0]), [])), &["light 0"]);
    assert_mentions(
        refusal(stage_of(Light::at([0.0; 2]), [Occluder::polygon([[0.0; 2]; 2])])),
        &["occluder 0", "three points"],
    );
    assert_mentions(refusal(Stage::new(0, 5)), &["0x5"]);
}
